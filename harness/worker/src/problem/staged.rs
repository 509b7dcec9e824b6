//! The stages of a call: what is on the clock, and what is not.

use std::cell::Cell;
use std::hint::black_box;
use std::marker::PhantomData;
use std::mem::needs_drop;

use super::{States, Value};

/// Runs one stage of a block, and takes a figure of it.
pub(crate) type Observer<'a> = &'a mut dyn FnMut(&mut dyn FnMut());

/// Calls in a row. All are prepared before the first starts.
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

/// What an observer is given to run.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Stage {
    /// The calls alone. Only these can be finished.
    #[default]
    Calls,
    /// The calls, each with the drop of its result. A result that may hold the prepared value is
    /// kept instead, and the observer is then given all of those to drop.
    CallsAndDrops,
    /// One more call, and its drop, each time that it is run.
    #[cfg_attr(
        not(feature = "criterion"),
        allow(dead_code, reason = "only criterion asks for it")
    )]
    EachCall,
    /// No call, but the drop of the prepared values that the calls would have owned.
    PreparedDrops,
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

    /// Times `work` on the input. Dropping what it returns is timed too, as a caller pays for that.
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
                false,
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
    /// So is dropping what it returns, as far as that takes longer than dropping the value would.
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
        if self.block.calls.observed == Stage::PreparedDrops {
            (self.block.observer)(&mut || black_box(&mut self.values).clear());
        } else {
            let arguments = self.values.drain(..self.block.calls.count);
            results = observe(arguments, work, self.block, needs_drop::<P>());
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
        let count = self.block.calls.count;
        let results = observe(self.values[..count].iter_mut(), work, self.block, false);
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
    may_return_prepared: bool,
) -> Vec<R> {
    let step = match calls.observed {
        Stage::EachCall => 1,
        _ => calls.count,
    };
    let drops_at_once = calls.observed != Stage::Calls && !may_return_prepared;
    if calls.finished == 0 && (drops_at_once || !needs_drop::<R>()) {
        rehearsed(observer, step, |count| {
            (arguments.by_ref().take(count))
                .for_each(|argument| drop(black_box(work(black_box(argument)))));
        });
        return Vec::new();
    }
    let mut results = Vec::with_capacity(arguments.len());
    rehearsed(observer, step, |count| {
        results.extend((arguments.by_ref().take(count)).map(|argument| work(black_box(argument))));
    });
    let unwanted = results.len() - calls.finished;
    let mut drop_unwanted = || drop(black_box(&mut results).drain(..unwanted));
    match calls.observed {
        Stage::CallsAndDrops => observer(&mut drop_unwanted),
        _ => drop_unwanted(),
    }
    results
}

/// Enters the timed code once for no call, and then has `observer` run it for `step` calls. A large
/// `prepare` leaves that code out of the caches, and fetching it can take longer than a short call.
fn rehearsed(observer: Observer<'_>, step: usize, mut calls: impl FnMut(usize)) {
    let count = Cell::new(0);
    let timed: &mut dyn FnMut() = &mut || calls(count.get());
    black_box(&mut *timed)();
    count.set(step);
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
