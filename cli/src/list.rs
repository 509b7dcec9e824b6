//! `bakeoff list`: names, one a line.

use std::process::ExitCode;

use crate::problems::BuiltIn;
use crate::{Outcome, print};

#[derive(clap::Args)]
pub struct Args {
    /// List this problem's contenders, the reference first
    problem: Option<String>,
}

pub fn run(args: &Args) -> Outcome {
    let names = match &args.problem {
        None => BuiltIn::names().join("\n"),
        Some(name) => BuiltIn::named(name)?.contender_names().join("\n"),
    };
    print(&(names + "\n"))?;
    Ok(ExitCode::SUCCESS)
}
