//! The regression gate, and what it makes of a baseline.

mod change;
mod counts;
mod figures;
mod gaps;
mod pair;
mod times;

pub use change::{Change, Effect};
pub use figures::Figures;
pub(super) use pair::Side;
use statistics::Rule;
pub(super) use times::effect;
pub use times::{Speed, Times};

use results::Results;
use serde::Serialize;
use statistics::Series;

use super::problem::ProblemConclusions;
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
    #[serde(flatten)]
    pub figures: Figures,
    /// For each problem of this run, what could not be compared.
    gaps: Vec<Gaps>,
    /// The problems that only the baseline has.
    absent: Vec<String>,
}

impl Gate<'_> {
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
        let rows = problems.iter().flat_map(Side::all);
        let timed = rows.filter_map(|it| it.row.measured()?.baseline.as_ref());
        let rule = Rule {
            fail_above: self.fail_above,
            comparisons: timed.count(),
            has_layouts: false,
        };
        for problem in problems {
            let mut earlier = Vec::from_iter(&baseline);
            earlier.retain(|old| old.results.name == problem.results.name);
            earlier.sort_by_key(|old| old.results.run.order_as_baseline(&problem.results.run));
            comparison.add(problem, &earlier, rule);
        }
        comparison
    }
}

impl Comparison {
    /// Compares every figure of `problem` with its `earlier` runs.
    fn add(&mut self, problem: &ProblemConclusions, earlier: &[&ProblemConclusions], rule: Rule) {
        let rows = pair::rows(problem, earlier);
        let pairs = Vec::from_iter(rows.iter().filter_map(|&(old, new)| Some([old?, new])));
        let mut gaps = Gaps::new(problem, earlier, &pairs);
        for (old, new) in rows {
            // Stored times were taken under another load, and say nothing. Only those count which the
            // executable of this very baseline gave beside today's.
            let kept = old.and_then(|it| Some(&it.problem.results.run.executable.as_ref()?.file));
            let timed = new.row.measured().and_then(|it| it.baseline.as_ref());
            let timed = timed.filter(|it| Some(&it.executable) == kept);
            let times = timed.map(|it| Series::of(&it.rounds));
            (gaps.one_sided_metrics).extend(self.figures.add((old, new), times, rule));
        }
        self.gaps.push(gaps);
    }
}
