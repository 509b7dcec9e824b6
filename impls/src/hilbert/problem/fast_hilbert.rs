//! `fast_hilbert`: the published crate, which looks up three levels at a time. It has no slice
//! forms, so it is called for each point.
//!
//! Time O(order) a point. Space O(1).

use ::fast_hilbert::{Unsigned, UnsignedBase, h2xy, xy2h};

use super::calls::{Call, unchecked};
use crate::hilbert::{Cell, Step};

/// A step type that the crate takes.
pub(super) trait Key: Step<Coordinate: Unsigned<Key = Self>> + UnsignedBase {}

impl Key for u32 {}
impl Key for u64 {}

pub(super) fn decode<S: Key>() -> impl Call<S, S, Cell<S>> {
    unchecked(|order, steps: &[S], cells: &mut [Cell<S>]| {
        for (&step, cell) in steps.iter().zip(cells) {
            *cell = h2xy(step, order as u8).into();
        }
    })
}

pub(super) fn encode<S: Key>() -> impl Call<S, Cell<S>, S> {
    unchecked(|order, cells: &[Cell<S>], steps: &mut [S]| {
        for (&[x, y], step) in cells.iter().zip(steps) {
            *step = xy2h(x, y, order as u8);
        }
    })
}
