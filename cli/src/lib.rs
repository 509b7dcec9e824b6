//! The `bakeoff` command.

mod allocator;
mod bench;
mod cache;
mod cargo_args;
mod check;
mod coverage;
mod diff;
#[cfg(target_os = "linux")]
mod huge_pages;
mod list;
mod problems;
mod report;
mod search;
mod solve;
mod stress;
mod test_target;

use std::error::Error;
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// How a subcommand ends: with an exit code of its own, or with one line on bad usage or input.
type Outcome = Result<ExitCode, Box<dyn Error>>;

/// The exit code for bad usage, bad input and a lack of memory.
const ERROR_CODE: u8 = 2;

/// Are two versions of some code the same, and which is faster?
#[derive(Parser)]
#[command(name = "bakeoff", bin_name = "bakeoff", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Find the answers and the times of a library that differ between two builds, with nothing to describe
    Diff(Box<diff::Args>),
    /// Find the first commit at which `diff` finds a change
    Bisect(Box<diff::bisect::Args>),
    /// Check the problems in tests/problems.rs, guided by coverage, and say which lines never ran
    Check(Box<check::Args>),
    /// Check and measure the problems in tests/problems.rs, as `cargo bench` does those of a bench target
    Bench(Box<bench::Args>),
    /// Name the problems, or one problem's contenders
    List(list::Args),
    /// Read a problem in its judge's format, and print the answer
    Solve(solve::Args),
    /// Merge the results of runs, redraw their report, and compare them with a baseline
    Report(report::Args),
    /// Check programs in any language on many inputs, show the smallest that fails, and time them
    Stress(Box<stress::Flags>),
    #[command(name = stress::WORKER, hide = true)]
    Worker { job: String },
}

/// The whole of the command, under either of its names.
pub fn main() -> ExitCode {
    if let Some(code) = builds::stand_in_if_asked() {
        return code;
    }
    // Cargo passes a subcommand its own name.
    let arguments = std::env::args_os()
        .enumerate()
        .filter(|(place, it)| !(*place == 1 && it == "bakeoff"));
    let outcome = match Cli::parse_from(arguments.map(|it| it.1)).command {
        Command::Diff(args) => diff::run(&args),
        Command::Bisect(args) => diff::bisect::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::List(args) => list::run(&args),
        Command::Solve(args) => solve::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Stress(flags) => stress::run(&flags),
        Command::Worker { job } => stress::serve(&job),
    };
    outcome.unwrap_or_else(|error| {
        tell(format_args!("error: {error}"));
        ExitCode::from(ERROR_CODE)
    })
}

/// Writes to stdout. A reader that has left, as `head` does, is no error.
fn print(text: &str) -> Result<(), String> {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write to stdout: {error}"))
        }
        _ => Ok(()),
    }
}

/// Writes a line to stderr. If that is closed, the exit code is all that is left to speak with.
fn tell(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
