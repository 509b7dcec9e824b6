//! The regression gate: what changed since a baseline.

mod change;
mod counts;
mod gaps;
mod pair;
mod times;

pub use change::{Change, Effect};
pub(super) use counts::status_change;
pub(super) use pair::{Side, change};

use std::collections::BTreeSet;

use serde::Serialize;

use super::metric::Metric;
use super::problem::ProblemConclusions;
use crate::results::{ProblemResults, Results};
use crate::sorting::Sort;
use gaps::Gaps;

/// The percentage by which a figure may grow, unless `--fail-above` gives another.
pub const DEFAULT_FAIL_ABOVE: f64 = 10.0;

/// Reads the value of `--fail-above`: `10`, `2.5` or `10%`.
pub fn parse_percent(text: &str) -> Result<f64, String> {
    let number = text.trim().trim_end_matches('%').trim_end().parse().ok();
    number
        .filter(|percent: &f64| percent.is_finite() && *percent >= 0.0)
        .ok_or_else(|| "expected a percentage of 0 or more, such as 10".to_owned())
}

/// A baseline, and how far a run may fall behind it.
#[derive(Clone, Copy, Debug)]
pub struct Gate<'a> {
    /// The earlier results.
    pub baseline: &'a Results,
    /// The percentage by which a figure may grow.
    pub fail_above: f64,
}

/// A run against its baseline.
#[derive(Debug, Default, Serialize)]
pub struct Comparison {
    pub fail_above: f64,
    /// How many figures both have.
    pub compared: usize,
    /// The figures that moved by more than the threshold.
    pub changes: Vec<Change>,
    /// For each problem of this run, what could not be compared.
    gaps: Vec<Gaps>,
    /// The problems that only the baseline has.
    absent: Vec<String>,
}

impl Gate<'_> {
    /// The shapes on which a time looks worse, and may only have met another load.
    pub fn shapes_to_time_again(self, problem: &ProblemResults) -> BTreeSet<String> {
        let comparison = self.compare(&[ProblemConclusions::new(problem, &[])]);
        let open = comparison
            .changes
            .into_iter()
            .filter(Change::needs_new_times);
        open.map(|change| change.shape).collect()
    }
    pub(super) fn compare(self, problems: &[ProblemConclusions]) -> Comparison {
        // Each run by itself: an older one may hold a failure that has since been mended.
        let alone = |run| ProblemConclusions::new(run, &[]);
        let baseline: Vec<_> = self.baseline.problems.iter().map(alone).collect();
        let mut absent: Vec<_> = baseline
            .iter()
            .map(|old| old.results.name.clone())
            .collect();
        absent.retain(|old| problems.iter().all(|problem| problem.results.name != *old));
        absent.dedup();
        let mut comparison = Comparison {
            fail_above: self.fail_above,
            absent,
            ..Comparison::default()
        };
        for problem in problems {
            let (name, cpu) = (&problem.results.name, &problem.results.run.machine.cpu);
            let mut earlier: Vec<_> = (baseline.iter())
                .filter(|old| old.results.name == *name)
                .collect();
            // Where the baseline holds several runs of a problem, the same processor's comes first.
            earlier.order_by_key(|old| old.results.run.machine.cpu != *cpu);
            comparison.add(problem, &earlier);
        }
        comparison
    }
}

impl Comparison {
    pub fn with(&self, effect: Effect) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(move |it| it.effect == effect)
    }

    /// Compares every figure of `problem` with its `earlier` runs.
    fn add(&mut self, problem: &ProblemConclusions, earlier: &[&ProblemConclusions]) {
        let limit = self.fail_above / 100.0;
        let mut pairs = Vec::new();
        for (old, new) in pair::rows(problem, earlier) {
            for change in counts::non_finite_costs(old, new) {
                self.record(Some(change));
            }
            pairs.extend(old.map(|old| [old, new]));
        }
        let mut gaps = Gaps::new(problem, earlier, &pairs);
        for &pair in &pairs {
            let rows = match pair.map(|side| side.row.measured()) {
                [Some(old), Some(new)] => [old, new],
                [None, None] => continue,
                _ if !pair[0].is_understood() => {
                    // Listed, but not counted as compared.
                    self.changes
                        .push(pair::change(pair, "status", Effect::Inconclusive));
                    continue;
                }
                _ => {
                    self.record(Some(counts::status_change(pair)));
                    continue;
                }
            };
            for metric in Metric::BUILT_IN
                .into_iter()
                .chain([Metric::SetupHeap])
                .chain(Metric::costs(rows))
            {
                match rows.map(|row| metric.of(row)) {
                    [Some(old), Some(new)] => {
                        self.record(counts::count_change(pair, metric, [old, new], limit));
                    }
                    [None, None] => {}
                    _ if rows.iter().any(|row| metric.is_non_finite(row)) => {}
                    _ => gaps.one_sided_metrics.extend([metric.key()]),
                }
            }
            if problem.reference() != Some(pair[1].row.contender) {
                match times::ratios(pair, pairs.len()) {
                    Some(ratios) => self.record(times::time_change(pair, ratios, limit)),
                    None => gaps.times_not_compared += 1,
                }
            }
        }
        self.gaps.push(gaps);
    }

    /// Counts a figure as compared, and keeps its change if it has one.
    fn record(&mut self, change: Option<Change>) {
        self.compared += 1;
        self.changes.extend(change);
    }
}
