//! What the kernel needs of an instruction set.

use crate::hilbert::frame::Frame;
use crate::hilbert::{Curve, Step};

/// Operations on vectors of bytes. A value of the type is proof that the processor has them.
pub(super) trait Vectors: Copy {
    type Vector: Copy;

    /// Bytes in a vector, and so points in a block.
    const BYTES: usize;

    fn detect() -> Option<Self>;

    /// Runs [`kernel::convert`](super::kernel::convert), compiled for this instruction set.
    fn convert<S: Step, const ENCODE: bool>(
        self,
        curve: Curve<S>,
        input: &[u8],
        output: &mut [u8],
    ) -> S;

    /// Reads the first [`BYTES`](Self::BYTES) of `bytes`, and panics if there are fewer.
    fn load(self, bytes: &[u8]) -> Self::Vector;
    /// Writes the first [`BYTES`](Self::BYTES) of `bytes`, and panics if there are fewer.
    fn store(self, vector: Self::Vector, bytes: &mut [u8]);
    fn splat(self, byte: u8) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Shifts pairs of bytes, so that bits of a neighbour come in.
    fn shift_left(self, vector: Self::Vector, bits: i32) -> Self::Vector;
    /// Shifts pairs of bytes, so that bits of a neighbour come in.
    fn shift_right(self, vector: Self::Vector, bits: i32) -> Self::Vector;
    /// Alternates the bytes of `a` and `b`, within each lane of 16: the low halves, then the high.
    fn interleave(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];

    /// The same frame for every point, in the form that [`descend`](Self::descend) keeps.
    fn frames(self, frame: Frame) -> Self::Vector;
    /// Takes every point down two levels, reading the low nibble of its byte of `input`: digits to
    /// decode, or a [`square`] to encode. The other is in the low nibble of the result.
    fn descend<const ENCODE: bool>(
        self,
        frames: &mut Self::Vector,
        input: Self::Vector,
    ) -> Self::Vector;
    /// Makes bytes of two results of [`descend`](Self::descend).
    fn join(self, high: Self::Vector, low: Self::Vector) -> Self::Vector;
}

/// The nibble for a place in a 4 × 4 square: two bits of `x` above two of `x ^ y`.
/// No frame changes `x ^ y`, so turning a square only touches the upper two.
pub(super) const fn square(x: u8, y: u8) -> u8 {
    4 * x + (x ^ y)
}

/// Two levels as a table: at `16 * frame + input`, it holds `16 * next_frame + output`.
pub(super) const fn transitions(encode: bool) -> [u8; 64] {
    let mut table = [0; 64];
    let mut index = 0;
    while index < 64 {
        let (frame, digits) = (index / 16, index % 16);
        let to = Frame::from_index(frame as usize).descend(digits, 2);
        let square = square(to.x, to.y);
        let (input, output) = if encode {
            (square, digits)
        } else {
            (digits, square)
        };
        table[(16 * frame + input) as usize] = 16 * to.frame.index() + output;
        index += 1;
    }
    table
}

/// Defines methods of [`Vectors`] whose bodies call intrinsics that touch no memory.
macro_rules! intrinsics {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $result {
            // SAFETY: these intrinsics need only the instruction set, which `self` proves.
            unsafe { $body }
        }
    )*};
}

pub(super) use intrinsics;
