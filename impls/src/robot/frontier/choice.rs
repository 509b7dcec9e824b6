//! Which frontier cell to try next, when several are about as near.

use super::map::{Map, Pose, Terrain};

/// How many commands further than the nearest frontier cell a better one may be.
/// Looking further saves no commands, and takes up to twice the time.
pub(super) const LONGEST_DETOUR: u32 = 1;

/// The cost of going `commands` to `pose` and trying the cell in front, in quarters of a command.
///
/// The weights come from a search over empty, cluttered, walled and maze-like rooms. They make the
/// robot hug what it knows, so that it spirals through an open space and leaves few gaps.
#[inline]
pub(super) fn cost(map: &Map, pose: Pose, commands: u32) -> i64 {
    let weigh = |index, heading, open, wall| match map.terrain(map.next(index, heading)) {
        Terrain::Open => open,
        Terrain::Wall => wall,
        Terrain::Unknown | Terrain::Frontier => 0,
    };
    let (left, right) = (pose.heading.left(), pose.heading.right());
    let target = map.next(pose.index, pose.heading);
    let beyond_target = weigh(target, pose.heading, 2, -3);
    let beside_target = weigh(target, left, -5, -6) + weigh(target, right, -5, -6);
    let beside_robot = weigh(pose.index, left, 0, -3) + weigh(pose.index, right, 0, -3);
    4 * i64::from(commands) + beyond_target + beside_target + beside_robot
}

/// The poses from which the next cell may be tried.
#[derive(Clone, Copy)]
pub(super) enum Focus {
    Anywhere,
    From(usize),
    Except(Pose),
}

impl Focus {
    /// The focus when the robot entered its newest cell as `newest`.
    ///
    /// While all of the frontier is at hand, nothing else will bring the robot back this way, and
    /// one wall left untried would cost the whole corridor again. So it finishes the cell it came
    /// from, then the sides of the new one, and only then goes on.
    #[inline]
    pub(super) fn after(map: &Map, newest: Pose) -> Self {
        // Two cells side by side have six neighbours.
        if map.frontier_len() > 6 {
            return Self::Anywhere;
        }
        let previous = map.next(newest.index, newest.heading.back());
        let behind = map.frontier_around(previous);
        let around = map.frontier_around(newest.index);
        match (behind, around) {
            _ if behind + around < map.frontier_len() => Self::Anywhere,
            (1.., _) => Self::From(previous),
            (0, 2..) => Self::Except(newest),
            (0, _) => Self::Anywhere,
        }
    }

    #[inline]
    pub(super) fn allows(self, pose: Pose) -> bool {
        match self {
            Self::Anywhere => true,
            Self::From(index) => pose.index == index,
            Self::Except(other) => pose != other,
        }
    }
}
