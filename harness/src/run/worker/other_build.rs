//! What a worker can do besides, so that contenders can be timed and two builds compared.

use std::borrow::Cow;
use std::path::Path;

use super::names::Names;
use super::process::Process;
use super::requests::Request;
use super::wire::Assignment;
use super::{Lacking, Worker};
use crate::problem::{AnyProblem, Case};
use crate::run::answers::{Answers, Printing};
use crate::run::meant::{Carried, Ruling};
use crate::run::{Build, Lap, Participant, Runner, Stop, Timer, Turn};

impl Lacking {
    /// What the problem with this index in `build` lacks of `problem`.
    pub fn of(
        build: &Build,
        arguments: &[String],
        index: usize,
        problem: &AnyProblem,
    ) -> Result<Self, Stop> {
        let assignment = Assignment::new(index, problem);
        let mut command = super::command_for(&build.executable);
        command.args(arguments);
        (build.surroundings.iter()).for_each(|it| it.give_to(&mut command));
        let starting = Process::start(command, &assignment, &Names::of(problem), problem.limits)?;
        Ok(starting.finish()?.1)
    }
}

impl Timer for Worker {
    fn take(&mut self, turn: &Turn) -> Result<Lap, Stop> {
        self.ask(Request::turn(Cow::Borrowed(turn)))
    }

    fn worker(&mut self) -> Option<&mut Worker> {
        Some(self)
    }
}

/// Starts the processes of `timers` side by side, and waits for all, so that none starts while another
/// is timed. One that fails here fails again at its first turn, which says why.
pub(crate) fn start_together<'a>(timers: impl Iterator<Item = &'a mut Box<dyn Timer>>) {
    let workers = timers.filter_map(|it| it.worker());
    let all = Vec::from_iter(workers.map(|it| (it.begin_to_start(&it.assignment), it)));
    for (starting, worker) in all {
        worker.process = starting.and_then(|it| worker.wait_for(it)).ok();
    }
}

/// Lets them exit side by side. Each is waited for when it is dropped.
pub(crate) fn end_together<'a>(timers: impl Iterator<Item = &'a mut Box<dyn Timer>>) {
    (timers.filter_map(|it| it.worker()?.process.as_ref())).for_each(Process::hang_up);
}

impl Worker {
    /// One whose contenders have `suffix` after their names.
    pub fn of_twins(mut self, suffix: String) -> Self {
        self.assignment.suffix = suffix;
        self
    }

    /// From now on its processes run `executable`, and leave so much of their heap unused.
    pub fn restart_from(&mut self, executable: &Path, padding_bytes: usize) {
        self.restart();
        self.executable = Some(executable.to_owned());
        self.assignment.padding_bytes = padding_bytes;
    }

    pub(in crate::run) fn answers(
        &mut self,
        cases: &[Case],
        participants: &[Participant],
        printing: Printing,
    ) -> Result<Vec<Answers>, Stop> {
        self.ask(Request::answers(
            cases.to_vec(),
            participants.to_vec(),
            printing,
        ))
    }

    pub(in crate::run) fn carried(
        &mut self,
        case: &Case,
        contender: usize,
    ) -> Result<Option<Carried>, Stop> {
        self.ask(Request::carried(case.clone(), contender))
    }

    pub(in crate::run) fn ruling(
        &mut self,
        case: &Case,
        contender: usize,
        before: Option<Carried>,
    ) -> Result<Ruling, Stop> {
        self.ask(Request::ruling(case.clone(), contender, before))
    }

    pub fn printed(&mut self, case: &Case, contender: usize) -> Result<String, Stop> {
        self.ask(Request::printed(case.clone(), contender))
    }
}
