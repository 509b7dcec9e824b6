//! Encoding: transpose 64 points into planes, each holding the same byte of all of them, and go down
//! two levels at a time.
//!
//! A shuffle reads a table of only 16 entries, which has no room for both a frame and a place in a
//! 4 × 4 square. But what a frame does to `x` depends only on `x ^ y`, which it leaves alone. So one
//! shuffle turns the place upright, and two more give its digits and the next frame.

use std::arch::x86_64::{__m256i, _mm256_or_si256, _mm256_setzero_si256};
use std::array::from_fn;
use std::hint::black_box;
use std::slice;

use super::plane::{Plane, Table, table};
use super::transpose::{BY_BYTE, to_planes, to_points};
use crate::hilbert::frame::Frame;
use crate::hilbert::simd::blocks::{Block, Unaligned, for_each_block, for_each_run};
use crate::hilbert::simd::kernels::union_of;
use crate::hilbert::{Curve, Step};

/// The most blocks that go through each pass together. They fit the nearest cache with ease.
const PASS: usize = 8;

/// Encodes cells of `N` bytes, and returns their bitwise OR. `None` if there are too few.
#[target_feature(enable = "avx2")]
pub(in crate::hilbert::simd) fn encode<S: Step, const N: usize>(
    curve: Curve<S>,
    input: &[u8],
    output: &mut [u8],
) -> Option<S> {
    // A chain of 16 lookups is too long for the processor to see past, to the next block's.
    if N == 8 && input.len() >= PASS * size_of::<Block<[__m256i; N]>>() {
        encode_with::<S, N, PASS>(curve, input, output)
    } else {
        encode_with::<S, N, 1>(curve, input, output)
    }
}

/// [`encode`], with at most `MOST` blocks in a pass.
#[inline(never)]
#[target_feature(enable = "avx2")]
fn encode_with<S: Step, const N: usize, const MOST: usize>(
    curve: Curve<S>,
    input: &[u8],
    output: &mut [u8],
) -> Option<S> {
    // If the compiler can see this, it rewrites the transposition with a third more instructions.
    let by_byte = black_box(BY_BYTE);
    let mut union = _mm256_setzero_si256();
    if MOST == 1 {
        for_each_block::<S, _>(input, output, |from, to| {
            // A copy can stay in registers.
            let mut block = [*from];
            in_passes::<S, N, MOST>(
                curve,
                slice::from_ref(from),
                &mut block,
                by_byte,
                &mut union,
            );
            for (to, planes) in to.iter_mut().zip(&block[0]) {
                to.0 = steps(planes.0);
            }
        })?;
    } else {
        for_each_run::<S, _>(input, output, |from, to| {
            for (from, to) in from.chunks(MOST).zip(to.chunks_mut(MOST)) {
                in_passes::<S, N, MOST>(curve, from, to, by_byte, &mut union);
                for group in to.as_flattened_mut() {
                    group.0 = steps(group.0);
                }
            }
        })?;
    }
    Some(union_of(union))
}

/// Encodes up to `MOST` blocks, eight levels a pass. Their planes wait in `to`, and stay there.
#[inline]
#[target_feature(enable = "avx2")]
fn in_passes<S: Step, const N: usize, const MOST: usize>(
    curve: Curve<S>,
    from: &[Block<[__m256i; N]>],
    to: &mut [Block<[__m256i; N]>],
    by_byte: Table,
    union: &mut __m256i,
) {
    for (from, to) in from.iter().zip(&mut *to) {
        for (&Unaligned(points), planes) in from.iter().zip(to) {
            for vector in points {
                *union = _mm256_or_si256(*union, vector);
            }
            planes.0 = to_planes(points, by_byte);
        }
    }
    let top = twice(Frame::transposed_if(curve.is_transposed()));
    let mut frames = [Plane::splat(top); MOST];
    for x in (0..N / 2).rev() {
        let y = N / 2 + x;
        for (frames, [a, b]) in frames.iter_mut().zip(&mut *to) {
            let [low, high] = descend(frames, Plane([a.0[x], b.0[x]]), Plane([a.0[y], b.0[y]]));
            ([a.0[x], b.0[x]], [a.0[y], b.0[y]]) = (low.in_step().0, high.in_step().0);
        }
    }
}

/// The steps of a group that has been through [`in_passes`].
#[inline]
#[target_feature(enable = "avx2")]
fn steps<const N: usize>(planes: [__m256i; N]) -> [__m256i; N] {
    // Their even bytes have taken the place of `x`, and their odd ones that of `y`.
    to_points(from_fn(|byte| planes[byte % 2 * N / 2 + byte / 2]))
}

/// Eight levels: from a byte of `x` and one of `y` to two bytes of each step, the lower first.
#[inline]
#[target_feature(enable = "avx2")]
fn descend(frames: &mut Plane, x: Plane, y: Plane) -> [Plane; 2] {
    let mut byte = |nibble| {
        let high = HIGH.descend(frames, [x, x.xor(y)], nibble);
        high.or(LOW.descend(frames, [x, x.xor(y)], nibble))
    };
    let high = byte(1);
    [byte(0), high]
}

/// A frame in both halves of a nibble. With `x ^ y` XORed into either half, both can still be read.
const fn twice(frame: Frame) -> u8 {
    5 * frame.index()
}

/// The tables for one half of a nibble of the coordinates, which is used where it lies.
///
/// A place is a nibble too: that half of `x`, and `x ^ y` in the other half.
struct Half {
    shift: u8,
    /// By the frame and `x ^ y`: what to XOR with `x` to make the upright place.
    turns: Table,
    /// By the upright place: its digits, where they lie in a byte of the step.
    digits: Table,
    /// By the upright place: what it does to the frame.
    frames: Table,
}

const HIGH: Half = Half::new(2);
const LOW: Half = Half::new(0);

impl Half {
    const fn new(shift: u8) -> Self {
        let other = 2 - shift;
        Self {
            shift,
            turns: table!(|index| {
                let frame = Frame::from_index((index >> other) as usize);
                let differ = (index >> shift & 3) ^ frame.index();
                let x = (frame.is_swapped() as u8 * differ) ^ (frame.is_flipped() as u8 * 3);
                x << shift | differ << other
            }),
            digits: table!(|place| digits_at(place, shift) << (2 * shift)),
            frames: table!(|place| twice(Frame::UPRIGHT.descend(digits_at(place, shift), 2).frame)),
        }
    }

    /// Two levels, from this half of one `nibble` of `x` and of `x ^ y`.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn descend(&self, frames: &mut Plane, [x, differ]: [Plane; 2], nibble: usize) -> Plane {
        let mask = 3 << self.shift;
        let turn = frames.xor(differ.nibble(nibble, mask)).look_up(self.turns);
        let place = x.nibble(nibble, mask).xor(turn);
        *frames = frames.xor(place.look_up(self.frames));
        place.look_up(self.digits)
    }
}

/// The two digits that lead to an upright place.
const fn digits_at(place: u8, shift: u8) -> u8 {
    let mut digits = 0;
    loop {
        let to = Frame::UPRIGHT.descend(digits, 2);
        if to.x << shift | (to.x ^ to.y) << (2 - shift) == place {
            return digits;
        }
        digits += 1;
    }
}
