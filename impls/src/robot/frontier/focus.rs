//! Where nearest-first would leave something behind that is costly to come back for.

use super::map::{Map, Pose, Terrain};
use crate::robot::compass::Point;

/// The poses from which the next cell may be tried.
#[derive(Clone, Copy)]
pub(super) enum Focus {
    Anywhere,
    From(usize),
    Except(Pose),
}

impl Focus {
    #[inline]
    pub(super) fn allows(self, pose: Pose) -> bool {
        match self {
            Self::Anywhere => true,
            Self::From(index) => pose.index == index,
            Self::Except(other) => pose != other,
        }
    }
}

/// The order in which cells were found, as far as the focus depends on it.
pub(super) struct History {
    /// How the robot entered its newest cell. There is none for the start.
    newest: Option<Pose>,
    /// Cells that may have frontier beside them, the newest last. Empty once a loop is found.
    unfinished: Vec<Point>,
}

impl History {
    pub(super) fn new() -> Self {
        Self {
            newest: None,
            unfinished: vec![Point::START],
        }
    }

    #[inline]
    pub(super) fn record(&mut self, map: &Map, point: Point, pose: Pose) {
        self.newest = Some(pose);
        if self.unfinished.is_empty() {
            return;
        }
        if map.around(pose.index, Terrain::Open) > 1 {
            self.unfinished = Vec::new();
        } else {
            self.newest_unfinished(map);
            self.unfinished.push(point);
        }
    }

    /// While the known cells form a tree, the robot goes depth first. Leaving a branch unfinished
    /// would mean walking it four times.
    #[inline]
    pub(super) fn focus(&mut self, map: &Map) -> Focus {
        (self
            .newest
            .and_then(|newest| leave_nothing_behind(map, newest)))
        .or_else(|| self.newest_unfinished(map).map(Focus::From))
        .unwrap_or(Focus::Anywhere)
    }

    #[inline]
    fn newest_unfinished(&mut self, map: &Map) -> Option<usize> {
        loop {
            let index = map.index_of(*self.unfinished.last()?);
            if map.around(index, Terrain::Frontier) > 0 {
                return Some(index);
            }
            self.unfinished.pop();
        }
    }
}

/// While all of the frontier is at hand, nothing else will bring the robot back this way, and one
/// wall left untried would cost the whole corridor again. So it finishes the cell it came from,
/// then the sides of the new one, and only then goes on.
#[inline]
fn leave_nothing_behind(map: &Map, newest: Pose) -> Option<Focus> {
    // Two cells side by side have six neighbours.
    if map.frontier_len() > 6 {
        return None;
    }
    let previous = map.next(newest.index, newest.heading.back());
    let behind = map.around(previous, Terrain::Frontier);
    let around = map.around(newest.index, Terrain::Frontier);
    match (behind, around) {
        _ if behind + around < map.frontier_len() => None,
        (1.., _) => Some(Focus::From(previous)),
        (0, 2..) => Some(Focus::Except(newest)),
        (0, _) => None,
    }
}
