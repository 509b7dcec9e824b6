//! The stages of a call: what is on the clock, and what is not.

use std::cell::Cell;
use std::hint::black_box;
use std::marker::PhantomData;
use std::mem::needs_drop;

use super::{States, Value};

/// Runs one stage of a block exactly once, and takes a figure of it.
pub(crate) type Observer<'a> = &'a mut dyn FnMut(&mut dyn FnMut());

/// Calls in a row. All are prepared before the first starts, and dropped after the last ends.
pub(crate) struct Block<'a> {
    /// The calls take these in turn, wrapping round.
    pub inputs: &'a [Value],
    /// The contender's state for each of those, if it has a set-up.
    pub states: Option<&'a mut States>,
    pub calls: Calls,
    /// It is set if the stages have a `prepare`.
    pub has_prepare: &'a Cell<bool>,
    pub observer: Observer<'a>,
}

/// What a block does.
#[derive(Clone, Copy, Default)]
pub(crate) struct Calls {
    /// The input of the first.
    pub first: usize,
    pub count: usize,
    /// How many further calls are prepared, and never made.
    pub only_prepared: usize,
    /// How many of the last calls give their outputs. A staged contender can finish only one.
    pub finished: usize,
    pub observed: Stage,
}

impl Calls {
    pub fn new(first: usize, count: usize, finished: usize) -> Self {
        Self {
            first,
            count,
            finished,
            ..Self::default()
        }
    }
}

/// What an observer is given to run. It may be given no drop that is off the clock anyway.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Stage {
    #[default]
    Timed,
    /// Dropping the prepared values that the timed stage would have owned, in its place.
    PreparedDrop,
    /// Dropping what the timed stage returned.
    ResultDrop,
}

/// The start of a [staged](crate::Entry::staged) call. The stages may borrow the input for `'a`.
///
/// ```
/// use bakeoff::{Done, Run};
///
/// fn words(run: Run<String, usize>) -> Done<usize> {
///     run.time(|s| s.split(' ').collect::<Vec<&str>>()).finish(|words| words.len())
/// }
/// ```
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
    ///
    /// ```
    /// use bakeoff::{Done, Run};
    ///
    /// fn sort(run: Run<Vec<u8>, Vec<u8>>) -> Done<Vec<u8>> {
    ///     run.prepare(|v| v.clone()).time_mut(|v| v.sort()).finish(|(v, ())| v)
    /// }
    /// ```
    pub fn prepare<P>(self, prepare: impl FnMut(&'a I) -> P) -> Prepared<'a, P, O> {
        self.block.has_prepare.set(true);
        self.with_values(prepare)
    }

    fn with_values<P>(self, prepare: impl FnMut(&'a I) -> P) -> Prepared<'a, P, O> {
        let (block, calls) = (&self.block, self.block.calls);
        let inputs = (block.inputs[calls.first..].iter()).chain(block.inputs.iter().cycle());
        let count = calls.count + calls.only_prepared;
        let mut values = Vec::with_capacity(count);
        values.extend(inputs.take(count).map(Value::get).map(prepare));
        Prepared {
            values,
            block: self.block,
            output: PhantomData,
        }
    }

    /// Times `work` on the input. What it returns is dropped off the clock.
    ///
    /// ```
    /// use bakeoff::{Done, Run};
    ///
    /// fn trim(run: Run<String, String>) -> Done<String> {
    ///     run.time(|s| s.trim()).finish(String::from)
    /// }
    /// ```
    pub fn time<R>(self, work: impl FnMut(&'a I) -> R) -> Timed<R, O> {
        self.with_values(|input| input).time(work)
    }

    /// The same, with the state that was set up for the input.
    pub(super) fn time_with_state<S: 'static, R>(
        mut self,
        work: impl Fn(&mut S, &'a I) -> R,
    ) -> Timed<R, O> {
        let states = self
            .block
            .states
            .take()
            .expect("it has been set up")
            .all::<S>();
        let mut places = (0..states.len()).cycle().skip(self.block.calls.first);
        let Prepared { values, block, .. } =
            self.with_values(|input| (places.next().expect("they go round"), input));
        // By reference, since an argument of two words costs some nanoseconds to hide.
        let arguments = values[..block.calls.count].iter();
        Timed {
            results: observe(
                arguments,
                |&(place, input)| work(&mut states[place], input),
                block,
            ),
            output: PhantomData,
        }
    }
}

/// A staged call whose [`prepare`](Run::prepare) stage has made a `P`.
///
/// ```
/// use bakeoff::{Prepared, Run};
///
/// fn copied(run: Run<'_, String, String>) -> Prepared<'_, String, String> {
///     run.prepare(|s| s.clone())
/// }
/// ```
#[must_use = "call `time` or `time_mut`"]
pub struct Prepared<'a, P, O> {
    values: Vec<P>,
    block: Block<'a>,
    output: PhantomData<fn() -> O>,
}

impl<P, O> Prepared<'_, P, O> {
    /// Times `work`, which owns the prepared value. If it drops the value, that is on the clock.
    ///
    /// ```
    /// use bakeoff::{Done, Run};
    ///
    /// fn bytes(run: Run<String, Vec<u8>>) -> Done<Vec<u8>> {
    ///     run.prepare(|s| s.clone()).time(String::into_bytes).finish(|bytes| bytes)
    /// }
    /// ```
    pub fn time<R>(mut self, work: impl FnMut(P) -> R) -> Timed<R, O> {
        let mut results = Vec::new();
        if self.block.calls.observed != Stage::PreparedDrop {
            let arguments = self.values.drain(..self.block.calls.count);
            results = observe(arguments, work, self.block);
        } else if needs_drop::<P>() {
            rehearsed(self.block.observer, || black_box(&mut self.values).clear());
        }
        Timed {
            results,
            output: PhantomData,
        }
    }

    /// Times `work`, which borrows the prepared value. `finish` gets the value and the result.
    ///
    /// ```
    /// use bakeoff::{Done, Run};
    ///
    /// fn last(run: Run<String, Option<char>>) -> Done<Option<char>> {
    ///     run.prepare(|s| s.clone()).time_mut(|s| s.pop()).finish(|(_rest, last)| last)
    /// }
    /// ```
    pub fn time_mut<R>(mut self, work: impl FnMut(&mut P) -> R) -> Timed<(P, R), O> {
        let (count, mut results) = (self.block.calls.count, Vec::new());
        if self.block.calls.observed == Stage::Timed {
            results = observe(self.values[..count].iter_mut(), work, self.block);
        }
        let values = self.values.drain(count - results.len()..count);
        Timed {
            results: values.zip(results).collect(),
            output: PhantomData,
        }
    }
}

/// Calls `work` on each argument, and returns the results that are to be finished.
fn observe<A, R>(
    mut arguments: impl ExactSizeIterator<Item = A>,
    mut work: impl FnMut(A) -> R,
    Block {
        calls, observer, ..
    }: Block<'_>,
) -> Vec<R> {
    let is_timed = calls.observed == Stage::Timed;
    if is_timed && calls.finished == 0 && !needs_drop::<R>() {
        rehearsed(observer, || {
            arguments
                .by_ref()
                .for_each(|argument| drop(black_box(work(black_box(argument)))));
        });
        return Vec::new();
    }
    let mut results = Vec::with_capacity(arguments.len());
    let unobserved: Observer = &mut |work| work();
    rehearsed(if is_timed { &mut *observer } else { unobserved }, || {
        results.extend(arguments.by_ref().map(|argument| work(black_box(argument))));
    });
    if is_timed {
        black_box(&mut results).drain(..calls.count - calls.finished);
    } else {
        rehearsed(observer, || black_box(&mut results).clear());
    }
    results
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
///
/// ```
/// use bakeoff::{Run, Timed};
///
/// fn trimmed<'a>(run: Run<'a, String, String>) -> Timed<&'a str, String> {
///     run.time(|s| s.trim())
/// }
/// ```
#[must_use = "call `finish`"]
pub struct Timed<R, O> {
    results: Vec<R>,
    output: PhantomData<fn() -> O>,
}

impl<R, O> Timed<R, O> {
    /// Turns the result into the problem's output, off the clock.
    ///
    /// ```
    /// use bakeoff::{Done, Run};
    ///
    /// fn lines(run: Run<String, Vec<String>>) -> Done<Vec<String>> {
    ///     run.time(|s| s.lines().collect::<Vec<_>>())
    ///         .finish(|lines| lines.into_iter().map(String::from).collect())
    /// }
    /// ```
    pub fn finish(mut self, finish: impl FnOnce(R) -> O) -> Done<O> {
        Done(Vec::from_iter(self.results.pop().map(finish)))
    }

    /// The same for a whole block, which `finish` cannot do, since its closure is called once.
    pub(crate) fn finish_each(self, finish: impl FnMut(R) -> O) -> Done<O> {
        Done(self.results.into_iter().map(finish).collect())
    }
}

/// The proof that a staged call went through its stages. Only [`Timed::finish`] makes one.
///
/// ```
/// use bakeoff::{Done, Run};
///
/// fn length(run: Run<String, usize>) -> Done<usize> {
///     run.time(|s| s.len()).finish(|length| length)
/// }
/// ```
#[must_use = "return it from the closure given to `staged`"]
pub struct Done<O>(pub(super) Vec<O>);
