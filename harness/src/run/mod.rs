//! Calling contenders, and saying what happened: an output, a time, a crash. It decides nothing.
//!
//! [`Runner`] is all that `check` and `measure` know of this module. Each way to call a contender
//! implements it: [`InProcess`] calls closures here, [`Worker`] has another process do so, and
//! `Twins` adds those of another build. Each of them calls a [`program`] as it does a closure.

mod activity;
mod afresh;
mod answers;
mod batch;
mod deviations;
mod digest;
#[cfg(test)]
pub(crate) mod fake;
mod in_process;
mod meant;
mod orders;
mod panics;
mod preview;
mod printed;
pub(crate) mod program;
mod setup;
mod strict;
mod surroundings;
mod sweep;
#[cfg(feature = "measure")]
pub(crate) mod symbols;
pub(crate) mod text;
pub(crate) mod timing;
#[cfg(feature = "measure")]
mod twin;
mod universal;
mod worker;

pub(crate) use afresh::Question;
pub(crate) use batch::{Batch, Participant, Tally};
pub(crate) use deviations::{Deviations, Relation};
pub(crate) use digest::Digest;
pub(crate) use in_process::InProcess;
pub(crate) use preview::Preview;
pub(crate) use printed::Shown;
pub(crate) use text::Excerpt;
pub(crate) use timing::{CriterionJob, Inputs, Judging, Lap, Profile, Repeat, Turn};
pub(crate) use universal::{Answerer, Universal};
pub(crate) use worker::{Worker, serve_if_worker};
#[cfg(feature = "measure")]
pub(crate) use {
    surroundings::Surroundings,
    timing::Draws,
    twin::{Build, Twins},
    worker::{end_together, has_valgrind, start_together},
};

use std::io;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::draw::Tape;
use crate::problem::{AnyProblem, Case, Limits};
use crate::results::Verdict;

/// A way to call the contenders of one problem. Contenders, shapes and pictures go by index.
///
/// A runner holds some inputs, and the outputs that have been made from them. After a failure that
/// is not a panic it holds nothing, as after [`restart`](Self::restart).
pub(crate) trait Runner {
    fn problem(&self) -> &Rc<AnyProblem>;

    /// The clock that every deadline is read from.
    fn now(&self) -> Instant {
        Instant::now()
    }

    /// Sets what the code that runs from now on may use.
    fn set_limits(&mut self, limits: Limits);

    /// Sets whether address space that is only reserved counts toward the memory limit, as it does
    /// at first. It says whether that makes any difference to this runner.
    fn count_reserved_memory(&mut self, _counts: bool) -> bool {
        false
    }

    /// Sets whether cases run under the strict allocator, as at first they do not, and says whether
    /// they will. A change is a restart.
    fn set_strict(&mut self, _is_wanted: bool) -> bool {
        false
    }

    /// Forgets whatever earlier calls left behind, if it can.
    fn restart(&mut self);

    /// The same, for when a request follows at once.
    #[cfg(feature = "measure")]
    fn renew(&mut self) -> Result<(), Stop> {
        self.restart();
        Ok(())
    }

    /// What times one contender for the round with this number, in a new process if it can.
    #[cfg(feature = "measure")]
    fn timer(&self, contender: usize, round: usize) -> Box<dyn Timer>;

    /// The memory that has been taken and kept since the last restart.
    fn kept_bytes(&self) -> usize {
        0
    }

    /// The choices that a case makes.
    fn tape(&mut self, case: &Case) -> Result<Option<Tape>, Stop>;

    /// Makes the input of a case, and says how many choices that took. There is none past the end
    /// of a library's shrinking. A failure on this input gives back `position`.
    fn load(&mut self, case: &Case, position: usize) -> Result<Option<usize>, Stop>;

    /// Makes the input of a case anew, in place of the one that is loaded, and keeps the outputs.
    fn reload(&mut self, case: &Case) -> Result<(), Stop>;

    /// The input that is loaded, as text.
    fn input_text(&mut self) -> Result<Excerpt, Stop>;

    /// A hash of the start of the input that is loaded, to tell whether it changes.
    fn input_hash(&mut self) -> Result<u64, Stop>;

    /// Until the next load, that hash covers all that can be seen of the input, which is `case`'s.
    fn watch_whole_input(&mut self, case: &Case) -> Result<(), Stop>;

    /// A hash of a case's input that is the same in every process, unless it is too long to print.
    fn fingerprint(&mut self, case: &Case) -> Result<Option<u64>, Stop>;

    /// Calls a contender on the input that is loaded, and shows its output to the checker.
    fn call(&mut self, contender: usize) -> Result<Call, Stop>;

    /// What the problem's comparison says of two outputs. Its known differences are between two
    /// contenders, on the input that is loaded.
    fn relate(&mut self, expected: Output, other: Output) -> Result<Relation, Stop>;

    fn agree(&mut self, expected: Output, other: Output) -> Result<bool, Stop> {
        Ok(self.relate(expected, other)? != Relation::Different)
    }

    /// The start of an output's text, of at most so many bytes.
    fn output_text(&mut self, output: Output, bytes: usize) -> Result<String, Stop>;

    /// The SVG document that one of the problem's pictures makes of an output.
    fn picture(&mut self, output: Output, picture: usize) -> Result<String, Stop>;

    /// Drops the outputs from this index on. A corrupt one may crash only now, which is its maker's
    /// failure.
    fn drop_outputs(&mut self, from: usize) -> Result<(), Stop>;

    /// Runs cases up to the first whose calls do not plainly agree, and leaves that one loaded.
    /// If it `watches`, it looks for changed inputs on a few of them, and for variety in the outputs.
    fn batch(
        &mut self,
        cases: &[Case],
        participants: &[Participant],
        watches: bool,
    ) -> Result<Batch, Stop> {
        batch::run(self, cases, participants, watches)
    }

    /// Every case of a shape at a size, unless there are more than `most`.
    fn enumerate(&mut self, shape: usize, size: usize, most: usize) -> Result<Vec<Case>, Stop> {
        batch::enumerate(self, shape, size, most)
    }

    /// For each of `cases`, whether it has an input.
    fn have_inputs(&mut self, cases: &[Case]) -> Result<Vec<bool>, Stop> {
        let has_input = |(position, case)| Ok(self.load(case, position)?.is_some());
        cases.iter().enumerate().map(has_input).collect()
    }

    /// Asks `questions` in a new process, and gives what each call's output prints, if that can be
    /// compared. It stops once they have taken `time`. Without processes there are no answers.
    fn answers_afresh(
        &mut self,
        _questions: &[Question],
        _time: Duration,
    ) -> Result<Vec<Vec<Option<Digest>>>, Stop> {
        Ok(Vec::new())
    }

    /// One of the outputs of `candidates` that the comparison takes to agree with every one of the
    /// `expected`, though those print differently.
    fn universal_output(
        &mut self,
        candidates: &[Answerer],
        expected: &[Answerer],
    ) -> Result<Option<Universal>, Stop> {
        universal::find(self, candidates, expected)
    }

    /// Runs the cases with these indices, of a listed shape, in a quicker way than a batch does, if
    /// it has one. The first that does not pass is a failure, whose party may be the innocent one.
    fn sweep(
        &mut self,
        _shape: usize,
        _indices: Range<u64>,
        _participants: &[Participant],
    ) -> Result<Option<Batch>, Stop> {
        Ok(None)
    }

    /// Calls a contender on a case, with nothing else going on. If it `traces`, a panic has a backtrace.
    fn show(&mut self, _case: &Case, _contender: usize, _traces: bool) -> Result<Shown, Stop> {
        Ok(Shown::default())
    }

    /// A hash of a case's choices, of its input's text and of the heap that the input holds.
    fn digest(&mut self, case: &Case) -> Result<u64, Stop>;

    /// For as many of `cases` as a pool can afford, those of `contenders` that decline it.
    fn survey(&mut self, cases: &[Case], contenders: &[usize]) -> Result<Vec<Vec<usize>>, Stop>;

    /// Those of `cases` whose inputs' texts differ.
    fn distinct(&mut self, cases: &[Case]) -> Result<Vec<Case>, Stop>;

    /// Makes the inputs that the methods below use. With `judging`, a wrong output of a
    /// [`repeat`](Self::repeat) is a failure.
    fn load_pool(&mut self, cases: &[Case], judging: Option<Judging>) -> Result<(), Stop>;

    /// Until the next pool, a contender with a set-up takes only so many of the first inputs.
    fn limit_states(&mut self, most: usize) -> Result<(), Stop>;

    /// How long one call on the first input takes, with its untimed stages.
    fn time_call(&mut self, contender: usize) -> Result<Duration, Stop>;

    /// What one call on the first input uses.
    fn profile(&mut self, contender: usize) -> Result<Profile, Stop>;

    /// The work in the inputs, and the first few of them with a contender's outputs.
    fn preview(&mut self, contender: usize) -> Result<Preview, Stop>;

    /// Calls a contender round and round the pool.
    fn repeat(&mut self, repeat: Repeat) -> Result<Lap, Stop>;

    /// Has criterion time contenders, and write its files into `report`. One that leaks too much for
    /// that fails with the verdict `Skipped`.
    fn criterion(&mut self, jobs: &[CriterionJob], report: &Path, group: &str) -> Result<(), Stop>;

    /// For each job, what was counted of each of its contenders. It says when a job `is_done`. A
    /// failure that may be valgrind's own doing has the verdict `Skipped`.
    #[cfg(feature = "measure")]
    fn instructions(
        &mut self,
        jobs: &[CountJob],
        _is_done: &mut dyn FnMut(usize),
    ) -> Vec<Vec<Counted>> {
        let lacking = |_| Err(Stop::Unavailable("callgrind needs a worker".to_owned()));
        jobs.iter()
            .map(|it| it.contenders.iter().map(lacking).collect())
            .collect()
    }
}

/// A process in which one contender is timed, and no other runs. So none gains or loses by a rival's
/// heap or statics, and a rival in another build is like any other.
pub(crate) trait Timer {
    fn take(&mut self, turn: &Turn) -> Result<Lap, Stop>;

    /// The worker whose process that is.
    #[cfg(feature = "measure")]
    fn worker(&mut self) -> Option<&mut Worker> {
        None
    }
}

/// A [`Worker`] with these `arguments` and this `index`, unless the user or the system rules that out.
pub(crate) fn isolated(
    problem: Rc<AnyProblem>,
    arguments: Vec<String>,
    index: usize,
    in_process: bool,
) -> Box<dyn Runner> {
    match in_process || !crate::sys::HAS_WORKERS {
        true => Box::new(InProcess::remembering(problem)),
        false => Box::new(Worker::new(problem, arguments, index)),
    }
}

/// Contenders whose instructions are counted on these inputs of one point. The last of several only
/// warms them up.
#[cfg(feature = "measure")]
pub(crate) struct CountJob {
    pub cases: Vec<Case>,
    pub contenders: Vec<usize>,
}

/// The mean instructions of a call, and the functions that run most of them, unless the contender
/// declines under valgrind.
#[cfg(feature = "measure")]
pub(crate) type Counted = Result<Option<(u64, Vec<crate::results::Hot>)>, Stop>;

/// An output that a runner holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Output {
    pub contender: usize,
    /// How many outputs were held before it.
    pub index: usize,
}

/// What came of calling a contender. With neither an output nor a panic, it declined the input.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Call {
    pub contender: usize,
    pub took: Duration,
    pub output: Option<Output>,
    /// Its message and place.
    pub panic: Option<String>,
    /// Why the checker refused the output.
    pub objection: Option<String>,
}

/// Why a runner has no answer.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Stop {
    Failed(Box<Failure>),
    /// [`interrupt`] was called.
    Interrupted,
    /// A worker or a tool could not be started, for this reason.
    Unavailable(String),
}

impl Stop {
    /// The same, where so many inputs came before those that a failure counts from.
    fn after_inputs(mut self, count: usize) -> Self {
        if let Self::Failed(failure) = &mut self {
            failure.inputs = count + failure.inputs.start..count + failure.inputs.end;
        }
        self
    }
}

/// Sets a failure apart from the stops that end the run, which can then be passed on with `?`.
pub(crate) fn catch<T>(result: Result<T, Stop>) -> Result<Result<T, Failure>, Stop> {
    match result {
        Err(Stop::Failed(failure)) => Ok(Err(*failure)),
        result => result.map(Ok),
    }
}

/// Some of the problem's code did something wrong.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub party: Party,
    pub verdict: Verdict,
    /// What it did, such as "was ended by SIGSEGV", or its wrong output.
    pub detail: String,
    /// The positions of the inputs that it may have been on. In a pool they wrap round.
    pub inputs: Range<usize>,
    /// Whether it was stopped while it was still taking more and more memory.
    pub was_growing: bool,
    /// What a wrong output should have been, if it was the runner that judged it.
    pub expected: Option<Expected>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Expected {
    /// One that agrees with this contender's, which has this text.
    Output(usize, String),
    /// One that the checker accepts. It gave this reason for refusing.
    Accepted(String),
    /// What a program's text has to be, before it can be an output at all.
    Readable(String),
}

impl Failure {
    pub fn new(party: Party, verdict: Verdict, detail: &str) -> Self {
        Self {
            party,
            verdict,
            detail: text::brief(detail),
            inputs: 0..1,
            was_growing: false,
            expected: None,
        }
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Unavailable(error.to_string())
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure.into())
    }
}

/// Whose code it is. An index is a contender's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Party {
    Harness,
    /// Nobody's: the runner has no way to compare on this case, and its detail says why.
    Runner,
    Generator,
    Comparison,
    /// A `Debug` implementation, a cost, a throughput or a picture.
    Describer,
    /// The checker, on this contender's output.
    Checker(usize),
    /// This contender's `accepts` condition.
    Condition(usize),
    Contender(usize),
    /// A contender, where it changed the input that all share. That is a fault of the problem,
    /// since it leaves no verdict to be trusted.
    InputChanger(usize),
}

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes every runner give [`Stop::Interrupted`] from now on. It is safe in a signal handler.
#[cfg(feature = "measure")]
pub(crate) fn interrupt() {
    INTERRUPTED.store(true, Relaxed);
}

fn go_on() -> Result<(), Stop> {
    match INTERRUPTED.load(Relaxed) {
        true => Err(Stop::Interrupted),
        false => Ok(()),
    }
}
