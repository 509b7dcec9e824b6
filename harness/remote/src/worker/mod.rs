//! Calling closures in another process, so that a crash or a hang is only a failure.
//!
//! A worker builds the problem for itself, and answers requests. If it ends, the next request starts another.

mod callgrind;
mod hot;
mod other_build;
mod process;
mod shared_batch;
mod stderr_tail;
mod sweep;
mod together;
mod watchdog;

pub use callgrind::{has_valgrind, under_callgrind};
pub use hot::Functions;

use std::borrow::Cow;
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::rc::Rc;
use std::sync::Arc;

use protocol::wire::{Assignment, CALL_BEGINS};
use protocol::{
    Case, CountJob, Counted, Description, Folder, Limits, Names, Reply, Request, Runner, Shown,
    Stop, Surroundings, Timer, catch, command_for, go_on,
};
use serde::de::DeserializeOwned;

use process::{Process, Starting};

pub struct Worker {
    problem: Rc<Description>,
    arguments: Vec<String>,
    /// Where its processes start from, if not from this executable.
    executable: Option<PathBuf>,
    /// Those of its processes, if not ours.
    surroundings: Option<Surroundings>,
    assignment: Assignment,
    limits: Limits,
    counts_reserved_memory: bool,
    process: Option<Process>,
    /// That process, while it is building its problem beside others.
    starting: Option<Starting>,
    /// Those that share a listed shape's cases, or a batch.
    others: Vec<Process>,
    /// How many share the one, and how many the other.
    cores: Option<usize>,
    jobs: usize,
    /// Whether its executable has our allocator, which alone can be strict.
    pub can_be_strict: bool,
    /// It outlasts the processes, whose programs remember answers in it.
    _folder: Option<Arc<Folder>>,
}

macro_rules! forward {
    ($($(#[$doc:meta])* $name:ident($($argument:tt)*) -> $Answer:ty,)*) => {
        /// Has its process answer.
        fn forward(&mut self, request: &Request) -> Result<Reply, Stop> {
            match request {
                $(Request::$name(..) => self.send(request).map(Reply::$name),)*
            }
        }
    };
}

impl Worker {
    /// Run with `arguments`, this executable has to reach `serve_if_worker`, which is given
    /// `index`. The process starts with the first request.
    pub fn new(problem: Rc<Description>, arguments: Vec<String>, index: usize) -> Self {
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
            can_be_strict: false,
            problem,
            arguments,
            process: None,
            starting: None,
            others: Vec::new(),
            cores: None,
        }
    }

    /// The same, or one in this process if the user or the system rules workers out.
    pub fn unless(
        self,
        is_unwanted: bool,
        in_process: impl FnOnce() -> Box<dyn Runner>,
    ) -> Box<dyn Runner> {
        match is_unwanted || !sys::HAS_WORKERS {
            true => in_process(),
            false => Box::new(self),
        }
    }

    /// One like this, that has started no process and allocates as a user's program does.
    pub(crate) fn another(&self) -> Self {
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
            starting: None,
            others: Vec::new(),
            _folder: self._folder.clone(),
            ..*self
        }
    }

    fn living(&mut self) -> Result<&mut Process, Stop> {
        let process = match self.process.take().filter(|process| process.is_alive) {
            Some(process) => process,
            None => self.start()?,
        };
        Ok(self.process.insert(process))
    }

    fn send<T: DeserializeOwned>(&mut self, request: &Request) -> Result<T, Stop> {
        self.begin(request).and_then(|()| self.hear())
    }

    protocol::with_requests!(forward);

    fn show(&mut self, case: &Case, contender: usize, traces: bool) -> Result<Shown, Stop> {
        let mut process = self.start_as(&Assignment {
            keeps_stdout: true,
            ..self.assignment.clone()
        })?;
        let request =
            Request::marked_call(Cow::Borrowed(case), CALL_BEGINS.into(), contender, traces);
        // Reading the symbols takes memory that the problem need not have.
        let counts = self.counts_reserved_memory && !traces;
        let backtrace = catch(process.ask(&request, self.limits, counts))?.unwrap_or(None);
        let printed = process.into_printed();
        Ok(Shown { printed, backtrace })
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
        let started = self.spawn(assignment);
        (started.and_then(|it| self.wait_for(it))).map_err(|stop| match stop {
            Stop::Unavailable(why) => Stop::Unavailable(format!(
                "no worker could be started for `{}`: {why}. With BAKEOFF_IN_PROCESS=1 its \
                 contenders run without one, and a crash, a hang or an exit ends the run.",
                self.problem.name
            )),
            stop => stop,
        })
    }

    fn spawn(&self, assignment: &Assignment) -> Result<Starting, Stop> {
        go_on()?;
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
    fn problem(&self) -> &Rc<Description> {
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
        let is_strict = is_wanted && self.can_be_strict;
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
    fn renew(&mut self) -> Result<(), Stop> {
        let old = self.process.take().inspect(Process::hang_up);
        self.restart();
        self.process = Some(self.start()?);
        drop(old);
        Ok(())
    }

    fn timer(&self, _: usize, _: usize) -> Box<dyn Timer> {
        Box::new(self.another())
    }

    fn ask(&mut self, request: Request) -> Result<Reply, Stop> {
        go_on()?;
        match request {
            Request::criterion(..) => self.another().forward(&request),
            Request::batch(cases, who, watches) if self.jobs.min(cases.len()) > 1 => {
                self.shared_batch(&cases, &who, watches).map(Reply::batch)
            }
            Request::sweep(who, shape, indices) => self
                .sweep_on_all_cores(shape, indices, &who)
                .map(Reply::sweep),
            Request::show(case, contender, traces) => {
                self.show(&case, contender, traces).map(Reply::show)
            }
            Request::answers_afresh(questions, time) => {
                self.restart();
                let answers = self.send(&Request::answers_to(questions, time));
                // What they have left behind could hide a mistake from the next request.
                self.restart();
                answers.map(Reply::answers_afresh)
            }
            request => self.forward(&request),
        }
    }

    fn instructions(
        &mut self,
        jobs: &[CountJob],
        is_done: &mut dyn FnMut(usize),
    ) -> Vec<Vec<Counted>> {
        callgrind::count_on_all_cores(self, jobs, is_done)
    }
}
