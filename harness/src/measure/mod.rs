//! Deciding what to time and for how long. Whatever fails is handed to the check.

mod effort;
mod pictures;
mod point;
mod pool;
mod rounds;
#[cfg(test)]
mod tests;
mod tools;

pub(crate) use effort::Effort;
pub(crate) use point::PointJob;

use std::rc::Rc;
use std::time::Duration;

use crate::analysis::figure;
use crate::check::Check;
use crate::problem::{AnyProblem, Case, Limits};
use crate::results::{Picture, Point};
use crate::run::timing::{STACK_SLACK, criterion};

/// What a runner may use beyond the memory limit, however low that is.
const SPARE_BYTES: usize = 128 << 20;

/// Takes the measurements of one problem that has been checked.
pub(crate) struct Meter {
    problem: Rc<AnyProblem>,
    /// It has the runner, and every failure.
    pub check: Check,
    seed: u64,
    pub points: Vec<Point>,
    pub pictures: Vec<Picture>,
    /// What the reader should know, a sentence each.
    pub notes: Vec<String>,
    /// The declared points.
    timed: Vec<TimedPoint>,
}

/// What a later stage needs to know of a point.
#[derive(Clone)]
struct TimedPoint {
    /// Its place in the points.
    index: usize,
    pool: Vec<Case>,
    /// Those that were timed, each with the time of its call and its untimed stages.
    calls: Vec<(usize, Duration)>,
}

impl Meter {
    pub fn new(check: Check, seed: u64) -> Self {
        Self {
            problem: Rc::clone(check.runner.problem()),
            check,
            seed,
            points: Vec::new(),
            pictures: Vec::new(),
            notes: Vec::new(),
            timed: Vec::new(),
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
    fn restart(&mut self) {
        let limits = self.roomy_limits();
        self.check.runner.restart();
        self.check.runner.set_limits(limits);
    }
}
