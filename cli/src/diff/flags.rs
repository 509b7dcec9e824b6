//! The flags that `diff` and `bisect` share.

use std::path::PathBuf;
use std::time::Duration;

use crate::cargo_args::CargoArgs;

#[derive(clap::Args)]
pub struct Flags {
    /// Compare only the items, problems and benchmarks with this in their name
    #[arg(long, value_name = "TEXT")]
    pub only: Vec<String>,
    /// Accept the changes of an item or a benchmark, as a new line of bakeoff-allow.txt does
    #[arg(long, value_name = "ITEM")]
    pub allow: Vec<String>,
    /// The seed of the search [default: $BAKEOFF_SEED, else a fixed one]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<u64>,
    /// Search for this long in all, builds aside [default: from 12 s for each library, by its size]
    #[arg(long, value_name = "SECONDS", value_parser = ::driver::seconds, allow_negative_numbers = true)]
    pub budget: Option<Duration>,
    /// Where to write the report [default: $BAKEOFF_OUT, else target/bakeoff]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Fail if a changed line never ran
    #[arg(long)]
    pub fail_unreached: bool,
    /// Compare only answers, and time nothing
    #[arg(long)]
    pub check_only: bool,
    /// Fail if the time of a benchmark, or a figure of a described problem, has grown by more than this [default: 10]
    #[arg(long, value_name = "PERCENT", value_parser = analysis::parse_percent, allow_negative_numbers = true)]
    pub fail_above: Option<f64>,
    /// Let generated calls write files, open sockets and start programs
    #[arg(long)]
    pub no_sandbox: bool,
    /// Open the report in a browser
    #[arg(long)]
    pub open: bool,
    #[command(flatten, next_help_heading = "For Cargo")]
    pub cargo: CargoArgs,
}

impl Flags {
    pub fn wants(&self, item: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|it| item.contains(it))
    }
}
