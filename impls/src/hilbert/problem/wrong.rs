//! Contenders with mistakes that people really make. The check fails unless it catches each.

use super::Conversion;
use super::batch::{Batch, Point};
use super::calls::{Call, each, slices};
use super::direction::Direction;
use crate::hilbert::step::{Word, cell};
use crate::hilbert::{Cell, Curve, Error, Step, table};

#[rustfmt::skip]
pub(super) fn add<S: Step, D: Direction<S>>(
    problem: Conversion<S, D::Input, D::Output>,
) -> Conversion<S, D::Input, D::Output> {
    problem
        .contender_with("swapped-at-odd-orders", wrong(D::pick(on_the_largest_curve(table::decode), on_the_largest_curve(table::encode))))
        .contender_with("never-mirrors", wrong(D::pick(each(decode_unmirrored), each(encode_unmirrored))))
        .contender_with("half-width-step", wrong(D::pick(each(decode_half_width), each(encode_half_width))))
        .contender_with("forgets-the-tail", wrong(D::pick(in_whole_blocks(table::decode), in_whole_blocks(table::encode))))
}

/// It gets only points on the curve, so that what is caught is a wrong point and not a wrong error.
fn wrong<S: Step, P: Point<S>, Q: Point<S>>(call: impl Call<S, P, Q>) -> impl Call<S, P, Q> {
    |entry| call(entry).accepts(Batch::is_on_curve).known_wrong()
}

/// Takes every curve for the start of the largest, which holds only at even orders.
fn on_the_largest_curve<S: Step, P: Point<S>, Q: Point<S>>(
    convert: fn(Curve<S>, P) -> Result<Q, Error>,
) -> impl Call<S, P, Q> {
    each(move |_, point| convert(Curve::new(S::MAX_ORDER)?, point))
}

/// Converts blocks of eight, as a vector loop would, and nothing after the last.
fn in_whole_blocks<S: Step, P: Point<S>, Q: Point<S>>(
    convert: fn(Curve<S>, P) -> Result<Q, Error>,
) -> impl Call<S, P, Q> {
    slices(move |curve, input: &[P], output: &mut [Q]| {
        // Like most such loops, it has a plain path for short slices.
        let len = if input.len() < 8 {
            input.len()
        } else {
            input.len() / 8 * 8
        };
        for (&point, slot) in input[..len].iter().zip(output) {
            *slot = convert(curve, point)?;
        }
        Ok(())
    })
}

/// Exchanges `x` and `y` in both lower quadrants, but does not mirror the right one.
fn decode_unmirrored<S: Step>(curve: Curve<S>, step: S) -> Result<Cell<S>, Error> {
    let (mut x, mut y) = (0, 0);
    for level in 0..curve.order() {
        let half = 1 << level;
        (x, y) = match step.into() >> (2 * level) & 3 {
            0 => (y, x),
            1 => (x, y + half),
            2 => (x + half, y + half),
            _ => (y + half, x),
        };
    }
    Ok(cell::<S>(x, y))
}

fn encode_unmirrored<S: Step>(curve: Curve<S>, cell: Cell<S>) -> Result<S, Error> {
    let [mut x, mut y]: [u64; 2] = cell.map(Into::into);
    let mut step = 0;
    for level in (0..curve.order()).rev() {
        let (right, up) = (x >> level & 1, y >> level & 1);
        step = 4 * step + ((3 * right) ^ up);
        if up == 0 {
            (x, y) = (y, x);
        }
    }
    Ok(S::truncate(step))
}

/// Keeps a step in the type of a coordinate.
fn half_width<S: Step>(step: S) -> S {
    S::truncate(S::Coordinate::truncate(step.into()).into())
}

fn decode_half_width<S: Step>(curve: Curve<S>, step: S) -> Result<Cell<S>, Error> {
    table::decode(curve, half_width(step))
}

fn encode_half_width<S: Step>(curve: Curve<S>, cell: Cell<S>) -> Result<S, Error> {
    table::encode(curve, cell).map(half_width)
}
