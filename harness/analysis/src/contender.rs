//! Who may be ranked.

use results::{ContenderCheck, FailureReport, ProblemResults, Role, Status, Verdict};
use serde::Serialize;

/// A contender, and whether it may be ranked.
#[derive(Debug, Serialize)]
pub struct ContenderStatus<'a> {
    pub name: &'a str,
    pub check: &'a ContenderCheck,
    /// Each failure of that check, after its verdict.
    pub failures: Vec<(Verdict, &'a FailureReport)>,
    /// Whether the first of those is only that its answer is not its twin's.
    pub has_changed: bool,
    /// Its verdict in this run, counting the measured sizes.
    pub verdict: Verdict,
    /// Whether it agrees, is not known to be wrong, and failed in no other run of the problem.
    /// A twin is ranked wherever it was timed.
    pub is_ranked: bool,
    /// Whether its check was stopped after it had been compared on some cases.
    pub was_cut_short: bool,
}

impl<'a> ContenderStatus<'a> {
    /// A contender of `problem`. A failure in any of the problem's `runs` leaves it unranked.
    pub fn new(
        check: &'a ContenderCheck,
        problem: &ProblemResults,
        runs: &[&ProblemResults],
    ) -> Self {
        let verdict = failure(problem, &check.name).unwrap_or(check.verdict);
        Self {
            name: &check.name,
            check,
            failures: check.failures().collect(),
            has_changed: check.failure.as_ref().is_some_and(|it| it.is_change),
            verdict,
            is_ranked: check.role.outlasts_failure()
                || (check.role != Role::KnownWrong
                    && verdict.passes()
                    && runs.iter().all(|run| failure(run, &check.name).is_none())),
            was_cut_short: verdict == Verdict::Skipped && check.cases_compared > 0,
        }
    }

    pub fn is_known_wrong(&self) -> bool {
        self.check.role == Role::KnownWrong
    }
}

/// How a contender failed in one run, if it did. A failed row outweighs a clean check, and what
/// this release cannot read may be a failure too.
fn failure(problem: &ProblemResults, name: &str) -> Option<Verdict> {
    let checked = (problem.checked.contenders.iter())
        .filter(|check| check.name == name)
        .map(|check| match check.role {
            Role::Unknown => Verdict::Unknown,
            _ => check.verdict,
        });
    let measured = (problem.points.iter().flat_map(|point| &point.rows))
        .filter(|row| row.contender == name)
        .filter_map(|row| match row.status {
            Status::Failed => row
                .ran_out
                .filter(|verdict| verdict.is_failure())
                .or(Some(Verdict::WrongAnswer)),
            Status::Unknown => Some(Verdict::Unknown),
            _ => None,
        });
    checked.chain(measured).find(|verdict| verdict.is_failure())
}
