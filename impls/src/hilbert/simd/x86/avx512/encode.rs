//! Encoding: transpose 64 points into planes, each holding the same byte of all of them, and look
//! up two levels of every point with each byte permute.
//!
//! A permute reads 64 entries: two bits each of `x`, `y` and the frame. Each of the four lookups
//! for a byte has its own table, laid out so that its fields need the fewest shifts.

use std::arch::x86_64::{
    __m512i, _mm512_mask_shuffle_epi8 as shuffle_into, _mm512_or_si512 as or,
    _mm512_permutexvar_epi8 as permute, _mm512_set1_epi8 as splat, _mm512_slli_epi16 as shift_left,
    _mm512_srli_epi16 as shift_right,
};
use std::hint::black_box;

use super::{select, union_of};
use crate::hilbert::frame::{Frame, tabulate};
use crate::hilbert::simd::blocks::{WAYS, for_each_block};
use crate::hilbert::simd::kernels::wide;
use crate::hilbert::{Curve, Step};

/// Encodes cells of `N` bytes, and returns their bitwise OR. `None` if there are too few.
#[target_feature(enable = "avx512vbmi")]
pub(in crate::hilbert::simd) fn encode<S: Step, const N: usize>(
    curve: Curve<S>,
    input: &[u8],
    output: &mut [u8],
) -> Option<S> {
    let top = Frame::transposed_if(curve.is_transposed()).index() << FIRST.frame_at;
    // If the compiler can see these, it rewrites each masked shuffle as something slower.
    let rounds = black_box(ROUNDS);
    let mut union = splat(0);
    for_each_block::<S, [__m512i; N]>(input, output, |from, to| {
        let mut cells = [from[0].0, from[1].0];
        for group in &mut cells {
            for vector in *group {
                union = or(union, vector);
            }
            transpose(group, &rounds);
        }
        let (mut steps, mut frames) = (cells, [splat(top as i8); WAYS]);
        for i in (0..N / 2).rev() {
            for way in 0..WAYS {
                let (x, y) = (cells[way][i], cells[way][N / 2 + i]);
                [steps[way][2 * i + 1], steps[way][2 * i]] = descend(&mut frames[way], x, y);
            }
        }
        for (group, to) in steps.iter_mut().zip(to) {
            transpose(group, &rounds);
            to.0 = *group;
        }
    })?;
    Some(union_of(union))
}

/// Moves byte `i` of every point to vector `i`, or back. Each round exchanges the off-diagonal
/// squares of one side, in every square of twice that side.
#[inline]
#[target_feature(enable = "avx512vbmi")]
fn transpose<const N: usize>(vectors: &mut [__m512i; N], rounds: &[Round; 3]) {
    for (power, round) in rounds[..N.ilog2() as usize].iter().enumerate() {
        let side = 1 << power;
        for pair in 0..N / 2 {
            let top = pair / side * side + pair;
            let (a, b) = (vectors[top], vectors[top + side]);
            vectors[top] = shuffle_into(a, round.high_runs, b, round.neighbours);
            vectors[top + side] = shuffle_into(b, round.low_runs, a, round.neighbours);
        }
    }
}

/// The constants for one round of [`transpose`].
struct Round {
    /// The place that each byte trades with.
    neighbours: __m512i,
    low_runs: u64,
    high_runs: u64,
}

const ROUNDS: [Round; 3] = [Round::new(1), Round::new(2), Round::new(4)];

impl Round {
    const fn new(side: usize) -> Self {
        let low_runs = u64::MAX / ((1 << side) + 1);
        Self {
            neighbours: wide(tabulate!([0; 64], |byte| (byte ^ side) as u8)),
            low_runs,
            high_runs: !low_runs,
        }
    }
}

/// Eight levels: from a byte of `x` and one of `y` to the high and low bytes of their digits.
#[inline]
#[target_feature(enable = "avx512vbmi")]
fn descend(frames: &mut __m512i, x: __m512i, y: __m512i) -> [__m512i; 2] {
    // An entry holds both its digits and the frame for the next lookup.
    let mut look_up = |lookup: Lookup, squares| {
        *frames = permute(select(3 << lookup.frame_at, *frames, squares), lookup.table);
        *frames
    };
    let y_down = shift_right::<2>(y);
    let odd = select(0xCC, x, y_down);
    let first = look_up(FIRST, shift_right::<4>(odd));
    let second = look_up(SECOND, select(0x30, x, y_down));
    let third = look_up(THIRD, odd);
    let fourth = look_up(FOURTH, select(0x30, shift_left::<4>(x), y));
    [select(0xF0, first, second), select(0xF0, third, fourth)]
}

const FIRST: Lookup = Lookup::new([2, 0, 4], [4, 0]);
const SECOND: Lookup = Lookup::new([4, 2, 0], [0, 4]);
const THIRD: Lookup = Lookup::new([2, 0, 4], [4, 2]);
const FOURTH: Lookup = Lookup::new([4, 0, 2], [0, 4]);

struct Lookup {
    frame_at: u8,
    table: __m512i,
}

impl Lookup {
    /// From the lowest bit of each field of an index, then of an entry.
    const fn new([x_at, y_at, frame_at]: [u8; 3], [digits_at, below_at]: [u8; 2]) -> Self {
        let mut table = [0; 64];
        let mut case = 0;
        while case < 64 {
            let (frame, digits) = (case / 16, case % 16);
            let to = Frame::from_index(frame as usize).descend(digits, 2);
            let index = (to.x << x_at) + (to.y << y_at) + (frame << frame_at);
            table[index as usize] = (digits << digits_at) + (to.frame.index() << below_at);
            case += 1;
        }
        Self {
            frame_at,
            table: wide(table),
        }
    }
}
