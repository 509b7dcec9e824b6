//! The bounds that the release put on closures, and the forms of `tests!`. A stricter bound stops
//! this file from compiling.

use std::cell::Cell;
use std::fmt::Debug;
use std::rc::Rc;

use bakeoff::{Contender, Done, Drawable, Entry, Prepared, Problem, Run, Timed};

/// Neither `Clone`, `PartialEq` nor `Send`: inputs and outputs need only `Debug`.
#[derive(Debug)]
struct OnlyDebug(Rc<str>);

/// `prepare` is `FnMut`, and what it makes may borrow the input.
fn prepare<'a, I: 'static, O, P>(
    run: Run<'a, I, O>,
    prepare: impl FnMut(&'a I) -> P,
) -> Prepared<'a, P, O> {
    run.prepare(prepare)
}

/// So is `time`, and its result may borrow the input.
fn time<'a, I: 'static, O, R>(run: Run<'a, I, O>, work: impl FnMut(&'a I) -> R) -> Timed<R, O> {
    run.time(work)
}

fn time_prepared<P, O, R>(prepared: Prepared<'_, P, O>, work: impl FnMut(P) -> R) -> Timed<R, O> {
    prepared.time(work)
}

fn time_mut<P, O, R>(
    prepared: Prepared<'_, P, O>,
    work: impl FnMut(&mut P) -> R,
) -> Timed<(P, R), O> {
    prepared.time_mut(work)
}

/// `finish` is `FnOnce`, and need not be `'static`.
fn finish<R, O>(timed: Timed<R, O>, finish: impl FnOnce(R) -> O) -> Done<O> {
    timed.finish(finish)
}

/// The stages are a `Fn` that need not be `Send` or `Clone`.
fn staged<I: 'static, O: Debug + 'static>(
    entry: Entry<I, O>,
    stages: impl for<'a> Fn(Run<'a, I, O>) -> Done<O> + 'static,
) -> Contender<I, O> {
    entry.staged(stages)
}

fn trim() -> Problem<OnlyDebug, OnlyDebug> {
    let output = |text: &str| OnlyDebug(text.into());
    Problem::with_compare("trim", |a: &OnlyDebug, b| a.0 == b.0)
        .shape("text", |d, n| OnlyDebug(d.string(n, "a ").into()))
        .sizes([4])
        .reference_with("borrows", |c| {
            staged(c, move |run| finish(time(run, |s| s.0.trim()), output))
        })
        .contender_with("takes-prepared", |c| {
            staged(c, move |run| {
                let prepared = prepare(run, |s| &*s.0);
                finish(time_prepared(prepared, str::trim), output)
            })
        })
        .contender_with("mutates-prepared", |c| {
            staged(c, move |run| {
                let timed = time_mut(prepare(run, |s| &*s.0), |s| *s = s.trim());
                finish(timed, |(s, ())| output(s))
            })
        })
        .contender_with("shares-locals", |c| {
            // The stages borrow one local, and `finish` uses up another.
            c.staged(|run| {
                let (trimmed, mut buffer) = (Cell::new(""), String::new());
                run.time(|s| trimmed.set(s.0.trim())).finish(|()| {
                    buffer.push_str(trimmed.get());
                    OnlyDebug(buffer.into())
                })
            })
        })
}

mod nested {
    use super::*;

    pub fn copy<T: Drawable + Copy + PartialEq + Debug + 'static>() -> Problem<T, T> {
        Problem::new("copy")
            .shape("any", |d, _| d.any::<T>())
            .sizes([1])
            .reference("copied", |&value| value)
            .contender_with("untouched", |c| c.in_place(|_| ()))
    }

    pub fn flag() -> Problem<bool, bool> {
        copy()
    }
}

bakeoff::tests!();
bakeoff::tests!(trim);
bakeoff::tests!(
    nested::flag,
    named = nested::flag,
    generic = nested::copy::<u8>,
    closure = || nested::copy::<i8>(),
);

/// People filter by the names of the tests.
const _: [fn(); 5] = [trim_agrees, nested_flag_agrees, named, generic, closure];
