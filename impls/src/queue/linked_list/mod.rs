//! `linked-list`: do what the problem says, on a doubly linked deque. Walk from both ends to find
//! the shorter way, then really rotate, one element at a time.
//!
//! Time O(N · M). Space O(N).

mod deque;

pub use deque::Deque;

use super::validate::checked;
use super::{Error, MAX_BUILT_RING};

/// The fewest rotations. It fails as [`queue::count_rotations`](super::count_rotations) does, and
/// for a ring above [`MAX_BUILT_RING`].
///
/// ```
/// # use bakeoff_impls::queue::linked_list;
/// assert_eq!(linked_list::count_rotations(10, &[2, 9, 5]), Ok(8));
/// ```
pub fn count_rotations(ring: u64, targets: &[u64]) -> Result<u128, Error> {
    checked(ring, targets, MAX_BUILT_RING, count)
}

fn count(ring: u64, targets: &[u64]) -> Option<u128> {
    let mut queue: Deque<u64> = (1..=ring).collect();
    let mut rotations = 0;
    for target in targets {
        let (ahead, _) = (queue.iter().zip(queue.iter().rev()))
            .find(|&(ahead, behind)| ahead == target || behind == target)?;
        let leftward = ahead == target;
        while queue.front() != Some(target) {
            if leftward {
                queue.rotate_left();
            } else {
                queue.rotate_right();
            }
            rotations += 1;
        }
        queue.pop_front();
    }
    Some(rotations)
}
