//! `simd-portable`: bit-slicing, in safe code that the compiler vectorises for any processor.
//!
//! A block of 128 points is transposed, so that each 128-bit row holds one bit of every point. A
//! level of the curve is then a handful of logic operations on rows, for all the points at once.
//! The points after the last whole block go to [`table`].
//!
//! Time O(log order) a point, nearly all of it transposing. Space 2 KiB of stack.

use super::batch::{check_lengths, check_union, each};
use super::step::{pack, unpack};
use super::{Cell, Curve, Error, Step, table};

/// Points in a block, and so bits in a row.
const BLOCK: usize = 128;

/// The cell of each step. It fails as [`Curve::decode_slice`] does.
///
/// ```
/// # use bakeoff_impls::hilbert::{Curve, simd_portable};
/// let mut cells = [[0; 2]; 2];
/// simd_portable::decode_slice(Curve::<u32>::new(2)?, &[9, 15], &mut cells)?;
/// assert_eq!(cells, [[2, 3], [3, 0]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn decode_slice<S: Step>(
    curve: Curve<S>,
    steps: &[S],
    cells: &mut [Cell<S>],
) -> Result<(), Error> {
    check_lengths(steps, cells)?;
    let (blocks, rest) = steps.as_chunks::<BLOCK>();
    let (output_blocks, output_rest) = cells.as_chunks_mut::<BLOCK>();
    for (block, output) in blocks.iter().zip(output_blocks) {
        check_union(union(block), block, |step| curve.check_step(step))?;
        let words = convert::<S, false>(curve, *block);
        for (cell, word) in output.iter_mut().zip(words) {
            *cell = unpack(word);
        }
    }
    each(rest, output_rest, |step| table::decode(curve, step))
}

/// The step of each cell. It fails as [`Curve::encode_slice`] does.
///
/// ```
/// # use bakeoff_impls::hilbert::{Curve, simd_portable};
/// let mut steps = [0; 2];
/// simd_portable::encode_slice(Curve::<u32>::new(2)?, &[[2, 3], [3, 0]], &mut steps)?;
/// assert_eq!(steps, [9, 15]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn encode_slice<S: Step>(
    curve: Curve<S>,
    cells: &[Cell<S>],
    steps: &mut [S],
) -> Result<(), Error> {
    check_lengths(cells, steps)?;
    let (blocks, rest) = cells.as_chunks::<BLOCK>();
    let (output_blocks, output_rest) = steps.as_chunks_mut::<BLOCK>();
    for (block, output) in blocks.iter().zip(output_blocks) {
        let words = block.map(pack::<S>);
        check_union(unpack(union(&words)), block, |cell| curve.check_cell(cell))?;
        *output = convert::<S, true>(curve, words);
    }
    each(rest, output_rest, |cell| table::encode(curve, cell))
}

fn union<S: Step>(words: &[S; BLOCK]) -> S {
    words.iter().fold(S::default(), |union, &word| union | word)
}

/// Turns a block of steps into packed cells, or the reverse.
#[inline]
fn convert<S: Step, const ENCODE: bool>(curve: Curve<S>, mut input: [S; BLOCK]) -> [S; BLOCK] {
    let (zero, lanes) = (S::default(), lanes::<S>());
    let mut output = [zero; BLOCK];
    transpose(&mut input);
    let (mut swap, mut flip) = ([zero; 4], [zero; 4]);
    for level in (0..curve.order() as usize).rev() {
        for lane in 0..lanes {
            let at = |bit: usize| bit * lanes + lane;
            let (high_at, low_at) = (at(2 * level + 1), at(2 * level));
            let (x_at, y_at) = (at(level), at(level + S::MAX_ORDER as usize));
            let turn = |bit: S, low: S| bit ^ (swap[lane] & low) ^ flip[lane];
            let (high, low);
            if ENCODE {
                low = input[x_at] ^ input[y_at];
                high = turn(input[x_at], low);
                (output[high_at], output[low_at]) = (high, low);
            } else {
                (high, low) = (input[high_at], input[low_at]);
                let x = turn(high, low);
                (output[x_at], output[y_at]) = (x, x ^ low);
            }
            // Digits 0 and 3 swap the levels below them, and 3 flips them.
            swap[lane] = swap[lane] ^ !(high ^ low);
            flip[lane] = flip[lane] ^ (high & low);
        }
    }
    transpose(&mut output);
    output
}

/// Words in a row.
const fn lanes<S: Step>() -> usize {
    BLOCK / (2 * S::MAX_ORDER as usize)
}

/// Transposes each lane of the rows as a square matrix of bits.
#[inline]
fn transpose<S: Step>(rows: &mut [S; BLOCK]) {
    if S::MAX_ORDER == 32 {
        exchange::<S, 32>(rows);
    }
    exchange::<S, 16>(rows);
    exchange::<S, 8>(rows);
    exchange::<S, 4>(rows);
    exchange::<S, 2>(rows);
    exchange::<S, 1>(rows);
}

/// Exchanges the two off-diagonal squares of side `SIDE` in every square of twice that side.
#[inline]
fn exchange<S: Step, const SIDE: u32>(rows: &mut [S; BLOCK]) {
    let low_runs = S::truncate(u64::MAX / ((1 << SIDE) + 1));
    let half = SIDE as usize * lanes::<S>();
    for square in rows.chunks_exact_mut(2 * half) {
        let (top, bottom) = square.split_at_mut(half);
        for (top, bottom) in top.iter_mut().zip(bottom) {
            let differ = (*top >> SIDE ^ *bottom) & low_runs;
            *top = *top ^ differ << SIDE;
            *bottom = *bottom ^ differ;
        }
    }
}
