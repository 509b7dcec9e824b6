//! A grid that grows in any direction, for a robot that cannot know how large the room is.

use std::ops::{Index, IndexMut, Range};

use super::compass::Point;

/// A rectangle of values around the start, stored row by row. A new cell holds `T::default()`.
pub(super) struct Plane<T> {
    values: Vec<T>,
    rows: Range<i32>,
    cols: Range<i32>,
}

impl<T: Copy + Default> Plane<T> {
    /// A plane that reaches `radius` cells from the start each way.
    pub(super) fn new(radius: i32) -> Self {
        Self::blank(-radius..radius + 1, -radius..radius + 1)
    }

    fn blank(rows: Range<i32>, cols: Range<i32>) -> Self {
        let values = vec![T::default(); rows.len() * cols.len()];
        Self { values, rows, cols }
    }

    #[inline]
    pub(super) fn width(&self) -> usize {
        (self.cols.end - self.cols.start) as usize
    }

    /// The index of `point`, after growing to hold every cell within `margin` of it.
    /// Growing changes the width, and with it every index given out before.
    #[inline]
    pub(super) fn reach(&mut self, point: Point, margin: i32) -> usize {
        let holds =
            |span: &Range<i32>, at: i32| span.start <= at - margin && at + margin < span.end;
        if !(holds(&self.rows, point.row) && holds(&self.cols, point.col)) {
            self.grow(point, margin);
        }
        self.index_of(point.row, point.col)
    }

    /// The index of a cell that the plane holds.
    #[inline]
    pub(super) fn index_of(&self, row: i32, col: i32) -> usize {
        (row - self.rows.start) as usize * self.width() + (col - self.cols.start) as usize
    }

    #[cold]
    fn grow(&mut self, point: Point, margin: i32) {
        let mut grown = Self::blank(
            widen(&self.rows, point.row, margin),
            widen(&self.cols, point.col, margin),
        );
        for (row, values) in self.rows.clone().zip(self.values.chunks(self.width())) {
            let start = grown.index_of(row, self.cols.start);
            grown.values[start..][..values.len()].copy_from_slice(values);
        }
        *self = grown;
    }
}

/// `span`, stretched to hold `at` and its margin. A side that has to move goes half the span's
/// length further, which keeps the total of all copying linear.
fn widen(span: &Range<i32>, at: i32, margin: i32) -> Range<i32> {
    let spare = (span.end - span.start) / 2;
    let mut wider = span.clone();
    if at - margin < span.start {
        wider.start = at - margin - spare;
    }
    if at + margin >= span.end {
        wider.end = at + margin + 1 + spare;
    }
    wider
}

impl<T> Index<usize> for Plane<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.values[index]
    }
}

impl<T> IndexMut<usize> for Plane<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.values[index]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_side_that_is_passed_moves_and_by_half_the_length() {
        assert_eq!(widen(&(-4..6), -2, 2), -4..6);
        assert_eq!(widen(&(-4..6), 3, 2), -4..6);
        assert_eq!(widen(&(-4..6), -3, 2), -10..6);
        assert_eq!(widen(&(-4..6), 4, 2), -4..12);
    }
}
