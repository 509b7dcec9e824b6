//! `table`: four levels a lookup, in tables built at compile time.
//!
//! Decoding looks up the bytes of a step independently, because frames compose by XOR: a byte's
//! entry holds its own bits and its turn of every level below. Encoding cannot know a byte's turn
//! without the frame above, so its lookups form a chain.
//!
//! Time O(1) a point: 4 lookups for `u32` steps, 8 for `u64`. Space 8 KiB of tables to decode and
//! 24 KiB to encode.

use super::frame::{Frame, tabulate};
use super::step::cell;
use super::{Cell, Curve, Error, Step};

/// The cell at `step`. It fails as [`Curve::decode`] does.
///
/// ```
/// # use bakeoff_impls::hilbert::{Curve, table};
/// assert_eq!(table::decode(Curve::<u32>::new(2)?, 9)?, [2, 3]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[inline]
pub fn decode<S: Step>(curve: Curve<S>, step: S) -> Result<Cell<S>, Error> {
    curve.check_step(step)?;
    Ok(decode_unchecked(curve, step.into()))
}

/// The cell at `step` of the type's largest curve, laid so that it starts with `curve`.
#[inline]
pub(super) fn decode_unchecked<S: Step>(curve: Curve<S>, step: u64) -> Cell<S> {
    let mut frame = Frame::transposed_if(curve.is_transposed());
    let (mut x, mut low) = (0, 0);
    for half in (0..S::MAX_ORDER / 16).rev() {
        let bytes = ((step >> (32 * half)) as u32).to_le_bytes();
        let mut levels = FRAMES[usize::from(frame.index())];
        for (table, byte) in BYTES.iter().zip(bytes) {
            levels.0 ^= table[usize::from(byte)].0;
        }
        x = (x << 16) + u64::from(levels.x());
        low = (low << 16) + u64::from(levels.low());
        frame = levels.frame_below();
    }
    cell::<S>(x, x ^ low)
}

/// What is known of 16 levels, in four fields of 16 bits that all combine by XOR. From the lowest:
/// `x` if nothing were swapped; the digits' low bits; the swapped levels; the frame below.
#[derive(Clone, Copy)]
struct Levels(u64);

impl Levels {
    /// The effect of `frame` on the lowest `count` levels, and on all below them.
    const fn turned(frame: Frame, count: usize) -> Self {
        let levels = (1 << count) - 1;
        let flipped = frame.is_flipped() as u64 * levels;
        let swapped = frame.is_swapped() as u64 * levels;
        Self(flipped + (swapped << 32) + ((frame.index() as u64) << 62))
    }

    /// The effect of `byte`, which has `below` levels under it.
    const fn of_byte(byte: u8, below: usize) -> Self {
        let descent = Frame::UPRIGHT.descend(byte, 4);
        let (x, low) = (descent.x as u64, (descent.x ^ descent.y) as u64);
        Self(((x + (low << 16)) << below) + Self::turned(descent.frame, below).0)
    }

    #[inline]
    fn low(self) -> u16 {
        (self.0 >> 16) as u16
    }

    /// A swap changes `x` where it differs from `y`, which is where the digit's low bit is set.
    #[inline]
    fn x(self) -> u16 {
        self.0 as u16 ^ (self.low() & (self.0 >> 32) as u16)
    }

    #[inline]
    fn frame_below(self) -> Frame {
        Frame::from_index((self.0 >> 62) as usize)
    }
}

const FRAMES: [Levels; Frame::COUNT] = tabulate!([Levels(0); Frame::COUNT], |frame| {
    Levels::turned(Frame::from_index(frame), 16)
});

/// By a byte's place in a `u32`, then by its value.
static BYTES: [[Levels; 256]; 4] = tabulate!([[Levels(0); 256]; 4], |place| {
    tabulate!([Levels(0); 256], |byte| Levels::of_byte(
        byte as u8,
        4 * place
    ))
});

/// The step at `cell`. It fails as [`Curve::encode`] does.
///
/// ```
/// # use bakeoff_impls::hilbert::{Curve, table};
/// assert_eq!(table::encode(Curve::<u32>::new(2)?, [2, 3])?, 9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[inline]
pub fn encode<S: Step>(curve: Curve<S>, cell: Cell<S>) -> Result<S, Error> {
    const HIGH_NIBBLES: u32 = 0xF0F0_F0F0;

    curve.check_cell(cell)?;
    let [x, y] = [cell[0].into() as u32, cell[1].into() as u32];
    // Each byte of these pairs a nibble of x with the same nibble of y.
    let differ = (x << 4 ^ y) & HIGH_NIBBLES;
    let (upper, lower) = (x ^ differ >> 4, y ^ differ);

    let mut table = &SQUARES[usize::from(Frame::transposed_if(curve.is_transposed()).index())];
    let mut step = 0;
    for half in (0..S::MAX_ORDER / 16).rev() {
        let mut digits = 0;
        for place in (0..4).rev() {
            let squares = [lower, upper][place % 2] >> (16 * half);
            let square = usize::from((squares >> (8 * (place / 2))) as u8);
            digits |= table.digits[place][square];
            table = table.below[square];
        }
        step = (step << 32) + u64::from(digits);
    }
    Ok(S::truncate(step))
}

/// Four levels in one frame, by four bits of `x` above four of `y`.
#[derive(Clone, Copy)]
struct Squares {
    /// By the byte of a `u32` in which they belong. That spares a shift for each lookup.
    digits: [[u32; 256]; 4],
    /// The table of the frame below. A pointer to it takes fewer instructions to follow than an index.
    below: [&'static Squares; 256],
}

static SQUARES: [Squares; Frame::COUNT] = {
    let mut tables = [Squares {
        digits: [[0; 256]; 4],
        below: [&SQUARES[0]; 256],
    }; Frame::COUNT];
    let mut index = 0;
    while index < 256 * Frame::COUNT {
        let (digits, frame) = ((index / Frame::COUNT) as u8, Frame::from_index(index));
        let to = frame.descend(digits, 4);
        let (table, square) = (
            &mut tables[frame.index() as usize],
            (16 * to.x + to.y) as usize,
        );
        let mut place = 0;
        while place < 4 {
            table.digits[place][square] = (digits as u32) << (8 * place);
            place += 1;
        }
        table.below[square] = &SQUARES[to.frame.index() as usize];
        index += 1;
    }
    tables
};
