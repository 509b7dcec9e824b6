//! Counting instructions with iai-callgrind.
//!
//! A worker hands a [`Job`] to iai-callgrind's runner, which has valgrind start this executable
//! once more. That process makes the calls of a whole point, and callgrind dumps a count for each.

mod counted;
mod iai;

pub(crate) use counted::Job;
pub(crate) use iai::Callgrind;

use std::process::{Command, Stdio};
use std::rc::Rc;
use std::time::Duration;

use super::{Inputs, Meter, Setback};
use crate::worker::{Allowance, Launch, Worker};

/// Under valgrind, a call longer than this takes seconds.
pub(crate) const LONGEST_CALL: Duration = Duration::from_millis(20);

/// A count is the mean over inputs whose sizes add up to about this.
const TOTAL_SIZE: usize = 4_096;
const MOST_INPUTS: usize = 8;

const ALLOWANCE: Allowance = Allowance {
    call: Duration::from_secs(300),
    setup: Duration::from_secs(300),
    memory_bytes: usize::MAX,
};

/// If instructions cannot be counted on this machine, a sentence that says what to install.
pub(crate) fn missing_tools() -> Option<String> {
    let complaint = |program: &str, argument: &str| {
        let mut command = Command::new(program);
        let output = command.arg(argument).stdin(Stdio::null()).output().ok()?;
        Some(String::from_utf8_lossy(&output.stderr).into_owned())
    };
    // The runner has no `--version`, but says so if it is newer or older than the one it is given.
    let has_runner = complaint(iai::RUNNER, iai::VERSION)
        .is_some_and(|complaint| !complaint.contains("than iai-callgrind"));
    let cargo = std::env::var("CARGO").unwrap_or_else(|_| "cargo".to_owned());
    let lacks = |program| complaint(program, "--version").is_none();
    let install_runner = format!(
        "run `cargo install iai-callgrind-runner --version {}`",
        iai::VERSION
    );
    let steps = [
        lacks("valgrind").then_some("install valgrind (Linux only)"),
        (!has_runner).then_some(install_runner.as_str()),
        lacks(&cargo).then_some("put cargo on the PATH"),
    ];
    let steps: Vec<_> = steps.into_iter().flatten().collect();
    (!steps.is_empty()).then(|| {
        let steps = steps.join(" and ");
        format!("Instructions were not measured. To count them, {steps}.")
    })
}

impl Meter {
    /// The instructions of a call, for each contender that accepts the inputs under valgrind,
    /// whose processor may lack features of the real one.
    pub fn instructions(
        &self,
        inputs: &Inputs,
        contenders: &[usize],
    ) -> Result<Vec<Option<u64>>, Setback> {
        let Launch::Executable { problem, .. } = self.launch else {
            return Err(Setback::Failed(iai::NO_WORKER.to_owned()));
        };
        let scratch = tempfile::Builder::new().prefix("bakeoff-").tempdir()?;
        let names = contenders
            .iter()
            .map(|&index| self.problem.contenders[index].name.clone());
        let job = Job {
            problem,
            shape: self.problem.shapes[inputs.shape].name.clone(),
            inputs: inputs.first((TOTAL_SIZE / inputs.size.max(1)).clamp(1, MOST_INPUTS)),
            contenders: names.collect(),
            stack_bytes: self.problem.limits.stack_bytes,
            scratch: scratch.path().to_owned(),
        };
        let launch = Launch::Executable {
            arguments: iai::arguments(scratch.path()),
            problem,
        };
        let mut worker = Worker::<Callgrind>::new(Rc::clone(&self.problem), launch);
        let dumps = worker.ask(job.clone(), ALLOWANCE)?;
        job.counts(&dumps.map_err(Setback::Failed)?)
    }
}
