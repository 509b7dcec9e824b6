//! What `main!` runs: it reads the flags and calls the stages.

mod bench;
mod circumstances;
mod contest;
mod effort;
mod extras;
mod flags;
mod folders;
mod macros;
mod point;
mod progress;
mod selection;
mod stopping;

use std::env;
use std::io::{self, Write};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

use crate::Problem;
use crate::check::{self, Judging};
use crate::measure::{Callgrind, Job, Measuring};
use crate::problem::AnyProblem;
use crate::worker::{self, Assignment, Service};

/// The exit code for bad usage or input.
const BAD_USAGE: u8 = 2;

/// The target that calls `main!`, as Cargo knows it.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// Its package.
    pub package: Option<&'static str>,
    /// Its name, with `_` for each `-`.
    pub krate: &'static str,
    /// Its source file.
    pub file: &'static str,
}

/// One entry of `main!`.
#[derive(Clone, Copy, Debug)]
pub struct Listed {
    /// What the entry calls it.
    pub label: &'static str,
    /// Builds the problem.
    pub build: fn() -> Problem<(), ()>,
}

/// The whole of a bench target's `main`, in each of the roles that its executable plays.
pub fn main(target: Target, problems: &[Listed]) -> ExitCode {
    // First, because the counted process inherits the assignment of the worker that started it.
    let outcome = if let Some(job) = Job::of_this_process() {
        let build = problems[job.problem].build;
        (job.run(move || build().erased))
            .map(|()| ExitCode::SUCCESS)
            .map_err(|error| error.to_string())
    } else if let Some(assignment) = Assignment::of_this_process() {
        let build = problems[assignment.problem].build;
        serve(assignment, move || build().erased)
    } else if env::args_os().any(|argument| argument == "--bench") {
        bench::run(target, problems)
    } else {
        Ok(test(problems))
    };
    outcome.unwrap_or_else(|error| {
        say(&format!("error: {error}"));
        ExitCode::from(BAD_USAGE)
    })
}

fn serve(assignment: Assignment, build: impl FnOnce() -> AnyProblem + Send) -> ! {
    match assignment.service.as_str() {
        Measuring::NAME => worker::serve::<Measuring>(assignment, build),
        Callgrind::NAME => worker::serve::<Callgrind>(assignment, build),
        _ => worker::serve::<Judging>(assignment, build),
    }
}

/// Behaves as a test binary, with a test for each problem.
fn test(problems: &[Listed]) -> ExitCode {
    let trial =
        |&Listed { label, build }| Trial::test(label, move || Ok(check::smoke(&build().erased)?));
    let trials = problems.iter().map(trial).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// Writes a line to stderr. If that is closed, the run is still worth finishing.
fn say(line: &str) {
    let _ = writeln!(io::stderr(), "{}", line.trim_end());
}
