//! The AVX-512 kernels, which need VBMI's byte permutes and GFNI's bit matrices.

mod decode;
mod encode;

use std::arch::x86_64::{
    __m512i, _mm256_or_si256, _mm512_castsi512_si256, _mm512_extracti64x4_epi64, _mm512_set1_epi8,
    _mm512_ternarylogic_epi64,
};

pub(super) use decode::decode;
pub(super) use encode::encode;

use crate::hilbert::Step;

pub(super) fn is_available() -> bool {
    // VBMI implies the foundation and the byte and word instructions.
    is_x86_feature_detected!("avx512vbmi") && is_x86_feature_detected!("gfni")
}

/// In each byte, the bits of `ones` where `mask` is set and of `zeros` elsewhere.
#[inline]
#[target_feature(enable = "avx512vbmi")]
fn select(mask: u8, ones: __m512i, zeros: __m512i) -> __m512i {
    // 0xE4 is the truth table of `c ? a : b`.
    _mm512_ternarylogic_epi64::<0xE4>(ones, zeros, _mm512_set1_epi8(mask as i8))
}

/// The bitwise OR of the points in a vector.
#[inline]
#[target_feature(enable = "avx512vbmi")]
fn union_of<S: Step>(points: __m512i) -> S {
    let upper = _mm512_extracti64x4_epi64::<1>(points);
    super::union_of(_mm256_or_si256(upper, _mm512_castsi512_si256(points)))
}
