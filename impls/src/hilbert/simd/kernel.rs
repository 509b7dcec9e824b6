//! The kernel, written once for any [`Vectors`].
//!
//! Everything is `inline(always)` and there are no closures: code that is not inlined into the
//! caller is compiled without its instruction set.

use super::vector::Vectors;
use crate::hilbert::frame::Frame;
use crate::hilbert::{Curve, Step};

/// Converts the points whose bytes are `input`, at least a block of them, to as many in `output`.
/// Returns the bitwise OR of the points read.
#[inline(always)]
pub(super) fn convert<V: Vectors, S: Step, const ENCODE: bool>(
    v: V,
    curve: Curve<S>,
    input: &[u8],
    output: &mut [u8],
) -> S {
    let frames = v.frames(Frame::transposed_if(curve.is_transposed()));
    let union = if size_of::<S>() == 4 {
        convert_blocks::<V, 4, ENCODE>(v, frames, input, output)
    } else {
        convert_blocks::<V, 8, ENCODE>(v, frames, input, output)
    };
    let mut bytes = [0; 64];
    v.store(union, &mut bytes);
    let mut union = S::default();
    for &word in bytes.as_chunks::<8>().0 {
        let word = u64::from_le_bytes(word);
        union = union | S::truncate(word) | S::truncate(word.unbounded_shr(2 * S::MAX_ORDER));
    }
    union
}

/// A point has `N` bytes, so a block is `N` vectors.
#[inline(always)]
fn convert_blocks<V: Vectors, const N: usize, const ENCODE: bool>(
    v: V,
    frames: V::Vector,
    input: &[u8],
    output: &mut [u8],
) -> V::Vector {
    let block_len = N * V::BYTES;
    let last = input.len() - block_len;
    // Blocks may overlap. The second steps back so that stores are aligned from there on, and the
    // last so that it ends with the slice.
    let misalignment = output.as_ptr().addr() % V::BYTES / N * N;
    let (mut start, mut next) = (0, block_len - misalignment);
    let mut union = v.splat(0);
    loop {
        let (from, to) = (
            &input[start..][..block_len],
            &mut output[start..][..block_len],
        );
        let mut block = [union; N];
        for (index, vector) in block.iter_mut().enumerate() {
            *vector = v.load(&from[index * V::BYTES..]);
            union = v.or(union, *vector);
        }
        let planes = riffle(v, block, 4);
        let planes = if ENCODE {
            encode(v, frames, planes)
        } else {
            decode(v, frames, planes)
        };
        for (index, &vector) in riffle(v, planes, N.ilog2()).iter().enumerate() {
            v.store(vector, &mut to[index * V::BYTES..]);
        }
        if start == last {
            return union;
        }
        (start, next) = (next.min(last), next + block_len);
    }
}

/// Shuffles the bytes like a deck of cards, `rounds` times. Each round rotates the bits of every
/// byte's place, within its lane, left by one. Four bits number the 16 points of a lane, so four
/// rounds leave byte `i` of every point in vector `i`, and log2 `N` more put them back.
#[inline(always)]
fn riffle<V: Vectors, const N: usize>(
    v: V,
    mut vectors: [V::Vector; N],
    rounds: u32,
) -> [V::Vector; N] {
    for _ in 0..rounds {
        let deck = vectors;
        for i in 0..N / 2 {
            [vectors[2 * i], vectors[2 * i + 1]] = v.interleave(deck[i], deck[N / 2 + i]);
        }
    }
    vectors
}

/// From the planes of steps to those of `x`, then `y`. Each round does eight levels.
#[inline(always)]
fn decode<V: Vectors, const N: usize>(
    v: V,
    mut frames: V::Vector,
    steps: [V::Vector; N],
) -> [V::Vector; N] {
    let mut cells = steps;
    for i in (0..N / 2).rev() {
        let (high, low) = (steps[2 * i + 1], steps[2 * i]);
        let first = v.descend::<false>(&mut frames, v.shift_right(high, 4));
        let second = v.descend::<false>(&mut frames, high);
        let third = v.descend::<false>(&mut frames, v.shift_right(low, 4));
        let fourth = v.descend::<false>(&mut frames, low);
        let [x, differ] = exchange_pairs(v, v.join(first, third), v.join(second, fourth));
        (cells[i], cells[N / 2 + i]) = (x, v.xor(x, differ));
    }
    cells
}

/// Undoes [`decode`].
#[inline(always)]
fn encode<V: Vectors, const N: usize>(
    v: V,
    mut frames: V::Vector,
    cells: [V::Vector; N],
) -> [V::Vector; N] {
    let mut steps = cells;
    for i in (0..N / 2).rev() {
        let (x, y) = (cells[i], cells[N / 2 + i]);
        let [odd, even] = exchange_pairs(v, x, v.xor(x, y));
        let first = v.descend::<true>(&mut frames, v.shift_right(odd, 4));
        let second = v.descend::<true>(&mut frames, v.shift_right(even, 4));
        let third = v.descend::<true>(&mut frames, odd);
        let fourth = v.descend::<true>(&mut frames, even);
        (steps[2 * i + 1], steps[2 * i]) = (v.join(first, second), v.join(third, fourth));
    }
    steps
}

/// Exchanges the low two bits of each nibble of `a` with the high two of `b`. That turns bytes of
/// `x` and `x ^ y` into the first and third squares and the second and fourth, and back.
#[inline(always)]
fn exchange_pairs<V: Vectors>(v: V, a: V::Vector, b: V::Vector) -> [V::Vector; 2] {
    let differ = v.and(v.xor(a, v.shift_right(b, 2)), v.splat(0x33));
    [v.xor(a, differ), v.xor(b, v.shift_left(differ, 2))]
}
