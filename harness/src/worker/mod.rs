//! Running a problem's code in another process, so that a crash or a hang is a verdict.
//!
//! A worker is this same executable, started again. It rebuilds the problem and answers the
//! requests of one [`Service`]. If it dies, the next request starts another.

mod beacon;
mod panics;

#[cfg(any(target_os = "linux", target_os = "macos"))]
mod isolated;
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
#[path = "unsupported.rs"]
mod isolated;

pub(crate) use beacon::{Beacon, Party};
pub(crate) use isolated::{memory_in_use, serve};

use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::problem::{AnyProblem, Limits};
use crate::results::Verdict;
use isolated::Process;

/// Holds the [`Assignment`] of a process that is a worker.
const ASSIGNMENT: &str = "BAKEOFF_WORKER";

/// The work that one stage needs done next to the problem's code.
///
/// Messages travel as postcard, which knows no `skip_serializing_if`, `flatten` or untagged enums.
pub(crate) trait Service {
    /// Tells a new worker which service to run.
    const NAME: &'static str;
    type Request: Serialize + DeserializeOwned;
    type Reply: Serialize + DeserializeOwned;

    fn new(problem: Rc<AnyProblem>) -> Self;

    /// Runs all of the problem's code under [`Beacon::guard`], so that a death can be blamed.
    fn handle(&mut self, request: Self::Request, beacon: &Beacon) -> Self::Reply;
}

/// How to start a process that will find its [`Assignment`] and [`serve`].
#[derive(Clone, Debug)]
pub(crate) enum Launch {
    /// Run this executable with `arguments`. `problem` is an index that the worker gets back.
    Executable {
        arguments: Vec<String>,
        problem: usize,
    },
    /// Do without a worker. Only panics are survived, and no limit holds.
    InProcess,
}

/// What a worker is told when it starts.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Assignment {
    pub service: String,
    pub problem: usize,
    stack_bytes: usize,
    beacon: std::path::PathBuf,
    parent: u32,
}

impl Assignment {
    /// This process's assignment, if it is a worker.
    pub fn of_this_process() -> Option<Self> {
        serde_json::from_str(&std::env::var(ASSIGNMENT).ok()?).ok()
    }
}

/// What one request may use.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Allowance {
    /// For each guarded stretch of a contender.
    pub call: Duration,
    /// For each guarded stretch of any other code, such as a generator.
    pub setup: Duration,
    pub memory_bytes: usize,
}

impl From<Limits> for Allowance {
    fn from(limits: Limits) -> Self {
        Self {
            call: limits.time,
            setup: limits.time.saturating_mul(4),
            memory_bytes: limits.memory_bytes,
        }
    }
}

/// Why a request has no reply.
#[derive(Debug)]
pub(crate) enum Stop {
    Died(Death),
    /// [`interrupt`] was called.
    Interrupted,
}

/// How a worker ended, and what it was doing.
#[derive(Clone, Debug)]
pub(crate) struct Death {
    pub verdict: Verdict,
    /// What happened, such as "killed by SIGSEGV".
    pub detail: String,
    pub party: Party,
    /// The number last given to [`Beacon::set_case`].
    pub case: u64,
    /// Whether it was stopped while it was still taking more and more memory.
    pub was_growing: bool,
}

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes every request, now and later, end with [`Stop::Interrupted`].
#[cfg(feature = "bench")]
pub(crate) fn interrupt() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

pub(crate) fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// The asking end of a [`Service`].
pub(crate) struct Worker<S> {
    problem: Rc<AnyProblem>,
    launch: Launch,
    state: State<S>,
    unisolated: Option<String>,
}

enum State<S> {
    Unstarted,
    Isolated(Process),
    InProcess(S, Beacon),
}

impl<S: Service> Worker<S> {
    /// The process starts with the first request.
    pub fn new(problem: Rc<AnyProblem>, launch: Launch) -> Self {
        Self {
            problem,
            launch,
            state: State::Unstarted,
            unisolated: None,
        }
    }

    pub fn ask(&mut self, request: S::Request, allowance: Allowance) -> Result<S::Reply, Stop> {
        if is_interrupted() {
            return Err(Stop::Interrupted);
        }
        match &mut self.state {
            State::Unstarted => {
                self.state = self.start();
                self.ask(request, allowance)
            }
            State::InProcess(service, beacon) => Ok(service.handle(request, beacon)),
            State::Isolated(process) => process
                .ask(&request, allowance)
                .inspect_err(|_| self.restart()),
        }
    }

    /// What the problem's own limits allow.
    pub fn allowance(&self) -> Allowance {
        self.problem.limits.into()
    }

    /// Ends the process, so that the next request gets a fresh one.
    pub fn restart(&mut self) {
        self.state = State::Unstarted;
    }

    /// A sentence for the user, if a process was wanted and could not be had.
    pub fn unisolated(&self) -> Option<&str> {
        self.unisolated.as_deref()
    }

    fn start(&mut self) -> State<S> {
        if let Launch::Executable { arguments, problem } = &self.launch {
            match Process::start(arguments, S::NAME, *problem, &self.problem) {
                Ok(process) => return State::Isolated(process),
                Err(error) => {
                    self.launch = Launch::InProcess;
                    self.unisolated = Some(format!(
                        "Contenders ran in this process, where a crash or a hang ends the run, \
                         because no worker could be started: {error}."
                    ));
                }
            }
        }
        State::InProcess(S::new(Rc::clone(&self.problem)), Beacon::private())
    }
}
