//! Bytes that all get the same treatment, such as one from each point of a block.

use std::arch::asm;
use std::arch::x86_64::{
    __m256i, _mm256_and_si256, _mm256_or_si256, _mm256_set1_epi8, _mm256_shuffle_epi8,
    _mm256_srli_epi16, _mm256_xor_si256,
};

use crate::hilbert::simd::blocks::WAYS;

/// Each operation is done to both ways in turn, so that one has work while the other waits.
#[derive(Clone, Copy)]
pub(super) struct Plane(pub(super) [__m256i; WAYS]);

/// What a byte shuffle reads: the same 16 entries in both lanes.
pub(super) type Table = __m256i;

/// The [`Table`] whose entry `$index` is `$entry`.
macro_rules! table {
    (|$index:ident| $entry:expr) => {
        $crate::hilbert::simd::kernels::narrow($crate::hilbert::frame::tabulate!([0; 32], |byte| {
            let $index = byte as u8 % 16;
            $entry
        }))
    };
}

pub(super) use table;

impl Plane {
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn splat(byte: u8) -> Self {
        Self([_mm256_set1_epi8(byte as i8); WAYS])
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn and(self, other: Self) -> Self {
        self.zip(other, |a, b| _mm256_and_si256(a, b))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn xor(self, other: Self) -> Self {
        self.zip(other, |a, b| _mm256_xor_si256(a, b))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn or(self, other: Self) -> Self {
        self.zip(other, |a, b| _mm256_or_si256(a, b))
    }

    /// The bits of `mask` in each byte's low nibble (0) or high one (1).
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn nibble(self, which: usize, mask: u8) -> Self {
        let high = self.zip(self, |bytes, _| _mm256_srli_epi16::<4>(bytes));
        [self, high][which].and(Self::splat(mask))
    }

    /// The entry of `table` for each byte, which is below 16.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn look_up(self, table: Table) -> Self {
        self.zip(self, |indices, _| _mm256_shuffle_epi8(table, indices))
    }

    /// The bytes at the `places` of each lane.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn pick(self, places: Table) -> Self {
        self.zip(self, |bytes, _| _mm256_shuffle_epi8(bytes, places))
    }

    /// The same bytes, with both ways ready here. Without such a point the compiler, to save
    /// registers, finishes one way before it starts the other, and that is up to a tenth slower.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn in_step(self) -> Self {
        let [mut a, mut b] = self.0;
        // SAFETY: it is only a comment, and leaves both registers as they are.
        unsafe {
            asm!("/* {} {} */", inout(ymm_reg) a, inout(ymm_reg) b, options(nomem, nostack, preserves_flags));
        }
        Self([a, b])
    }

    #[inline(always)]
    pub(super) fn zip(self, other: Self, operation: impl Fn(__m256i, __m256i) -> __m256i) -> Self {
        let ([a, b], [c, d]) = (self.0, other.0);
        Self([operation(a, c), operation(b, d)])
    }
}
