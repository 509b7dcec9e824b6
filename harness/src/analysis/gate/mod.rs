//! The regression gate: what changed since a baseline.

mod rows;
mod times;

use std::collections::HashSet;

use serde::Serialize;

use super::point::RankedPoint;
use super::sentence::{Sentence, by_number, list, name, names, say};
use super::{ProblemConclusions, figure};
use crate::results::Results;
use rows::Pair;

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
#[derive(Debug)]
pub struct Comparison {
    pub fail_above: f64,
    /// How many figures both have.
    pub compared: usize,
    /// The figures that moved by more than the threshold.
    pub changes: Vec<Change>,
    /// What was added, removed or could not be compared.
    pub notes: Vec<Sentence>,
}

/// One figure of one row that moved by more than the threshold.
#[derive(Debug, Serialize)]
pub struct Change {
    pub problem: String,
    pub shape: String,
    pub size: usize,
    pub contender: String,
    /// A key of a row in `summary.json`, `cost:NAME` or `time_ratio`.
    pub metric: String,
    pub before: Option<f64>,
    pub after: Option<f64>,
    /// The growth, unless it was from 0 or has no number.
    pub percent: Option<f64>,
    /// All of that in words.
    pub description: String,
    /// The title of its problem, which tells merged runs apart.
    #[serde(skip)]
    pub title: String,
    #[serde(skip)]
    pub effect: Effect,
}

/// What a change means for the gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It fails the gate.
    Regression,
    /// It looks worse, but has a likely cause other than the contender's code.
    Inconclusive,
    /// It is better.
    Improvement,
}

impl Gate<'_> {
    pub(super) fn compare(self, results: &Results, problems: &[ProblemConclusions]) -> Comparison {
        // Each run by itself: an older one may hold a failure that has since been mended.
        let alone = |run| ProblemConclusions::new(run, std::slice::from_ref(run));
        let baseline: Vec<_> = self.baseline.problems.iter().map(alone).collect();
        let mut comparison = Comparison {
            fail_above: self.fail_above,
            compared: 0,
            changes: Vec::new(),
            notes: Vec::new(),
        };
        for problem in problems {
            let mut earlier: Vec<_> = baseline
                .iter()
                .filter(|old| old.results.name == problem.results.name)
                .collect();
            // Where the baseline holds several runs of a problem, the same processor's comes first.
            earlier
                .sort_by_key(|old| old.results.run.machine.cpu != problem.results.run.machine.cpu);
            comparison.add(problem, &earlier);
        }
        let mut absent: Vec<_> = baseline
            .iter()
            .map(|old| old.results.name.as_str())
            .collect();
        absent.retain(|old| problems.iter().all(|problem| problem.results.name != *old));
        absent.dedup();
        if !absent.is_empty() {
            let label = if results.is_whole() {
                "Problems removed: "
            } else {
                "Problems not in this run: "
            };
            comparison.notes.push(say!(label, names(&absent), "."));
        }
        comparison
    }
}

impl Comparison {
    pub fn with(&self, effect: Effect) -> impl Iterator<Item = &Change> {
        self.changes
            .iter()
            .filter(move |change| change.effect == effect)
    }

    /// The outcome in a sentence or two.
    pub fn headline(&self) -> String {
        let (figures, limit) = (figure::counted(self.compared, "figure"), self.fail_above);
        let outcome = match self.with(Effect::Regression).count() {
            0 if self.compared == 0 => "Nothing was compared: the baseline has no figure for any \
                                        problem, shape, size and contender of this run."
                .to_owned(),
            0 => format!("No regression above {limit}% in {figures} compared with the baseline."),
            found => format!(
                "{} above {limit}% in {figures} compared with the baseline.",
                figure::counted(found, "regression")
            ),
        };
        match self.with(Effect::Inconclusive).count() {
            0 => outcome,
            doubts => format!(
                "{outcome} {} for the worse {} inconclusive.",
                figure::counted(doubts, "change"),
                by_number(doubts, "is", "are")
            ),
        }
    }

    fn add(&mut self, problem: &ProblemConclusions, earlier: &[&ProblemConclusions]) {
        let mut notes = Vec::new();
        if earlier.is_empty() {
            notes.push(say!("added since the baseline"));
        } else {
            let pairs = pairs(problem, earlier);
            let (mut lost, mut times_lost) = (Vec::new(), 0);
            for pair in &pairs {
                let figures = pair.figures(self.fail_above, pairs.len());
                self.compared += figures.compared;
                self.changes.extend(figures.changes);
                lost.extend(figures.lost);
                times_lost += usize::from(figures.is_time_lost);
            }
            notes.extend(roster_notes(problem, earlier));
            notes.extend(coverage_notes(problem, earlier, lost));
            notes.extend((times_lost > 0).then(|| {
                say!(
                    "time was not compared in ",
                    figure::counted(times_lost, "row"),
                    ", where the reference was not timed or the rounds were too few"
                )
            }));
            notes.extend(circumstance_notes(&pairs));
        }
        let titled = notes
            .into_iter()
            .map(|note| say!(name(&problem.title), ": ", note, "."));
        self.notes.extend(titled);
    }
}

fn same_point<'p, 'a>(
    problem: &'p ProblemConclusions<'a>,
    like: &RankedPoint,
) -> Option<&'p RankedPoint<'a>> {
    problem
        .points()
        .find(|point| point.size == like.size && point.point.shape == like.point.shape)
}

/// Each row of `problem` with its counterpart in the first of `earlier` that has one.
fn pairs<'a>(problem: &'a ProblemConclusions, earlier: &[&'a ProblemConclusions]) -> Vec<Pair<'a>> {
    let rows = problem
        .points()
        .flat_map(|point| point.rows.iter().map(move |row| (point, row)));
    rows.filter_map(|(point, row)| {
        earlier.iter().find_map(|&old| {
            let old_point = same_point(old, point)?;
            Some(Pair {
                old: rows::Side {
                    problem: old,
                    point: old_point,
                    row: old_point.row(row.contender)?,
                },
                new: rows::Side {
                    problem,
                    point,
                    row,
                },
            })
        })
    })
    .collect()
}

/// The contenders that only one side has.
fn roster_notes(problem: &ProblemConclusions, earlier: &[&ProblemConclusions]) -> Vec<Sentence> {
    let now: Vec<_> = problem.field.rivals().map(|rival| rival.name).collect();
    let mut then: Vec<_> = earlier
        .iter()
        .flat_map(|old| old.field.rivals())
        .map(|rival| rival.name)
        .collect();
    then.sort_unstable();
    then.dedup();
    [
        (&now, &then, " not in the baseline (added)"),
        (&then, &now, " not in this run (removed or filtered out)"),
    ]
    .into_iter()
    .filter_map(|(these, those, what)| {
        let only: Vec<_> = these
            .iter()
            .copied()
            .filter(|name| !those.contains(name))
            .collect();
        (!only.is_empty()).then(|| say!(names(&only), by_number(only.len(), " is", " are"), what))
    })
    .collect()
}

/// The points and the kinds of figure that only one side has.
fn coverage_notes(
    problem: &ProblemConclusions,
    earlier: &[&ProblemConclusions],
    mut lost: Vec<String>,
) -> Vec<Sentence> {
    let new = problem
        .points()
        .filter(|point| earlier.iter().all(|old| same_point(old, point).is_none()));
    let gone: HashSet<_> = (earlier.iter().flat_map(|old| old.points()))
        .filter(|point| same_point(problem, point).is_none())
        .map(|point| (&point.point.shape, point.size))
        .collect();
    let mut notes: Vec<_> = [(new.count(), "this run"), (gone.len(), "the baseline")]
        .into_iter()
        .filter(|&(points, _)| points > 0)
        .map(|(points, side)| say!(figure::counted(points, "point"), " only in ", side))
        .collect();
    lost.sort_unstable();
    lost.dedup();
    if !lost.is_empty() {
        let lost: Vec<_> = lost.iter().map(String::as_str).collect();
        notes.push(say!(
            "some rows have ",
            names(&lost),
            " on one side only, which could not be compared"
        ));
    }
    notes
}

/// What besides the code differs between the runs.
fn circumstance_notes(pairs: &[Pair]) -> Option<Sentence> {
    let runs = || {
        pairs
            .iter()
            .map(|pair| (&pair.old.problem.results.run, &pair.new.problem.results.run))
    };
    let differences = [
        (
            "processor",
            runs().any(|(old, new)| old.machine.cpu != new.machine.cpu),
        ),
        (
            "compiler",
            runs().any(|(old, new)| old.compiler != new.compiler),
        ),
        ("seed", runs().any(|(old, new)| old.seed != new.seed)),
    ];
    let differing: Vec<_> = differences
        .iter()
        .filter(|(_, differs)| *differs)
        .map(|(what, _)| *what)
        .collect();
    (!differing.is_empty()).then(|| {
        say!(
            "the baseline had another ",
            list(differing),
            ", which can move figures by itself"
        )
    })
}
