//! Conclusions drawn from results: who leads where, how cost grows, and what changed.
//!
//! They are data. `report` puts them into words.

mod against;
mod contender;
mod crossover;

mod gate;
mod group;
mod growth;

mod lead;
mod merge;
mod metric;
mod missing;
mod overall;

mod point;
mod problem;
mod setup;
mod shape;
mod stack;
#[cfg(test)]
mod tests;
mod timing;

pub use against::Revision;
pub use contender::ContenderStatus;
pub use crossover::{Bisection, Crossover};
pub use gate::{Change, Comparison, DEFAULT_FAIL_ABOVE, Effect, Gate, Speed, Times, parse_percent};
pub use group::grouped;

pub use merge::merge;
pub use metric::Metric;
pub use missing::{missing, missing_from_baseline};
pub use point::{RankedPoint, RankedRow};
pub use problem::ProblemConclusions;
pub use setup::Repayment;
pub use shape::ShapeConclusions;
pub use stack::DEFAULT_STACK_BYTES;
pub use timing::JudgedTiming;

use results::{ProblemResults, Results};

/// Everything that a report says.
#[derive(Debug)]
pub struct Conclusions<'a> {
    pub results: &'a Results,
    pub problems: Vec<ProblemConclusions<'a>>,
    pub comparison: Option<Comparison>,
    pub revision: Option<Revision<'a>>,
    /// What the results should hold, and do not.
    pub missing: Vec<String>,
}

/// Draws the conclusions of a run, and compares it with a baseline if there is one.
pub fn analyse<'a>(results: &'a Results, gate: Option<Gate<'_>>) -> Conclusions<'a> {
    let problems: Vec<_> = (results.problems.iter())
        .map(|problem| ProblemConclusions::new(problem, &results.problems))
        .collect();
    let comparison = gate.map(|gate| gate.compare(&problems));
    Conclusions {
        results,
        revision: Revision::new(&problems),
        problems,
        comparison,
        missing: Vec::new(),
    }
}

/// The next point to time, while any crossover of this problem can be placed more closely.
pub fn next_bisection(problem: &ProblemResults) -> Option<Bisection> {
    let shapes = ProblemConclusions::new(problem, &[]).shapes;
    let mut crossovers = shapes.iter().flat_map(ShapeConclusions::crossovers);
    crossovers.find_map(|crossover| crossover.next.clone())
}

impl Conclusions<'_> {
    /// The same, for results that should have held these problems or parts too.
    #[must_use]
    pub fn lacking(self, missing: Vec<String>) -> Self {
        Self { missing, ..self }
    }

    /// 0 if all is well, 1 for a failed check or a regression, 2 if there was no problem to
    /// judge, nothing to compare with the baseline or the twin, or something is missing.
    pub fn exit_code(&self) -> u8 {
        let regressed = self.regressions().next().is_some();
        let compared = self.comparison.as_ref().map(|it| it.figures.compared);
        let is_incomparable = self.revision.iter().any(Revision::is_incomplete);
        let lacks_lines =
            self.results.complete && self.results.coverage.iter().any(|it| it.fails());
        let diff = self.results.diff.as_ref();
        let has_changed = diff.is_some_and(|it| {
            it.changes.iter().any(results::Change::fails)
                || it.untimed.iter().any(|it| it.fails)
                || JudgedTiming::all(it).iter().any(JudgedTiming::fails)
        });
        if regressed
            || has_changed
            || lacks_lines
            || self.problems.iter().any(ProblemConclusions::has_failed)
        {
            1
        } else if (self.problems.is_empty()
            && diff.is_none_or(|it| it.compared() + it.timings.len() == 0))
            || compared == Some(0)
            || is_incomparable
            || !self.missing.is_empty()
        {
            2
        } else {
            0
        }
    }

    pub fn regressions(&self) -> impl Iterator<Item = &Change> {
        let since_baseline = self.comparison.iter().map(|it| &it.figures);
        let all = since_baseline.chain(self.revision.iter().map(|it| &it.figures));
        all.flat_map(|it| it.with(Effect::Regression))
    }
}
