//! A room: a grid of open cells and walls, and the cell where the robot starts.

use std::collections::VecDeque;
use std::fmt::{self, Debug, Display, Write};

use super::compass::Heading;

/// The most cells that `Debug` draws.
const MOST_DRAWN: usize = 1_024;

/// A place in a room, counted from 0 at the top left.
///
/// ```
/// # use bakeoff_impls::robot::Cell;
/// assert_eq!(Cell::new(1, 2).to_string(), "row 1, column 2");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    row: usize,
    col: usize,
}

impl Cell {
    /// The cell `row` down and `col` across.
    ///
    /// ```
    /// # use bakeoff_impls::robot::Cell;
    /// let top_left = Cell::new(0, 0);
    /// ```
    pub fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }

    /// How far down it is.
    ///
    /// ```
    /// # use bakeoff_impls::robot::Cell;
    /// assert_eq!(Cell::new(1, 2).row(), 1);
    /// ```
    pub fn row(self) -> usize {
        self.row
    }

    /// How far across it is.
    ///
    /// ```
    /// # use bakeoff_impls::robot::Cell;
    /// assert_eq!(Cell::new(1, 2).col(), 2);
    /// ```
    pub fn col(self) -> usize {
        self.col
    }
}

impl Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", self.row, self.col)
    }
}

/// A grid of open cells and walls, with a start on an open cell. Outside the grid is wall.
///
/// Its `Debug` is a picture on one line: `.` is open, `#` a wall, `^` the robot, and `/` parts
/// the rows.
///
/// ```
/// use bakeoff_impls::robot::{Cell, Room};
///
/// let room = Room::new(&[[true, false, true], [true, true, false]], Cell::new(1, 0))?;
/// assert_eq!(format!("{room:?}"), "2x3 [.#./^.#]");
/// assert_eq!(room.reachable(), 3);
/// # Ok::<(), bakeoff_impls::robot::RoomError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Room {
    height: usize,
    width: usize,
    start: Cell,
    /// Row by row, inside a border of wall, so that every open cell has four neighbours.
    open: Vec<bool>,
}

impl Room {
    /// The most rows, and the most columns, that a room may have.
    ///
    /// ```
    /// # use bakeoff_impls::robot::{Cell, Room};
    /// assert!(Room::new(&[[true; Room::MAX_SIDE + 1]], Cell::new(0, 0)).is_err());
    /// ```
    pub const MAX_SIDE: usize = 4_096;

    /// A room from its rows, in which `true` is open.
    ///
    /// ```
    /// # use bakeoff_impls::robot::{Cell, Room};
    /// let corner = Room::new(&[[true, true], [true, false]], Cell::new(1, 0))?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the grid is empty, ragged or too large, or `start` is not one of its open cells.
    pub fn new(rows: &[impl AsRef<[bool]>], start: Cell) -> Result<Self, RoomError> {
        let height = rows.len();
        let width = rows.first().map_or(0, |row| row.as_ref().len());
        if let Some(row) = rows.iter().position(|row| row.as_ref().len() != width) {
            let len = rows[row].as_ref().len();
            return Err(RoomError::Ragged { row, len, width });
        }
        if width == 0 {
            return Err(RoomError::Empty);
        }
        if height.max(width) > Self::MAX_SIDE {
            return Err(RoomError::TooLarge);
        }
        if start.row >= height || start.col >= width {
            return Err(RoomError::StartOutside {
                start,
                height,
                width,
            });
        }
        if !rows[start.row].as_ref()[start.col] {
            return Err(RoomError::StartOnWall { start });
        }
        let mut room = Self {
            height,
            width,
            start,
            open: vec![false; (height + 2) * (width + 2)],
        };
        for (row, cells) in rows.iter().enumerate() {
            let first = room.index(Cell::new(row, 0));
            room.open[first..][..width].copy_from_slice(cells.as_ref());
        }
        Ok(room)
    }

    /// The number of rows.
    ///
    /// ```
    /// # use bakeoff_impls::robot::text;
    /// let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
    /// assert_eq!(room.height(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of columns.
    ///
    /// ```
    /// # use bakeoff_impls::robot::text;
    /// let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
    /// assert_eq!(room.width(), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of cells, open or not.
    ///
    /// ```
    /// # use bakeoff_impls::robot::text;
    /// let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
    /// assert_eq!(room.size(), 6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn size(&self) -> usize {
        self.height * self.width
    }

    /// Where the robot starts, facing up.
    ///
    /// ```
    /// # use bakeoff_impls::robot::{Cell, text};
    /// let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
    /// assert_eq!(room.start(), Cell::new(1, 0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn start(&self) -> Cell {
        self.start
    }

    /// Whether `cell` is inside the grid and not a wall.
    ///
    /// ```
    /// # use bakeoff_impls::robot::{Cell, text};
    /// let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
    /// assert!(!room.is_open(Cell::new(1, 1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is_open(&self, cell: Cell) -> bool {
        cell.row < self.height && cell.col < self.width && self.open[self.index(cell)]
    }

    /// How many cells the robot can reach, the start among them.
    ///
    /// ```
    /// # use bakeoff_impls::robot::text;
    /// let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
    /// assert_eq!(room.reachable(), 5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn reachable(&self) -> usize {
        self.flood_fill().into_iter().filter(|&wet| wet).count()
    }

    /// For each index, whether the robot can reach it.
    pub(super) fn flood_fill(&self) -> Vec<bool> {
        let mut reached = vec![false; self.open.len()];
        let start = self.index(self.start);
        reached[start] = true;
        // A queue holds only the edge of the flood, where a stack would hold much of the room.
        let mut edge = VecDeque::from([start]);
        while let Some(index) = edge.pop_front() {
            for heading in Heading::ALL {
                let next = heading.next_index(index, self.stride());
                if self.open[next] && !reached[next] {
                    reached[next] = true;
                    edge.push_back(next);
                }
            }
        }
        reached
    }

    /// For each index, whether it is open. Indices take in the border.
    pub(super) fn layout(&self) -> &[bool] {
        &self.open
    }

    /// The difference between the indices of a cell and the one below it.
    pub(super) fn stride(&self) -> usize {
        self.width + 2
    }

    pub(super) fn index(&self, cell: Cell) -> usize {
        (cell.row + 1) * self.stride() + cell.col + 1
    }

    pub(super) fn cell(&self, index: usize) -> Cell {
        Cell::new(index / self.stride() - 1, index % self.stride() - 1)
    }

    /// Every cell, in reading order.
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.height).flat_map(|row| (0..self.width).map(move |col| Cell::new(row, col)))
    }
}

impl Debug for Room {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{} [", self.height, self.width)?;
        for cell in self.cells().take(MOST_DRAWN) {
            if cell.col == 0 && cell.row > 0 {
                f.write_char('/')?;
            }
            f.write_char(match self.is_open(cell) {
                true if cell == self.start => '^',
                true => '.',
                false => '#',
            })?;
        }
        if self.size() > MOST_DRAWN {
            let open = self.open.iter().filter(|&&open| open).count();
            write!(f, " and so on: {open} open, start at {}", self.start)?;
        }
        f.write_char(']')
    }
}

/// Why a grid and a start do not make a [`Room`].
///
/// ```
/// # use bakeoff_impls::robot::{Cell, Room, RoomError};
/// let start = Cell::new(0, 0);
/// assert_eq!(Room::new(&[[false]], start), Err(RoomError::StartOnWall { start }));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RoomError {
    /// There are no cells.
    Empty,
    /// A side is longer than [`Room::MAX_SIDE`].
    TooLarge,
    /// A row is not as long as the first.
    Ragged {
        /// Which row, counted from 0.
        row: usize,
        /// Its length.
        len: usize,
        /// The length of the first row.
        width: usize,
    },
    /// The start is not in the grid.
    StartOutside {
        /// The start.
        start: Cell,
        /// The number of rows.
        height: usize,
        /// The number of columns.
        width: usize,
    },
    /// The start is a wall.
    StartOnWall {
        /// The start.
        start: Cell,
    },
}

impl Display for RoomError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => write!(f, "the room has no cells"),
            Self::TooLarge => {
                let side = Room::MAX_SIDE;
                write!(
                    f,
                    "the room is too large: the limit is {side} rows and {side} columns"
                )
            }
            Self::Ragged { row, len, width } => {
                write!(
                    f,
                    "the room is ragged: row {row} has length {len}, but row 0 has length {width}"
                )
            }
            Self::StartOutside {
                start,
                height,
                width,
            } => {
                write!(
                    f,
                    "the start ({start}) is outside the {height} x {width} room; both count from 0"
                )
            }
            Self::StartOnWall { start } => write!(f, "the start ({start}) is a wall"),
        }
    }
}

impl std::error::Error for RoomError {}
