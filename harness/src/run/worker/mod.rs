//! Calling closures in another process, so that a crash or a hang is only a failure.
//!
//! A worker is this same executable, started again. It builds the problem for itself, and answers
//! requests with an [`InProcess`](super::InProcess). If it ends, the next request starts another.

#[cfg(feature = "measure")]
mod callgrind;
mod child;
mod command;
#[cfg(feature = "measure")]
mod hot;
mod names;
#[cfg(feature = "measure")]
mod other_build;
mod process;
mod requests;
mod shared_batch;
mod stderr_tail;
mod sweep;
mod watchdog;
mod wire;

#[cfg(feature = "measure")]
pub(crate) use callgrind::has_valgrind;
pub(crate) use child::serve_if_worker;
pub(super) use command::command_for;
#[cfg(feature = "measure")]
pub(super) use names::Lacking;
#[cfg(feature = "measure")]
pub(crate) use other_build::{end_together, start_together};
pub(super) use process::hide_role;
pub(super) use stderr_tail::how_it_ended;

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::program::Folder;
use super::surroundings::Surroundings;
use super::{
    Answerer, Batch, Call, CriterionJob, Digest, Excerpt, Judging, Lap, Output, Participant,
    Preview, Profile, Question, Relation, Repeat, Runner, Shown, Stop, Universal, catch,
    timing::allocator,
};
use crate::draw::Tape;
use crate::problem::{AnyProblem, Case, Limits};
use crate::sys;
use names::Names;
use process::{Process, Starting};
use requests::{Request, ask, with_requests};
use wire::Assignment;

pub(crate) struct Worker {
    problem: Rc<AnyProblem>,
    arguments: Vec<String>,
    /// Where its processes start from, if not from this executable.
    executable: Option<PathBuf>,
    /// Those of its processes, if not ours.
    pub(in crate::run) surroundings: Option<Surroundings>,
    assignment: Assignment,
    limits: Limits,
    counts_reserved_memory: bool,
    process: Option<Process>,
    /// Those that share a listed shape's cases, or a batch.
    others: Vec<Process>,
    /// How many share the one, and how many the other.
    cores: Option<usize>,
    jobs: usize,
    /// It outlasts the processes, whose programs remember answers in it.
    _folder: Option<Arc<Folder>>,
}

impl Worker {
    /// Run with `arguments`, this executable has to reach [`serve_if_worker`], which is given
    /// `index`. The process starts with the first request.
    pub fn new(problem: Rc<AnyProblem>, arguments: Vec<String>, index: usize) -> Self {
        let folder = Folder::shared_for(&problem);
        Self {
            limits: problem.limits,
            counts_reserved_memory: !problem.has_programs(),
            executable: None,
            surroundings: None,
            assignment: Assignment {
                remembered: folder.as_ref().map(|it| it.path().to_owned()),
                ..Assignment::new(index, &problem)
            },
            _folder: folder,
            jobs: 1,
            problem,
            arguments,
            process: None,
            others: Vec::new(),
            cores: None,
        }
    }

    /// One like this, that has started no process and allocates as a user's program does.
    pub(in crate::run) fn another(&self) -> Self {
        Self {
            problem: self.problem.clone(),
            arguments: self.arguments.clone(),
            executable: self.executable.clone(),
            surroundings: self.surroundings.clone(),
            assignment: Assignment {
                is_strict: false,
                // Programs have to be ended by a thread of their worker's, if we are killed.
                is_lone: !self.problem.has_programs(),
                ..self.assignment.clone()
            },
            process: None,
            others: Vec::new(),
            _folder: self._folder.clone(),
            ..*self
        }
    }

    fn ask<T: DeserializeOwned>(&mut self, request: Request) -> Result<T, Stop> {
        let process = match self.process.take().filter(|process| process.is_alive) {
            Some(process) => process,
            None => self.start()?,
        };
        (self.process.insert(process)).ask(&request, self.limits, self.counts_reserved_memory)
    }

    fn command(&self) -> io::Result<Command> {
        let mut command = command_for(&self.executable.clone().map_or_else(sys::executable, Ok)?);
        command.args(&self.arguments);
        (self.surroundings.iter()).for_each(|it| it.give_to(&mut command));
        Ok(command)
    }

    fn start(&self) -> Result<Process, Stop> {
        self.start_as(&self.assignment)
    }

    fn start_as(&self, assignment: &Assignment) -> Result<Process, Stop> {
        let started = self.begin_to_start(assignment);
        (started.and_then(|it| self.wait_for(it))).map_err(|stop| match stop {
            Stop::Unavailable(why) => Stop::Unavailable(format!(
                "no worker could be started for `{}`: {why}. With BAKEOFF_IN_PROCESS=1 its \
                 contenders run without one, and a crash, a hang or an exit ends the run.",
                self.problem.name
            )),
            stop => stop,
        })
    }

    fn begin_to_start(&self, assignment: &Assignment) -> Result<Starting, Stop> {
        super::go_on()?;
        let (names, limits) = (Names::of(&self.problem), self.problem.limits);
        Ok(Process::start(self.command()?, assignment, &names, limits)?)
    }

    fn wait_for(&self, starting: Starting) -> Result<Process, Stop> {
        let other = "the problem's function gave it other shapes, contenders, costs or pictures";
        let (process, lacking) = starting.finish()?;
        // The twins' build has been asked what it lacks.
        match lacking.differs && self.assignment.suffix.is_empty() {
            true => Err(Stop::Unavailable(other.to_owned())),
            false => Ok(process),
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

    fn count_reserved_memory(&mut self, counts: bool) -> bool {
        // Programs would inherit the limit, and Java's reserve more than any.
        let can_count = !self.problem.has_programs();
        self.counts_reserved_memory = counts && can_count;
        can_count && sys::own_data_bytes().is_some()
    }

    fn set_strict(&mut self, is_wanted: bool) -> bool {
        let is_strict = is_wanted && allocator::is_installed();
        if std::mem::replace(&mut self.assignment.is_strict, is_strict) != is_strict {
            self.restart();
        }
        is_strict
    }

    fn restart(&mut self) {
        self.process = None;
        self.others.clear();
    }

    /// The new process starts while the old one exits.
    #[cfg(feature = "measure")]
    fn renew(&mut self) -> Result<(), Stop> {
        let old = self.process.take().inspect(Process::hang_up);
        self.restart();
        self.process = Some(self.start()?);
        drop(old);
        Ok(())
    }

    #[cfg(feature = "measure")]
    fn timer(&self, _: usize, _: usize) -> Box<dyn super::Timer> {
        Box::new(self.another())
    }

    with_requests!(ask);

    fn criterion(&mut self, jobs: &[CriterionJob], report: &Path, group: &str) -> Result<(), Stop> {
        (self.another()).ask(Request::criterion(jobs.into(), report.into(), group.into()))
    }

    fn batch(
        &mut self,
        cases: &[Case],
        participants: &[Participant],
        watches: bool,
    ) -> Result<Batch, Stop> {
        if self.jobs.min(cases.len()) > 1 {
            super::go_on()?;
            return self.shared_batch(cases, participants, watches);
        }
        self.ask(Request::batch(cases.into(), participants.into(), watches))
    }

    fn answers_afresh(
        &mut self,
        questions: &[Question],
        time: Duration,
    ) -> Result<Vec<Vec<Option<Digest>>>, Stop> {
        self.restart();
        let answers = self.ask(Request::answers_to(questions.into(), time));
        // What they have left behind could hide a mistake from the next request.
        self.restart();
        answers
    }

    fn sweep(
        &mut self,
        shape: usize,
        indices: Range<u64>,
        participants: &[Participant],
    ) -> Result<Option<Batch>, Stop> {
        super::go_on()?;
        self.sweep_on_all_cores(shape, indices, participants)
    }

    fn show(&mut self, case: &Case, contender: usize, traces: bool) -> Result<Shown, Stop> {
        let mut process = self.start_as(&Assignment {
            keeps_stdout: true,
            ..self.assignment.clone()
        })?;
        let request = Request::marked_call(case.clone(), contender, traces);
        // Reading the symbols takes memory that the problem need not have.
        let counts = self.counts_reserved_memory && !traces;
        let backtrace = catch(process.ask(&request, self.limits, counts))?.unwrap_or(None);
        let printed = process.into_printed();
        Ok(Shown { printed, backtrace })
    }

    #[cfg(feature = "measure")]
    fn instructions(
        &mut self,
        jobs: &[super::CountJob],
        is_done: &mut dyn FnMut(usize),
    ) -> Vec<Vec<super::Counted>> {
        callgrind::count_on_all_cores(self, jobs, is_done)
    }
}
