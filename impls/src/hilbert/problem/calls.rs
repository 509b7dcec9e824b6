//! How a function becomes a contender. All write to a buffer that is made off the clock.

use bakeoff::{Contender, Entry};

use super::batch::{Batch, Point};
use crate::hilbert::{Curve, Error, Step, batch};

pub(super) type Converted<Q> = Result<Vec<Q>, Error>;

/// What `contender_with` takes, for a conversion from `P` to `Q`.
pub(super) trait Call<S, P, Q>:
    FnOnce(Entry<Batch<S, P>, Converted<Q>>) -> Contender<Batch<S, P>, Converted<Q>>
{
}

impl<S, P, Q, F> Call<S, P, Q> for F where
    F: FnOnce(Entry<Batch<S, P>, Converted<Q>>) -> Contender<Batch<S, P>, Converted<Q>>
{
}

/// A buffer for the output. It is not zeroed, which would leave its pages to fault on the clock.
fn buffer<S: Step, Q: Point<S>>(len: usize) -> Vec<Q> {
    vec![Q::numbered(S::MAX_ORDER, u64::MAX - 1); len]
}

/// A function of slices, called once.
pub(super) fn slices<S: Step, P: Point<S>, Q: Point<S>>(
    convert: impl Fn(Curve<S>, &[P], &mut [Q]) -> Result<(), Error> + 'static,
) -> impl Call<S, P, Q> {
    |entry| staged(entry, Box::new(convert))
}

type Convert<S, P, Q> = Box<dyn Fn(Curve<S>, &[P], &mut [Q]) -> Result<(), Error>>;

/// The stages are compiled once for a problem, not for each contender. That costs every contender
/// one indirect call a batch, and saves much of the crate's build time.
fn staged<S: Step, P: Point<S>, Q: Point<S>>(
    entry: Entry<Batch<S, P>, Converted<Q>>,
    convert: Convert<S, P, Q>,
) -> Contender<Batch<S, P>, Converted<Q>> {
    entry.staged(move |run| {
        run.prepare(|batch| (batch, buffer::<S, Q>(batch.points.len())))
            .time_mut(|(batch, output)| convert(batch.curve, &batch.points, output))
            .finish(|((_, output), result)| result.map(|()| output))
    })
}

/// A function of one point, called for each.
pub(super) fn each<S: Step, P: Point<S>, Q: Point<S>>(
    convert: impl Fn(Curve<S>, P) -> Result<Q, Error> + 'static,
) -> impl Call<S, P, Q> {
    slices(move |curve, input, output| batch::each(input, output, |point| convert(curve, point)))
}

/// A function of slices that checks nothing, and so is given only points on the curve.
pub(super) fn unchecked<S: Step, P: Point<S>, Q: Point<S>>(
    convert: impl Fn(u32, &[P], &mut [Q]) + 'static,
) -> impl Call<S, P, Q> {
    let call = slices(move |curve: Curve<S>, input, output| {
        convert(curve.order(), input, output);
        Ok(())
    });
    |entry| call(entry).accepts(Batch::is_on_curve)
}
