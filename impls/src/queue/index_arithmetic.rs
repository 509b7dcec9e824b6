//! `index-arithmetic`: no queue. A target's rank is its place in the full ring, less the smaller
//! targets removed before it, which a scan counts.
//!
//! Time O(M²), whatever the size of the ring. Space O(1).

use super::rotations::RotationCounter;
use super::validate::{checked, place};
use super::{Error, MAX_RING};

/// The fewest rotations. It fails as [`queue::count_rotations`](super::count_rotations) does.
///
/// ```
/// # use bakeoff_impls::queue::index_arithmetic;
/// assert_eq!(index_arithmetic::count_rotations(10, &[2, 9, 5]), Ok(8));
/// ```
pub fn count_rotations(ring: u64, targets: &[u64]) -> Result<u128, Error> {
    checked(ring, targets, MAX_RING, count)
}

#[inline(always)]
pub(super) fn count(ring: u64, targets: &[u64]) -> Option<u128> {
    let mut counter = RotationCounter::new(ring);
    for (index, &target) in targets.iter().enumerate() {
        let place = place(target, ring)?;
        // Targets are below 2^63, so the top bit of a difference is its sign. Unlike a comparison
        // of u64, that vectorises on every processor.
        let (mut smaller, mut larger) = (0, 0);
        for &earlier in &targets[..index] {
            smaller += earlier.wrapping_sub(target) >> 63;
            larger += target.wrapping_sub(earlier) >> 63;
        }
        if smaller + larger != index as u64 {
            return None;
        }
        counter.remove(place - smaller);
    }
    Some(counter.total())
}
