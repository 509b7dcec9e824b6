//! AVX2, whose byte shuffle reads a table of only 16 entries.
//!
//! That has no room for the frame. So the tables are those of the upright frame, and one more
//! shuffle turns the square before it is encoded, or after it is decoded.

use std::arch::x86_64::*;

use super::kernel;
use super::vector::{Vectors, intrinsics, square, transitions};
use crate::hilbert::frame::{Frame, tabulate};
use crate::hilbert::{Curve, Step};

#[derive(Clone, Copy)]
pub(super) struct Avx2(());

/// A table for `vpshufb`: the same 16 entries for each lane.
type Table = [u8; 32];

/// By the input nibble, in the upright frame: the output nibble, and the frame below times four.
const fn upright(encode: bool) -> (Table, Table) {
    let transitions = transitions(encode);
    (
        tabulate!([0; 32], |input| transitions[input % 16] % 16),
        tabulate!([0; 32], |input| transitions[input % 16] / 16 * 4),
    )
}

/// By `4 * frame + (x ^ y)`: what to XOR into a [`square`] to turn it by that frame.
const TURNS: Table = tabulate!([0; 32], |index| {
    let (frame, y) = (Frame::from_index(index / 4), index as u8 % 4);
    let x = (frame.is_swapped() as u8 * y) ^ (frame.is_flipped() as u8 * 3);
    square(x, x)
});

impl Avx2 {
    #[inline(always)]
    fn look_up(self, table: &Table, nibbles: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_shuffle_epi8(self.load(table), nibbles) }
    }

    #[inline(always)]
    fn turn(self, squares: __m256i, frames: __m256i) -> __m256i {
        let index = self.or(frames, self.and(squares, self.splat(3)));
        self.xor(squares, self.look_up(&TURNS, index))
    }
}

impl Vectors for Avx2 {
    type Vector = __m256i;
    const BYTES: usize = 32;

    fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    fn convert<S: Step, const ENCODE: bool>(
        self,
        curve: Curve<S>,
        input: &[u8],
        output: &mut [u8],
    ) -> S {
        #[target_feature(enable = "avx2")]
        fn run<S: Step, const ENCODE: bool>(v: Avx2, curve: Curve<S>, i: &[u8], o: &mut [u8]) -> S {
            kernel::convert::<_, S, ENCODE>(v, curve, i, o)
        }
        // SAFETY: `self` proves AVX2.
        unsafe { run::<S, ENCODE>(self, curve, input, output) }
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> __m256i {
        // SAFETY: `self` proves AVX2, and the slice is as long as the unaligned read.
        unsafe { _mm256_loadu_si256(bytes[..Self::BYTES].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, vector: __m256i, bytes: &mut [u8]) {
        // SAFETY: `self` proves AVX2, and the slice is as long as the unaligned write.
        unsafe { _mm256_storeu_si256(bytes[..Self::BYTES].as_mut_ptr().cast(), vector) }
    }

    intrinsics! {
        fn splat(byte: u8) -> __m256i { _mm256_set1_epi8(byte as i8) }
        fn and(a: __m256i, b: __m256i) -> __m256i { _mm256_and_si256(a, b) }
        fn or(a: __m256i, b: __m256i) -> __m256i { _mm256_or_si256(a, b) }
        fn xor(a: __m256i, b: __m256i) -> __m256i { _mm256_xor_si256(a, b) }
        fn shift_left(vector: __m256i, bits: i32) -> __m256i {
            _mm256_sll_epi16(vector, _mm_cvtsi32_si128(bits))
        }
        fn shift_right(vector: __m256i, bits: i32) -> __m256i {
            _mm256_srl_epi16(vector, _mm_cvtsi32_si128(bits))
        }
        fn interleave(a: __m256i, b: __m256i) -> [__m256i; 2] {
            [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)]
        }
    }

    #[inline(always)]
    fn frames(self, frame: Frame) -> __m256i {
        self.splat(4 * frame.index())
    }

    #[inline(always)]
    fn descend<const ENCODE: bool>(self, frames: &mut __m256i, input: __m256i) -> __m256i {
        let (outputs, below) = &const { upright(ENCODE) };
        let mut input = self.and(input, self.splat(0x0F));
        if ENCODE {
            input = self.turn(input, *frames);
        }
        let mut output = self.look_up(outputs, input);
        if !ENCODE {
            output = self.turn(output, *frames);
        }
        *frames = self.xor(*frames, self.look_up(below, input));
        output
    }

    #[inline(always)]
    fn join(self, high: __m256i, low: __m256i) -> __m256i {
        self.or(self.shift_left(high, 4), low)
    }
}
