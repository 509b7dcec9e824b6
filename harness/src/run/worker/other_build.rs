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
use crate::run::{Lap, Participant, Runner, Stop, Timer, Turn};

impl Lacking {
    /// What the problem with this index in `executable` lacks of `problem`.
    pub fn of(
        executable: &Path,
        arguments: &[String],
        index: usize,
        problem: &AnyProblem,
    ) -> Result<Self, Stop> {
        let assignment = Assignment::new(index, problem);
        let mut command = super::command_for(executable);
        command.args(arguments);
        Ok(Process::start(command, &assignment, &Names::of(problem), problem.limits)?.1)
    }
}

impl Timer for Worker {
    fn take(&mut self, turn: &Turn) -> Result<Lap, Stop> {
        self.ask(Request::turn(Cow::Borrowed(turn)))
    }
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

    pub fn printed(&mut self, case: &Case, contender: usize) -> Result<String, Stop> {
        self.ask(Request::printed(case.clone(), contender))
    }
}
