//! A curve of a valid order, and the checks that a point lies on it.

use super::{Cell, Error, Step};

/// The Hilbert curve of one order, whose steps are counted in `S`.
///
/// ```
/// use bakeoff_impls::hilbert::Curve;
///
/// let curve = Curve::<u32>::new(3)?;
/// assert_eq!((curve.side(), curve.last_step()), (8, 63));
/// assert!(Curve::<u32>::new(17).is_err());
/// # Ok::<(), bakeoff_impls::hilbert::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Curve<S> {
    order: u32,
    last_step: S,
}

impl<S: Step> Curve<S> {
    /// The curve that fills a square of side `2^order`.
    ///
    /// ```
    /// # use bakeoff_impls::hilbert::Curve;
    /// assert!(Curve::<u64>::new(32).is_ok());
    /// assert!(Curve::<u32>::new(32).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `order` is above [`Step::MAX_ORDER`].
    pub fn new(order: u32) -> Result<Self, Error> {
        let max = S::MAX_ORDER;
        if order > max {
            return Err(Error::OrderTooLarge { order, max });
        }
        let last_step = S::truncate(!u64::MAX.unbounded_shl(2 * order));
        Ok(Self { order, last_step })
    }

    /// How many times the square is cut into quadrants.
    ///
    /// ```
    /// # use bakeoff_impls::hilbert::Curve;
    /// assert_eq!(Curve::<u32>::new(2)?.order(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn order(self) -> u32 {
        self.order
    }

    /// The side of the square, `2^order`.
    ///
    /// ```
    /// # use bakeoff_impls::hilbert::Curve;
    /// assert_eq!(Curve::<u32>::new(2)?.side(), 4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn side(self) -> u64 {
        1 << self.order
    }

    /// The step at which the curve leaves, `4^order - 1`.
    ///
    /// ```
    /// # use bakeoff_impls::hilbert::Curve;
    /// assert_eq!(Curve::<u32>::new(2)?.last_step(), 15);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn last_step(self) -> S {
        self.last_step
    }

    /// Whether this curve is the start of the type's largest curve with `x` and `y` exchanged,
    /// rather than as it stands. Each unused level above the order exchanges them once.
    #[inline]
    pub(super) fn is_transposed(self) -> bool {
        self.order % 2 == 1
    }

    #[inline]
    pub(super) fn check_step(self, step: S) -> Result<(), Error> {
        if step <= self.last_step {
            return Ok(());
        }
        let (step, last) = (step.into(), self.last_step.into());
        Err(Error::StepOffCurve { step, last })
    }

    #[inline]
    pub(super) fn check_cell(self, [x, y]: Cell<S>) -> Result<(), Error> {
        // The side less one. Comparing with the side itself compiles to a shift for every point.
        if (x | y).into() <= self.last_step.into() >> self.order {
            return Ok(());
        }
        let (cell, side) = ([x.into(), y.into()], self.side());
        Err(Error::CellOffCurve { cell, side })
    }
}
