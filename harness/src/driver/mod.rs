//! What `main!` runs: it reads the flags and calls the stages.

mod against;
mod allocator;
mod as_test;
mod bench;
mod environment;
mod executables;
mod flags;
mod folders;
mod interim;
mod macros;
mod problem_run;
mod profile;
mod progress;
mod selection;
mod stages;
mod step;
mod stopping;
mod stress;

pub use allocator::{Chosen, choose_allocator};
pub use stress::{Evidence, Stress, stress};

use std::env;
use std::io::{self, Write};
use std::process::ExitCode;

use crate::{Problem, builds, run};

/// The exit code for bad usage or input.
const BAD_USAGE: u8 = 2;

/// The target that calls `main!`, as Cargo knows it.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// Its package.
    pub package: Option<&'static str>,
    /// That package's folder.
    pub folder: Option<&'static str>,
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
    if let Some(code) = builds::stand_in_if_asked() {
        return code;
    } else if let Some(told) = run::Surroundings::tell_if_asked(target.package.unwrap_or_default())
    {
        return ExitCode::from(u8::from(told.is_err()));
    }
    run::serve_if_worker(|index| (problems[index].build)().erased);
    let outcome = match env::args_os().any(|argument| argument == "--bench") {
        true => bench::run(target, problems),
        false => as_test::run(problems),
    };
    outcome.unwrap_or_else(|error| {
        say(&format!("error: {error}"));
        ExitCode::from(BAD_USAGE)
    })
}

/// Writes to stdout. A reader that has left, as `head` does, is no error.
fn print(text: &str) -> Result<(), String> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write to stdout: {error}"))
        }
        _ => Ok(()),
    }
}

/// Writes a line to stderr. If that is closed, the run is still worth finishing.
fn say(line: &str) {
    let _ = writeln!(io::stderr(), "{}", line.trim_end());
}
