//! Adding a member to a row of prefix counts.

use std::ops::Add;

/// `N` zeros, then `N` ones: a window of it is what a member adds to a row of `N`. It is aligned so
/// that a short window lies in one cache line.
#[repr(align(64))]
pub(super) struct Step<C, const N: usize>([[C; N]; 2]);

impl<C: Copy + Add<Output = C>, const N: usize> Step<C, N> {
    pub(super) const fn new(zero: C, one: C) -> Self {
        Self([[zero; N], [one; N]])
    }

    /// Adds one to the last `len` counts, which are fewer than `N`.
    #[inline(always)]
    pub(super) fn add_to_last(&self, row: &mut [C; N], len: usize) {
        let window = &self.0.as_flattened()[len..][..N];
        let mut sum = *row;
        for (count, &one) in sum.iter_mut().zip(window) {
            *count = *count + one;
        }
        *row = sum;
    }
}
