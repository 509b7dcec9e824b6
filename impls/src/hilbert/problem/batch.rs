//! The input of the problems.

use std::fmt::{self, Debug};

use crate::hilbert::step::{Word, cell};
use crate::hilbert::{Cell, Curve, Step};

/// A curve, and points to convert on it: steps or cells. They need not be on the curve.
///
/// ```
/// # use bakeoff_impls::hilbert::{Curve, problem::Batch};
/// let batch = Batch::new(Curve::<u32>::new(2)?, vec![9_u32, 15]);
/// assert_eq!(batch.curve().decode(batch.points()[0])?, [2, 3]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Batch<S, P> {
    pub(super) curve: Curve<S>,
    pub(super) points: Vec<P>,
}

impl<S: Step, P> Batch<S, P> {
    /// A batch of `points` for `curve`.
    ///
    /// ```
    /// # use bakeoff_impls::hilbert::{Curve, problem::Batch};
    /// let cells = Batch::new(Curve::<u32>::new(2)?, vec![[2_u16, 3]]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(curve: Curve<S>, points: Vec<P>) -> Self {
        Self { curve, points }
    }

    /// The curve.
    ///
    /// ```
    /// # use bakeoff_impls::hilbert::{Curve, problem::Batch};
    /// let batch = Batch::new(Curve::<u32>::new(2)?, vec![9_u32, 15]);
    /// assert_eq!(batch.curve().order(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn curve(&self) -> Curve<S> {
        self.curve
    }

    /// The points to convert.
    ///
    /// ```
    /// # use bakeoff_impls::hilbert::{Curve, problem::Batch};
    /// let batch = Batch::new(Curve::<u32>::new(2)?, vec![9_u32, 15]);
    /// assert_eq!(batch.points(), [9, 15]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn points(&self) -> &[P] {
        &self.points
    }
}

impl<S: Step, P: Point<S>> Batch<S, P> {
    /// The points with these [numbers](Point::numbered), on the curve of `order`.
    pub(super) fn numbered(order: u32, numbers: impl IntoIterator<Item = u64>) -> Self {
        let curve = Curve::new(order).expect("shapes keep to the orders of their step type");
        let points = numbers.into_iter().map(|number| P::numbered(order, number));
        Self::new(curve, points.collect())
    }

    pub(super) fn is_on_curve(&self) -> bool {
        self.points.iter().all(|point| point.is_on(self.curve))
    }
}

impl<S: Step, P: Debug> Debug for Batch<S, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch")
            .field("order", &self.curve.order())
            .field("points", &self.points)
            .finish()
    }
}

/// A step or a cell. Nothing outside can name this trait.
pub trait Point<S: Step>: Copy + Debug + PartialEq + 'static {
    /// One of the `4^order` points of a curve, from the low bits of `number`. Cells are numbered
    /// row by row, so that no input depends on a contender.
    fn numbered(order: u32, number: u64) -> Self;

    /// Undoes [`numbered`](Self::numbered).
    fn number(self, order: u32) -> u64;

    /// Whether the curve has this point.
    fn is_on(self, curve: Curve<S>) -> bool;
}

/// The largest number of a point on the curve of `order`.
pub(super) fn last_number(order: u32) -> u64 {
    !u64::MAX.unbounded_shl(2 * order)
}

impl<S: Step> Point<S> for S {
    fn numbered(order: u32, number: u64) -> Self {
        S::truncate(number & last_number(order))
    }

    fn number(self, _: u32) -> u64 {
        self.into()
    }

    fn is_on(self, curve: Curve<S>) -> bool {
        curve.check_step(self).is_ok()
    }
}

impl<C: Word, S: Step<Coordinate = C>> Point<S> for [C; 2] {
    fn numbered(order: u32, number: u64) -> Cell<S> {
        let side = 1 << order;
        cell::<S>(number % side, number / side % side)
    }

    fn number(self, order: u32) -> u64 {
        self[0].into() + (self[1].into() << order)
    }

    fn is_on(self, curve: Curve<S>) -> bool {
        curve.check_cell(self).is_ok()
    }
}
