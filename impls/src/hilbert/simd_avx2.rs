//! `simd-avx2`: [`simd`] held to its AVX2 kernel, so that a machine with AVX-512 checks and measures
//! that one too.
//!
//! Time O(1) a point. Space O(1).

use super::simd::{self, Widest};
use super::{Cell, Curve, Error, Step};

/// Whether the processor has AVX2. If not, the functions here still work, as
/// [`simd_portable`](super::simd_portable) does.
///
/// ```
/// if !bakeoff_impls::hilbert::simd_avx2::is_available() {
///     println!("The portable kernel stands in.");
/// }
/// ```
pub fn is_available() -> bool {
    simd::has_avx2()
}

/// The cell of each step. It fails as [`Curve::decode_slice`] does.
///
/// ```
/// # use bakeoff_impls::hilbert::{Curve, simd_avx2};
/// let mut cells = [[0; 2]; 2];
/// simd_avx2::decode_slice(Curve::<u32>::new(2)?, &[9, 15], &mut cells)?;
/// assert_eq!(cells, [[2, 3], [3, 0]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn decode_slice<S: Step>(
    curve: Curve<S>,
    steps: &[S],
    cells: &mut [Cell<S>],
) -> Result<(), Error> {
    simd::decode_up_to(Widest::Avx2, curve, steps, cells)
}

/// The step of each cell. It fails as [`Curve::encode_slice`] does.
///
/// ```
/// # use bakeoff_impls::hilbert::{Curve, simd_avx2};
/// let mut steps = [0; 2];
/// simd_avx2::encode_slice(Curve::<u32>::new(2)?, &[[2, 3], [3, 0]], &mut steps)?;
/// assert_eq!(steps, [9, 15]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn encode_slice<S: Step>(
    curve: Curve<S>,
    cells: &[Cell<S>],
    steps: &mut [S],
) -> Result<(), Error> {
    simd::encode_up_to(Widest::Avx2, curve, cells, steps)
}
