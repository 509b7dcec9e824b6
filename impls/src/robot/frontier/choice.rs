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
