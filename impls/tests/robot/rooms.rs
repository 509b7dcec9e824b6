//! Rooms to test in, and running a robot in one.

use bakeoff_impls::robot::{Cell, Cleaning, Room, Simulator};
use bakeoff_impls::robot::{explicit_stack, frontier, recursive, recursive_hashset};
use proptest::collection::vec;
use proptest::prelude::*;

pub type Contender = fn(&mut Simulator);

pub const DEPTH_FIRST: [Contender; 3] = [
    |robot| recursive_hashset::clean_room(robot),
    |robot| recursive::clean_room(robot),
    |robot| explicit_stack::clean_room(robot),
];

pub const FRONTIER: Contender = |robot| frontier::clean_room(robot);

/// Runs a contender that has to finish the job.
pub fn clean(room: &Room, contender: impl FnOnce(&mut Simulator)) -> Cleaning {
    let mut simulator = Simulator::new(room).with_route();
    simulator.run(contender);
    let cleaning = simulator.finish();
    assert!(!cleaning.was_stopped(), "{room:?}");
    assert_eq!(cleaning.first_missed(room), None, "{room:?}");
    cleaning
}

/// The four neighbours of a cell, clockwise from the one above.
pub fn around(cell: Cell) -> [Cell; 4] {
    [(-1, 0), (0, 1), (1, 0), (0, -1)].map(|(down, right)| {
        Cell::new(
            cell.row().wrapping_add_signed(down),
            cell.col().wrapping_add_signed(right),
        )
    })
}

/// A room whose start is open, as are the cells that `is_open` names by row and column.
pub fn build(
    (height, width): (usize, usize),
    (row, col): (usize, usize),
    mut is_open: impl FnMut(usize, usize) -> bool,
) -> Room {
    let cells = |row| (0..width).map(|col| is_open(row, col)).collect();
    let mut grid: Vec<Vec<bool>> = (0..height).map(cells).collect();
    grid[row][col] = true;
    Room::new(&grid, Cell::new(row, col)).unwrap()
}

/// A room from the picture in its `Debug`, such as `.#/^.`.
pub fn drawn(picture: &str) -> Room {
    let rows: Vec<&[u8]> = picture.split('/').map(str::as_bytes).collect();
    let (start, stride) = (picture.find('^').unwrap(), rows[0].len() + 1);
    let sides = (rows.len(), rows[0].len());
    build(sides, (start / stride, start % stride), |row, col| {
        rows[row][col] != b'#'
    })
}

pub fn any_room(longest_side: usize) -> impl Strategy<Value = Room> {
    (1..=longest_side, 1..=longest_side, 0.6..1.0).prop_flat_map(|(height, width, open)| {
        let cells = vec(prop::bool::weighted(open), height * width);
        (cells, (0..height, 0..width)).prop_map(move |(cells, start)| {
            build((height, width), start, |row, col| cells[row * width + col])
        })
    })
}
