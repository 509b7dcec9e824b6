//! `simd`: a block of points at a time, in the widest vectors that the processor has.
//!
//! On x86-64 the kernel is chosen at run time: AVX-512 with VBMI and GFNI, else AVX2. On AArch64 it
//! is NEON. With none of them, or for less than a block, the work goes to [`simd_portable`]. A kernel
//! gathers the bitwise OR of its input as it goes, so one comparison checks the whole slice.
//!
//! Time O(1) a point. Space O(1).
//!
//! A block is 32 `u32` steps or 16 `u64` steps to decode on x86-64, 128 cells to encode with
//! AVX-512 and 64 with AVX2, and 32 points either way with NEON.

#[cfg(any(
    target_arch = "x86_64",
    all(
        target_arch = "aarch64",
        target_feature = "neon",
        target_endian = "little"
    )
))]
mod blocks;
#[cfg_attr(target_arch = "x86_64", path = "x86/mod.rs")]
#[cfg_attr(
    all(
        target_arch = "aarch64",
        target_feature = "neon",
        target_endian = "little"
    ),
    path = "neon/mod.rs"
)]
mod kernels;

use std::slice;

use super::batch::{check_lengths, check_union};
use super::step::{Word, unpack};
use super::{Cell, Curve, Error, Step, simd_portable};
use kernels::convert;

/// The widest kernel that a call may use.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Widest {
    Avx2,
    Any,
}

/// The cell of each step. It fails as [`Curve::decode_slice`] does.
///
/// ```
/// # use bakeoff_impls::hilbert::{Curve, simd};
/// let mut cells = [[0; 2]; 2];
/// simd::decode_slice(Curve::<u32>::new(2)?, &[9, 15], &mut cells)?;
/// assert_eq!(cells, [[2, 3], [3, 0]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn decode_slice<S: Step>(
    curve: Curve<S>,
    steps: &[S],
    cells: &mut [Cell<S>],
) -> Result<(), Error> {
    decode_up_to(Widest::Any, curve, steps, cells)
}

/// The step of each cell. It fails as [`Curve::encode_slice`] does.
///
/// ```
/// # use bakeoff_impls::hilbert::{Curve, simd};
/// let mut steps = [0; 2];
/// simd::encode_slice(Curve::<u32>::new(2)?, &[[2, 3], [3, 0]], &mut steps)?;
/// assert_eq!(steps, [9, 15]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn encode_slice<S: Step>(
    curve: Curve<S>,
    cells: &[Cell<S>],
    steps: &mut [S],
) -> Result<(), Error> {
    encode_up_to(Widest::Any, curve, cells, steps)
}

pub(super) fn decode_up_to<S: Step>(
    widest: Widest,
    curve: Curve<S>,
    steps: &[S],
    cells: &mut [Cell<S>],
) -> Result<(), Error> {
    check_lengths(steps, cells)?;
    match convert::<S, false>(
        widest,
        curve,
        bytes(steps),
        bytes_mut(cells.as_flattened_mut()),
    ) {
        Some(union) => check_union(union, steps, |step| curve.check_step(step)),
        None => simd_portable::decode_slice(curve, steps, cells),
    }
}

pub(super) fn encode_up_to<S: Step>(
    widest: Widest,
    curve: Curve<S>,
    cells: &[Cell<S>],
    steps: &mut [S],
) -> Result<(), Error> {
    check_lengths(cells, steps)?;
    match convert::<S, true>(widest, curve, bytes(cells.as_flattened()), bytes_mut(steps)) {
        Some(union) => check_union(unpack(union), cells, |cell| curve.check_cell(cell)),
        None => simd_portable::encode_slice(curve, cells, steps),
    }
}

/// Whether the processor can run the AVX2 kernel.
pub(super) fn has_avx2() -> bool {
    #[cfg(target_arch = "x86_64")]
    return kernels::avx2::is_available();
    #[cfg(not(target_arch = "x86_64"))]
    false
}

fn bytes<W: Word>(words: &[W]) -> &[u8] {
    // SAFETY: a `Word` is a primitive integer, so all the bytes of the slice are initialised.
    unsafe { slice::from_raw_parts(words.as_ptr().cast(), size_of_val(words)) }
}

fn bytes_mut<W: Word>(words: &mut [W]) -> &mut [u8] {
    // SAFETY: as in `bytes`, and whatever bytes are written make a valid integer.
    unsafe { slice::from_raw_parts_mut(words.as_mut_ptr().cast(), size_of_val(words)) }
}
