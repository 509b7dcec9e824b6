//! The lower bound, against its definition worked out the slow way.

use std::collections::{HashMap, HashSet, VecDeque};

use bakeoff_impls::robot::{Cell, Room, lower_bound};
use proptest::prelude::*;

use crate::rooms::{any_room, around, drawn};
use crate::seeded::seeded;

type Passage = (Cell, Cell);

/// A path from the start to each cell that can be reached without the `closed` passage.
fn paths(room: &Room, closed: Option<Passage>) -> HashMap<Cell, Vec<Passage>> {
    let mut paths = HashMap::from([(room.start(), Vec::new())]);
    let mut edge = VecDeque::from([room.start()]);
    while let Some(cell) = edge.pop_front() {
        for next in around(cell) {
            if room.is_open(next) && !paths.contains_key(&next) && closed != Some((cell, next)) {
                paths.insert(next, [&paths[&cell][..], &[(cell, next)]].concat());
                edge.push_back(next);
            }
        }
    }
    paths
}

fn by_definition(room: &Room) -> usize {
    let all = paths(room, None);
    let is_bridge = |&passage: &Passage| paths(room, Some(passage)).len() < all.len();
    let passages = all.values().filter_map(|path| path.last().copied());
    let bridges: HashSet<_> = passages.filter(is_bridge).collect();
    let bridges_on = |path: &Vec<_>| path.iter().filter(|&step| bridges.contains(step)).count();
    let deepest = all.values().map(bridges_on).max().unwrap();
    let beside = all.keys().flat_map(|&cell| around(cell));
    let walls: HashSet<_> = beside.filter(|&cell| !room.is_open(cell)).collect();

    let exits = |cell| {
        around(cell)
            .into_iter()
            .filter(|next| all.contains_key(next))
    };
    let is_straight = |cell| {
        let [up, right, down, left] = around(cell).map(|next| room.is_open(next));
        up == down && left == right && up != left
    };
    let is_turning_point = |cell| {
        let by_bridge = |next| bridges.contains(&(cell, next)) || bridges.contains(&(next, cell));
        cell != room.start() && !is_straight(cell) && exits(cell).all(by_bridge)
    };
    let turns_ending_by = |path: &Vec<Passage>| -> usize {
        let turns = |&cell: &Cell| match path.iter().any(|&(_, to)| to == cell) {
            true => usize::from(exits(cell).count() > 1),
            false => 2,
        };
        all.keys()
            .filter(|&&cell| is_turning_point(cell))
            .map(turns)
            .sum()
    };
    let ahead = around(room.start())[0];
    let s = walls
        .iter()
        .filter(|&&wall| wall != ahead && exits(wall).all(is_straight))
        .count();
    let t = all.values().map(turns_ending_by).min().unwrap();
    let v = walls
        .iter()
        .filter(|&&wall| exits(wall).any(is_turning_point))
        .count();
    (all.len() - 1) + (bridges.len() - deepest) + (2 * walls.len() - 1) + s + t.saturating_sub(v)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_bound_is_as_defined(room in any_room(6)) {
        prop_assert_eq!(lower_bound(&room), by_definition(&room) as u64);
        prop_assert_eq!(room.reachable(), paths(&room, None).len());
    }
}

#[test]
fn only_the_longer_arm_of_a_corridor_is_walked_once() {
    assert_eq!(lower_bound(&drawn("^...")), 3 + (2 * 10 - 1) + 4);
    assert_eq!(lower_bound(&drawn(".^..")), 3 + 1 + (2 * 10 - 1) + 3);
}

#[test]
fn a_cell_that_joins_two_loops_makes_no_bridge() {
    assert_eq!(lower_bound(&drawn("..#/.^./#..")), 6 + (2 * 10 - 1));
}

#[test]
fn the_bound_is_as_defined_from_every_start_in_a_maze() {
    let maze = "...#.../.#...#./..##.../#..#.##/..#..../.##.##./...#...";
    for (start, _) in maze.match_indices('.') {
        let room = drawn(&format!("{}^{}", &maze[..start], &maze[start + 1..]));
        assert_eq!(lower_bound(&room), by_definition(&room) as u64, "{room:?}");
    }
}
