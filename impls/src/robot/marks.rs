//! How a depth-first robot remembers where it has been.

use super::compass::Point;
use super::plane::Plane;

/// A set of cells.
pub(super) trait Marks {
    fn mark(&mut self, point: Point);

    fn is_marked(&mut self, point: Point) -> bool;
}

/// A bit a cell, in tiles of 8 × 8 cells.
pub(super) struct BitGrid(Plane<u64>);

impl BitGrid {
    pub(super) fn new() -> Self {
        Self(Plane::new(1))
    }

    /// The tile that holds `point`, and its bit there.
    #[inline]
    fn locate(&mut self, Point { row, col }: Point) -> (&mut u64, u64) {
        let tile = Point {
            row: row >> 3,
            col: col >> 3,
        };
        let index = self.0.reach(tile, 0);
        let bit = 1 << ((row & 7) * 8 + (col & 7));
        (&mut self.0[index], bit)
    }
}

impl Marks for BitGrid {
    #[inline]
    fn mark(&mut self, point: Point) {
        let (tile, bit) = self.locate(point);
        *tile |= bit;
    }

    #[inline]
    fn is_marked(&mut self, point: Point) -> bool {
        let (tile, bit) = self.locate(point);
        *tile & bit != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_64_cells_of_a_tile_share_a_word() {
        let mut grid = BitGrid::new();
        for (row, col) in (-16..-8).flat_map(|row| (8..16).map(move |col| (row, col))) {
            grid.mark(Point { row, col });
        }
        assert_eq!(*grid.locate(Point { row: -9, col: 8 }).0, u64::MAX);
    }
}
