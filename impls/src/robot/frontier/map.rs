//! What the robot has learnt of the room.

use crate::robot::compass::{Heading, Point};
use crate::robot::plane::Plane;

/// How far from an open cell the map is read: the cell to try, and the one beyond it.
const MARGIN: i32 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Terrain {
    #[default]
    Unknown,
    /// Unknown, and beside an open cell.
    Frontier,
    Open,
    Wall,
}

/// A cell of the map and a way to face. It holds until the next [`Map::enter`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pose {
    pub(super) index: usize,
    pub(super) heading: Heading,
}

impl Pose {
    #[inline]
    pub(super) fn facing(self, heading: Heading) -> Self {
        Self { heading, ..self }
    }
}

#[derive(Clone, Copy, Default)]
struct Square {
    terrain: Terrain,
    trail: u8,
}

pub(super) struct Map {
    squares: Plane<Square>,
    frontier_len: usize,
}

impl Map {
    /// A map on which the start is yet to be entered.
    pub(super) fn new() -> Self {
        let mut squares = Plane::<Square>::new(8);
        let start = squares.reach(Point::START, MARGIN);
        squares[start].terrain = Terrain::Frontier;
        Self {
            squares,
            frontier_len: 1,
        }
    }

    /// Records that the frontier cell `point` is open.
    #[inline]
    pub(super) fn enter(&mut self, point: Point, heading: Heading) -> Pose {
        let index = self.squares.reach(point, MARGIN);
        self.settle(index, Terrain::Open);
        for way in Heading::ALL {
            let next = self.next(index, way);
            if self.terrain(next) == Terrain::Unknown {
                self.squares[next].terrain = Terrain::Frontier;
                self.frontier_len += 1;
            }
        }
        Pose { index, heading }
    }

    /// Records that the frontier cell in front of `pose` is a wall.
    #[inline]
    pub(super) fn bump(&mut self, pose: Pose) {
        self.settle(self.next(pose.index, pose.heading), Terrain::Wall);
    }

    #[inline]
    fn settle(&mut self, index: usize, terrain: Terrain) {
        self.squares[index].terrain = terrain;
        self.frontier_len -= 1;
    }

    #[inline]
    pub(super) fn frontier_len(&self) -> usize {
        self.frontier_len
    }

    /// How many cells of `terrain` lie beside `index`.
    #[inline]
    pub(super) fn around(&self, index: usize, terrain: Terrain) -> usize {
        let matches = |&way: &Heading| self.terrain(self.next(index, way)) == terrain;
        Heading::ALL.into_iter().filter(matches).count()
    }

    /// The index of a point that was entered.
    #[inline]
    pub(super) fn index_of(&self, point: Point) -> usize {
        self.squares.index_of(point.row, point.col)
    }

    #[inline]
    pub(super) fn terrain(&self, index: usize) -> Terrain {
        self.squares[index].terrain
    }

    #[inline]
    pub(super) fn next(&self, index: usize, heading: Heading) -> usize {
        heading.next_index(index, self.squares.width())
    }

    /// A byte of scratch for the search, kept beside the terrain to share its cache line.
    #[inline]
    pub(super) fn trail(&mut self, index: usize) -> &mut u8 {
        &mut self.squares[index].trail
    }
}
