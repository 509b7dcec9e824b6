//! Taking figures of a closure's calls: time, heap, stack and costs.

pub(crate) mod allocator;
mod clock;
#[cfg(feature = "bench")]
pub(crate) mod criterion;
mod pacer;
#[cfg(feature = "bench")]
mod stack;

#[cfg(feature = "bench")]
pub(super) use criterion::run as run_criterion;
pub(super) use pacer::Pacer;

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::activity::Activity;
use super::{Party, Stop};
use crate::problem::{AnyProblem, Block, Value};
use crate::results::Heap;

/// Room for our own frames, so that a call that fits the worker's stack fits another.
pub(crate) const STACK_SLACK: usize = 256 << 10;

/// One contender's part in a round.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Turn {
    pub contender: usize,
    /// How long it is called off the record, to warm the caches.
    pub warm_up: Duration,
    /// How long it is then called on the record, though at least once.
    pub sample: Duration,
    /// Where in the pool it starts.
    pub own_offset: u64,
    /// Where it starts instead if its calls are long. That is the same for the whole round.
    pub shared_offset: u64,
}

/// What one call uses, after an earlier call has set up whatever lasts.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Profile {
    /// A rough time, with the untimed stages.
    pub time: Duration,
    pub heap: Option<Heap>,
    pub stack_bytes: Option<u64>,
    pub costs: BTreeMap<String, f64>,
}

/// A contender, and the inputs that it takes in turn.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    problem: &'a AnyProblem,
    contender: usize,
    pool: &'a [Value],
    activity: &'a Activity,
}

impl<'a> Subject<'a> {
    pub fn new(
        problem: &'a AnyProblem,
        contender: usize,
        pool: &'a [Value],
        activity: &'a Activity,
    ) -> Self {
        Self {
            problem,
            contender,
            pool,
            activity,
        }
    }

    /// Runs a block of calls, from the input `first` on. `observer` runs their timed stage.
    pub fn run(
        self,
        first: usize,
        calls: usize,
        keep_output: bool,
        mut observer: impl FnMut(&mut dyn FnMut()),
    ) -> Result<Option<Value>, Stop> {
        self.activity.set_inputs(first..first + calls);
        let block = Block {
            inputs: self.pool,
            first,
            calls,
            observer: &mut observer,
            keep_output,
        };
        let run = || self.problem.contenders[self.contender].run(block);
        self.activity.guard(Party::Contender(self.contender), run)
    }
}

pub(super) fn time_call(subject: Subject) -> Result<Duration, Stop> {
    let mut outcome = Ok(None);
    let time = clock::steady(&mut || outcome = subject.run(0, 1, false, |work| work()));
    outcome.map(|_| time)
}

pub(super) fn profile(subject: Subject) -> Result<Profile, Stop> {
    let (mut profile, mut output) = (Profile::default(), Ok(None));
    let stack_bytes = subject.problem.limits.stack_bytes;
    profile.stack_bytes = stack::depth(stack_bytes.saturating_add(STACK_SLACK), |on_stack| {
        let mut observer = |work: &mut dyn FnMut()| {
            profile.heap = allocator::count(|| on_stack(work));
        };
        profile.time = clock::steady(&mut || output = subject.run(0, 1, true, &mut observer));
    });
    let output = output?.expect("a block of one call has an output");
    profile.costs = subject.activity.guard(Party::Describer, || {
        (subject.problem.costs.iter())
            .map(|(name, cost)| (name.clone(), cost(&subject.pool[0], &output)))
            .collect()
    })?;
    Ok(profile)
}

/// Makes a call on each input, for callgrind to count.
pub(super) fn counted_calls(subject: Subject) -> Result<(), Stop> {
    // What a contender sets up once is not counted.
    subject.run(0, 1, false, |work| work())?;
    // A block of no calls counts our own share.
    subject.run(0, 0, false, bakeoff_counted)?;
    (0..subject.pool.len()).try_for_each(|it| subject.run(it, 1, false, bakeoff_counted).map(drop))
}

/// Callgrind zeroes its counters where this begins, and writes them out where it ends.
#[unsafe(no_mangle)]
#[inline(never)]
fn bakeoff_counted(work: &mut dyn FnMut()) {
    work();
    // Keeps the call above from becoming a jump.
    std::hint::black_box(());
}

// Only `main!` asks for these figures, and the crates that take them come with it.
#[cfg(not(feature = "bench"))]
pub(super) fn run_criterion(_: &[Subject], _: &std::path::Path, _: &str) -> Result<(), Stop> {
    Ok(())
}

#[cfg(not(feature = "bench"))]
mod stack {
    pub fn depth(_: usize, work: impl FnOnce(crate::problem::Observer)) -> Option<u64> {
        work(&mut |work| work());
        None
    }
}
