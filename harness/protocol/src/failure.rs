//! Why a runner has no answer, and whose fault that is.

use std::io;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};

use crate::{Verdict, text};

/// Why a runner has no answer.
#[derive(Debug, Serialize, Deserialize)]
pub enum Stop {
    Failed(Box<Failure>),
    /// [`interrupt`] was called.
    Interrupted,
    /// A worker or a tool could not be started, for this reason.
    Unavailable(String),
}

impl Stop {
    /// The same, where so many inputs came before those that a failure counts from.
    pub fn after_inputs(mut self, count: usize) -> Self {
        if let Self::Failed(failure) = &mut self {
            failure.inputs = count + failure.inputs.start..count + failure.inputs.end;
        }
        self
    }
}

/// Sets a failure apart from the stops that end the run, which can then be passed on with `?`.
pub fn catch<T>(result: Result<T, Stop>) -> Result<Result<T, Failure>, Stop> {
    match result {
        Err(Stop::Failed(failure)) => Ok(Err(*failure)),
        result => result.map(Ok),
    }
}

/// Some of the problem's code did something wrong.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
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
pub enum Expected {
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
pub enum Party {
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
pub fn interrupt() {
    INTERRUPTED.store(true, Relaxed);
}

pub fn go_on() -> Result<(), Stop> {
    match INTERRUPTED.load(Relaxed) {
        true => Err(Stop::Interrupted),
        false => Ok(()),
    }
}
