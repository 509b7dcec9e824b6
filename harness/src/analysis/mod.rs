//! Conclusions drawn from results: who leads where, how cost grows, and what changed.

mod field;
pub mod figure;
mod gate;
mod growth;
mod lead;
mod merge;
mod metric;
mod opening;
mod overall;
mod paired;
mod point;
pub mod sentence;
mod shape;
#[cfg(test)]
pub mod tests;

pub use field::{Entrant, Field};
pub use gate::{Change, Comparison, DEFAULT_FAIL_ABOVE, Effect, Gate, parse_percent};
pub use lead::Bisection;
pub use merge::merge;
pub use metric::Metric;
pub use overall::Place;
#[cfg(feature = "bench")]
pub use paired::median;
pub use paired::{Pace, rounds_needed};
pub use point::{Outcome, RankedPoint, RankedRow, Timing};
pub use sentence::Sentence;
pub use shape::Shape;

use crate::results::{ProblemResults, Results};

/// Everything that a report says.
#[derive(Debug)]
pub struct Conclusions<'a> {
    pub(crate) results: &'a Results,
    pub(crate) problems: Vec<ProblemConclusions<'a>>,
    pub(crate) comparison: Option<Comparison>,
}

/// The conclusions on one problem, from one run.
#[derive(Debug)]
pub struct ProblemConclusions<'a> {
    pub(crate) results: &'a ProblemResults,
    /// Its name, and which run this is if the results hold several of it.
    pub(crate) title: String,
    pub(crate) field: Field<'a>,
    pub(crate) shapes: Vec<Shape<'a>>,
    pub(crate) overall: Vec<Place<'a>>,
}

/// Draws the conclusions of a run, and compares it with a baseline if there is one.
pub fn analyse<'a>(results: &'a Results, gate: Option<Gate<'_>>) -> Conclusions<'a> {
    let problems: Vec<_> = (results.problems.iter())
        .map(|problem| ProblemConclusions::new(problem, &results.problems))
        .collect();
    let comparison = gate.map(|gate| gate.compare(results, &problems));
    Conclusions {
        results,
        problems,
        comparison,
    }
}

/// The next point to time, while any crossover of this problem can be placed more closely.
pub fn next_bisection(problem: &ProblemResults) -> Option<Bisection> {
    let field = Field::new(problem, &[]);
    let shapes = Shape::all(problem, &field);
    let mut crossovers = shapes.iter().flat_map(Shape::crossovers);
    crossovers.find_map(|crossover| crossover.next.clone())
}

impl Conclusions<'_> {
    /// 0 if all is well, 1 for a failed check or a regression, 2 if there was no problem to
    /// judge or nothing to compare with the baseline.
    pub fn exit_code(&self) -> u8 {
        let regressed = self.regressions().next().is_some();
        if regressed || !self.problems.iter().all(ProblemConclusions::passed) {
            1
        } else if self.problems.is_empty() || self.has_useless_baseline() {
            2
        } else {
            0
        }
    }

    pub(crate) fn regressions(&self) -> impl Iterator<Item = &Change> {
        (self.comparison.iter()).flat_map(|comparison| comparison.with(Effect::Regression))
    }

    pub(crate) fn has_useless_baseline(&self) -> bool {
        (self.comparison.as_ref()).is_some_and(|comparison| comparison.compared == 0)
    }
}

impl<'a> ProblemConclusions<'a> {
    fn new(results: &'a ProblemResults, all: &'a [ProblemResults]) -> Self {
        let runs: Vec<_> = all
            .iter()
            .filter(|other| other.name == results.name)
            .collect();
        let title = match runs.iter().position(|run| std::ptr::eq(*run, results)) {
            Some(index) if runs.len() > 1 => {
                format!("{} (run {} of {})", results.name, index + 1, runs.len())
            }
            _ => results.name.clone(),
        };
        let field = Field::new(results, &runs);
        let shapes = Shape::all(results, &field);
        let overall = overall::places(&field, &shapes);
        Self {
            results,
            title,
            field,
            shapes,
            overall,
        }
    }

    /// The declared points of every shape.
    pub fn points(&self) -> impl Iterator<Item = &RankedPoint<'a>> {
        self.shapes.iter().flat_map(|shape| &shape.points)
    }

    /// Those who hold this place in the overall ranking.
    pub fn placed(&self, place: usize) -> Vec<&'a str> {
        let holders = self.overall.iter().filter(|each| each.place == place);
        holders.map(|each| each.contender).collect()
    }

    /// Whether the description is sound and every contender did what its role asks.
    pub fn passed(&self) -> bool {
        self.results.checked.passed() && self.field.rivals().all(|rival| rival.is_ranked())
    }
}
