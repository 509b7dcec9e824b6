//! A set of small integers, a bit each.

use super::prefetch::prefetch;

pub(super) struct Bits(Vec<u64>);

impl Bits {
    /// An empty set with room for `0..len`.
    pub(super) fn new(len: u64) -> Self {
        Self(vec![0; len.div_ceil(64) as usize])
    }

    #[inline(always)]
    pub(super) fn contains(&self, bit: u64) -> bool {
        self.0[(bit / 64) as usize] >> (bit % 64) & 1 == 1
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, bit: u64) {
        prefetch(&self.0, (bit / 64) as usize);
    }

    /// Adds `bit`, and says whether it was there already.
    #[inline(always)]
    pub(super) fn test_and_set(&mut self, bit: u64) -> bool {
        let was_set = self.contains(bit);
        self.0[(bit / 64) as usize] |= 1 << (bit % 64);
        was_set
    }

    /// How many members below `bit` share its word of 64.
    #[inline(always)]
    pub(super) fn below_in_word(&self, bit: u64) -> u32 {
        (self.0[(bit / 64) as usize] & ((1 << (bit % 64)) - 1)).count_ones()
    }
}
