//! A ring small enough for a bit an element.

use super::counts::Counts;
use crate::queue::bits::Bits;
use crate::queue::prefetch::AHEAD;
use crate::queue::tally::Tally;
use crate::queue::validate::place;

/// A ring up to this size stays in the cache, where asking for memory early only costs time.
const CACHED: u64 = 1 << 20;

#[inline(always)]
pub(super) fn count(ring: u64, targets: &[u64]) -> Option<u128> {
    let mut tally = Tally::new(ring);
    let mut removed = RankSet::new(ring);
    let ahead = if ring > CACHED { AHEAD } else { targets.len() };
    for (index, &target) in targets.iter().enumerate() {
        if let Some(&later) = targets.get(index + ahead) {
            removed.prefetch(later);
        }
        let place = place(target, ring)?;
        tally.remove(place - u64::from(removed.insert(place)?));
    }
    Some(tally.rotations())
}

/// A bitset, under a tree that counts the members of each word.
pub(super) struct RankSet {
    bits: Bits,
    words: Counts,
}

impl RankSet {
    /// An empty set over `0..len`.
    #[inline(always)]
    pub(super) fn new(len: u64) -> Self {
        Self {
            bits: Bits::new(len),
            words: Counts::new(len.div_ceil(64) as usize),
        }
    }

    #[inline(always)]
    fn prefetch(&self, member: u64) {
        self.bits.prefetch(member);
        self.words.prefetch((member / 64) as usize);
    }

    /// Adds `member`, and returns how many are below it. `None` if it was there already.
    #[inline(always)]
    pub(super) fn insert(&mut self, member: u64) -> Option<u32> {
        let in_word = self.bits.below_in_word(member);
        if self.bits.test_and_set(member) {
            return None;
        }
        Some(in_word + self.words.insert((member / 64) as usize))
    }
}
