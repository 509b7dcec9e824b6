//! What generated calls found of two builds of some libraries.

use serde::{Deserialize, Serialize};

use super::{Rounds, SourceFile};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    /// The two builds, as they were typed.
    pub old: String,
    pub new: String,
    pub seed: u64,
    /// How many sequences of calls both answered.
    pub cases: u64,
    /// Whether the compared packages have the same files and arguments in both.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub same_source: bool,
    pub items: Vec<Item>,
    /// Those that fail the run come first, and of each kind the smallest.
    pub changes: Vec<Change>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub timings: Vec<Timing>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub untimed: Vec<Untimed>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bisect: Option<Bisect>,
}

/// A benchmark or a generated call, timed in turns on both builds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub package: String,
    pub name: String,
    pub source: TimingSource,
    /// The old build's, and the new one's.
    pub rounds: [Rounds; 2],
    /// The percentage by which it may grow.
    pub fail_above: f64,
    /// How many intervals have to hold together with its own.
    pub comparisons: usize,
    /// Whether a slowdown was meant.
    pub allowed: bool,
    /// Whether the benchmark's own source differs between the builds.
    pub was_edited: bool,
    /// The statements of a generated call.
    pub code: Vec<String>,
    /// If it has regressed: the functions whose instructions grew most, each with its counts for one iteration.
    pub grew: Vec<(String, [u64; 2])>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TimingSource {
    Generated,
    Criterion,
    Divan,
    #[serde(other)]
    Unknown,
}

/// A benchmark, or a whole target of them, that has no times to compare.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Untimed {
    pub package: String,
    pub name: String,
    /// As a clause.
    pub reason: String,
    /// Whether it crashes or hangs only in the new build, and that was not allowed.
    pub fails: bool,
}

/// Where in the history between the two builds a change came.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bisect {
    /// There is none if nothing has changed.
    pub commit: Option<String>,
    pub subject: String,
    /// The commits that were tried, and do not build or whose times stay undecided.
    pub skipped: Vec<String>,
    /// Those of them that may be the first, in place of `commit`.
    pub alternatives: Vec<String>,
}

/// A public function or method.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub package: String,
    pub path: String,
    pub status: ItemStatus,
    /// Why it was skipped, as a clause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Its old signature and its new one, if they differ.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signatures: Option<[String; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ItemStatus {
    /// It was called, and its answers were compared.
    Same,
    Changed,
    Added,
    Removed,
    /// So is one whose status a later release wrote.
    #[serde(other)]
    Skipped,
}

/// The smallest case of one cause.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub package: String,
    pub item: String,
    /// The other items that differ for that cause.
    pub also: Vec<String>,
    /// Every item that the case calls.
    pub calls: Vec<String>,
    /// The statements that come before the `expression`, whose value was `old` and is `new`.
    pub code: Vec<String>,
    pub expression: String,
    pub old: String,
    pub new: String,
    /// Whether a caller may not rely on what differs.
    pub minor: bool,
    /// Whether it was meant.
    pub allowed: bool,
    /// There is none unless it was seen to pass on the old build and to fail on the new.
    pub test: Option<Test>,
    /// The changed lines that the case runs.
    pub ran: Vec<SourceFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    /// From the report's folder.
    pub path: String,
    pub source: String,
}

impl Change {
    pub fn fails(&self) -> bool {
        !self.minor && !self.allowed
    }
}

impl Diff {
    /// One that has found nothing yet.
    pub fn new([old, new]: [&str; 2], seed: u64) -> Self {
        Self {
            old: old.to_owned(),
            new: new.to_owned(),
            seed,
            cases: 0,
            same_source: false,
            items: Vec::new(),
            changes: Vec::new(),
            timings: Vec::new(),
            untimed: Vec::new(),
            bisect: None,
        }
    }

    /// How many items were called and compared.
    pub fn compared(&self) -> usize {
        let is_compared = |it: &&Item| matches!(it.status, ItemStatus::Same | ItemStatus::Changed);
        self.items.iter().filter(is_compared).count()
    }

    /// Adds that of another run. An item that both have has changed if either says so, and was compared if either did that.
    pub fn merge(&mut self, other: Self) {
        self.cases += other.cases;
        self.same_source &= other.same_source;
        self.timings.extend(other.timings);
        for it in other.untimed {
            self.untimed
                .extend((!self.untimed.contains(&it)).then_some(it));
        }
        self.bisect = self.bisect.take().or(other.bisect);
        self.items.extend(other.items);
        let rank = |it: &Item| {
            (
                it.status != ItemStatus::Changed,
                it.status != ItemStatus::Same,
            )
        };
        (self.items)
            .sort_by(|a, b| (&a.package, &a.path, rank(a)).cmp(&(&b.package, &b.path, rank(b))));
        (self.items).dedup_by(|a, b| (&a.package, &a.path) == (&b.package, &b.path));
        self.changes.extend(other.changes);
        let size = |it: &Change| {
            it.code
                .iter()
                .chain([&it.expression])
                .map(String::len)
                .sum::<usize>()
        };
        (self.changes).sort_by_cached_key(|it| {
            (
                it.minor,
                it.allowed,
                it.code.len(),
                size(it),
                it.expression.clone(),
            )
        });
        self.changes.dedup();
    }
}
