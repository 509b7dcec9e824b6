//! `vecdeque`: really rotate a [`VecDeque`], after searching it from both ends for the target.
//!
//! Time O(N · M). Space O(N).

use std::collections::VecDeque;

use super::validate::checked;
use super::{Error, MAX_BUILT_RING};

/// The fewest rotations. It fails as [`queue::count_rotations`](super::count_rotations) does, and
/// for a ring above [`MAX_BUILT_RING`].
///
/// ```
/// # use bakeoff_impls::queue::vecdeque;
/// assert_eq!(vecdeque::count_rotations(10, &[2, 9, 5]), Ok(8));
/// ```
pub fn count_rotations(ring: u64, targets: &[u64]) -> Result<u128, Error> {
    checked(ring, targets, MAX_BUILT_RING, count)
}

fn count(ring: u64, targets: &[u64]) -> Option<u128> {
    let mut queue: VecDeque<u32> = (1..=ring as u32).collect();
    let mut rotations = 0;
    for &target in targets {
        let target = u32::try_from(target).ok()?;
        let (steps, (&ahead, _)) = (queue.iter().zip(queue.iter().rev()).enumerate())
            .find(|&(_, (&ahead, &behind))| ahead == target || behind == target)?;
        if ahead == target {
            queue.rotate_left(steps);
            rotations += steps as u128;
        } else {
            queue.rotate_right(steps + 1);
            rotations += steps as u128 + 1;
        }
        queue.pop_front();
    }
    Some(rotations)
}
