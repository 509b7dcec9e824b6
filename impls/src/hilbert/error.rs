//! What a curve refuses.

use std::fmt::{self, Display};

/// Why a curve could not be made, or a point converted.
///
/// ```
/// # use bakeoff_impls::hilbert::{Curve, Error};
/// assert_eq!(Curve::<u32>::new(2)?.decode(16), Err(Error::StepOffCurve { step: 16, last: 15 }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The steps of the curve would not fit the step type.
    OrderTooLarge {
        /// The order asked for.
        order: u32,
        /// The largest order of the step type.
        max: u32,
    },
    /// A step is past the end of the curve.
    StepOffCurve {
        /// The step asked for.
        step: u64,
        /// The last step of the curve.
        last: u64,
    },
    /// A cell is outside the square.
    CellOffCurve {
        /// The cell asked for, as `[x, y]`.
        cell: [u64; 2],
        /// The side of the square.
        side: u64,
    },
    /// A run of consecutive cells goes past the end of the curve.
    RunOffCurve {
        /// The first step of the run.
        first: u64,
        /// The number of cells asked for.
        len: usize,
        /// The last step of the curve.
        last: u64,
    },
    /// The input and output slices differ in length.
    LengthMismatch {
        /// The length of the input.
        input: usize,
        /// The length of the output.
        output: usize,
    },
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OrderTooLarge { order, max } => {
                write!(f, "order {order} is above {max}, the step type's limit")
            }
            Self::StepOffCurve { step, last } => {
                write!(f, "step {step} is off the curve, which ends at step {last}")
            }
            Self::CellOffCurve { cell: [x, y], side } => {
                write!(f, "cell ({x}, {y}) is outside the square of side {side}")
            }
            Self::RunOffCurve { first, len, last } => {
                write!(
                    f,
                    "{len} cells from step {first} pass the last step, {last}"
                )
            }
            Self::LengthMismatch { input, output } => {
                write!(f, "the input has length {input}, but the output {output}")
            }
        }
    }
}

impl std::error::Error for Error {}
