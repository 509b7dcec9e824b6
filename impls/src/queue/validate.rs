//! Finding the first fault in an input.
//!
//! A contender notices that a target is bad in the course of its own work, and leaves it to this
//! module to say which, so that they all give the same error.

use super::bits::Bits;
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

/// The index of the first target that equals an earlier one. All are within the ring.
///
/// A hash set of 10⁷ targets would cost more time and memory than solving. So each target marks one
/// bit, and only those few that share a bit with another are compared.
pub(super) fn first_repeat(ring: u64, targets: &[u64]) -> Option<usize> {
    let bits = (8 * targets.len() as u64).next_power_of_two().max(64);
    let mut marked = Bits::new(bits);
    if ring <= bits {
        return targets
            .iter()
            .position(|&target| marked.test_and_set(target - 1));
    }

    // Fibonacci hashing: the top bits of the product depend on every bit of the target.
    let hash = |target: u64| target.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - bits.ilog2());
    let mut shared = Bits::new(bits);
    for &target in targets {
        if marked.test_and_set(hash(target)) {
            shared.test_and_set(hash(target));
        }
    }
    let is_suspect = |target: &u64| shared.contains(hash(*target));
    let mut suspects: Vec<u64> = targets.iter().copied().filter(is_suspect).collect();
    suspects.sort_unstable();
    if suspects.windows(2).all(|pair| pair[0] != pair[1]) {
        return None;
    }

    let mut seen = Bits::new(suspects.len() as u64);
    targets.iter().position(|&target| {
        is_suspect(&target)
            && seen.test_and_set(suspects.partition_point(|&suspect| suspect < target) as u64)
    })
}
