//! Deciding what to time and for how long. Whatever fails is handed to the check.

mod caches;
mod effort;
mod pictures;
mod point;
mod pool;
mod profile;
mod rounds;
mod stages;
#[cfg(test)]
mod tests;
mod timing;
mod tools;
mod warnings;
mod worst;

pub(crate) use effort::Effort;
pub(crate) use point::PointJob;

use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Duration;

use crate::analysis::figure;
use crate::check::Check;
use crate::problem::{AnyProblem, Case, Limits, Started};
use crate::results::{Picture, Point, Row};
use crate::run::timing::{STACK_SLACK, criterion};
use crate::run::{Judging, Mode, Stop};
use warnings::Warning;

/// What a runner may use beyond the memory limit, however low that is.
const SPARE_BYTES: usize = 128 << 20;

/// Takes the measurements of one problem that has been checked.
pub(crate) struct Meter {
    problem: Rc<AnyProblem>,
    /// It has the runner, and every failure.
    pub check: Check,
    seed: u64,
    /// Whether a point's rounds end once its ranking is settled.
    pub ends_early: bool,
    pub points: Vec<Point>,
    pub pictures: Vec<Picture>,
    /// What the reader should know, a sentence each.
    pub notes: Vec<String>,
    /// The declared points.
    timed: Vec<TimedPoint>,
    /// The pool that was loaded last, which is where a failure's inputs are.
    loaded: Vec<Case>,
    /// How many inputs from past the end of any pool have been used.
    new_inputs: usize,
    /// The warnings that have been given, each with its contender.
    warned: BTreeSet<(Warning, usize)>,
    /// Those that the search for slow inputs has made run out of stack or memory.
    ran_out_in_search: BTreeSet<usize>,
}

/// What a later stage needs to know of a point.
#[derive(Clone)]
struct TimedPoint {
    /// Its place in the points.
    index: usize,
    pool: Vec<Case>,
    /// In the order of their contenders.
    timed: Vec<TimedContender>,
    /// How many outputs there is memory to hold.
    most_held: usize,
    /// How many inputs a contender with a set-up takes.
    most_states: usize,
    /// `Blocks`, unless some contender's calls cannot be prepared together.
    mode: Mode,
    effort: Effort,
}

/// A contender that is timed at a point.
#[derive(Clone, Copy)]
struct TimedContender {
    contender: usize,
    /// The time of a call, with its untimed stages.
    call: Duration,
    /// That of the first call in a process.
    first_call: Duration,
    has_prepare: bool,
    /// The time to make its state for one input.
    setup: Duration,
    /// Whether it was found to be quicker on an input that it has met.
    has_cache: bool,
    /// If it is a program.
    started: Option<Started>,
}

impl TimedPoint {
    fn contenders(&self) -> Vec<usize> {
        self.timed.iter().map(|it| it.contender).collect()
    }

    /// The reference is the standard, if it is timed.
    fn judging(&self) -> Option<Judging> {
        Some(Judging {
            standard: self.timed.first()?.contender,
            most_held: self.most_held,
        })
    }
}

impl Meter {
    pub fn new(check: Check, seed: u64) -> Self {
        Self {
            problem: Rc::clone(check.runner.problem()),
            check,
            seed,
            ends_early: true,
            points: Vec::new(),
            pictures: Vec::new(),
            notes: Vec::new(),
            timed: Vec::new(),
            loaded: Vec::new(),
            new_inputs: 0,
            warned: BTreeSet::new(),
            ran_out_in_search: BTreeSet::new(),
        }
    }

    /// Tells the reader something, once.
    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// A point, in words.
    pub fn label(&self, shape: usize, size: usize) -> String {
        let (problem, shape) = (&self.problem.name, &self.problem.shapes[shape].name);
        format!("{problem}/{shape} at size {}", figure::count(size))
    }

    /// The problem's limits, with memory to spare for a pool, a block's outputs and another stack.
    fn roomy_limits(&self) -> Limits {
        let limits = self.problem.limits;
        let spare = SPARE_BYTES + STACK_SLACK + criterion::OWN_STACK;
        let extras = [limits.memory_bytes / 2, limits.stack_bytes, spare];
        Limits {
            memory_bytes: (extras.into_iter()).fold(limits.memory_bytes, usize::saturating_add),
            ..limits
        }
    }

    /// Forgets what earlier calls left behind, and sets the limits for measuring.
    fn restart(&mut self) -> Result<(), Stop> {
        let limits = self.roomy_limits();
        self.check.runner.set_limits(limits);
        self.check.runner.renew()
    }

    /// Restarts, with these inputs to time on, of which a contender with a set-up takes `most_states`.
    fn load(
        &mut self,
        pool: &[Case],
        judging: Option<Judging>,
        most_states: usize,
    ) -> Result<(), Stop> {
        self.loaded = pool.to_vec();
        self.restart()?;
        self.check.runner.load_pool(pool, judging)?;
        self.check.runner.limit_states(most_states)
    }

    /// The same with a point's own pool. Each `turn` gives the set-ups other inputs.
    fn load_point(&mut self, point: &TimedPoint, turn: usize) -> Result<(), Stop> {
        let mut pool = point.pool.clone();
        pool.rotate_left(turn * point.most_states.min(point.pool.len()) % point.pool.len());
        self.load(&pool, point.judging(), point.most_states)
    }

    fn row(&mut self, point: usize, contender: usize) -> &mut Row {
        let name = &self.problem.contenders[contender].name;
        let mut rows = self.points[point].rows.iter_mut();
        (rows.find(|row| row.contender == *name)).expect("a contender that was timed has a row")
    }
}
