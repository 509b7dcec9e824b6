//! From 16 points of `N` bytes to `N` planes, and back.
//!
//! One load deals 64 bytes out to four vectors, which makes planes of points of four bytes. Points
//! of eight take two loads, and one more deal to part their halves.

use std::arch::aarch64::{
    uint8x16_t, uint8x16x4_t, vld4q_u8, vst4q_u8, vuzp1q_u8, vuzp2q_u8, vzip1q_u8, vzip2q_u8,
};
use std::array::from_fn;
use std::ptr;

use crate::hilbert::simd::blocks::Unaligned;

#[inline]
#[target_feature(enable = "neon")]
pub(super) fn load<const N: usize>(points: &Unaligned<[uint8x16_t; N]>) -> [uint8x16_t; N] {
    let deal = |part: usize| {
        assert!(part < N / 4);
        // SAFETY: the points have 64 bytes for each part, and the load needs no alignment.
        let dealt = unsafe { vld4q_u8(ptr::from_ref(points).cast::<u8>().add(64 * part)) };
        [dealt.0, dealt.1, dealt.2, dealt.3]
    };
    let first = deal(0);
    if N == 4 {
        return from_fn(|i| first[i]);
    }
    let second = deal(1);
    from_fn(|i| match i / 4 {
        0 => vuzp1q_u8(first[i % 4], second[i % 4]),
        _ => vuzp2q_u8(first[i % 4], second[i % 4]),
    })
}

#[inline]
#[target_feature(enable = "neon")]
pub(super) fn store<const N: usize>(
    planes: [uint8x16_t; N],
    points: &mut Unaligned<[uint8x16_t; N]>,
) {
    let bytes = ptr::from_mut(points).cast::<u8>();
    for part in 0..N / 4 {
        let [a, b, c, d] = from_fn(|i| match (N, part) {
            (4, _) => planes[i],
            (_, 0) => vzip1q_u8(planes[i], planes[4 + i]),
            _ => vzip2q_u8(planes[i], planes[4 + i]),
        });
        // SAFETY: the points have 64 bytes for each part, and the store needs no alignment.
        unsafe { vst4q_u8(bytes.add(64 * part), uint8x16x4_t(a, b, c, d)) };
    }
}
