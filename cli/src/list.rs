//! `bakeoff list`: names, one a line.

use std::process::ExitCode;

use crate::{Outcome, print};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args) -> Outcome {
    print("hilbert\nqueue\nrobot\n")?;
    Ok(ExitCode::SUCCESS)
}
