//! `bakeoff solve`: the judge's text in, the answer out.

mod call;
mod hilbert;
mod input;
mod queue;
mod robot;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::problems::BuiltIn;
use crate::{Outcome, print};
pub use input::Input;

/// The line to print, or why there is none.
type Answer = Result<String, Box<dyn Error>>;

#[derive(clap::Args)]
#[command(after_help = include_str!("formats.txt"))]
pub struct Args {
    /// hilbert, queue or robot
    problem: String,

    /// The input [default: stdin]
    file: Option<PathBuf>,

    /// A contender that `bakeoff list PROBLEM` names [default: the best]
    #[arg(long, value_name = "CONTENDER")]
    with: Option<String>,

    /// Where the robot starts, counted from 0 at the top left
    #[arg(long, value_name = "ROW,COL", allow_hyphen_values = true)]
    start: Option<String>,

    /// Run the contender even if it is expected to take more than a minute
    #[arg(long)]
    wait: bool,
}

pub fn run(args: &Args) -> Outcome {
    // Names come first, so that a slip is reported without waiting for input.
    let problem = BuiltIn::named(&args.problem)?;
    let contender = args.with.as_deref().map(|name| problem.contender(name));
    let contender = contender.transpose()?;
    if args.start.is_some() && problem != BuiltIn::Robot {
        return Err("--start is only for robot".into());
    }

    let input = Input::new(args.file.as_deref());
    let answer = match problem {
        BuiltIn::Hilbert => hilbert::solve(input, contender),
        BuiltIn::Queue => queue::solve(input, contender, args.wait),
        BuiltIn::Robot => robot::solve(input, contender, args.start.as_deref()),
    }?;
    print(&(answer + "\n"))?;
    Ok(ExitCode::SUCCESS)
}
