//! AVX-512 VBMI, whose byte shuffle reads 64 entries: a nibble in each of the four frames.

use std::arch::x86_64::*;

use super::kernel;
use super::vector::{Vectors, intrinsics, transitions};
use crate::hilbert::frame::Frame;
use crate::hilbert::{Curve, Step};

#[derive(Clone, Copy)]
pub(super) struct Avx512(());

impl Avx512 {
    intrinsics! {
        fn look_up(table: __m512i, indices: __m512i) -> __m512i {
            _mm512_permutexvar_epi8(indices, table)
        }
        // The high nibbles of one vector and the low nibbles of another. 0xCA is `a ? b : c`.
        fn nibbles(high: __m512i, low: __m512i) -> __m512i {
            _mm512_ternarylogic_epi32::<0xCA>(_mm512_set1_epi8(0x0F), low, high)
        }
    }
}

impl Vectors for Avx512 {
    type Vector = __m512i;
    const BYTES: usize = 64;

    fn detect() -> Option<Self> {
        // VBMI implies the foundation and the byte and word instructions.
        is_x86_feature_detected!("avx512vbmi").then_some(Self(()))
    }

    fn convert<S: Step, const ENCODE: bool>(
        self,
        curve: Curve<S>,
        input: &[u8],
        output: &mut [u8],
    ) -> S {
        #[target_feature(enable = "avx512vbmi")]
        fn run<S: Step, const ENCODE: bool>(
            v: Avx512,
            curve: Curve<S>,
            i: &[u8],
            o: &mut [u8],
        ) -> S {
            kernel::convert::<_, S, ENCODE>(v, curve, i, o)
        }
        // SAFETY: `self` proves AVX-512 VBMI.
        unsafe { run::<S, ENCODE>(self, curve, input, output) }
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> __m512i {
        // SAFETY: `self` proves AVX-512, and the slice is as long as the unaligned read.
        unsafe { _mm512_loadu_si512(bytes[..Self::BYTES].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, vector: __m512i, bytes: &mut [u8]) {
        // SAFETY: `self` proves AVX-512, and the slice is as long as the unaligned write.
        unsafe { _mm512_storeu_si512(bytes[..Self::BYTES].as_mut_ptr().cast(), vector) }
    }

    intrinsics! {
        fn splat(byte: u8) -> __m512i { _mm512_set1_epi8(byte as i8) }
        fn and(a: __m512i, b: __m512i) -> __m512i { _mm512_and_si512(a, b) }
        fn or(a: __m512i, b: __m512i) -> __m512i { _mm512_or_si512(a, b) }
        fn xor(a: __m512i, b: __m512i) -> __m512i { _mm512_xor_si512(a, b) }
        fn shift_left(vector: __m512i, bits: i32) -> __m512i {
            _mm512_sll_epi16(vector, _mm_cvtsi32_si128(bits))
        }
        fn shift_right(vector: __m512i, bits: i32) -> __m512i {
            _mm512_srl_epi16(vector, _mm_cvtsi32_si128(bits))
        }
        fn interleave(a: __m512i, b: __m512i) -> [__m512i; 2] {
            [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)]
        }
    }

    #[inline(always)]
    fn frames(self, frame: Frame) -> __m512i {
        self.splat(16 * frame.index())
    }

    /// An entry of the table is at once the output, in its low nibble, and the next frame.
    #[inline(always)]
    fn descend<const ENCODE: bool>(self, frames: &mut __m512i, input: __m512i) -> __m512i {
        let table = self.load(&const { transitions(ENCODE) });
        *frames = self.look_up(table, self.nibbles(*frames, input));
        *frames
    }

    #[inline(always)]
    fn join(self, high: __m512i, low: __m512i) -> __m512i {
        self.nibbles(self.shift_left(high, 4), low)
    }
}
