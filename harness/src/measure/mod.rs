//! Measuring contenders in a worker: time, heap, stack, costs and instructions.

mod allocator;
mod clock;
mod criterion;
mod inputs;
mod instructions;
mod pacer;
mod rounds;
mod service;
mod stack;

pub use allocator::{AnyAllocator, Counting, Indirect, settle};
pub(crate) use criterion::set_home as set_criterion_home;
pub(crate) use inputs::Inputs;
pub(crate) use instructions::{
    Callgrind, Job, LONGEST_CALL as LONGEST_COUNTED_CALL, missing_tools,
};
pub(crate) use rounds::{Schedule, Series};
pub(crate) use service::Measuring;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::problem::AnyProblem;
use crate::results::{CriterionEstimate, Heap, Verdict};
use crate::worker::{Allowance, Beacon, Death, Launch, Party, Stop, Worker};
use inputs::Survey;
use service::{Request, STACK_SLACK};

/// What a worker may use beyond the memory limit, however low that is.
const SPARE_BYTES: usize = 128 << 20;

/// What one call uses, after an earlier call has set up whatever lasts.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Profile {
    /// A rough time, with the untimed stages.
    pub time: Duration,
    pub heap: Option<Heap>,
    pub stack_bytes: Option<u64>,
    pub costs: BTreeMap<String, f64>,
}

/// Why an outside tool gave no figures.
#[derive(Debug)]
pub(crate) enum Setback {
    /// Its process died, which may be one contender's doing.
    Crashed(String),
    Failed(String),
    Interrupted,
}

impl From<Stop> for Setback {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Died(death) => Self::Crashed(format!("its process {}", death.detail)),
            Stop::Interrupted => Self::Interrupted,
        }
    }
}

impl From<io::Error> for Setback {
    fn from(error: io::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

/// Whose code panicked, and how.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Blame {
    party: Party,
    detail: String,
    /// As in a [`Death`].
    case: u64,
}

fn blamed<T>(beacon: &Beacon, party: Party, code: impl FnOnce() -> T) -> Result<T, Blame> {
    beacon.guard(party, code).map_err(|detail| Blame {
        party,
        detail,
        case: beacon.case(),
    })
}

/// Takes the measurements of one problem. A panic in the problem's code comes back as a death.
pub(crate) struct Meter {
    problem: Rc<AnyProblem>,
    launch: Launch,
    worker: Worker<Measuring>,
}

impl Meter {
    pub fn new(problem: Rc<AnyProblem>, launch: Launch) -> Self {
        Self {
            worker: Worker::new(Rc::clone(&problem), launch.clone()),
            problem,
            launch,
        }
    }

    /// Whether a shape makes the same inputs at all of the problem's sizes.
    pub fn ignores_size(&mut self, shape: usize) -> Result<bool, Stop> {
        self.ask(Request::IgnoresSize { shape }, self.roomy())
    }

    /// Cuts a pool down to what a worker can hold, and finds the contenders that accept all of it.
    pub fn survey(
        &mut self,
        inputs: &Inputs,
        contenders: Vec<usize>,
    ) -> Result<(Inputs, Vec<usize>), Stop> {
        let survey: Survey = self.ask(Request::Survey(inputs.clone(), contenders), self.roomy())?;
        Ok(survey.settle(inputs))
    }

    /// Calls a contender twice on the first input. The first call may take `first`, and the second,
    /// which has nothing left to set up, `second`.
    pub fn profile(
        &mut self,
        inputs: &Inputs,
        contender: usize,
        [first, second]: [Duration; 2],
    ) -> Result<Profile, Stop> {
        // The allocator's path, and so the stack's depth, depends on all that came before.
        self.worker.restart();
        let inputs = inputs.first(1);
        let exact = Allowance {
            call: first,
            ..self.problem.limits.into()
        };
        let cold: Duration = self.ask(Request::Call(inputs.clone(), contender), exact)?;
        // Counting slows a call down, so only one that was already too long is cut short.
        let mut allowance = self.roomy();
        allowance.call = match cold > second {
            true => second,
            false => allowance.call.saturating_mul(3),
        };
        let mut profile: Profile = self.ask(Request::Profile(inputs, contender), allowance)?;
        profile.time = profile.time.min(cold);
        Ok(profile)
    }

    /// Has criterion measure each contender, and write its pages into the report's folder.
    pub fn criterion(
        &mut self,
        inputs: &Inputs,
        contenders: &[usize],
        report: &Path,
    ) -> Result<Vec<Option<CriterionEstimate>>, Setback> {
        let group = criterion::group(&self.problem, inputs);
        criterion::forget(report, &group)?;
        let mut allowance = self.roomy();
        let each = allowance.setup.max(Duration::from_secs(10));
        allowance.setup = each.saturating_mul(4 * contenders.len() as u32);
        let request = Request::Criterion(inputs.clone(), contenders.to_vec(), report.to_owned());
        self.worker.restart();
        self.ask::<()>(request, allowance)?;
        let names = contenders.iter().map(|&c| &self.problem.contenders[c].name);
        Ok(names
            .map(|name| criterion::estimate(report, &group, name))
            .collect())
    }

    /// A picture of a contender's output, if it accepts the first input.
    pub fn picture(
        &mut self,
        inputs: &Inputs,
        contender: usize,
        picture: usize,
    ) -> Result<Option<String>, Stop> {
        let request = Request::Picture(inputs.first(1), contender, picture);
        self.ask(request, self.roomy())
    }

    /// Ends the worker, which may hold a large pool.
    pub fn rest(&mut self) {
        self.worker.restart();
    }

    /// The problem's limits, with memory to spare for a pool, a block's outputs and another stack.
    fn roomy(&self) -> Allowance {
        let limits = self.problem.limits;
        let spare = SPARE_BYTES + STACK_SLACK + criterion::OWN_STACK;
        let extras = [limits.memory_bytes / 2, limits.stack_bytes, spare];
        Allowance {
            memory_bytes: (extras.into_iter()).fold(limits.memory_bytes, usize::saturating_add),
            ..limits.into()
        }
    }

    fn ask<T: DeserializeOwned>(
        &mut self,
        request: Request,
        allowance: Allowance,
    ) -> Result<T, Stop> {
        let reply = self.worker.ask(request, allowance)?.and_then(|answer| {
            let garbled = |error| Blame {
                party: Party::Harness,
                detail: format!("gave a garbled answer: {error}"),
                case: 0,
            };
            postcard::from_bytes(&answer).map_err(garbled)
        });
        reply.map_err(|blame| {
            // What a panic leaves behind must not be measured.
            self.worker.restart();
            Stop::Died(Death {
                verdict: Verdict::Panic,
                detail: blame.detail,
                party: blame.party,
                case: blame.case,
                was_growing: false,
            })
        })
    }
}
