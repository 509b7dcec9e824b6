//! What holds in every room, with no reference to compare with.

use std::collections::HashSet;

use bakeoff_impls::robot::{Robot, Room, Simulator, lower_bound};
use bakeoff_impls::robot::{explicit_stack, frontier, recursive, recursive_hashset};
use proptest::prelude::*;
use quickcheck::{Gen, QuickCheck};

use crate::rooms::{DEPTH_FIRST, FRONTIER, any_room, build, clean};
use crate::seeded::seeded;

/// Writes down every call, a letter each. A bump is `!`.
struct Recorder<'a> {
    simulator: Simulator<'a>,
    calls: String,
}

impl Robot for Recorder<'_> {
    fn step(&mut self) -> bool {
        let moved = self.simulator.step();
        self.calls.push(if moved { 'S' } else { '!' });
        moved
    }

    fn turn_left(&mut self) {
        self.simulator.turn_left();
        self.calls.push('L');
    }

    fn turn_right(&mut self) {
        self.simulator.turn_right();
        self.calls.push('R');
    }

    fn clean(&mut self) {
        self.simulator.clean();
        self.calls.push('c');
    }
}

fn calls(room: &Room, contender: fn(&mut Recorder)) -> String {
    let mut recorder = Recorder {
        simulator: Simulator::new(room),
        calls: String::new(),
    };
    contender(&mut recorder);
    recorder.calls
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_depth_first_robots_make_the_same_calls(room in any_room(30)) {
        let expected = calls(&room, |robot| recursive_hashset::clean_room(robot));
        prop_assert_eq!(&calls(&room, |robot| recursive::clean_room(robot)), &expected);
        prop_assert_eq!(&calls(&room, |robot| explicit_stack::clean_room(robot)), &expected);
    }

    #[test]
    fn frontier_bumps_each_wall_once(room in any_room(30)) {
        let cleaning = clean(&room, FRONTIER);
        let route = cleaning.route().unwrap().iter();
        let open: HashSet<_> = route.map(|cell| (cell.row() + 1, cell.col() + 1)).collect();
        let around = |&(row, col): &(usize, usize)| {
            [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
        };
        let beside: HashSet<_> = open.iter().flat_map(around).collect();
        prop_assert_eq!(cleaning.bumps(), beside.difference(&open).count() as u64);
    }

    #[test]
    fn frontier_wastes_no_turn_and_stops_at_its_last_discovery(room in any_room(30)) {
        let calls = calls(&room, |robot| frontier::clean_room(robot));
        for waste in ["LR", "RL", "LLL", "RRR"] {
            prop_assert!(!calls.contains(waste), "{waste} in {calls}");
        }
        prop_assert!(calls.ends_with(['!', 'c']), "{calls}");
        prop_assert_eq!(calls.matches('c').count(), room.reachable());
    }
}

/// Checks `law` in rooms of up to 16 x 16, which quickcheck makes as a start and a list of walls.
macro_rules! quickcheck_rooms {
    ($law:expr) => {{
        fn holds(sides: (u8, u8), start: (u8, u8), walls: Vec<(u8, u8)>) -> bool {
            let sides = (usize::from(sides.0) % 16 + 1, usize::from(sides.1) % 16 + 1);
            let inside =
                |(row, col): (u8, u8)| (usize::from(row) % sides.0, usize::from(col) % sides.1);
            let walls: HashSet<_> = walls.into_iter().map(inside).collect();
            $law(&build(sides, inside(start), |row, col| {
                !walls.contains(&(row, col))
            }))
        }
        QuickCheck::new()
            .rng(Gen::from_size_and_seed(60, 489))
            .tests(300)
            .quickcheck(holds as fn(_, _, _) -> _);
    }};
}

#[test]
fn a_depth_first_robot_walks_a_tree_and_comes_home() {
    quickcheck_rooms!(|room: &Room| {
        let cells = room.reachable() as u64;
        DEPTH_FIRST.into_iter().all(|contender| {
            let cleaning = clean(room, contender);
            cleaning.moves() == 2 * (cells - 1)
                && cleaning.turns() == 8 * cells - 4
                && cleaning.route().unwrap().last() == Some(&room.start())
        })
    });
}

#[test]
fn frontier_lies_between_the_bound_and_depth_first() {
    quickcheck_rooms!(|room: &Room| {
        let commands = |contender| clean(room, contender).commands();
        (lower_bound(room)..commands(DEPTH_FIRST[0])).contains(&commands(FRONTIER))
    });
}

#[test]
fn every_room_of_three_by_four_is_cleaned_from_every_start() {
    for walls in 0..1 << 12 {
        for start in (0..12).filter(|start| walls >> start & 1 == 0) {
            let room = build((3, 4), (start / 4, start % 4), |row, col| {
                walls >> (4 * row + col) & 1 == 0
            });
            assert!(
                clean(&room, FRONTIER).commands() >= lower_bound(&room),
                "{room:?}"
            );
        }
    }
}

#[test]
fn the_robots_without_recursion_follow_the_longest_corridors_every_way() {
    let (side, last) = (Room::MAX_SIDE, Room::MAX_SIDE - 1);
    for (sides, far_end) in [((side, 1), (last, 0)), ((1, side), (0, last))] {
        for start in [(0, 0), far_end] {
            let room = build(sides, start, |_, _| true);
            for contender in [DEPTH_FIRST[2], FRONTIER] {
                assert_eq!(clean(&room, contender).cleaned(), side);
            }
        }
    }
}
