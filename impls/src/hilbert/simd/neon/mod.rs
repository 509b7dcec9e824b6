//! The NEON kernels. Both transpose 32 points into planes, each holding the same byte of all of
//! them, and look up two levels of every point at a time, from the top down.
//!
//! A lookup reads 64 entries, which is room for a frame and a nibble. So decoding and encoding take
//! the same steps, with tables that undo each other.

mod transpose;

use std::arch::aarch64::{
    uint8x16_t, uint8x16x4_t, vbslq_u8 as select, vdupq_n_u8 as splat, vorrq_u8 as or,
    vqtbl4q_u8 as look_up, vshlq_n_u8 as shift_left, vshrq_n_u8 as shift_right,
    vsliq_n_u8 as insert_left, vsriq_n_u8 as insert_right,
};
use std::mem::transmute;

use super::Widest;
use super::blocks::{Unaligned, Vector, WAYS, for_each_block, union_in};
use crate::hilbert::frame::Frame;
use crate::hilbert::{Curve, Step};

// SAFETY: 16 plain bytes.
unsafe impl Vector for uint8x16_t {}

/// Runs the kernel if the input fills a block, and returns the bitwise OR of its points.
pub(super) fn convert<S: Step, const ENCODE: bool>(
    widest: Widest,
    curve: Curve<S>,
    input: &[u8],
    output: &mut [u8],
) -> Option<S> {
    let kernel = match (widest, size_of::<S>()) {
        (Widest::Avx2, _) => return None,
        (_, 4) => in_planes::<S, 4, ENCODE>,
        _ => in_planes::<S, 8, ENCODE>,
    };
    // SAFETY: this module is compiled only for targets that have NEON.
    unsafe { kernel(curve, input, output) }
}

/// The kernel for points of `N` bytes.
#[target_feature(enable = "neon")]
fn in_planes<S: Step, const N: usize, const ENCODE: bool>(
    curve: Curve<S>,
    input: &[u8],
    output: &mut [u8],
) -> Option<S> {
    let table = const { table(ENCODE) };
    let top = splat(Frame::transposed_if(curve.is_transposed()).index() << 4);
    let mut union = splat(0);
    for_each_block::<S, [uint8x16_t; N]>(input, output, |from, to| {
        // Reading the points twice is cheaper than a register for the union of each plane.
        for &Unaligned(points) in from {
            union = points.into_iter().fold(union, |a, b| or(a, b));
        }
        let planes = [transpose::load(&from[0]), transpose::load(&from[1])];
        let (mut converted, mut frames) = (planes, [top; WAYS]);
        for i in (0..N / 2).rev() {
            let (of_step, of_cell) = ([2 * i + 1, 2 * i], [i, N / 2 + i]);
            let ([a, b], [c, d]) = match ENCODE {
                true => (of_cell, of_step),
                false => (of_step, of_cell),
            };
            for way in 0..WAYS {
                let bytes = [planes[way][a], planes[way][b]];
                [converted[way][c], converted[way][d]] =
                    descend::<ENCODE>(table, &mut frames[way], bytes);
            }
        }
        for (planes, to) in converted.into_iter().zip(to) {
            transpose::store(planes, to);
        }
    })?;
    // SAFETY: both types are 16 plain bytes.
    let [a, b] = unsafe { transmute::<uint8x16_t, [u64; 2]>(union) };
    Some(union_in(a | b))
}

/// Eight levels: from a byte of `x` and one of `y` to the high and low bytes of their digits, or
/// back. `entries` are the last that were looked up, and hold the frames.
#[inline]
#[target_feature(enable = "neon")]
fn descend<const ENCODE: bool>(
    table: uint8x16x4_t,
    entries: &mut uint8x16_t,
    bytes: [uint8x16_t; 2],
) -> [uint8x16_t; 2] {
    let mut follow = |bytes, high_nibble| {
        let indices = match high_nibble {
            true => insert_right::<4>(*entries, bytes),
            false => select(splat(0xF0), *entries, bytes),
        };
        *entries = look_up(table, indices);
        *entries
    };
    let join = |high, low| insert_left::<4>(low, high);
    if ENCODE {
        let [odd, even] = exchange(bytes);
        let high = join(follow(odd, true), follow(even, true));
        [high, join(follow(odd, false), follow(even, false))]
    } else {
        let [high, low] = bytes;
        let (odd, even) = (follow(high, true), follow(high, false));
        exchange([join(odd, follow(low, true)), join(even, follow(low, false))])
    }
}

/// From a byte of `x` and one of `y` to nibbles that hold two bits of each, or back. The first byte
/// gets the upper two bits of each nibble of the coordinates.
#[inline]
#[target_feature(enable = "neon")]
fn exchange([a, b]: [uint8x16_t; 2]) -> [uint8x16_t; 2] {
    [
        select(splat(0xCC), a, shift_right::<2>(b)),
        select(splat(0xCC), shift_left::<2>(a), b),
    ]
}

/// An index and an entry are each a frame above a nibble. In one the nibble is two digits, and in
/// the other it is two bits of `x` above two of `y`.
const fn table(encode: bool) -> uint8x16x4_t {
    let mut entries = [0; 64];
    let mut case = 0;
    while case < 64 {
        let (frame, digits) = (case / 16, case % 16);
        let to = Frame::from_index(frame as usize).descend(digits, 2);
        let place = 4 * to.x + to.y;
        let (given, found) = if encode {
            (place, digits)
        } else {
            (digits, place)
        };
        entries[(16 * frame + given) as usize] = 16 * to.frame.index() + found;
        case += 1;
    }
    // SAFETY: both types are 64 plain bytes.
    unsafe { transmute::<[u8; 64], uint8x16x4_t>(entries) }
}

/// The fallback gives the same answers, so only this test notices a kernel that never runs.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_goes_to_the_kernel() {
        let curve = Curve::<u32>::new(16).unwrap();
        for run in [convert::<u32, false>, convert::<u32, true>] {
            let union = |widest| run(widest, curve, &[1; 128], &mut [0; 128]);
            assert_eq!(union(Widest::Any), Some(0x0101_0101));
            assert_eq!(union(Widest::Avx2), None);
        }
    }
}
