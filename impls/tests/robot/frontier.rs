//! How close `frontier` comes to the lower bound.
//!
//! The exact counts guard its weights: a change to those has to be made on purpose.

use std::collections::HashMap;

use bakeoff_impls::robot::{Cell, Room, lower_bound, text};

use crate::rooms::{FRONTIER, build, clean};

#[track_caller]
fn assert_commands(room: &Room, expected: u64, most_over_bound: f64) {
    let commands = clean(room, FRONTIER).commands();
    let ratio = commands as f64 / lower_bound(room) as f64;
    assert!(ratio <= most_over_bound, "{ratio} times the bound");
    assert_eq!(commands, expected);
}

#[test]
fn an_empty_room_is_one_spiral() {
    for (start, commands) in [((0, 0), 21_994), ((50, 100), 22_285)] {
        assert_commands(&build((100, 200), start, |_, _| true), commands, 1.06);
    }
}

#[test]
fn a_winding_corridor_is_walked_once() {
    let is_open = |row, col| row % 2 == 0 || col == if row % 4 == 1 { 99 } else { 0 };
    let room = build((99, 100), (0, 0), is_open);
    assert_commands(&room, 21_085, 1.05);
    assert!(clean(&room, FRONTIER).moves() < room.reachable() as u64 * 105 / 100);
}

#[test]
fn obstacles_cost_under_1_7_times_the_bound() {
    // Lehmer's generator, so that the room does not change with a dependency.
    let mut state = 489u64;
    let room = build((100, 100), (40, 60), |_, _| {
        state = state * 48_271 % 0x7FFF_FFFF;
        !state.is_multiple_of(5)
    });
    assert_commands(&room, 20_651, 1.7);
}

#[test]
fn a_maze_costs_under_1_35_times_the_bound() {
    let room = text::parse(include_str!("../cases/maze.map")).unwrap();
    assert_commands(&room, 2_243, 1.35);
}

#[test]
fn a_branch_of_a_maze_is_finished_before_it_is_left() {
    let maze = include_str!("../cases/maze.map");
    for start in (0..10).flat_map(|row| (0..20).map(move |col| Cell::new(2 * row + 1, 2 * col + 1)))
    {
        let room = text::parse_with_start(maze, start).unwrap();
        let cleaning = clean(&room, FRONTIER);
        let route = cleaning.route().unwrap();
        let mut last_taken = HashMap::new();
        for (at, step) in route.windows(2).enumerate() {
            // A step is taken again only if it was half of a step in and straight back out.
            if let Some(before) = last_taken.insert(step, at) {
                let mut near = route[before.saturating_sub(1)..before + 3].windows(3);
                assert!(near.any(|walk| walk[0] == walk[2]), "{step:?} from {start}");
            }
        }
    }
}
