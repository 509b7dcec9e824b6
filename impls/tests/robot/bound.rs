//! The lower bound, against its definition worked out the slow way.

use std::collections::{HashMap, HashSet, VecDeque};

use bakeoff_impls::robot::{Cell, Room, lower_bound};
use proptest::prelude::*;

use crate::rooms::{any_room, drawn};
use crate::seeded::seeded;

type Passage = (Cell, Cell);

fn around(cell: Cell) -> [Cell; 4] {
    [(-1, 0), (1, 0), (0, -1), (0, 1)].map(|(down, right)| {
        Cell::new(
            cell.row().wrapping_add_signed(down),
            cell.col().wrapping_add_signed(right),
        )
    })
}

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
    (all.len() - 1) + (bridges.len() - deepest) + (2 * walls.len() - 1)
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
    assert_eq!(lower_bound(&drawn("^...")), 3 + (2 * 10 - 1));
    assert_eq!(lower_bound(&drawn(".^..")), 3 + 1 + (2 * 10 - 1));
}

#[test]
fn a_cell_that_joins_two_loops_makes_no_bridge() {
    assert_eq!(lower_bound(&drawn("..#/.^./#..")), 6 + (2 * 10 - 1));
}
