//! A ring that fits one word.

use crate::queue::tally::Tally;
use crate::queue::validate::place;

pub(super) const MAX_RING: u64 = u64::BITS as u64;

#[inline(always)]
pub(super) fn count(ring: u64, targets: &[u64]) -> Option<u128> {
    let mut tally = Tally::new(ring);
    let mut present = u64::MAX;
    for &target in targets {
        let bit = 1 << place(target, ring)?;
        if present & bit == 0 {
            return None;
        }
        tally.remove((present & (bit - 1)).count_ones().into());
        present ^= bit;
    }
    Some(tally.rotations())
}
