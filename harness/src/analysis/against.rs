//! What changed since the commit that a run's twins were built from.

use std::cmp::Ordering;

use serde::Serialize;

use super::figure::Unit;
use super::gate::{Change, Effect, Side, status_change};
use super::metric::Metric;
use super::paired::{FLOOR, Ratio, median};
use super::problem::ProblemConclusions;
use crate::results::{Against, FailureReport, ProblemResults, Verdict};

/// Instruction counts within this factor of each other are the same work.
const SAME_WORK: f64 = 1.01;

/// Copies of one function at other addresses have differed by up to 1.39.
const BEYOND_LAYOUT: f64 = 1.5;

/// The problems of a report against their twins.
#[derive(Debug, Serialize)]
pub struct Revision<'a> {
    /// That of the first problem that has one.
    pub against: &'a Against,
    pub answers: Vec<Answers<'a>>,
    pub times: Vec<Times<'a>>,
    /// The slowdowns past the threshold, and the points that are no longer timed.
    pub changes: Vec<Change>,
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

/// A contender's figures at a point against its twin's. Each pair has the twin's first.
#[derive(Debug, Serialize)]
pub struct Times<'a> {
    pub problem: &'a str,
    pub title: String,
    pub shape: &'a str,
    pub size: usize,
    pub contender: &'a str,
    pub speed: Speed,
    /// Today's time as a multiple of the twin's.
    pub ratio: f64,
    pub interval: Option<[f64; 2]>,
    pub ns: [f64; 2],
    pub instructions: [Option<f64>; 2],
    pub heap_bytes: [Option<f64>; 2],
    pub setup_ns: [Option<f64>; 2],
    /// Whether the times differ and the instruction counts do not.
    pub is_same_work: bool,
    pub is_regression: bool,
    /// Whether a slowdown past the threshold is neither shown nor ruled out.
    pub is_open: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Speed {
    Faster,
    Slower,
    Same,
    Undecided,
}

impl<'a> Revision<'a> {
    /// There is none unless some problem ran with twins.
    pub fn new(problems: &[ProblemConclusions<'a>]) -> Option<Self> {
        let compared =
            (problems.iter()).filter_map(|it| Some((it, it.results.run.against.as_ref()?)));
        let mut revision = Self {
            against: compared.clone().next()?.1,
            answers: Vec::new(),
            times: Vec::new(),
            changes: Vec::new(),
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
        let obstacles = results
            .checked
            .faults
            .iter()
            .filter(|it| it.is_incomparable);
        (self.obstacles).extend(obstacles.map(|fault| (title.clone(), &*fault.message)));
        for note in &against.notes {
            if !self.notes.contains(&&**note) {
                self.notes.push(note);
            }
        }
        for own in problem
            .contenders
            .iter()
            .filter(|it| it.check.role.is_real())
        {
            let name = against.twin_of(own.name);
            let twin = problem
                .contenders
                .iter()
                .find(|it| it.name == name)
                .map(|it| it.check);
            let (mine, theirs) = (
                own.check.failure.as_ref(),
                twin.and_then(|it| it.failure.as_ref()),
            );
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
            });
        }
        for pair @ [old, new] in pairs(problem, against) {
            match Times::new(pair, against, comparisons) {
                Some(times) => {
                    self.changes
                        .extend(times.is_regression.then(|| times.change(pair)));
                    self.times.push(times);
                }
                // A failure is told of as such.
                None if old.row.measured().is_some() != new.row.measured().is_some()
                    && new.row.figures.is_some() =>
                {
                    self.changes.push(status_change(pair));
                }
                None => {}
            }
        }
    }
}

/// Each row that has a twin's, after that one.
fn pairs<'a, 'b>(problem: &'b ProblemConclusions<'a>, against: &Against) -> Vec<[Side<'a, 'b>; 2]> {
    let rows = (problem.points()).flat_map(|point| point.rows.iter().map(move |row| (point, row)));
    let pair = |(point, row): (&'b super::RankedPoint<'a>, &'b super::RankedRow<'a>)| {
        let twin = point.row(&against.twin_of(row.contender))?;
        Some([twin, row].map(|row| Side {
            problem,
            point,
            row,
        }))
    };
    rows.filter_map(pair).collect()
}

impl<'a> Times<'a> {
    fn new(
        pair @ [old, new]: [Side<'a, '_>; 2],
        against: &Against,
        comparisons: usize,
    ) -> Option<Self> {
        let (then, now) = (old.row.series()?, new.row.series()?);
        // A slow contender has few samples, and gets their whole range.
        let ratio = Ratio::at_most_its_range(now, then, comparisons);
        let speed = match ratio.order() {
            Some(Ordering::Less) => Speed::Faster,
            Some(Ordering::Greater) => Speed::Slower,
            Some(Ordering::Equal) => Speed::Same,
            None => Speed::Undecided,
        };
        let both = |metric: Metric| pair.map(|side| metric.of(side.row.measured()?));
        let is_same_work = matches!(speed, Speed::Faster | Speed::Slower)
            && matches!(both(Metric::Instructions), [Some(a), Some(b)] if a.max(b) < SAME_WORK * a.min(b));
        let limit = (1.0 + against.fail_above / 100.0).max(FLOOR);
        let may_be_layout =
            is_same_work && !against.shuffled_layouts && ratio.median < BEYOND_LAYOUT;
        let is_regression = speed == Speed::Slower && ratio.median > limit && !may_be_layout;
        let before = median(then.samples);
        Some(Self {
            problem: &new.problem.results.name,
            title: new.problem.title.clone(),
            shape: new.point.shape,
            size: new.point.size,
            contender: new.row.contender,
            speed,
            ratio: ratio.median,
            interval: ratio.interval,
            // So that the two give the ratio.
            ns: [before, before * ratio.median],
            instructions: both(Metric::Instructions),
            heap_bytes: both(Metric::PeakHeap),
            setup_ns: pair.map(|side| Some(side.row.measured()?.setup?.ns)),
            is_same_work,
            is_regression,
            is_open: !is_regression && ratio.interval.is_none_or(|[_, high]| high > limit),
        })
    }

    fn change(&self, pair: [Side; 2]) -> Change {
        let [before, after] = self.ns;
        super::gate::change(pair, "time", Effect::Regression).with_values(
            Unit::Nanoseconds,
            before,
            after,
        )
    }
}

/// The shapes and sizes at which a slowdown is neither shown nor ruled out, and seems likelier than not.
pub fn points_to_time_again(problem: &ProblemResults) -> Vec<(String, usize)> {
    let revision = Revision::new(&[ProblemConclusions::new(problem, &[])]);
    let times = revision.into_iter().flat_map(|it| it.times);
    let open = times.filter(|it| it.is_open && it.speed == Speed::Undecided && it.ratio > FLOOR);
    let mut points = Vec::from_iter(open.map(|it| (it.shape.to_owned(), it.size)));
    points.dedup();
    points
}
