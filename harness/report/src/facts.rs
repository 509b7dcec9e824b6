//! The conclusions as templates see them.

use analysis::{Conclusions, ProblemConclusions};
use minijinja::{Value, context};

/// The report as a whole, with what `each` gives for its problems.
pub fn report(conclusions: &Conclusions, each: impl Fn(&ProblemConclusions) -> Value) -> Value {
    let results = conclusions.results;
    context! {
        passed => conclusions.exit_code() == 0,
        complete => results.complete,
        missing => conclusions.missing,
        filter => results.filter,
        is_whole => results.is_whole(),
        comparison => conclusions.comparison,
        revision => conclusions.revision,
        diff => results.diff.as_ref().map(|it| super::diff::facts(results, it)),
        coverage => results.coverage.as_ref().map(|it| super::coverage::facts(results, it)),
        regressions => conclusions.regressions().collect::<Vec<_>>(),
        problems => conclusions.problems.iter().map(each).collect::<Value>(),
    }
}

pub fn problem(problem: &ProblemConclusions) -> Value {
    let uncaught =
        (problem.contenders.iter()).filter(|each| each.is_known_wrong() && !each.check.passed());
    context! {
        title => problem.title,
        passed => problem.passed(),
        run => problem.results.run,
        checked => problem.results.checked,
        warnings => problem.results.checked.warnings,
        has_failed => problem.has_failed(),
        has_only_changed => problem.judged().any(|it| it.has_changed) && problem.results.checked.faults.is_empty() && problem.judged().all(|it| it.has_changed || it.check.passed()),
        is_unverified => problem.judged().any(|it| it.verdict == results::Verdict::Unverified),
        rivals => problem.judged().collect::<Vec<_>>(),
        uncaught => uncaught.collect::<Vec<_>>(),
        words => problem.results.words,
        shapes => problem.shapes,
        corpora => problem.corpora(),
        repayments => problem.repayments(),
        leaders_by_repeats => problem.leaders_by_repeats(),
        unverified => problem.unverified(),
        users_of_malloc => problem.users_of_malloc(),
        overall => problem.overall,
        first => problem.placed(1),
        faster_where_timed => problem.faster_where_timed(),
        cheapest => problem.cheapest(),
        shared_limits => problem.shared_limits(),
        too_deep => problem.too_deep_for_a_thread(),
    }
}
