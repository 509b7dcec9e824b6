//! Decoding, with no lookup waiting for another.
//!
//! Frames compose by XOR, and none changes `x ^ y`. So each nibble of a step is looked up as if it
//! were upright, for its own two bits and for what it does to all the bits below them. The XOR of
//! those is `x`, but for the swaps, which change `x` just where `x ^ y` is set.

use super::plane::{Plane, Table, table};
use super::transpose::in_planes;
use crate::hilbert::frame::{Descent, Frame, tabulate};
use crate::hilbert::{Curve, Step};

/// Decodes steps of `N` bytes, and returns their bitwise OR. `None` if there are too few.
#[target_feature(enable = "avx2")]
pub(in crate::hilbert::simd) fn decode<S: Step, const N: usize>(
    curve: Curve<S>,
    input: &[u8],
    output: &mut [u8],
) -> Option<S> {
    let top = Frames {
        swapped: Plane::splat(u8::MAX * u8::from(curve.is_transposed())),
        flipped: Plane::splat(0),
    };
    in_planes::<S, _, N, false>(input, output, top, |frames, bytes| descend(frames, bytes))
}

/// The frame of each point, as bytes of all ones or all zeros.
#[derive(Clone, Copy)]
struct Frames {
    swapped: Plane,
    flipped: Plane,
}

/// Eight levels: from two bytes of each step, the lower first, to a byte of `x` and one of `y`.
#[inline]
#[target_feature(enable = "avx2")]
fn descend(frames: &mut Frames, bytes: [Plane; 2]) -> [Plane; 2] {
    let (mut x, mut differ, mut swapped) = (frames.flipped, Plane::splat(0), frames.swapped);
    for place in (0..4).rev() {
        let digits = bytes[place / 2].nibble(place % 2, 0x0F);
        x = x.xor(digits.look_up(X[place]));
        differ = differ.or(digits.look_up(DIFFER[place]));
        if place > 0 {
            swapped = swapped.xor(digits.look_up(SWAPPED[place]));
        } else {
            // The lowest bits have been through every nibble but this one.
            frames.swapped = swapped.nibble(0, 1).equals(digits.look_up(ENDS_SWAPPED));
            frames.flipped = x.nibble(0, 1).equals(digits.look_up(ENDS_FLIPPED));
        }
    }
    let x = x.xor(swapped.and(differ));
    [x, x.xor(differ)]
}

const fn upright(digits: u8) -> Descent {
    Frame::UPRIGHT.descend(digits, 2)
}

/// The bits below those of the nibble at `place`, if `set`.
const fn below(place: usize, set: bool) -> u8 {
    set as u8 * ((1 << (2 * place)) - 1)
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
    by_place!(|place, to| to.x << (2 * place) | below(place, to.frame.is_flipped()));
const DIFFER: [Table; 4] = by_place!(|place, to| (to.x ^ to.y) << (2 * place));
const SWAPPED: [Table; 4] = by_place!(|place, to| below(place, to.frame.is_swapped()));

/// By the last nibble: the lowest bit of `swapped` that leaves the next frame swapped.
const ENDS_SWAPPED: Table = table!(|digits| !upright(digits).frame.is_swapped() as u8);

/// By the last nibble: the lowest bit of `x` that leaves the next frame flipped.
const ENDS_FLIPPED: Table = table!(|digits| {
    let to = upright(digits);
    (to.x & 1) ^ !to.frame.is_flipped() as u8
});
