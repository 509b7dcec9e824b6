//! One row against the same row of the baseline.

use std::collections::BTreeSet;

use super::{Change, Effect};
use crate::analysis::point::{RankedPoint, RankedRow};
use crate::analysis::{Metric, ProblemConclusions};
use crate::results::{Row, Status, Verdict};

/// A frame or two. Inlining moves a shallow stack by this much, which is a large percentage.
const STACK_SLACK_BYTES: f64 = 128.0;

/// A call that took more than this share of the time limit can pass it on a busy machine.
const NEAR_THE_LIMIT: f64 = 0.25;

/// A row, and where it stands.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub problem: &'a ProblemConclusions<'a>,
    pub point: &'a RankedPoint<'a>,
    pub row: &'a RankedRow<'a>,
}

pub struct Pair<'a> {
    pub old: Side<'a>,
    pub new: Side<'a>,
}

/// What comparing a pair found.
#[derive(Default)]
pub struct Figures {
    pub compared: usize,
    pub changes: Vec<Change>,
    /// The kinds of figure that only one side has.
    pub lost: Vec<String>,
    /// Whether a rival of the reference has no interval for its ratio to it, on either side.
    pub is_time_lost: bool,
}

impl Pair<'_> {
    /// Compares every figure. The time is one of `comparisons` that must hold together.
    pub fn figures(&self, fail_above: f64, comparisons: usize) -> Figures {
        let mut figures = Figures::default();
        let limit = fail_above / 100.0;
        match (self.old.row.measured(), self.new.row.measured()) {
            (Some(old), Some(new)) => {
                for metric in metrics([old, new]) {
                    match [old, new].map(|row| metric.of(row)) {
                        [Some(before), Some(after)] => {
                            figures.compared += 1;
                            figures
                                .changes
                                .extend(self.count_change(metric, before, after, limit));
                        }
                        [None, None] => {}
                        _ => figures.lost.push(metric.label().to_string()),
                    }
                }
                if let Some(ratios) = self.time_ratios(comparisons) {
                    figures.compared += 1;
                    figures.changes.extend(self.time_change(ratios, limit));
                } else {
                    let reference = self.new.problem.field.reference();
                    figures.is_time_lost = reference != Some(self.new.row.contender);
                }
            }
            (None, None) => {}
            (_, now) => {
                figures.compared += 1;
                let effect =
                    now.map_or_else(|| self.effect_of_dropping_out(), |_| Effect::Improvement);
                let (was, is) = (self.old.row.status_word(), self.new.row.status_word());
                figures
                    .changes
                    .push(self.change("status", effect, format!("{was} → {is}")));
            }
        }
        figures
    }

    fn count_change(&self, metric: Metric, before: f64, after: f64, limit: f64) -> Option<Change> {
        let slack = if metric == Metric::Stack {
            STACK_SLACK_BYTES
        } else {
            0.0
        };
        ((after - before).abs() > (before.abs() * limit).max(slack)).then(|| {
            let effect = if after > before {
                Effect::Regression
            } else {
                Effect::Improvement
            };
            let text = format!(
                "{} {} → {}",
                metric.label(),
                metric.unit().show(before),
                metric.unit().show(after)
            );
            self.change(&metric.key(), effect, text)
                .with_values(before, after)
        })
    }

    fn effect_of_dropping_out(&self) -> Effect {
        let timed_out = self.new.row.status == Status::TooSlow
            || self
                .new
                .row
                .figures
                .is_some_and(|row| row.ran_out == Some(Verdict::Timeout));
        let was_near_the_limit = (self.old.row.timing.zip(self.new.point.point.call_limit_ns))
            .is_some_and(|(timing, limit)| timing.ns > limit * NEAR_THE_LIMIT);
        if self.new.row.status == Status::Skipped || (timed_out && was_near_the_limit) {
            Effect::Inconclusive
        } else {
            Effect::Regression
        }
    }

    pub(super) fn change(&self, metric: &str, effect: Effect, description: String) -> Change {
        Change {
            problem: self.new.problem.results.name.clone(),
            shape: self.new.point.point.shape.clone(),
            size: self.new.point.size,
            contender: self.new.row.contender.to_owned(),
            metric: metric.to_owned(),
            before: None,
            after: None,
            percent: None,
            description,
            title: self.new.problem.title.clone(),
            effect,
        }
    }
}

impl Change {
    pub(super) fn with_values(mut self, before: f64, after: f64) -> Self {
        (self.before, self.after) = (Some(before), Some(after));
        self.percent =
            Some((after - before) / before.abs() * 100.0).filter(|percent| percent.is_finite());
        if let Some(percent) = self.percent {
            self.description += &format!(" ({percent:+.1}%)");
        }
        self
    }
}

/// The built-in metrics, and the costs of either row.
fn metrics(rows: [&Row; 2]) -> impl Iterator<Item = Metric<'_>> {
    let costs: BTreeSet<_> = rows.iter().flat_map(|row| row.costs.keys()).collect();
    let costs = costs.into_iter().map(|cost| Metric::Cost(cost));
    Metric::BUILT_IN.into_iter().chain(costs)
}
