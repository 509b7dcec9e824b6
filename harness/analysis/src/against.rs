//! What changed since the commit that a run's twins were built from.

use results::{Against, AllowedChange, FailureReport, Verdict};
use serde::Serialize;
use statistics::Rule;

use super::gate::{Figures, Side};
use super::problem::ProblemConclusions;

/// The problems of a report against their twins.
#[derive(Debug, Serialize)]
pub struct Revision<'a> {
    /// That of the first problem that has one.
    pub against: &'a Against,
    pub answers: Vec<Answers<'a>>,
    #[serde(flatten)]
    pub figures: Figures,
    /// Each problem that could not be compared, with the reason.
    pub obstacles: Vec<(String, &'a str)>,
    pub notes: Vec<&'a str>,
}

/// A contender's answers against its twin's.
#[derive(Debug, Serialize)]
pub struct Answers<'a> {
    pub problem: &'a str,
    pub title: String,
    pub contender: &'a str,
    pub outcome: Outcome,
    pub has_twin: bool,
    /// The cases on which both answered alike.
    pub cases: u64,
    /// The twin's, which is a failure if it was mended.
    pub verdict: Verdict,
    /// The contender's if its answer changed, and the twin's if that failed.
    pub failure: Option<&'a FailureReport>,
    pub allowed: Vec<&'a AllowedChange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Same,
    Changed,
    /// The twin fails somewhere, and the contender does not. All other answers are the same.
    Mended,
    /// The contender fails the check in some other way.
    Failed,
    NotCompared,
}

impl<'a> Revision<'a> {
    /// There is none unless some problem ran with twins.
    pub fn new(problems: &[ProblemConclusions<'a>]) -> Option<Self> {
        let compared =
            (problems.iter()).filter_map(|it| Some((it, it.results.run.against.as_ref()?)));
        let mut revision = Self {
            against: compared.clone().next()?.1,
            answers: Vec::new(),
            figures: Figures::default(),
            obstacles: Vec::new(),
            notes: Vec::new(),
        };
        let count = |(problem, against)| pairs(problem, against).len();
        let comparisons = compared.clone().map(count).sum();
        compared.for_each(|(problem, against)| revision.add(problem, against, comparisons));
        Some(revision)
    }

    /// Whether a comparison that was asked for could not be made.
    pub fn is_incomplete(&self) -> bool {
        let is_missing = |it: &Answers| it.outcome == Outcome::NotCompared;
        !self.obstacles.is_empty()
            || self.answers.iter().all(is_missing)
            || self.answers.iter().any(|it| it.has_twin && is_missing(it))
    }

    fn add(&mut self, problem: &ProblemConclusions<'a>, against: &'a Against, comparisons: usize) {
        let (results, title) = (problem.results, &problem.title);
        let obstacles = (results.checked.faults.iter()).filter(|it| it.is_incomparable);
        (self.obstacles).extend(obstacles.map(|fault| (title.clone(), &*fault.message)));
        for note in &against.notes {
            if !self.notes.contains(&&**note) {
                self.notes.push(note);
            }
        }
        let all = problem.contenders.iter();
        for own in all.clone().filter(|it| it.check.role.is_real()) {
            let name = against.twin_of(own.name);
            let twin = all.clone().find(|it| it.name == name).map(|it| it.check);
            let [mine, theirs] = [Some(own.check), twin].map(|it| it?.failure.as_ref());
            let cases = twin.map_or(0, |it| it.cases_compared);
            let (outcome, failure) = match (mine, theirs) {
                (Some(mine), _) if mine.expected_by == Some(name) => (Outcome::Changed, Some(mine)),
                _ if own.verdict.is_failure() => (Outcome::Failed, None),
                _ if own.verdict != Verdict::Agrees => (Outcome::NotCompared, None),
                _ if cases == 0 => (Outcome::NotCompared, theirs),
                (_, Some(theirs)) => (Outcome::Mended, Some(theirs)),
                _ => (Outcome::Same, None),
            };
            self.answers.push(Answers {
                problem: &results.name,
                title: title.clone(),
                contender: own.name,
                outcome,
                has_twin: twin.is_some(),
                cases,
                verdict: twin.map_or(Verdict::Skipped, |it| it.verdict),
                failure,
                allowed: (against.allowed.iter().filter(|it| it.contender == own.name)).collect(),
            });
        }
        let rule = Rule {
            fail_above: against.fail_above,
            comparisons,
            has_layouts: against.shuffled_layouts,
        };
        // A failure is told of as such.
        for [old, new] in pairs(problem, against) {
            if new.row.figures.is_some() {
                self.figures.add((Some(old), new), old.row.series(), rule);
            }
        }
    }
}

/// Each row that has a twin's, after that one.
fn pairs<'a, 'b>(problem: &'b ProblemConclusions<'a>, against: &Against) -> Vec<[Side<'a, 'b>; 2]> {
    let pair = |new: Side<'a, 'b>| {
        let row = new.point.row(&against.twin_of(new.row.contender))?;
        Some([Side { row, ..new }, new])
    };
    Side::all(problem).filter_map(pair).collect()
}
