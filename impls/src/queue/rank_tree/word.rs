//! A ring that fits one word.

use crate::queue::validate::place;

const LEN: usize = u64::BITS as usize;
pub(super) const MAX_RING: u64 = LEN as u64;

#[inline(always)]
pub(super) fn count(ring: u64, targets: &[u64]) -> Option<u128> {
    // The front starts at rank 0.
    let mut ranks = [0; LEN + 1];
    let mut present = u64::MAX;
    for (rank, &target) in ranks[1..].iter_mut().zip(targets) {
        let bit = 1 << place(target, ring)?;
        *rank = (present & (bit - 1)).count_ones() as u8;
        present &= !bit;
    }
    let is_distinct = present.count_zeros() as usize == targets.len();
    is_distinct.then(|| rotations(ring as u8, &ranks, targets.len() as u8).into())
}

/// What a [`RotationCounter`](crate::queue::rotations::RotationCounter) adds up, in bytes and at a
/// fixed length, which compiles to a few vector instructions.
#[inline(always)]
fn rotations(ring: u8, ranks: &[u8; LEN + 1], count: u8) -> u32 {
    let mut ways = [0; LEN];
    for removed in 0..LEN {
        let distance = ranks[removed + 1].abs_diff(ranks[removed]);
        let around = ring.wrapping_sub(removed as u8).wrapping_sub(distance);
        ways[removed] = distance.min(around) * u8::from((removed as u8) < count);
    }
    ways.into_iter().map(u32::from).sum()
}
