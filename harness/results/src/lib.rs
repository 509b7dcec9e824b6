//! What a run found, as plain data. This is `results.json`, and every report is rebuilt from it.
//!
//! A field's name is its key, and those of `words` and `code` stand directly in the object that
//! holds them. A key that has nothing to say may be absent. Notes and warnings are sentences, in
//! which backticks set off names and code.

mod checked;
mod costs;
mod coverage;
mod deviations;
mod diff;
mod measured;
mod referee;
#[cfg(feature = "simulated")]
pub mod simulated;

pub use checked::{
    CaseReport, Checked, ContenderCheck, Exhaustive, FailureReport, Fault, Limit, Printed,
};
pub use coverage::{Coverage, SourceFile, SourceLine};
pub use deviations::{Allowed, AllowedChange, AllowedExample, MaxError};
pub use diff::{Bisect, Change, Diff, Item, ItemStatus, Test, Timing, TimingSource, Untimed};
pub use measured::{
    BaselineRounds, CriterionEstimate, Picture, Point, Purpose, Rounds, Row, Status, Worst,
};
pub use protocol::{Example, Heap, Hot, ProgramUse, Role, Setup, StepTimes, Verdict};
pub use referee::Referee;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The version of `results.json` that this release writes.
pub const FORMAT: u32 = 1;

/// By problem, each `problem/shape/contender` that a bench target has and a run does not.
pub type LeftOut = BTreeMap<String, Vec<String>>;

/// One run, or several merged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// The version of the file's layout.
    pub format: u32,
    /// False if the run was stopped before it had done everything.
    pub complete: bool,
    /// The filter that narrowed the run, if any.
    pub filter: Option<String>,
    /// What the filter left out, if the run recorded that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_out: Option<LeftOut>,
    /// The problems, in the order they were declared.
    pub problems: Vec<ProblemResults>,
    /// The lines that ran, if the run could tell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Coverage>,
    /// What generated calls found, if there were any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diff: Option<Diff>,
}

impl Results {
    /// Those of a whole run of these problems.
    pub fn new(problems: Vec<ProblemResults>) -> Self {
        Self {
            format: FORMAT,
            complete: true,
            filter: None,
            left_out: None,
            problems,
            coverage: None,
            diff: None,
        }
    }

    /// Whether the run was neither stopped nor filtered.
    pub fn is_whole(&self) -> bool {
        self.complete && self.filter.is_none()
    }

    /// Whether it holds a run of the problem with this name.
    pub fn has(&self, problem: &str) -> bool {
        self.problems.iter().any(|it| it.name == problem)
    }

    /// Every row of every problem.
    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut Row> {
        let points = self
            .problems
            .iter_mut()
            .flat_map(|problem| &mut problem.points);
        points.flat_map(|point| &mut point.rows)
    }
}

/// Everything known about one problem. All of it comes from one run on one machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProblemResults {
    /// The problem's name.
    pub name: String,
    /// What its description says for the report.
    #[serde(flatten)]
    pub words: Words,
    /// Where and how it ran.
    pub run: RunInfo,
    /// The verdicts.
    pub checked: Checked,
    /// The measurements, a point for each shape and size.
    pub points: Vec<Point>,
    /// The problem's own drawings.
    pub pictures: Vec<Picture>,
}

/// What a problem's numbers are of.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Words {
    /// What the problem is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// What a size counts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size_unit: Option<String>,
    /// What the work of a point counts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub throughput_unit: Option<String>,
}

/// The code that was run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Code {
    /// The commit that was checked out, if it lies in a git repository.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// Whether any file differed from that commit, or was untracked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dirty: Option<bool>,
    /// The version of each direct dependency, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub dependencies: BTreeMap<String, String>,
}

/// The circumstances of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunInfo {
    /// The machine that ran it.
    pub machine: Machine,
    /// The first line of `rustc --version`.
    pub compiler: String,
    /// Whether the build aligned loops. If not, small gaps may come from code layout.
    pub aligned_loops: bool,
    /// Its commit and its dependencies.
    #[serde(flatten)]
    pub code: Code,
    /// The seed of every generated input.
    pub seed: u64,
    /// The command that repeats the run.
    pub command: String,
    /// When it started, in RFC 3339.
    pub started: String,
    /// Whether it was a `--quick` run.
    pub quick: bool,
    /// What the reader should know, a sentence each: a missing tool, a budget that ran out.
    pub notes: Vec<String>,
    /// The build that it was compared with, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<Against>,
    /// In a baseline, the copy of the executable that made the run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub executable: Option<Executable>,
}

impl RunInfo {
    /// Sorts the runs of a problem that a baseline holds. A row is taken from the first that has it, and
    /// those on the same processor as the run `now` come first.
    pub fn order_as_baseline(&self, now: &Self) -> bool {
        self.machine.cpu != now.machine.cpu
    }
}

/// A bench target that a baseline keeps, so that later runs can time it beside their own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Executable {
    /// Its name, in the baseline's folder of executables.
    pub file: String,
    /// The problem's place in its `main!`.
    pub problem: usize,
    /// A hash of the source of its bakeoff. No other can drive it, or times calls in the same way.
    pub harness: String,
}

/// The build that a run's twins are of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Against {
    /// As it was typed. A twin's name is its contender's, `@` and this.
    pub revision: String,
    /// Its full hash, if it is a git revision.
    pub commit: Option<String>,
    /// The percentage by which a time may grow.
    pub fail_above: f64,
    /// Whether each pair of processes had its code in another order.
    pub shuffled_layouts: bool,
    /// What was not compared, a sentence each.
    pub notes: Vec<String>,
    /// The answers that changed as the problem allows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allowed: Vec<AllowedChange>,
}

impl Against {
    /// The name of a contender's twin.
    pub fn twin_of(&self, contender: &str) -> String {
        format!("{contender}@{}", self.revision)
    }
}

/// A machine, as far as it bears on speed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Machine {
    /// The processor's model name.
    pub cpu: String,
    /// The cores that the run could use.
    pub cores: usize,
    /// The operating system, as Rust names it.
    pub os: String,
    /// The architecture, as Rust names it.
    pub arch: String,
}
