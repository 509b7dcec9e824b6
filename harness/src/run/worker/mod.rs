//! Calling closures in another process, so that a crash or a hang is only a failure.
//!
//! A worker is this same executable, started again. It builds the problem for itself, and answers
//! requests with an [`InProcess`](super::InProcess). If it ends, the next request starts another.

mod callgrind;
mod child;
mod names;
mod process;
mod stderr_tail;
mod watchdog;
mod wire;

#[cfg(feature = "bench")]
pub(crate) use callgrind::has_valgrind;
pub(crate) use child::serve_if_worker;

use std::path::Path;
use std::process::Command;
use std::rc::Rc;
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::{Batch, Call, Excerpt, Output, Participant, Profile, Runner, Stop, Turn};
use crate::draw::Tape;
use crate::problem::{AnyProblem, Case, Limits};
use crate::sys;
use callgrind::Callgrind;
use process::Process;
use wire::Request;

pub(crate) struct Worker {
    problem: Rc<AnyProblem>,
    arguments: Vec<String>,
    index: usize,
    limits: Limits,
    process: Option<Process>,
    callgrind: Option<Callgrind>,
}

impl Worker {
    /// Run with `arguments`, this executable has to reach [`serve_if_worker`], which is given
    /// `index`. The process starts with the first request.
    pub fn new(problem: Rc<AnyProblem>, arguments: Vec<String>, index: usize) -> Self {
        Self {
            limits: problem.limits,
            problem,
            arguments,
            index,
            process: None,
            callgrind: None,
        }
    }

    fn ask<T: DeserializeOwned>(&mut self, request: Request) -> Result<T, Stop> {
        let process = match self.process.take().filter(|process| process.is_alive) {
            Some(process) => process,
            None => self.start().map_err(|stop| match stop {
                Stop::Unavailable(why) => Stop::Unavailable(format!(
                    "no worker could be started for `{}`: {why}. With BAKEOFF_IN_PROCESS=1 its \
                     contenders run without one, and a crash, a hang or an exit ends the run.",
                    self.problem.name
                )),
                stop => stop,
            })?,
        };
        self.process.insert(process).ask(&request, self.limits)
    }

    fn start(&self) -> Result<Process, Stop> {
        super::go_on()?;
        let mut command = Command::new(sys::executable()?);
        command.args(&self.arguments);
        let stack_bytes = self.problem.limits.stack_bytes;
        let other = "the problem's function gave it other shapes, contenders, costs or pictures";
        match Process::start(command, self.index, &self.problem, stack_bytes)? {
            (process, true) => Ok(process),
            (_, false) => Err(Stop::Unavailable(other.to_owned())),
        }
    }
}

impl Runner for Worker {
    fn problem(&self) -> &Rc<AnyProblem> {
        &self.problem
    }

    fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    fn restart(&mut self) {
        (self.process, self.callgrind) = (None, None);
    }

    fn tape(&mut self, case: &Case) -> Result<Option<Tape>, Stop> {
        self.ask(Request::Tape(case.clone()))
    }

    fn load(&mut self, case: &Case, position: usize) -> Result<Option<usize>, Stop> {
        self.ask(Request::Load(case.clone(), position))
    }

    fn input_text(&mut self) -> Result<Excerpt, Stop> {
        self.ask(Request::InputText)
    }

    fn input_hash(&mut self) -> Result<u64, Stop> {
        self.ask(Request::InputHash)
    }

    fn call(&mut self, contender: usize) -> Result<Call, Stop> {
        self.ask(Request::Call(contender))
    }

    fn agree(&mut self, expected: Output, other: Output) -> Result<bool, Stop> {
        self.ask(Request::Agree(expected, other))
    }

    fn output_text(&mut self, output: Output) -> Result<String, Stop> {
        self.ask(Request::OutputText(output))
    }

    fn picture(&mut self, output: Output, picture: usize) -> Result<String, Stop> {
        self.ask(Request::Picture(output, picture))
    }

    fn drop_outputs(&mut self, from: usize) -> Result<(), Stop> {
        self.ask(Request::DropOutputs(from))
    }

    fn batch(&mut self, cases: &[Case], who: &[Participant], watches: bool) -> Result<Batch, Stop> {
        self.ask(Request::Batch(cases.to_vec(), who.to_vec(), watches))
    }

    fn enumerate(&mut self, shape: usize, size: usize, most: usize) -> Result<Vec<Case>, Stop> {
        self.ask(Request::Enumerate(shape, size, most))
    }

    fn digest(&mut self, case: &Case) -> Result<u64, Stop> {
        self.ask(Request::Digest(case.clone()))
    }

    fn survey(&mut self, cases: &[Case], contenders: &[usize]) -> Result<Vec<Vec<usize>>, Stop> {
        self.ask(Request::Survey(cases.to_vec(), contenders.to_vec()))
    }

    fn load_pool(&mut self, cases: &[Case]) -> Result<(), Stop> {
        self.ask(Request::LoadPool(cases.to_vec()))
    }

    fn time_call(&mut self, contender: usize) -> Result<Duration, Stop> {
        self.ask(Request::TimeCall(contender))
    }

    fn profile(&mut self, contender: usize) -> Result<Profile, Stop> {
        self.ask(Request::Profile(contender))
    }

    fn round(&mut self, turns: &[Turn]) -> Result<Vec<(f64, Duration)>, Stop> {
        self.ask(Request::Round(turns.to_vec()))
    }

    fn criterion(&mut self, who: &[usize], report: &Path, group: &str) -> Result<(), Stop> {
        self.ask(Request::Criterion(
            who.to_vec(),
            report.into(),
            group.into(),
        ))
    }

    #[cfg(feature = "bench")]
    fn instructions(&mut self, cases: &[Case], contender: usize) -> Result<Option<u64>, Stop> {
        let mut callgrind = match self.callgrind.take() {
            Some(callgrind) => callgrind,
            None => Callgrind::start(&self.arguments, self.index, &self.problem)?,
        };
        // After an error it is dropped, and the next contender gets another.
        let count = callgrind.count(cases, &self.problem.contenders[contender].name)?;
        self.callgrind = Some(callgrind);
        Ok(count)
    }
}
