//! The AVX2 kernel: transpose 32 points into planes, each holding the same byte of all of them,
//! and look up two levels of every point with each byte shuffle.
//!
//! A shuffle reads a table of only 16 entries, which has no room for the frame. So the tables are
//! those of the upright frame, and one more shuffle turns the square before it is encoded, or after
//! it is decoded. A vector of frames holds four times each frame's index.

use std::arch::x86_64::{
    __m256i, _mm256_and_si256 as and, _mm256_or_si256 as or, _mm256_set1_epi8 as splat,
    _mm256_shuffle_epi8 as look_up, _mm256_slli_epi16 as shift_left,
    _mm256_srli_epi16 as shift_right, _mm256_unpackhi_epi8 as interleave_high,
    _mm256_unpacklo_epi8 as interleave_low, _mm256_xor_si256 as xor,
};

use super::blocks::{Unaligned, WAYS, for_each_block, narrow, union_of};
use crate::hilbert::frame::{Frame, tabulate};
use crate::hilbert::{Curve, Step};

pub(super) fn is_available() -> bool {
    is_x86_feature_detected!("avx2")
}

/// Converts points of `N` bytes, and returns their bitwise OR. `None` if there are too few.
#[target_feature(enable = "avx2")]
pub(super) fn convert<S: Step, const N: usize, const ENCODE: bool>(
    curve: Curve<S>,
    input: &[u8],
    output: &mut [u8],
) -> Option<S> {
    let top = splat(4 * Frame::transposed_if(curve.is_transposed()).index() as i8);
    let mut union = splat(0);
    for_each_block::<S, [__m256i; N]>(input, output, |from, to| {
        // A pair of planes holds eight levels: two bytes of the steps, or one each of x and y.
        let mut groups = [[top; N]; WAYS];
        for (planes, &Unaligned(points)) in groups.iter_mut().zip(from) {
            for vector in points {
                union = or(union, vector);
            }
            let bytes = riffle(points, 4);
            for (i, plane) in planes.iter_mut().enumerate() {
                *plane = bytes[if ENCODE { cell_byte::<N>(i) } else { i }];
            }
        }
        let mut frames = [top; WAYS];
        for i in (0..N / 2).rev() {
            for (planes, frames) in groups.iter_mut().zip(&mut frames) {
                let pair = &mut planes.as_chunks_mut().0[i];
                *pair = if ENCODE {
                    encode(frames, *pair)
                } else {
                    decode(frames, *pair)
                };
            }
        }
        for (planes, points) in groups.iter().zip(to) {
            let mut bytes = *planes;
            for (i, &plane) in planes.iter().enumerate() {
                bytes[if ENCODE { i } else { cell_byte::<N>(i) }] = plane;
            }
            points.0 = riffle(bytes, N.ilog2());
        }
    })?;
    Some(union_of(union))
}

/// The byte of a cell that a plane holds.
const fn cell_byte<const N: usize>(plane: usize) -> usize {
    plane % 2 * N / 2 + plane / 2
}

/// Shuffles the bytes like a deck of cards, `rounds` times. Each round rotates the bits of every
/// byte's place, within its lane, left by one. Four bits number the 16 points of a lane, so four
/// rounds leave byte `i` of every point in vector `i`, and log2 `N` more put them back.
#[inline]
#[target_feature(enable = "avx2")]
fn riffle<const N: usize>(mut vectors: [__m256i; N], rounds: u32) -> [__m256i; N] {
    for _ in 0..rounds {
        let deck = vectors;
        for i in 0..N / 2 {
            vectors[2 * i] = interleave_low(deck[i], deck[N / 2 + i]);
            vectors[2 * i + 1] = interleave_high(deck[i], deck[N / 2 + i]);
        }
    }
    vectors
}

/// Eight levels: from two bytes of each step to a byte of `x` and one of `y`.
#[inline]
#[target_feature(enable = "avx2")]
fn decode(frames: &mut __m256i, [low, high]: [__m256i; 2]) -> [__m256i; 2] {
    let mut descend = |digits| {
        let digits = and(digits, splat(0x0F));
        let squares = turn(look_up(DECODE.outputs, digits), *frames);
        *frames = xor(*frames, look_up(DECODE.frames, digits));
        squares
    };
    let (first, second) = (descend(shift_right::<4>(high)), descend(high));
    let (third, fourth) = (descend(shift_right::<4>(low)), descend(low));
    let [x, differ] = exchange_pairs(join(first, third), join(second, fourth));
    [x, xor(x, differ)]
}

/// Undoes [`decode`].
#[inline]
#[target_feature(enable = "avx2")]
fn encode(frames: &mut __m256i, [x, y]: [__m256i; 2]) -> [__m256i; 2] {
    let mut descend = |squares| {
        let squares = turn(and(squares, splat(0x0F)), *frames);
        *frames = xor(*frames, look_up(ENCODE.frames, squares));
        look_up(ENCODE.outputs, squares)
    };
    let [odd, even] = exchange_pairs(x, xor(x, y));
    let high = join(
        descend(shift_right::<4>(odd)),
        descend(shift_right::<4>(even)),
    );
    [join(descend(odd), descend(even)), high]
}

#[inline]
#[target_feature(enable = "avx2")]
fn turn(squares: __m256i, frames: __m256i) -> __m256i {
    xor(squares, look_up(TURNS, or(frames, and(squares, splat(3)))))
}

/// Makes bytes of nibbles.
#[inline]
#[target_feature(enable = "avx2")]
fn join(high: __m256i, low: __m256i) -> __m256i {
    or(shift_left::<4>(high), low)
}

/// Exchanges the low two bits of each nibble of `a` with the high two of `b`. That turns bytes of
/// `x` and `x ^ y` into the first and third squares and the second and fourth, and back.
#[inline]
#[target_feature(enable = "avx2")]
fn exchange_pairs(a: __m256i, b: __m256i) -> [__m256i; 2] {
    let differ = and(xor(a, shift_right::<2>(b)), splat(0x33));
    [xor(a, differ), xor(b, shift_left::<2>(differ))]
}

/// The nibble for a place in a 4 × 4 square: two bits of `x` above two of `x ^ y`.
/// No frame changes `x ^ y`, so turning a square only touches the upper two.
const fn square(x: u8, y: u8) -> u8 {
    4 * x + (x ^ y)
}

/// By `4 * frame + (x ^ y)`: what to XOR into a [`square`] to turn it by that frame.
const TURNS: __m256i = narrow(tabulate!([0; 32], |index| {
    let (frame, differ) = (Frame::from_index(index / 4), index as u8 % 4);
    let x = (frame.is_swapped() as u8 * differ) ^ (frame.is_flipped() as u8 * 3);
    square(x, x)
}));

/// Two levels in the upright frame, by the input nibble. Both lanes hold the same 16 entries.
struct Upright {
    outputs: __m256i,
    frames: __m256i,
}

const DECODE: Upright = Upright::new(false);
const ENCODE: Upright = Upright::new(true);

impl Upright {
    const fn new(encode: bool) -> Self {
        let (mut outputs, mut frames) = ([0; 32], [0; 32]);
        let mut index = 0;
        while index < 32 {
            let (lane, digits) = (index / 16 * 16, index % 16);
            let to = Frame::UPRIGHT.descend(digits, 2);
            let square = square(to.x, to.y);
            let (input, output) = if encode {
                (square, digits)
            } else {
                (digits, square)
            };
            outputs[(lane + input) as usize] = output;
            frames[(lane + input) as usize] = 4 * to.frame.index();
            index += 1;
        }
        Self {
            outputs: narrow(outputs),
            frames: narrow(frames),
        }
    }
}
