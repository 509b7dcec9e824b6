//! The stages of a call: what is on the clock, and what is not.

use std::cell::Cell;
use std::hint::black_box;
use std::marker::PhantomData;
use std::mem::needs_drop;

use super::Value;

/// Runs the timed stage of a block exactly once, and takes a figure of it.
pub(crate) type Observer<'a> = &'a mut dyn FnMut(&mut dyn FnMut());

/// Calls in a row. All are prepared before the first starts, and dropped after the last ends.
pub(crate) struct Block<'a> {
    /// The calls take these in turn, starting with the one at `first`, and wrapping round.
    pub inputs: &'a [Value],
    pub first: usize,
    pub calls: usize,
    pub observer: Observer<'a>,
    /// Whether the last call is finished, and its output returned.
    pub keep_output: bool,
}

/// The start of a [staged](crate::Entry::staged) call. The stages may borrow the input for `'a`.
#[must_use = "call `time`, or `prepare` first"]
pub struct Run<'a, I, O> {
    block: Block<'a>,
    types: PhantomData<fn() -> (I, O)>,
}

impl<'a, I: 'static, O> Run<'a, I, O> {
    pub(super) fn new(block: Block<'a>) -> Self {
        Self {
            block,
            types: PhantomData,
        }
    }

    /// Makes what one call needs, off the clock: a copy to mutate, say, or a buffer to fill.
    pub fn prepare<P>(self, prepare: impl FnMut(&'a I) -> P) -> Prepared<'a, P, O> {
        let block = self.block;
        let inputs = (block.inputs[block.first..].iter()).chain(block.inputs.iter().cycle());
        let mut values = Vec::with_capacity(block.calls);
        values.extend(inputs.take(block.calls).map(Value::get).map(prepare));
        Prepared {
            values,
            block,
            output: PhantomData,
        }
    }

    /// Times `work` on the input. What it returns is dropped off the clock.
    pub fn time<R>(self, work: impl FnMut(&'a I) -> R) -> Timed<R, O> {
        self.prepare(|input| input).time(work)
    }
}

/// A staged call whose [`prepare`](Run::prepare) stage has made a `P`.
#[must_use = "call `time` or `time_mut`"]
pub struct Prepared<'a, P, O> {
    values: Vec<P>,
    block: Block<'a>,
    output: PhantomData<fn() -> O>,
}

impl<P, O> Prepared<'_, P, O> {
    /// Times `work`, which owns the prepared value. If it drops the value, that is on the clock.
    pub fn time<R>(mut self, work: impl FnMut(P) -> R) -> Timed<R, O> {
        let last = observe(self.values.drain(..), work, self.block);
        Timed {
            last,
            output: PhantomData,
        }
    }

    /// Times `work`, which borrows the prepared value. `finish` gets the value and the result.
    pub fn time_mut<R>(mut self, work: impl FnMut(&mut P) -> R) -> Timed<(P, R), O> {
        let last = observe(self.values.iter_mut(), work, self.block);
        Timed {
            last: self.values.pop().zip(last),
            output: PhantomData,
        }
    }
}

/// Calls `work` on each argument under `observer`. Returns the last result if it is to be kept.
fn observe<A, R>(
    mut arguments: impl ExactSizeIterator<Item = A>,
    mut work: impl FnMut(A) -> R,
    block: Block<'_>,
) -> Option<R> {
    let (observer, keep) = (block.observer, block.keep_output);
    if !keep && !needs_drop::<R>() {
        rehearsed(observer, || {
            arguments
                .by_ref()
                .for_each(|argument| drop(black_box(work(black_box(argument)))));
        });
        return None;
    }
    let mut results = Vec::with_capacity(arguments.len());
    rehearsed(observer, || {
        results.extend(arguments.by_ref().map(|argument| work(black_box(argument))));
    });
    black_box(&mut results).pop().filter(|_| keep)
}

/// Enters the timed code once to no effect, and then under `observer`. A large `prepare` leaves it
/// out of the caches, and fetching it can take longer than a short call.
fn rehearsed(observer: Observer<'_>, mut calls: impl FnMut()) {
    let is_live = Cell::new(false);
    let timed: &mut dyn FnMut() = &mut || {
        if is_live.get() {
            calls();
        }
    };
    black_box(&mut *timed)();
    is_live.set(true);
    observer(timed);
}

/// A staged call whose timed stage has given an `R`.
#[must_use = "call `finish`"]
pub struct Timed<R, O> {
    last: Option<R>,
    output: PhantomData<fn() -> O>,
}

impl<R, O> Timed<R, O> {
    /// Turns the result into the problem's output, off the clock.
    pub fn finish(self, finish: impl FnOnce(R) -> O) -> Done<O> {
        Done(self.last.map(finish))
    }
}

/// The proof that a staged call went through its stages. Only [`Timed::finish`] makes one.
#[must_use = "return it from the closure given to `staged`"]
pub struct Done<O>(pub(super) Option<O>);
