//! `cargo bakeoff bench`: builds a test target's problems as a worker, and drives that from here.

use driver::Flags;

use crate::Outcome;
use crate::test_target::TestArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    flags: Flags,
    #[command(flatten, next_help_heading = "For Cargo")]
    test: TestArgs,
}

pub fn run(args: &Args) -> Outcome {
    let tests = args.test.build(false)?;
    Ok(args.test.drive(tests, &["bench"], &args.flags, None))
}
