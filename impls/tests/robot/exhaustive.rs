//! The lower bound, against the best of all routes in tiny rooms.

use std::collections::{HashMap, HashSet};

use bakeoff_impls::robot::{Cell, Room, lower_bound};
use proptest::prelude::*;

use crate::rooms::{any_room, around, build, drawn};
use crate::seeded::seeded;

/// The reachable cells and the walls beside them, numbered from the start. The cells have their
/// four neighbours, and the walls `None`.
fn numbered(room: &Room) -> Vec<Option<[usize; 4]>> {
    let mut cells: Vec<Cell> = vec![room.start()];
    let mut numbers = HashMap::from([(room.start(), 0)]);
    let mut neighbours = Vec::new();
    while let Some(&cell) = cells.get(neighbours.len()) {
        let number = |next| {
            *numbers.entry(next).or_insert_with(|| {
                cells.push(next);
                cells.len() - 1
            })
        };
        neighbours.push(room.is_open(cell).then(|| around(cell).map(number)));
    }
    neighbours
}

/// The fewest commands that enter every reachable cell and bump every wall beside one, for a robot
/// that knows the room. It is an A* search over place, heading and what is left to do.
fn fewest_commands(room: &Room) -> u64 {
    let neighbours = numbered(room);
    let all = u64::MAX >> (64 - neighbours.len());
    let is_wall = |number: usize| neighbours[number].is_none();
    let walls: u64 = (0..neighbours.len())
        .map(|number| u64::from(is_wall(number)) << number)
        .sum();
    // A step for each cell and wall that is left, and a turn between one bump and the next. No
    // command lowers this by more than one, so a state is first reached by a shortest route.
    let at_least = |at: usize, heading: usize, left: u64| {
        let faces_a_bumped_wall = walls & !left & 1 << neighbours[at].unwrap()[heading] != 0;
        let bumps = (left & walls).count_ones() + u32::from(faces_a_bumped_wall);
        left.count_ones() + bumps.saturating_sub(1)
    };

    let mut seen = HashSet::new();
    let mut by_estimate = vec![Vec::new(); 256];
    by_estimate[0].push((0, 0, 0, all - 1));
    for estimate in 0.. {
        while let Some((commands, at, heading, left)) = by_estimate[estimate].pop() {
            if left == 0 {
                return u64::from(commands);
            }
            if !seen.insert((at, heading, left)) {
                continue;
            }
            let ahead = neighbours[at].unwrap()[heading];
            let stepped = if is_wall(ahead) { at } else { ahead };
            let step = (stepped, heading, left & !(1 << ahead));
            let turns = [1, 3].map(|turn| (at, (heading + turn) % 4, left));
            // A wall has to be bumped some time, and bumping it now changes nothing else.
            let must_bump = walls & left & 1 << ahead != 0;
            for (at, heading, left) in turns.into_iter().filter(|_| !must_bump).chain([step]) {
                let next = (commands + 1 + at_least(at, heading, left)) as usize;
                by_estimate[next].push((commands + 1, at, heading, left));
            }
        }
    }
    unreachable!("every room can be cleaned")
}

#[track_caller]
fn assert_is_a_bound(room: &Room) {
    let (bound, fewest) = (lower_bound(room), fewest_commands(room));
    assert!(bound <= fewest, "{bound} is above {fewest} in {room:?}");
}

#[test]
fn no_route_beats_the_bound_in_any_room_of_two_by_three() {
    for (height, width) in [(2, 3), (3, 2)] {
        for walls in 0..1 << 6 {
            for start in (0..6).filter(|start| walls >> start & 1 == 0) {
                let is_open = |row, col| walls >> (width * row + col) & 1 == 0;
                assert_is_a_bound(&build(
                    (height, width),
                    (start / width, start % width),
                    is_open,
                ));
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..seeded() })]

    #[test]
    fn no_route_beats_the_bound_in_a_random_room(
        room in any_room(4).prop_filter("too large to search", |room| room.reachable() <= 9)
    ) {
        assert_is_a_bound(&room);
    }
}

/// Turning points outnumber their walls only where they share them, as on stairs.
#[test]
fn no_route_beats_the_bound_on_stairs() {
    for picture in [
        "..#####/#..####/##..###/###^.##/####..#/#####../######.",
        "#.###/...##/#...#/#.#^./###.#",
    ] {
        assert_is_a_bound(&drawn(picture));
    }
}

#[test]
fn the_search_finds_the_routes_that_are_plainly_best() {
    assert_eq!(fewest_commands(&drawn("^")), 4 + 3);
    // Three bumps and four turns, a step, then three bumps and three turns.
    assert_eq!(fewest_commands(&drawn("./^")), 7 + 1 + 6);
}
