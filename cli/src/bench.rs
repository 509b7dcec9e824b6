//! `cargo bakeoff bench`: builds a test target's problems as a worker, and drives that from here.

use clap::builder::NonEmptyStringValueParser;
use driver::Flags;

use crate::Outcome;
use crate::test_target::TestArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    flags: Flags,
    /// With --against, run this build in place of the work tree
    #[arg(long, value_name = "BUILD", value_parser = NonEmptyStringValueParser::new())]
    #[arg(requires = "against", conflicts_with_all = ["baseline", "save_baseline", "profile"])]
    at: Option<String>,
    #[command(flatten, next_help_heading = "For Cargo")]
    test: TestArgs,
}

pub fn run(args: &Args) -> Outcome {
    let mut tests = args.test.build(false)?;
    if let Some(name) = &args.at {
        tests.replace(name, !args.flags.check_only, |it| crate::tell(it))?;
    }
    let at = (tests.target.replacement.as_ref()).map(|it| it.pinned.clone());
    let words = Vec::from_iter(
        ["bench"]
            .into_iter()
            .chain(at.iter().flat_map(|it| ["--at", it])),
    );
    Ok(args.test.drive(tests, &words, &args.flags, None))
}
