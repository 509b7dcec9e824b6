//! The `bakeoff` command.

mod list;
mod report;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// How a subcommand ends: with an exit code of its own, or with one line on bad usage or input.
type Outcome = Result<ExitCode, Box<dyn Error>>;

/// Solve the built-in problems, and merge and redraw benchmark reports.
#[derive(Parser)]
#[command(name = "bakeoff", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Name the problems, or one problem's contenders
    List(list::Args),
    /// Merge the results of runs, redraw their report, and compare them with a baseline
    Report(report::Args),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::List(args) => list::run(&args),
        Command::Report(args) => report::run(&args),
    };
    outcome.unwrap_or_else(|error| {
        // With stderr closed too, the exit code is all that is left to say it with.
        let _ = writeln!(io::stderr(), "error: {error}");
        ExitCode::from(2)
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
