//! Decoding or encoding, as a type, so that one definition serves both.

use super::batch::Point;
use super::calls::Call;
use crate::hilbert::{Cell, Step};

pub(super) trait Direction<S: Step>: 'static {
    type Input: Point<S>;
    type Output: Point<S>;

    /// The half of a contender that goes this way.
    fn pick(
        decode: impl Call<S, S, Cell<S>>,
        encode: impl Call<S, Cell<S>, S>,
    ) -> impl Call<S, Self::Input, Self::Output>;

    /// A point and what it was converted to, as a step and its cell.
    fn visit(input: Self::Input, output: Self::Output) -> (S, Cell<S>);
}

pub(super) struct Decode;

impl<S: Step> Direction<S> for Decode {
    type Input = S;
    type Output = Cell<S>;

    fn pick(
        decode: impl Call<S, S, Cell<S>>,
        _: impl Call<S, Cell<S>, S>,
    ) -> impl Call<S, S, Cell<S>> {
        decode
    }

    fn visit(step: S, cell: Cell<S>) -> (S, Cell<S>) {
        (step, cell)
    }
}

pub(super) struct Encode;

impl<S: Step> Direction<S> for Encode {
    type Input = Cell<S>;
    type Output = S;

    fn pick(
        _: impl Call<S, S, Cell<S>>,
        encode: impl Call<S, Cell<S>, S>,
    ) -> impl Call<S, Cell<S>, S> {
        encode
    }

    fn visit(cell: Cell<S>, step: S) -> (S, Cell<S>) {
        (step, cell)
    }
}
