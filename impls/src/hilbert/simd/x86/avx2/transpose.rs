//! From cells of `N` bytes to `N` planes, each holding the same byte of all of them, and on to steps.

use std::arch::x86_64::{
    __m256i, _mm256_or_si256, _mm256_setzero_si256, _mm256_shuffle_epi8, _mm256_unpackhi_epi8,
    _mm256_unpackhi_epi32, _mm256_unpacklo_epi8, _mm256_unpacklo_epi32,
};
use std::hint::black_box;

use super::plane::{Plane, Table, table};
use crate::hilbert::Step;
use crate::hilbert::simd::blocks::{Unaligned, for_each_block};
use crate::hilbert::simd::kernels::union_of;

/// Sorts the bytes of a lane's four points by their place in the point.
const BY_BYTE: Table = table!(|place| place % 4 * 4 + place / 4);

/// Converts each block eight levels at a time, from the `top` frames down. Returns the bitwise OR of
/// the input's points, or `None` if there are too few.
///
/// A pair of planes holds eight levels: a byte each of `x` and `y`, and after `descend` two bytes of
/// the steps, the lower first.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn in_planes<S: Step, const N: usize>(
    input: &[u8],
    output: &mut [u8],
    top: Plane,
    descend: impl Fn(&mut Plane, [Plane; 2]) -> [Plane; 2],
) -> Option<S> {
    // If the compiler can see this, it rewrites the transposition with a third more instructions.
    let by_byte = black_box(BY_BYTE);
    let mut union = _mm256_setzero_si256();
    for_each_block::<S, [__m256i; N]>(input, output, |from, to| {
        let mut planes = [Plane::splat(0); N];
        for (way, &Unaligned(mut points)) in from.iter().enumerate() {
            for vector in points {
                union = _mm256_or_si256(union, vector);
            }
            let bytes = if N == 4 {
                // With four points a lane, one shuffle does the work of two rounds.
                for vector in &mut points {
                    *vector = _mm256_shuffle_epi8(*vector, by_byte);
                }
                riffle::<N, 4>(points, 2)
            } else {
                riffle::<N, 1>(points, 4)
            };
            for (i, plane) in planes.iter_mut().enumerate() {
                plane.0[way] = bytes[cell_byte::<N>(i)];
            }
        }
        let mut frames = top;
        for pair in planes.as_chunks_mut().0.iter_mut().rev() {
            let [first, second] = descend(&mut frames, *pair);
            *pair = [first.in_step(), second.in_step()];
        }
        for (way, points) in to.iter_mut().enumerate() {
            let mut bytes = [_mm256_setzero_si256(); N];
            for (i, plane) in planes.iter().enumerate() {
                bytes[i] = plane.0[way];
            }
            points.0 = riffle::<N, 1>(bytes, N.ilog2());
        }
    })?;
    Some(union_of(union))
}

/// The byte of a cell that a plane holds.
const fn cell_byte<const N: usize>(plane: usize) -> usize {
    plane % 2 * N / 2 + plane / 2
}

/// Shuffles cards of `CARD` bytes like a deck, `rounds` times. Each round rotates the bits of every
/// card's place, within its lane, left by one. Four bits number the 16 points of a lane, so four
/// rounds of bytes make planes, and log2 `N` more put them back.
#[inline]
#[target_feature(enable = "avx2")]
fn riffle<const N: usize, const CARD: usize>(mut deck: [__m256i; N], rounds: u32) -> [__m256i; N] {
    for _ in 0..rounds {
        let cut = deck;
        for i in 0..N / 2 {
            let (a, b) = (cut[i], cut[N / 2 + i]);
            (deck[2 * i], deck[2 * i + 1]) = match CARD {
                1 => (_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)),
                _ => (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)),
            };
        }
    }
    deck
}
