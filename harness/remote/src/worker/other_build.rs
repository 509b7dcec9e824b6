//! What a worker can do besides, so that contenders can be timed and two builds compared.

use std::borrow::Cow;
use std::path::Path;

use protocol::{Build, Lacking, Lap, Request, Runner, Stop, Timer, Turn};

use super::Worker;
use super::process::Process;

impl Timer for Worker {
    fn take(&mut self, turn: &Turn) -> Result<Lap, Stop> {
        self.send(&Request::turn(Cow::Borrowed(turn)))
    }

    fn begin_to_start(&mut self) {
        self.starting = self.spawn(&self.assignment).ok();
    }

    fn wait_for_start(&mut self) {
        self.process = self.starting.take().and_then(|it| self.wait_for(it).ok());
    }

    fn hang_up(&self) {
        self.process.iter().for_each(Process::hang_up);
    }
}

impl Worker {
    /// What the problem lacks in another `build`.
    pub fn lacking_in(mut self, build: &Build) -> Result<Lacking, Stop> {
        self.run(build);
        Ok(self.spawn(&self.assignment)?.finish()?.1)
    }

    /// From now on its processes are those of `build`.
    pub fn run(&mut self, build: &Build) {
        self.restart_from(&build.executable, 0);
        self.surroundings = build.surroundings.clone().or(self.surroundings.take());
    }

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
}
