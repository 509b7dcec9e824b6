//! A set of small integers, a bit each.

pub(super) struct Bits(Vec<u64>);

impl Bits {
    /// An empty set with room for `0..len`.
    pub(super) fn new(len: u64) -> Self {
        Self(vec![0; len.div_ceil(64) as usize])
    }

    #[inline(always)]
    fn contains(&self, bit: u64) -> bool {
        self.0[(bit / 64) as usize] >> (bit % 64) & 1 == 1
    }

    /// Adds `bit`, and says whether it was there already.
    #[inline(always)]
    pub(super) fn test_and_set(&mut self, bit: u64) -> bool {
        let was_set = self.contains(bit);
        self.0[(bit / 64) as usize] |= 1 << (bit % 64);
        was_set
    }
}
