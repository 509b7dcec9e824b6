//! Who may be ranked.

use crate::results::{ContenderCheck, ProblemResults, Role, Status, Verdict};

/// The contenders of a problem, in the order they were declared.
#[derive(Debug)]
pub struct Field<'a> {
    pub entrants: Vec<Entrant<'a>>,
}

/// A contender, and whether anything bars it from the ranking.
#[derive(Debug)]
pub struct Entrant<'a> {
    pub name: &'a str,
    pub check: &'a ContenderCheck,
    /// Its verdict in this run, counting the measured sizes.
    pub verdict: Verdict,
    /// Whether any run of the problem in these results caught it.
    pub failed_anywhere: bool,
}

impl<'a> Field<'a> {
    /// The field of `problem`. A failure in any of its other `runs` also bars a contender.
    pub fn new(problem: &'a ProblemResults, runs: &[&ProblemResults]) -> Self {
        let entrants = problem.checked.contenders.iter().map(|check| {
            let own = failure(problem, &check.name);
            Entrant {
                name: &check.name,
                check,
                verdict: own.unwrap_or(check.verdict),
                failed_anywhere: own.is_some()
                    || runs.iter().any(|run| failure(run, &check.name).is_some()),
            }
        });
        Self {
            entrants: entrants.collect(),
        }
    }

    /// The reference and its rivals: all but the known-wrong.
    pub fn rivals(&self) -> impl Iterator<Item = &Entrant<'a>> {
        self.entrants
            .iter()
            .filter(|entrant| entrant.check.role != Role::KnownWrong)
    }

    /// The planted mistakes.
    pub fn known_wrong(&self) -> impl Iterator<Item = &Entrant<'a>> {
        self.entrants
            .iter()
            .filter(|entrant| entrant.check.role == Role::KnownWrong)
    }

    /// The names of those who may be ranked.
    pub fn ranked(&self) -> impl Iterator<Item = &'a str> {
        self.rivals()
            .filter(|rival| rival.is_ranked())
            .map(|rival| rival.name)
    }

    /// A contender's place in the order of declaration, known-wrong ones aside.
    pub fn index(&self, name: &str) -> Option<usize> {
        self.rivals().position(|rival| rival.name == name)
    }

    pub fn reference(&self) -> Option<&'a str> {
        let reference = self
            .rivals()
            .find(|rival| rival.check.role == Role::Reference);
        reference.map(|reference| reference.name)
    }
}

impl Entrant<'_> {
    pub fn is_ranked(&self) -> bool {
        self.check.role != Role::KnownWrong
            && self.verdict == Verdict::Agrees
            && !self.failed_anywhere
    }
}

/// How a contender failed in one run, if it did. A failed row outweighs a clean check.
fn failure(problem: &ProblemResults, name: &str) -> Option<Verdict> {
    let checks = problem.checked.contenders.iter();
    let checked = checks
        .filter(|check| check.name == name && check.verdict.is_failure())
        .map(|check| check.verdict);
    let measured = (problem.points.iter().flat_map(|point| &point.rows))
        .filter(|row| row.contender == name && row.status == Status::Failed)
        .map(|row| row.ran_out.unwrap_or(Verdict::WrongAnswer));
    checked.chain(measured).next()
}
