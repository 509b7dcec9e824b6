//! From points of `N` bytes to `N` planes, and back.

use std::arch::x86_64::{
    __m256i, _mm256_shuffle_epi8, _mm256_unpackhi_epi8, _mm256_unpackhi_epi32,
    _mm256_unpacklo_epi8, _mm256_unpacklo_epi32,
};

use super::plane::{Table, table};

/// Sorts the bytes of a lane's four points by their place in the point.
pub(super) const BY_BYTE: Table = table!(|place| place % 4 * 4 + place / 4);

/// Moves byte `i` of every point to vector `i`. The caller keeps [`BY_BYTE`] in a register.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn to_planes<const N: usize>(mut points: [__m256i; N], by_byte: Table) -> [__m256i; N] {
    if N == 8 {
        return riffle::<N, 1>(points, 4);
    }
    // With four points a lane, one shuffle does the work of two rounds.
    for vector in &mut points {
        *vector = _mm256_shuffle_epi8(*vector, by_byte);
    }
    riffle::<N, 4>(points, 2)
}

/// Undoes [`to_planes`].
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn to_points<const N: usize>(planes: [__m256i; N]) -> [__m256i; N] {
    riffle::<N, 1>(planes, N.ilog2())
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
