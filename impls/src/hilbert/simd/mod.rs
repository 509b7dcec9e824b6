//! `simd`: a block of points at a time, in the widest vectors that the processor has.
//!
//! The kernel is chosen at run time: AVX-512 with VBMI and GFNI, else AVX2. Without either, or for
//! less than a block, the work goes to [`simd_portable`]. A kernel gathers the bitwise OR of its
//! input as it goes, so one comparison checks the whole slice.
//!
//! Time O(1) a point. Space O(1): the tables live in registers.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "x86_64")]
mod blocks;

use std::slice;

use super::batch::{check_lengths, check_union};
use super::step::{Word, unpack};
use super::{Cell, Curve, Error, Step, simd_portable};

/// The widest kernel that a call may use.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Widest {
    Avx2,
    Avx512,
}

/// The cell of each step. It fails as [`Curve::decode_slice`] does.
pub fn decode_slice<S: Step>(
    curve: Curve<S>,
    steps: &[S],
    cells: &mut [Cell<S>],
) -> Result<(), Error> {
    decode_up_to(Widest::Avx512, curve, steps, cells)
}

/// The step of each cell. It fails as [`Curve::encode_slice`] does.
pub fn encode_slice<S: Step>(
    curve: Curve<S>,
    cells: &[Cell<S>],
    steps: &mut [S],
) -> Result<(), Error> {
    encode_up_to(Widest::Avx512, curve, cells, steps)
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

/// Runs the widest kernel that the processor has and the input fills, if there is one.
/// Returns the bitwise OR of the input's points.
#[cfg(target_arch = "x86_64")]
fn convert<S: Step, const ENCODE: bool>(
    widest: Widest,
    curve: Curve<S>,
    input: &[u8],
    output: &mut [u8],
) -> Option<S> {
    if widest == Widest::Avx512 && avx512::is_available() {
        let kernel = match (size_of::<S>(), ENCODE) {
            (4, false) => avx512::decode::<S, 4>,
            (4, true) => avx512::encode::<S, 4>,
            (_, false) => avx512::decode::<S, 8>,
            (_, true) => avx512::encode::<S, 8>,
        };
        // SAFETY: the processor has the features that these kernels are compiled for.
        if let Some(union) = unsafe { kernel(curve, input, output) } {
            return Some(union);
        }
    }
    let kernel = match (size_of::<S>(), ENCODE) {
        (4, false) => avx2::decode::<S, 4>,
        (4, true) => avx2::encode::<S, 4>,
        (_, false) => avx2::decode::<S, 8>,
        (_, true) => avx2::encode::<S, 8>,
    };
    // SAFETY: the kernel runs only if the processor has AVX2.
    avx2::is_available().then(|| unsafe { kernel(curve, input, output) })?
}

#[cfg(not(target_arch = "x86_64"))]
fn convert<S: Step, const ENCODE: bool>(
    _: Widest,
    _: Curve<S>,
    _: &[u8],
    _: &mut [u8],
) -> Option<S> {
    None
}

/// Whether the processor can run the AVX2 kernel.
pub(super) fn has_avx2() -> bool {
    #[cfg(target_arch = "x86_64")]
    return avx2::is_available();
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

/// The fallback gives the same answers, so only these tests notice a kernel that never runs.
#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;

    fn runs_a_kernel<const ENCODE: bool>(widest: Widest, points: usize) -> bool {
        let (curve, input) = (Curve::<u64>::new(32).unwrap(), vec![0u64; points]);
        convert::<_, ENCODE>(widest, curve, bytes(&input), bytes_mut(&mut input.clone())).is_some()
    }

    #[test]
    fn a_block_goes_to_a_kernel_if_the_processor_has_one() {
        let avx2 = is_x86_feature_detected!("avx2");
        assert_eq!(has_avx2(), avx2);
        for widest in [Widest::Avx2, Widest::Avx512] {
            assert_eq!(runs_a_kernel::<false>(widest, 64), avx2);
            assert_eq!(runs_a_kernel::<true>(widest, 64), avx2);
        }
    }

    #[test]
    fn avx512_runs_only_where_it_is_allowed() {
        // Only its decoder takes so few points.
        let avx512 = is_x86_feature_detected!("avx512vbmi") && is_x86_feature_detected!("gfni");
        assert_eq!(runs_a_kernel::<false>(Widest::Avx512, 16), avx512);
        assert!(!runs_a_kernel::<false>(Widest::Avx2, 16));
        if avx512 {
            let curve = Curve::<u32>::new(16).unwrap();
            // SAFETY: the processor has the features that the kernel is compiled for.
            let union = unsafe { avx512::encode::<_, 4>(curve, &[1; 512], &mut [0; 512]) };
            assert_eq!(union, Some(0x0101_0101));
        }
    }
}
