//! Finding the first fault in an input.
//!
//! A contender notices that a target is bad in the course of its own work, and leaves it to this
//! module to say which, so that they all give the same error.

use super::repeat::first_repeat;
use super::{Error, MAX_RING, MAX_TARGETS};

/// Runs `count` on an input within the limits. It returns `None` if any target is bad.
#[inline]
pub(super) fn checked(
    ring: u64,
    targets: &[u64],
    max_ring: u64,
    count: impl FnOnce(u64, &[u64]) -> Option<u128>,
) -> Result<u128, Error> {
    check_limits(ring, targets.len(), max_ring)?;
    count(ring, targets)
        .ok_or_else(|| validate(ring, targets).expect_err("a contender refused good targets"))
}

#[inline]
fn check_limits(ring: u64, count: usize, max: u64) -> Result<(), Error> {
    if ring > max {
        return Err(Error::RingTooLarge { ring, max });
    }
    if count > MAX_TARGETS {
        let max = MAX_TARGETS;
        return Err(Error::TooManyTargets { count, max });
    }
    Ok(())
}

/// The place of `target` in the full ring, counted from 0, if it has one.
#[inline]
pub(super) fn place(target: u64, ring: u64) -> Option<u64> {
    Some(target.wrapping_sub(1)).filter(|&place| place < ring)
}

pub(super) fn validate(ring: u64, targets: &[u64]) -> Result<(), Error> {
    check_limits(ring, targets.len(), MAX_RING)?;
    let outside = targets
        .iter()
        .position(|&target| place(target, ring).is_none());
    if let Some(index) = first_repeat(ring, &targets[..outside.unwrap_or(targets.len())]) {
        let target = targets[index];
        return Err(Error::Repeated { index, target });
    }
    outside.map_or(Ok(()), |index| {
        let target = targets[index];
        Err(Error::OutsideRing {
            index,
            target,
            ring,
        })
    })
}
