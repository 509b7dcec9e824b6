//! `bit-twiddling`: find the frame of every level at once, by a branch-free prefix scan.
//!
//! Call the two bits of a level's digit `high` and `low`, and its frame `swap` and `flip`. Then
//! `x = high ^ (swap & low) ^ flip` and `y = x ^ low`. Each variable here holds that bit for all
//! levels, so only the frames are left to find.
//!
//! Time O(log order) a point. Space O(1).

use std::ops::BitXor;

use super::step::cell;
use super::{Cell, Curve, Error, Step};

/// The cell at `step`. It fails as [`Curve::decode`] does.
///
/// ```
/// # use bakeoff_impls::hilbert::{Curve, bit_twiddling};
/// assert_eq!(bit_twiddling::decode(Curve::<u32>::new(2)?, 9)?, [2, 3]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[inline]
pub fn decode<S: Step>(curve: Curve<S>, step: S) -> Result<Cell<S>, Error> {
    curve.check_step(step)?;
    let (high, low) = (
        even_bits::<S>(step.into() >> 1),
        even_bits::<S>(step.into()),
    );
    // Digits 0 and 3 swap the levels below them, and 3 flips them.
    let used = (curve.side() - 1) as u32;
    let swap = parity_above::<S>(used ^ high ^ low);
    let flip = parity_above::<S>(high & low);
    let x = high ^ (swap & low) ^ flip;
    Ok(cell::<S>(x.into(), (x ^ low).into()))
}

/// The step at `cell`. It fails as [`Curve::encode`] does.
///
/// ```
/// # use bakeoff_impls::hilbert::{Curve, bit_twiddling};
/// assert_eq!(bit_twiddling::encode(Curve::<u32>::new(2)?, [2, 3])?, 9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[inline]
pub fn encode<S: Step>(curve: Curve<S>, cell: Cell<S>) -> Result<S, Error> {
    curve.check_cell(cell)?;
    let [x, y] = cell.map(|coordinate| coordinate.into() as u32);
    let low = x ^ y;

    // Read a frame as an element z of GF(4). A level maps it to `scale * conjugate(z) + shift`.
    // Conjugating every other level leaves plain affine maps, which a scan can compose.
    let used = (curve.side() - 1) as u32;
    let mut scale = Gf4(low, used).conjugate_at(ODD_LEVELS);
    let mut shift = Gf4((x ^ !low) & used, x & low).conjugate_at(ODD_LEVELS);
    for distance in distances::<S>() {
        shift = shift ^ scale.times(shift.above(distance));
        scale = scale.times(scale.above(distance));
    }
    let Gf4(swap, flip) = shift.conjugate_at(ODD_LEVELS).above(1);

    let high = x ^ (swap & low) ^ flip;
    Ok(S::truncate(2 * spread::<S>(high) + spread::<S>(low)))
}

const ODD_LEVELS: u32 = 0xAAAA_AAAA;

/// Mask `i` keeps every other run of `2^i` bits.
const RUNS: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0F0F_0F0F_0F0F_0F0F,
    0x00FF_00FF_00FF_00FF,
    0x0000_FFFF_0000_FFFF,
    0x0000_0000_FFFF_FFFF,
];

/// 1, 2, 4 and so on: the rounds of a scan over all the levels of `S`.
#[inline]
fn distances<S: Step>() -> impl DoubleEndedIterator<Item = u32> {
    (0..S::MAX_ORDER.ilog2()).map(|round| 1 << round)
}

/// Gathers bits 0, 2, 4 and so on.
#[inline]
fn even_bits<S: Step>(word: u64) -> u32 {
    distances::<S>().fold(word & RUNS[0], |word, distance| {
        (word | word >> distance) & RUNS[distance.ilog2() as usize + 1]
    }) as u32
}

/// Undoes [`even_bits`].
#[inline]
fn spread<S: Step>(bits: u32) -> u64 {
    distances::<S>().rfold(bits.into(), |word, distance| {
        (word | word << distance) & RUNS[distance.ilog2() as usize]
    })
}

/// Each bit becomes the XOR of all the bits above it.
#[inline]
fn parity_above<S: Step>(bits: u32) -> u32 {
    distances::<S>().fold(bits >> 1, |bits, distance| bits ^ bits >> distance)
}

/// An element of GF(4) for each level, as its coefficients of ω and ω².
#[derive(Clone, Copy)]
struct Gf4(u32, u32);

impl Gf4 {
    #[inline]
    fn times(self, other: Self) -> Self {
        let cross = (self.0 ^ self.1) & (other.0 ^ other.1);
        Self(cross ^ (self.0 & other.0), cross ^ (self.1 & other.1))
    }

    /// Exchanges ω and ω² at the `levels` whose bit is set.
    #[inline]
    fn conjugate_at(self, levels: u32) -> Self {
        let differ = (self.0 ^ self.1) & levels;
        self ^ Self(differ, differ)
    }

    /// Each level takes the element of the level `distance` above it.
    #[inline]
    fn above(self, distance: u32) -> Self {
        Self(self.0 >> distance, self.1 >> distance)
    }
}

impl BitXor for Gf4 {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0, self.1 ^ other.1)
    }
}
