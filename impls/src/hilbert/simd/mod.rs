//! `simd`: transpose a block of points into byte planes, and look up two levels of all of them
//! with each byte shuffle.
//!
//! The kernel is chosen at run time: 64 points a block with AVX-512 VBMI, 32 with AVX2. Without
//! either, or for less than a block, the work goes to [`simd_portable`].
//!
//! Time O(1) a point. Space O(1): the tables live in registers.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "x86_64")]
mod kernel;
#[cfg(target_arch = "x86_64")]
mod vector;

use std::slice;

use super::batch::{check_lengths, check_union};
use super::step::{Word, unpack};
use super::{Cell, Curve, Error, Step, simd_portable};

/// The cell of each step. It fails as [`Curve::decode_slice`] does.
pub fn decode_slice<S: Step>(
    curve: Curve<S>,
    steps: &[S],
    cells: &mut [Cell<S>],
) -> Result<(), Error> {
    decode_up_to::<S, 512>(curve, steps, cells)
}

/// The step of each cell. It fails as [`Curve::encode_slice`] does.
pub fn encode_slice<S: Step>(
    curve: Curve<S>,
    cells: &[Cell<S>],
    steps: &mut [S],
) -> Result<(), Error> {
    encode_up_to::<S, 512>(curve, cells, steps)
}

/// [`decode_slice`] with vectors of at most `BITS`, so that one machine can run every kernel.
pub(super) fn decode_up_to<S: Step, const BITS: u32>(
    curve: Curve<S>,
    steps: &[S],
    cells: &mut [Cell<S>],
) -> Result<(), Error> {
    check_lengths(steps, cells)?;
    match convert::<S, BITS, false>(curve, bytes(steps), bytes_mut(cells.as_flattened_mut())) {
        Some(union) => check_union(union, steps, |step| curve.check_step(step)),
        None => simd_portable::decode_slice(curve, steps, cells),
    }
}

/// [`encode_slice`] with vectors of at most `BITS`.
pub(super) fn encode_up_to<S: Step, const BITS: u32>(
    curve: Curve<S>,
    cells: &[Cell<S>],
    steps: &mut [S],
) -> Result<(), Error> {
    check_lengths(cells, steps)?;
    match convert::<S, BITS, true>(curve, bytes(cells.as_flattened()), bytes_mut(steps)) {
        Some(union) => check_union(unpack(union), cells, |cell| curve.check_cell(cell)),
        None => simd_portable::encode_slice(curve, cells, steps),
    }
}

/// Runs the widest kernel that the processor has and the input fills, if there is one.
/// Returns the bitwise OR of the input's points.
#[cfg(target_arch = "x86_64")]
fn convert<S: Step, const BITS: u32, const ENCODE: bool>(
    curve: Curve<S>,
    input: &[u8],
    output: &mut [u8],
) -> Option<S> {
    use vector::Vectors;

    let points = input.len() / size_of::<S>();
    if BITS >= 512
        && points >= avx512::Avx512::BYTES
        && let Some(vectors) = avx512::Avx512::detect()
    {
        return Some(vectors.convert::<S, ENCODE>(curve, input, output));
    }
    let vectors = avx2::Avx2::detect().filter(|_| points >= avx2::Avx2::BYTES)?;
    Some(vectors.convert::<S, ENCODE>(curve, input, output))
}

#[cfg(not(target_arch = "x86_64"))]
fn convert<S: Step, const BITS: u32, const ENCODE: bool>(
    _: Curve<S>,
    _: &[u8],
    _: &mut [u8],
) -> Option<S> {
    None
}

fn bytes<W: Word>(words: &[W]) -> &[u8] {
    // SAFETY: a `Word` is a primitive integer, so all the bytes of the slice are initialised.
    unsafe { slice::from_raw_parts(words.as_ptr().cast(), size_of_val(words)) }
}

fn bytes_mut<W: Word>(words: &mut [W]) -> &mut [u8] {
    // SAFETY: as in `bytes`, and whatever bytes are written make a valid integer.
    unsafe { slice::from_raw_parts_mut(words.as_mut_ptr().cast(), size_of_val(words)) }
}
