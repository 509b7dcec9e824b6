//! Encoding, two levels at a time from the top down.
//!
//! A shuffle reads a table of only 16 entries, which has no room for both a frame and a place in a
//! 4 × 4 square. But what a frame does to `x` depends only on `x ^ y`, which it leaves alone. So one
//! shuffle turns the place upright, and two more give its digits and the next frame.

use super::plane::{Plane, Table, table};
use super::transpose::in_planes;
use crate::hilbert::frame::Frame;
use crate::hilbert::{Curve, Step};

/// Encodes cells of `N` bytes, and returns their bitwise OR. `None` if there are too few.
#[target_feature(enable = "avx2")]
pub(in crate::hilbert::simd) fn encode<S: Step, const N: usize>(
    curve: Curve<S>,
    input: &[u8],
    output: &mut [u8],
) -> Option<S> {
    let top = Plane::splat(twice(Frame::transposed_if(curve.is_transposed())));
    in_planes::<S, N>(input, output, top, |frames, [x, y]| {
        let mut descend = |nibble| {
            let high = HIGH.descend(frames, [x, x.xor(y)], nibble);
            high.or(LOW.descend(frames, [x, x.xor(y)], nibble))
        };
        let high = descend(1);
        [descend(0), high]
    })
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
