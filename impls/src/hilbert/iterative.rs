//! `iterative`: the textbook loop, which rotates and flips the point itself at each level.
//!
//! Time O(order) a point. Space O(1).

use super::step::cell;
use super::{Cell, Curve, Error, Step};

/// The cell at `step`. It fails as [`Curve::decode`] does.
///
/// ```
/// # use bakeoff_impls::hilbert::{Curve, iterative};
/// assert_eq!(iterative::decode(Curve::<u32>::new(2)?, 9)?, [2, 3]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[inline]
pub fn decode<S: Step>(curve: Curve<S>, step: S) -> Result<Cell<S>, Error> {
    curve.check_step(step)?;
    let (mut x, mut y) = (0, 0);
    for level in 0..curve.order() {
        let half = 1 << level;
        let digit = step.into() >> (2 * level);
        let right = digit >> 1 & 1;
        let up = (digit ^ right) & 1;
        (x, y) = turn(x, y, half, right, up);
        x += right * half;
        y += up * half;
    }
    Ok(cell::<S>(x, y))
}

/// The step at `cell`. It fails as [`Curve::encode`] does.
///
/// ```
/// # use bakeoff_impls::hilbert::{Curve, iterative};
/// assert_eq!(iterative::encode(Curve::<u32>::new(2)?, [2, 3])?, 9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[inline]
pub fn encode<S: Step>(curve: Curve<S>, cell: Cell<S>) -> Result<S, Error> {
    curve.check_cell(cell)?;
    let [mut x, mut y]: [u64; 2] = cell.map(Into::into);
    let mut step = 0;
    for level in (0..curve.order()).rev() {
        let half = 1 << level;
        let (right, up) = (x / half, y / half);
        step = 4 * step + ((3 * right) ^ up);
        (x, y) = turn(x % half, y % half, half, right, up);
    }
    Ok(S::truncate(step))
}

/// Mirrors a point of one quadrant, of side `side`, as the curve is mirrored there.
#[inline]
fn turn(x: u64, y: u64, side: u64, right: u64, up: u64) -> (u64, u64) {
    match (right, up) {
        (0, 0) => (y, x),
        (1, 0) => (side - 1 - y, side - 1 - x),
        _ => (x, y),
    }
}
