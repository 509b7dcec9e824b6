//! A whole run of the benchmark: it reads the flags and calls the stages. It knows a problem only as
//! data, and a process that answers. Depend on `bakeoff` instead.

mod against;

mod as_test;
mod baseline_times;
mod bench;
mod environment;
mod executables;
mod flags;
mod folders;
mod guide;
mod host;
mod interim;

mod problem_run;
mod profile;
mod progress;
mod selection;
mod stages;
mod step;
pub mod stopping;

pub use environment::of_this_machine;
pub use flags::{Flags, seconds};
pub use guide::{Guide, News};
pub use host::{Host, quoted};
pub use interim::Interim;
pub use problem_run::ProblemRun;
pub use progress::Progress;
pub use selection::{Selection, path_of};
pub use step::Step;

use std::io::{self, Write};
use std::process::ExitCode;

/// The exit code for bad usage or input.
pub const BAD_USAGE: u8 = 2;

/// Checks, measures and reports.
pub fn bench(host: &Host, flags: &Flags) -> ExitCode {
    exit_code(bench::run(host, flags))
}

/// Behaves as a test binary, with a test for each problem.
pub fn as_test(host: &Host) -> ExitCode {
    exit_code(as_test::run(host))
}

fn exit_code(outcome: Result<ExitCode, String>) -> ExitCode {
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
