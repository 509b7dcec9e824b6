//! `recursive`: pick the quadrant, carry one of four orientations down, recurse.
//!
//! This is the definition of the curve, and shares no table or formula with the other contenders.
//!
//! Time O(order) a point. Space O(order) of stack.

use super::step::cell;
use super::{Cell, Curve, Error, Step};

/// The cell at `step`. It fails as [`Curve::decode`] does.
///
/// ```
/// # use bakeoff_impls::hilbert::{Curve, recursive};
/// assert_eq!(recursive::decode(Curve::<u32>::new(2)?, 9)?, [2, 3]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[inline]
pub fn decode<S: Step>(curve: Curve<S>, step: S) -> Result<Cell<S>, Error> {
    curve.check_step(step)?;
    let [x, y] = cell_at(step.into(), curve.order(), Opening::Down);
    Ok(cell::<S>(x, y))
}

/// The step at `cell`. It fails as [`Curve::encode`] does.
///
/// ```
/// # use bakeoff_impls::hilbert::{Curve, recursive};
/// assert_eq!(recursive::encode(Curve::<u32>::new(2)?, [2, 3])?, 9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[inline]
pub fn encode<S: Step>(curve: Curve<S>, cell: Cell<S>) -> Result<S, Error> {
    curve.check_cell(cell)?;
    let step = step_at(cell.map(Into::into), curve.order(), Opening::Down);
    Ok(S::truncate(step))
}

/// The side of a square on which the curve enters and leaves it.
#[derive(Clone, Copy)]
enum Opening {
    Down,
    Left,
    Up,
    Right,
}

impl Opening {
    /// The quadrants in the order visited, each with its own opening.
    fn quadrants(self) -> &'static [([u8; 2], Self); 4] {
        use Opening::{Down, Left, Right, Up};
        const SW: [u8; 2] = [0, 0];
        const NW: [u8; 2] = [0, 1];
        const NE: [u8; 2] = [1, 1];
        const SE: [u8; 2] = [1, 0];
        match self {
            Down => &[(SW, Left), (NW, Down), (NE, Down), (SE, Right)],
            Left => &[(SW, Down), (SE, Left), (NE, Left), (NW, Up)],
            Up => &[(NE, Right), (SE, Up), (SW, Up), (NW, Left)],
            Right => &[(NE, Up), (NW, Right), (SW, Right), (SE, Down)],
        }
    }
}

fn cell_at(step: u64, order: u32, opening: Opening) -> [u64; 2] {
    let Some(below) = order.checked_sub(1) else {
        return [0, 0];
    };
    let (half, area) = (1 << below, 1 << (2 * below));
    let ([right, up], inner) = opening.quadrants()[(step / area) as usize];
    let [x, y] = cell_at(step % area, below, inner);
    [u64::from(right) * half + x, u64::from(up) * half + y]
}

fn step_at([x, y]: [u64; 2], order: u32, opening: Opening) -> u64 {
    let Some(below) = order.checked_sub(1) else {
        return 0;
    };
    let (half, area) = (1 << below, 1 << (2 * below));
    let quadrant = [u8::from(x >= half), u8::from(y >= half)];
    let (before, (_, inner)) = (0..)
        .zip(opening.quadrants())
        .find(|(_, (visited, _))| *visited == quadrant)
        .expect("every opening visits all four quadrants");
    before * area + step_at([x % half, y % half], below, *inner)
}
