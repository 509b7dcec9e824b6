//! Decoding with no tables of the curve: the formula of
//! [`bit_twiddling`](crate::hilbert::bit_twiddling), whose scans are linear over GF(2).
//!
//! One GFNI instruction multiplies every byte by a matrix of 8 × 8 bits, which scans within a byte.
//! With the data as the matrix, two more scan across the bytes of a point.

use std::arch::x86_64::{
    __m512i, _mm512_and_si512 as and, _mm512_gf2p8affine_epi64_epi8 as multiply,
    _mm512_or_si512 as or, _mm512_permutex2var_epi8 as gather, _mm512_set1_epi8 as splat,
    _mm512_slli_epi16 as shift_left, _mm512_srli_epi16 as shift_right, _mm512_xor_si512 as xor,
};

use super::{select, union_of};
use crate::hilbert::frame::tabulate;
use crate::hilbert::simd::blocks::{Unaligned, for_each_block};
use crate::hilbert::simd::kernels::wide;
use crate::hilbert::{Curve, Step};

/// Decodes steps of `N` bytes, and returns their bitwise OR. `None` if there are too few.
#[target_feature(enable = "avx512vbmi,gfni")]
pub(in crate::hilbert::simd) fn decode<S: Step, const N: usize>(
    curve: Curve<S>,
    input: &[u8],
    output: &mut [u8],
) -> Option<S> {
    let exchange = splat(64 * i8::from(curve.is_transposed()));
    let pairings = const { [pairing(N, 0), pairing(N, 1)] }.map(|from| xor(from, exchange));
    let mut union = splat(0);
    for_each_block::<S, __m512i>(input, output, |&[Unaligned(a), Unaligned(b)], to| {
        union = or(union, or(a, b));
        let lower = gather(a, const { every_other(0) }, b);
        let upper = gather(a, const { every_other(1) }, b);
        let high = select(0xAA, upper, shift_right::<1>(lower));
        let low = select(0xAA, shift_left::<1>(upper), lower);

        let swap = parity_above::<N>(xor(xor(high, low), splat(-1)));
        let flip = parity_above::<N>(and(high, low));
        let x = xor(xor(high, and(swap, low)), flip);

        let (x, y) = (multiply::<0>(x, SORT), multiply::<0>(xor(x, low), SORT));
        (to[0].0, to[1].0) = (gather(x, pairings[0], y), gather(x, pairings[1], y));
    })?;
    Some(union_of(union))
}

/// Each level's bit becomes the XOR of those of the levels above it, in the same point.
#[inline]
#[target_feature(enable = "avx512vbmi,gfni")]
fn parity_above<const N: usize>(levels: __m512i) -> __m512i {
    // Every byte of a word gets the parities of all eight, the first in its top bit.
    let parities = multiply::<0>(splat(-1), levels);
    let across_bytes = multiply::<0>(const { bytes_above(N / 2) }, parities);
    xor(across_bytes, multiply::<0>(levels, ABOVE))
}

/// Where a byte keeps each of its eight levels while they are scanned. The upper four and the
/// lower four alternate, which is the cheapest way to bring them together.
const fn bit_of(level: usize) -> usize {
    level % 4 * 2 + level / 4
}

/// A matrix from the input bits that each output bit adds up.
const fn matrix(rows: [u8; 8]) -> __m512i {
    wide(tabulate!([0; 64], |byte| rows[7 - byte % 8]))
}

/// Puts the levels of a byte in order.
const SORT: __m512i = matrix(tabulate!([0; 8], |level| 1 << bit_of(level)));

/// [`parity_above`] within a byte.
const ABOVE: __m512i = {
    let (mut rows, mut above, mut level) = ([0; 8], 0, 8);
    while level > 0 {
        level -= 1;
        rows[bit_of(level)] = above;
        above += 1 << bit_of(level);
    }
    matrix(rows)
};

/// For each byte, which parities belong to higher bytes of its point, which has `len` bytes.
const fn bytes_above(len: usize) -> __m512i {
    wide(tabulate!([0; 64], |byte| {
        let (next, end) = (byte % 8 + 1, byte % 8 / len * len + len);
        ((0xFF_u32 >> next) - (0xFF >> end)) as u8
    }))
}

/// The places of every other byte of two vectors, from `first` on.
const fn every_other(first: usize) -> __m512i {
    wide(tabulate!([0; 64], |byte| (2 * byte + first) as u8))
}

/// The places, in a vector of `x` and then one of `y`, of the bytes of the first or second `half`
/// of the cells, each of `len` bytes.
const fn pairing(len: usize, half: usize) -> __m512i {
    let width = len / 2;
    wide(tabulate!([0; 64], |byte| {
        let (cell, axis) = (byte / len, byte / width % 2);
        (64 * axis + 32 * half + width * cell + byte % width) as u8
    }))
}
