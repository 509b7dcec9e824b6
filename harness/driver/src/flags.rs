//! The command line of `cargo bench`.

use std::path::PathBuf;
use std::time::Duration;

use analysis::parse_percent;
use clap::builder::NonEmptyStringValueParser;
use clap::{Args, CommandFactory, FromArgMatches, Parser};

use super::Host;

const AFTER_HELP: &str = "\
Exit codes: 0 all is well; 1 a contender failed, or regressed; 2 bad usage or input; 130 interrupted.";

/// Longer than any run, and short enough to add to any clock.
const LONGEST_BUDGET_SECONDS: f64 = 1e8;

/// Check the contenders against each other, measure them, and write a report.
#[derive(Debug, Parser)]
#[command(name = "cargo bench --", after_help = AFTER_HELP)]
#[command(args_override_self = true)]
pub struct Flags {
    /// Run only what has one of these in its `problem/shape/contender`. The reference always runs
    #[arg(value_name = "FILTER")]
    pub filters: Vec<String>,

    /// Measure two small sizes, with fewer cases and rounds
    #[arg(long)]
    pub quick: bool,

    /// Name what would be measured, and run nothing
    #[arg(long)]
    pub list: bool,

    /// Check, and measure nothing
    #[arg(long, conflicts_with_all = ["baseline", "save_baseline"])]
    pub check_only: bool,

    /// The seed of every generated input [default: $BAKEOFF_SEED, else a fixed one]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<u64>,

    /// End the whole run within this time, with less measuring if need be
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub budget: Option<Duration>,

    /// Where to write the report [default: $BAKEOFF_OUT, else target/bakeoff]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,

    /// Compare each contender's answers and times with its own in another build: a git revision, a
    /// folder or NAME@VERSION, and then any arguments of its own, as in '. --features simd'
    #[arg(long, value_name = "BUILD", value_parser = NonEmptyStringValueParser::new())]
    #[arg(group = "earlier", conflicts_with = "save_baseline")]
    pub against: Option<String>,

    /// Keep the results and this executable under this name, for --baseline
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub save_baseline: Option<String>,

    /// Compare with a saved baseline, or with the results.json at this path
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    #[arg(group = "earlier")]
    pub baseline: Option<String>,

    /// Fail if a figure has grown by more than this since the baseline or BUILD [default: 10]
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    #[arg(requires = "earlier", allow_negative_numbers = true)]
    pub fail_above: Option<f64>,

    /// Only run the one contender that FILTER picks, in a loop, for perf or samply
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    #[arg(conflicts_with_all = ["earlier", "save_baseline", "check_only", "budget"])]
    pub profile: Option<Duration>,

    /// Leave out criterion's estimates and pages
    #[arg(long)]
    pub no_criterion: bool,

    /// Leave out the instruction counts
    #[arg(long)]
    pub no_instructions: bool,

    /// Leave out the search for inputs on which a contender is much slower
    #[arg(long)]
    pub no_worst_case: bool,

    /// Print every table and note, and not only the verdict
    #[arg(long)]
    pub verbose: bool,

    /// Open the report in a browser
    #[arg(long)]
    pub open: bool,

    /// Cargo adds it.
    #[arg(long, hide = true)]
    bench: bool,

    #[command(flatten)]
    pub libtest: Libtest,
}

/// The flags of the built-in test harness, which editors and test runners add.
#[derive(Debug, Args)]
pub struct Libtest {
    /// Match the whole of a name, and not a part
    #[arg(long)]
    exact: bool,

    /// Leave out what has this in its name
    #[arg(long, value_name = "FILTER")]
    skip: Vec<String>,

    /// Nothing of ours is ignored, so this selects nothing.
    #[arg(long, hide = true)]
    ignored: bool,

    /// Only give each contender one small case, to see that it runs
    #[arg(long)]
    pub test: bool,

    /// These make no difference here.
    #[arg(long, short = 'q', hide = true)]
    #[arg(aliases = ["no-capture", "show-output", "include-ignored", "quiet"])]
    #[arg(aliases = ["report-time", "ensure-time", "shuffle", "fail-fast"])]
    #[arg(aliases = ["exclude-should-panic", "force-run-in-process"])]
    nocapture: bool,

    /// Nor do these, which take a value.
    #[arg(long, short = 'Z', hide = true, aliases = ["format", "test-threads", "logfile"])]
    #[arg(alias = "shuffle-seed")]
    color: Option<String>,
}

impl Libtest {
    pub fn selects(&self, filters: &[String], name: &str) -> bool {
        let matches = |filter: &String| name == filter || (!self.exact && name.contains(filter));
        (filters.is_empty() || filters.iter().any(matches))
            && !self.skip.iter().any(matches)
            && !self.ignored
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().trim_end_matches('s').parse().ok();
    seconds
        .filter(|seconds: &f64| *seconds > 0.0 && seconds.is_finite())
        .map(|seconds| Duration::from_secs_f64(seconds.min(LONGEST_BUDGET_SECONDS)))
        .ok_or("expected a number of seconds above 0, such as 60")
}

impl Flags {
    /// Those of this process. The usage line names the target, since any other would refuse them.
    pub fn of(host: &Host) -> Self {
        let matches = Self::command().bin_name(host.command(&[])).get_matches();
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }

    /// All that narrows the run, as it was typed.
    pub fn filter(&self) -> Option<String> {
        Some(self.narrowing().join(" ")).filter(|filter| !filter.is_empty())
    }

    fn narrowing(&self) -> Vec<String> {
        let (mut arguments, libtest) = (self.filters.clone(), &self.libtest);
        arguments.extend((libtest.exact && !arguments.is_empty()).then(|| "--exact".to_owned()));
        arguments.extend(libtest.skip.iter().map(|skip| format!("--skip={skip}")));
        arguments.extend(libtest.ignored.then(|| "--ignored".to_owned()));
        arguments
    }

    /// The arguments that make the same measurements again.
    pub fn to_repeat(&self, seed: u64) -> Vec<String> {
        let switches = [
            (self.quick, "--quick"),
            (self.check_only, "--check-only"),
            (self.no_criterion, "--no-criterion"),
            (self.no_instructions, "--no-instructions"),
            (self.no_worst_case, "--no-worst-case"),
        ];
        let mut arguments = self.narrowing();
        arguments.extend((switches.iter().filter(|(is_on, _)| *is_on)).map(|(_, s)| s.to_string()));
        arguments.extend(
            self.against
                .iter()
                .flat_map(|it| ["--against".to_owned(), it.clone()]),
        );
        if let Some(budget) = self.budget {
            arguments.extend(["--budget".to_owned(), budget.as_secs_f64().to_string()]);
        }
        arguments.extend(["--seed".to_owned(), seed.to_string()]);
        arguments
    }
}
