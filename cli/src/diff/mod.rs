//! `cargo bakeoff diff`: does any public answer of a library differ between two builds?
//!
//! Both builds' APIs are read, and one driver is generated that calls what they share. It is built
//! against each, and the two executables are workers of the search by coverage.

mod allowed;
mod api;
pub mod bisect;
mod blame;
mod causes;
mod changed;
mod comparing;
mod compiling;
mod described;
mod driver;
mod generate;
mod library;
mod packages;
mod pair;
mod printing;
mod runtime;
mod session;
mod standing;
mod subjects;
mod times;
mod witness;

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;

use crate::Outcome;
use crate::cargo_args::CargoArgs;
use session::Session;

#[derive(clap::Args)]
pub struct Args {
    /// The earlier build: a git revision, a folder or NAME@VERSION, and then any arguments of its own, as in '. --features simd'
    #[arg(default_value = "HEAD", value_parser = NonEmptyStringValueParser::new())]
    old: String,
    /// The later build
    #[arg(default_value = ".", value_parser = NonEmptyStringValueParser::new())]
    new: String,
    #[command(flatten)]
    flags: Flags,
}

/// Those that `bisect` takes too.
#[derive(clap::Args)]
struct Flags {
    /// Compare only the items, problems and benchmarks with this in their name
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,
    /// Accept the changes of an item or a benchmark, as a new line of bakeoff-allow.txt does
    #[arg(long, value_name = "ITEM")]
    allow: Vec<String>,
    /// The seed of the search [default: $BAKEOFF_SEED, else a fixed one]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Search for this long in all, builds aside [default: from 8 s for each library, by its size]
    #[arg(long, value_name = "SECONDS", value_parser = ::driver::seconds, allow_negative_numbers = true)]
    budget: Option<Duration>,
    /// Where to write the report [default: $BAKEOFF_OUT, else target/bakeoff]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Fail if a changed line never ran
    #[arg(long)]
    fail_unreached: bool,
    /// Compare only answers, and time nothing
    #[arg(long)]
    check_only: bool,
    /// Fail if the time of a benchmark, or a figure of a described problem, has grown by more than this [default: 10]
    #[arg(long, value_name = "PERCENT", value_parser = analysis::parse_percent, allow_negative_numbers = true)]
    fail_above: Option<f64>,
    /// Let generated calls write files, open sockets and start programs
    #[arg(long)]
    no_sandbox: bool,
    /// Open the report in a browser
    #[arg(long)]
    open: bool,
    #[command(flatten, next_help_heading = "For Cargo")]
    cargo: CargoArgs,
}

impl Flags {
    fn wants(&self, item: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|it| item.contains(it))
    }
}

pub fn run(args: &Args) -> Outcome {
    let session = Session::new(&args.flags)?;
    let compared = session.compare([&args.old, &args.new])?;
    session.report(compared)
}
