//! The Hilbert curve: from a step along it to a cell, and back.
//!
//! The curve of order `k` fills a square of side `2^k`. It enters at `[0, 0]`, bottom left, and
//! leaves at `[2^k - 1, 0]`. Steps and coordinates count from 0.
//!
//! The methods of [`Curve`] choose the best contender. Each contender is also a module here.
//!
//! ```
//! use bakeoff_impls::hilbert::{Curve, iterative};
//!
//! let curve = Curve::<u32>::new(2)?;
//! assert_eq!(curve.decode(9)?, [2, 3]);
//! assert_eq!(curve.encode([2, 3])?, 9);
//! assert_eq!(iterative::decode(curve, 9)?, [2, 3]);
//! assert!(curve.decode(16).is_err());
//! # Ok::<(), bakeoff_impls::hilbert::Error>(())
//! ```

pub mod bit_twiddling;
pub mod iterative;
#[cfg(feature = "problems")]
pub mod problem;
pub mod recursive;
pub mod simd;
pub mod simd_avx2;
pub mod simd_portable;
pub mod table;
pub mod text;

mod batch;
mod curve;
mod error;
mod frame;
mod step;
mod walk;

pub use curve::Curve;
pub use error::Error;
pub use step::{Cell, Step};
pub use walk::Walk;

impl<S: Step> Curve<S> {
    /// The cell that the curve visits at `step`.
    ///
    /// ```
    /// # use bakeoff_impls::hilbert::Curve;
    /// assert_eq!(Curve::<u32>::new(2)?.decode(9)?, [2, 3]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the step is past the end of the curve.
    #[inline]
    pub fn decode(self, step: S) -> Result<Cell<S>, Error> {
        table::decode(self, step)
    }

    /// The step at which the curve visits `cell`.
    ///
    /// ```
    /// # use bakeoff_impls::hilbert::Curve;
    /// assert_eq!(Curve::<u32>::new(2)?.encode([2, 3])?, 9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the cell is outside the square.
    #[inline]
    pub fn encode(self, cell: Cell<S>) -> Result<S, Error> {
        table::encode(self, cell)
    }

    /// Writes the cell of each of `steps` to the same place in `cells`.
    ///
    /// ```
    /// use bakeoff_impls::hilbert::Curve;
    ///
    /// let mut cells = [[0; 2]; 3];
    /// Curve::<u64>::new(32)?.decode_slice(&[0, 1, u64::MAX], &mut cells)?;
    /// assert_eq!(cells, [[0, 0], [1, 0], [u32::MAX, 0]]);
    /// # Ok::<(), bakeoff_impls::hilbert::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the slices differ in length, or for the first step past the end of the curve.
    /// What `cells` holds after an error is unspecified.
    pub fn decode_slice(self, steps: &[S], cells: &mut [Cell<S>]) -> Result<(), Error> {
        simd::decode_slice(self, steps, cells)
    }

    /// Writes the step of each of `cells` to the same place in `steps`.
    ///
    /// ```
    /// use bakeoff_impls::hilbert::Curve;
    ///
    /// let mut steps = [0; 2];
    /// Curve::<u32>::new(3)?.encode_slice(&[[1, 5], [7, 0]], &mut steps)?;
    /// assert_eq!(steps, [18, 63]);
    /// # Ok::<(), bakeoff_impls::hilbert::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the slices differ in length, or for the first cell outside the square.
    /// What `steps` holds after an error is unspecified.
    pub fn encode_slice(self, cells: &[Cell<S>], steps: &mut [S]) -> Result<(), Error> {
        simd::encode_slice(self, cells, steps)
    }

    /// Every cell, in the order that the curve visits them.
    ///
    /// ```
    /// use bakeoff_impls::hilbert::Curve;
    ///
    /// let cells: Vec<_> = Curve::<u32>::new(1)?.walk().collect();
    /// assert_eq!(cells, [[0, 0], [0, 1], [1, 1], [1, 0]]);
    /// # Ok::<(), bakeoff_impls::hilbert::Error>(())
    /// ```
    pub fn walk(self) -> Walk<S> {
        Walk::new(self)
    }

    /// Fills `cells` with consecutive cells, starting with that of step `first`.
    ///
    /// ```
    /// use bakeoff_impls::hilbert::Curve;
    ///
    /// let mut cells = [[0; 2]; 2];
    /// Curve::<u32>::new(1)?.fill(2, &mut cells)?;
    /// assert_eq!(cells, [[1, 1], [1, 0]]);
    /// # Ok::<(), bakeoff_impls::hilbert::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `first` is off the curve, or the curve ends before the slice. Nothing is written then.
    pub fn fill(self, first: S, cells: &mut [Cell<S>]) -> Result<(), Error> {
        walk::fill(self, first, cells)
    }
}
