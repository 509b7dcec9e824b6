//! Breadth-first search over poses. Every command costs the same, so turns count as steps do.

use std::mem;

use super::choice::{LONGEST_DETOUR, cost};
use super::focus::Focus;
use super::map::{Map, Pose, Terrain};

/// A cell's trail has two bits a heading: the command that reached that pose, or 0 if none has.
#[derive(Clone, Copy)]
pub(super) enum Command {
    Step = 1,
    Left,
    Right,
}

/// The buffers of a search, kept from one to the next.
#[derive(Default)]
pub(super) struct Search {
    level: Vec<Pose>,
    next_level: Vec<Pose>,
    /// The cells whose trails have to be wiped.
    touched: Vec<usize>,
    /// The last command first.
    plan: Vec<Command>,
}

impl Search {
    /// Chooses a pose that faces a frontier cell, and the [commands](Self::commands) to get there.
    /// `focus` has to allow one.
    pub(super) fn plan(&mut self, map: &mut Map, from: Pose, focus: Focus) -> Pose {
        let goal = self.choose(map, from, focus);
        self.retrace(map, from, goal);
        for index in self.touched.drain(..) {
            *map.trail(index) = 0;
        }
        goal
    }

    /// The commands of the last plan, in order.
    #[inline]
    pub(super) fn commands(&self) -> impl Iterator<Item = Command> {
        self.plan.iter().rev().copied()
    }

    fn choose(&mut self, map: &mut Map, from: Pose, focus: Focus) -> Pose {
        let (mut best, mut least) = (from, i64::MAX);
        let (mut commands, mut most_commands) = (0, u32::MAX);
        self.next_level.clear();
        self.visit(map, from, Command::Step);
        while !self.next_level.is_empty() {
            mem::swap(&mut self.level, &mut self.next_level);
            self.next_level.clear();
            for at in 0..self.level.len() {
                let pose = self.level[at];
                let index = map.next(pose.index, pose.heading);
                let ahead = map.terrain(index);
                if ahead == Terrain::Frontier && focus.allows(pose) {
                    most_commands = most_commands.min(commands + LONGEST_DETOUR);
                    let cost = cost(map, pose, commands);
                    if cost < least {
                        (best, least) = (pose, cost);
                    }
                }
                if commands == most_commands {
                    continue;
                }
                if ahead == Terrain::Open {
                    self.visit(map, Pose { index, ..pose }, Command::Step);
                }
                self.visit(map, pose.facing(pose.heading.right()), Command::Right);
                self.visit(map, pose.facing(pose.heading.left()), Command::Left);
            }
            commands += 1;
        }
        best
    }

    /// Puts `pose` in the next level, unless it was reached before.
    #[inline]
    fn visit(&mut self, map: &mut Map, pose: Pose, by: Command) {
        let trail = map.trail(pose.index);
        if last_command(*trail, pose).is_none() {
            if *trail == 0 {
                self.touched.push(pose.index);
            }
            *trail |= (by as u8) << shift(pose);
            self.next_level.push(pose);
        }
    }

    fn retrace(&mut self, map: &mut Map, from: Pose, mut pose: Pose) {
        self.plan.clear();
        while pose != from
            && let Some(command) = last_command(*map.trail(pose.index), pose)
        {
            self.plan.push(command);
            match command {
                Command::Step => pose.index = map.next(pose.index, pose.heading.back()),
                Command::Left => pose.heading = pose.heading.right(),
                Command::Right => pose.heading = pose.heading.left(),
            }
        }
    }
}

#[inline]
fn shift(pose: Pose) -> u8 {
    2 * pose.heading as u8
}

#[inline]
fn last_command(trail: u8, pose: Pose) -> Option<Command> {
    match trail >> shift(pose) & 3 {
        0 => None,
        1 => Some(Command::Step),
        2 => Some(Command::Left),
        _ => Some(Command::Right),
    }
}
