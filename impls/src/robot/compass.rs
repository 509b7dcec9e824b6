//! Places and headings as the robot knows them: relative to where it started.

/// One of the four ways to face, in clockwise order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heading {
    Up,
    Right,
    Down,
    Left,
}

impl Heading {
    pub(super) const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    #[inline]
    pub(super) fn right(self) -> Self {
        self.after_right_turns(1)
    }

    #[inline]
    pub(super) fn back(self) -> Self {
        self.after_right_turns(2)
    }

    #[inline]
    pub(super) fn left(self) -> Self {
        self.after_right_turns(3)
    }

    #[inline]
    fn after_right_turns(self, turns: usize) -> Self {
        // This compiles to arithmetic, where indexing `ALL` would put a load in every turn.
        match (self as usize + turns) % 4 {
            0 => Self::Up,
            1 => Self::Right,
            2 => Self::Down,
            _ => Self::Left,
        }
    }

    /// The index one cell this way from `index`, in a grid stored as rows of `width` cells.
    #[inline]
    pub(super) fn next_index(self, index: usize, width: usize) -> usize {
        index.wrapping_add([width.wrapping_neg(), 1, width, usize::MAX][self as usize])
    }
}

/// A cell, by how far it lies below and to the right of the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Point {
    pub(super) row: i32,
    pub(super) col: i32,
}

impl Point {
    pub(super) const START: Self = Self { row: 0, col: 0 };

    /// The next cell toward `heading`.
    #[inline]
    pub(super) fn next(self, heading: Heading) -> Self {
        const STEPS: &[(i32, i32); 4] = &[(-1, 0), (0, 1), (1, 0), (0, -1)];
        let (down, right) = STEPS[heading as usize];
        Self {
            row: self.row + down,
            col: self.col + right,
        }
    }
}
