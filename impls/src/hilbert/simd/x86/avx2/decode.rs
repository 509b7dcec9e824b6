//! Decoding, with no lookup waiting for another.
//!
//! Frames compose by XOR, and none changes `x ^ y`. So each nibble of a step is looked up as if it
//! were upright, for its own two bits and for what it does to all the bits below them. The XOR of
//! those is `x`, but for the swaps, which change `x` just where `x ^ y` is set.
//!
//! Steps are only parted into their even and odd bytes. The bytes of a coordinate then lie side by
//! side, and a shift hands each frame down, which is cheaper than transposing the rest of the way.

use std::arch::x86_64::{
    __m256i, _mm256_cmpgt_epi8, _mm256_or_si256, _mm256_setzero_si256, _mm256_srli_epi16,
    _mm256_srli_epi32, _mm256_unpackhi_epi16, _mm256_unpackhi_epi32, _mm256_unpackhi_epi64,
    _mm256_unpacklo_epi16, _mm256_unpacklo_epi32, _mm256_unpacklo_epi64, _mm256_xor_si256,
};
use std::hint::black_box;

use super::plane::{Plane, Table, table};
use crate::hilbert::frame::{Descent, Frame, tabulate};
use crate::hilbert::simd::blocks::{Unaligned, for_each_block};
use crate::hilbert::simd::kernels::union_of;
use crate::hilbert::{Curve, Step};

/// Decodes steps of `N` bytes, and returns their bitwise OR, or zero at the largest order, where
/// every step is on the curve. `None` if there are too few.
#[target_feature(enable = "avx2")]
pub(in crate::hilbert::simd) fn decode<S: Step, const N: usize>(
    curve: Curve<S>,
    input: &[u8],
    output: &mut [u8],
) -> Option<S> {
    let swapped_levels = SWAPPED_LEVELS[usize::from(curve.is_transposed())];
    // If the compiler can see this, it parts the bytes with twice the shuffles.
    let even_then_odd = black_box(EVEN_THEN_ODD);
    let mut union = _mm256_setzero_si256();
    for_each_block::<S, [__m256i; 2]>(
        input,
        output,
        |&[Unaligned([a, b]), Unaligned([c, d])], to| {
            if curve.order() < S::MAX_ORDER {
                for steps in [a, b, c, d] {
                    union = _mm256_or_si256(union, steps);
                }
            }
            let [first, second] =
                [Plane([a, c]), Plane([b, d])].map(|steps| steps.pick(even_then_odd));
            let bytes = [
                first.zip(second, |a, b| _mm256_unpacklo_epi64(a, b)),
                first.zip(second, |a, b| _mm256_unpackhi_epi64(a, b)),
            ];
            let [x, y] = descend::<N>(bytes.map(|bytes| bytes.in_step()), swapped_levels);
            for (way, cells) in to.iter_mut().enumerate() {
                let (x, y) = (x.0[way], y.0[way]);
                cells.0 = match N {
                    4 => [_mm256_unpacklo_epi16(x, y), _mm256_unpackhi_epi16(x, y)],
                    _ => [_mm256_unpacklo_epi32(x, y), _mm256_unpackhi_epi32(x, y)],
                };
            }
        },
    )?;
    Some(union_of(union))
}

/// From the even and the odd bytes of steps to their `x` and `y`.
#[inline]
#[target_feature(enable = "avx2")]
fn descend<const N: usize>(bytes: [Plane; 2], swapped_levels: Table) -> [Plane; 2] {
    let [mut x, mut differ, mut turns] = [Plane::splat(0); 3];
    for place in 0..4 {
        let digits = bytes[place / 2].nibble(place % 2, 0x0F);
        x = x.xor(digits.look_up(X[place]));
        differ = differ.or(digits.look_up(DIFFER[place]));
        turns = turns.xor(digits.look_up(TURNS[place]));
    }
    let frames = Plane(
        turns
            .and(Plane::splat(SWAP | FLIP))
            .0
            .map(|turns| frames_above::<N>(turns)),
    );
    let flipped = frames.zip(Plane::splat(SWAP / 2), |a, b| _mm256_cmpgt_epi8(a, b));
    let swapped = turns.xor(frames).look_up(swapped_levels);
    let x = x.xor(flipped).xor(swapped.and(differ));
    [x.in_step(), x.xor(differ)]
}

/// For each byte of a coordinate, the XOR of the `turns` of the bytes above it, one bit lower.
#[inline]
#[target_feature(enable = "avx2")]
fn frames_above<const N: usize>(turns: __m256i) -> __m256i {
    if N == 4 {
        return _mm256_srli_epi16::<9>(turns);
    }
    let one = _mm256_srli_epi32::<9>(turns);
    let two = _mm256_xor_si256(one, _mm256_srli_epi32::<8>(one));
    _mm256_xor_si256(two, _mm256_srli_epi32::<16>(one))
}

const EVEN_THEN_ODD: Table = table!(|byte| byte % 8 * 2 + byte / 8);

/// The bits of [`TURNS`] for what a nibble does to the frame. A shuffle reads neither, but it does
/// read `SWAP` once that is handed down.
const SWAP: u8 = 16;
const FLIP: u8 = 32;

const fn upright(digits: u8) -> Descent {
    Frame::UPRIGHT.descend(digits, 2)
}

/// The lowest `count` bits, if `set`.
const fn lowest(count: usize, set: bool) -> u8 {
    set as u8 * ((1 << count) - 1)
}

/// A table for the nibble at each place, the lowest first, from where its digits lead.
macro_rules! by_place {
    (|$place:ident, $to:ident| $entry:expr) => {
        tabulate!([table!(|_index| 0); 4], |$place| table!(|digits| {
            let $to = upright(digits);
            $entry
        }))
    };
}

const X: [Table; 4] =
    by_place!(|place, to| to.x << (2 * place) | lowest(2 * place, to.frame.is_flipped()));
const DIFFER: [Table; 4] = by_place!(|place, to| (to.x ^ to.y) << (2 * place));

/// The three lowest bits are for the three lowest places: whether a nibble above swaps them.
const TURNS: [Table; 4] = by_place!(|place, to| {
    let (swaps, flips) = (to.frame.is_swapped(), to.frame.is_flipped());
    (swaps as u8 * SWAP) | (flips as u8 * FLIP) | lowest(place, swaps)
});

/// The swapped levels of a byte: by whether the curve is transposed, then by those three bits and
/// whether the frame above is swapped.
const SWAPPED_LEVELS: [Table; 2] =
    tabulate!([table!(|_index| 0); 2], |transposed| table!(|turns| {
        let within = (turns & 1) * 0x03 + (turns >> 1 & 1) * 0x0C + (turns >> 2 & 1) * 0x30;
        within ^ (0xFF * (turns >> 3 ^ transposed as u8))
    }));
