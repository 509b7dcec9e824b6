//! Deciding what to time and for how long. Whatever fails is handed to the check.

mod baseline;
mod effort;
mod estimates;
mod judged;
mod lane;
mod pictures;
mod point;
mod pool;
mod profile;
mod round;
mod rounds;
#[cfg(test)]
mod tests;
mod timed;
mod timing;
mod tools;
mod variety;
mod warnings;
mod worst;

pub use baseline::Baseline;
pub use effort::Effort;

pub use point::PointJob;

use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Duration;

use protocol::{Case, Description, Judging, Limits, STACK_SLACK, Stop, criterion};
use results::{Picture, Point, Referee, Row};
use statistics::{Rule, Series};
use wording::figure;

use timed::{TimedContender, TimedPoint, Variety};

/// What a runner may use beyond the memory limit, however low that is.
const SPARE_BYTES: usize = 128 << 20;

/// A longer call is made no more often than the ranking needs. Under valgrind it takes seconds.
const LONG_CALL: Duration = Duration::from_millis(20);

/// Takes measurements of one problem that has been checked.
pub struct Meter<'a> {
    problem: Rc<Description>,
    /// It has the runner, and is told of every failure.
    referee: &'a mut dyn Referee,
    own: &'a mut Measurements,
}

/// What has been measured of a problem, and by which rules.
#[derive(Default)]
pub struct Measurements {
    seed: u64,
    /// What times are held to, if they are compared with an earlier build's.
    pub rule: Option<Rule>,
    /// A row is compared with the first of these that has it.
    pub baselines: Vec<Baseline>,
    pub points: Vec<Point>,
    pub pictures: Vec<Picture>,
    /// What the reader should know, a sentence each.
    pub notes: Vec<String>,
    /// The declared points.
    timed: Vec<TimedPoint>,
    /// The pool that was loaded last, which is where a failure's inputs are.
    loaded: Vec<Case>,
    /// The warnings that have been given, each with its contender.
    warned: BTreeSet<(Warning, usize)>,
    /// Those that the search for slow inputs has made run out of stack or memory.
    ran_out_in_search: BTreeSet<usize>,
}

/// Why figures may mislead. Each is given once for a contender, at the first point that shows it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Warning {
    Leak,
    SlowOrStuck,
    SharedState,
    BelowTheClock,
}

impl Measurements {
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            ..Self::default()
        }
    }

    /// What adds to them.
    pub fn meter<'a>(&'a mut self, referee: &'a mut dyn Referee) -> Meter<'a> {
        Meter {
            problem: Rc::clone(referee.runner().problem()),
            referee,
            own: self,
        }
    }

    /// Tells the reader something, once.
    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

impl Meter<'_> {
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
        self.referee.runner_mut().set_limits(limits);
        self.referee.runner_mut().renew()
    }

    /// Restarts, with a point's pool loaded and its outputs judged. The reference is the standard, if it is timed.
    fn load(&mut self, point: &TimedPoint) -> Result<(), Stop> {
        let judging = point.timed.first().map(|it| Judging {
            standard: it.contender,
            most_held: point.most_held,
        });
        self.own.loaded.clone_from(&point.pool);
        self.restart()?;
        self.referee.runner_mut().load_pool(&point.pool, judging)?;
        self.referee.runner_mut().limit_states(point.most_states)
    }

    /// The time of a call that has been timed, in nanoseconds.
    fn ns(&mut self, point: usize, contender: usize) -> f64 {
        Series::of(&self.row(point, contender).rounds).ns()
    }

    fn row(&mut self, point: usize, contender: usize) -> &mut Row {
        let name = &self.problem.contenders[contender].name;
        let mut rows = self.own.points[point].rows.iter_mut();
        (rows.find(|row| row.contender == *name)).expect("a contender that was timed has a row")
    }
}
