//! What a comparison with the baseline could not cover.

use std::collections::BTreeSet;

use serde::Serialize;

use super::pair::Side;
use crate::problem::ProblemConclusions;

/// What only one side has of a problem, and what differs besides the code.
#[derive(Debug, Default, Serialize)]
pub struct Gaps {
    title: String,
    /// Whether the baseline lacks the problem altogether. The rest then says nothing.
    is_new: bool,
    contenders_added: Vec<String>,
    contenders_removed: BTreeSet<String>,
    points_added: usize,
    points_removed: usize,
    /// The keys of the metrics that some row has on one side only.
    pub one_sided_metrics: BTreeSet<String>,
    other_processor: bool,
    other_compiler: bool,
    other_seed: bool,
}

impl Gaps {
    /// Those that show before any figure of the `pairs` is compared.
    pub fn new(
        problem: &ProblemConclusions,
        earlier: &[&ProblemConclusions],
        pairs: &[[Side; 2]],
    ) -> Self {
        let names = |problem: &ProblemConclusions| -> Vec<String> {
            problem.rivals().map(|it| it.name.to_owned()).collect()
        };
        let now = names(problem);
        let then: Vec<_> = earlier.iter().flat_map(|old| names(old)).collect();
        let added = (problem.points())
            .filter(|point| earlier.iter().all(|old| old.point_like(point).is_none()));
        let removed: BTreeSet<_> = (earlier.iter().flat_map(|old| old.points()))
            .filter(|point| problem.point_like(point).is_none())
            .map(|point| (point.shape, point.size))
            .collect();
        let run = &problem.results.run;
        let old_runs = || pairs.iter().map(|[old, _]| &old.problem.results.run);
        Self {
            title: problem.title.clone(),
            is_new: earlier.is_empty(),
            contenders_added: now
                .iter()
                .filter(|it| !then.contains(it))
                .cloned()
                .collect(),
            contenders_removed: then.into_iter().filter(|it| !now.contains(it)).collect(),
            points_added: added.count(),
            points_removed: removed.len(),
            other_processor: old_runs().any(|old| old.machine.cpu != run.machine.cpu),
            other_compiler: old_runs().any(|old| old.compiler != run.compiler),
            other_seed: old_runs().any(|old| old.seed != run.seed),
            ..Self::default()
        }
    }
}
