//! One row against the same row of the baseline.

use super::{Change, Effect};
use crate::analysis::paired::{FLOOR, Ratio};
use crate::analysis::point::{RankedPoint, RankedRow};
use crate::analysis::{ProblemConclusions, figure};
use crate::results::{Row, Status, Verdict};

/// A frame or two. Inlining moves a shallow stack by this much, which is a large percentage.
const STACK_SLACK_BYTES: f64 = 128.0;

/// A call that took more than this share of the time limit can pass it on a busy machine.
const NEAR_THE_LIMIT: f64 = 0.25;

/// A row, and where it stands.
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
}

/// A figure that does not depend on the machine's load.
struct Count {
    metric: String,
    label: String,
    values: [Option<f64>; 2],
    show: fn(f64) -> String,
    slack: f64,
}

impl Pair<'_> {
    /// Compares every figure. The time is one of `comparisons` that must hold together.
    pub fn figures(&self, fail_above: f64, comparisons: usize) -> Figures {
        let mut figures = Figures::default();
        let limit = fail_above / 100.0;
        match (self.old.row.measured(), self.new.row.measured()) {
            (Some(old), Some(new)) => {
                for count in counts([old, new]) {
                    match count.values {
                        [Some(before), Some(after)] => {
                            figures.compared += 1;
                            figures
                                .changes
                                .extend(self.count_change(&count, before, after, limit));
                        }
                        [None, None] => {}
                        _ => figures.lost.push(count.label),
                    }
                }
                if let Some((before, after)) = self.time_ratios(comparisons) {
                    figures.compared += 1;
                    figures
                        .changes
                        .extend(self.time_change(before, after, limit));
                }
            }
            (None, None) => {}
            (_, now) => {
                figures.compared += 1;
                let effect =
                    now.map_or_else(|| self.effect_of_dropping_out(), |_| Effect::Improvement);
                let (was, is) = (self.old.row.outcome(), self.new.row.outcome());
                figures
                    .changes
                    .push(self.change("status", effect, format!("{was} → {is}")));
            }
        }
        figures
    }

    fn count_change(&self, count: &Count, before: f64, after: f64, limit: f64) -> Option<Change> {
        ((after - before).abs() > (before.abs() * limit).max(count.slack)).then(|| {
            let effect = if after > before {
                Effect::Regression
            } else {
                Effect::Improvement
            };
            let text = format!(
                "{} {} → {}",
                count.label,
                (count.show)(before),
                (count.show)(after)
            );
            self.change(&count.metric, effect, text)
                .with_values(before, after)
        })
    }

    /// Its time as a multiple of the reference's, then and now.
    fn time_ratios(&self, comparisons: usize) -> Option<(Ratio, Ratio)> {
        let reference = self.new.problem.field.reference()?;
        let ratio = |side: &Side| {
            let ratio = Ratio::of(
                side.row.samples()?,
                side.point.row(reference)?.samples()?,
                comparisons,
            );
            ratio.interval.is_some().then_some(ratio)
        };
        (reference != self.new.row.contender).then_some((ratio(&self.old)?, ratio(&self.new)?))
    }

    fn time_change(&self, before: Ratio, after: Ratio, limit: f64) -> Option<Change> {
        let ([old_low, old_high], [new_low, new_high]) = (before.interval?, after.interval?);
        let past = (1.0 + limit).max(FLOOR);
        let (effect, excuse) = if new_low > old_high * past {
            match self.excuse() {
                Some(excuse) => (Effect::Inconclusive, format!(", {excuse}")),
                None => (Effect::Regression, String::new()),
            }
        } else if new_high * past < old_low {
            (Effect::Improvement, String::new())
        } else {
            return None;
        };
        let [was, is] = [before, after].map(|ratio| figure::significant(ratio.median, 3));
        let text = format!("time against the reference {was}× → {is}×");
        let mut change = self
            .change("time_ratio", effect, text)
            .with_values(before.median, after.median);
        change.description += &excuse;
        Some(change)
    }

    /// Why a worse time ratio may say nothing about this contender.
    fn excuse(&self) -> Option<&'static str> {
        let cpu = |side: &Side<'_>| side.problem.results.run.machine.cpu.clone();
        let reference = self.new.problem.field.reference()?;
        let work = |side: &Side| side.point.row(reference)?.measured()?.instructions;
        let reference_got_faster = (work(&self.old).zip(work(&self.new)))
            .is_some_and(|(old, new)| new as f64 * FLOOR < old as f64);
        if cpu(&self.old) != cpu(&self.new) {
            Some("on another processor")
        } else {
            reference_got_faster.then_some("but the reference does less work than before")
        }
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

    fn change(&self, metric: &str, effect: Effect, description: String) -> Change {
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
            effect,
        }
    }
}

impl Change {
    fn with_values(mut self, before: f64, after: f64) -> Self {
        (self.before, self.after) = (Some(before), Some(after));
        self.percent =
            Some((after - before) / before.abs() * 100.0).filter(|percent| percent.is_finite());
        if let Some(percent) = self.percent {
            self.description += &format!(" ({percent:+.1}%)");
        }
        self
    }
}

fn counts(rows: [&Row; 2]) -> Vec<Count> {
    let count = |metric: &str, label: &str, show, slack, of: &dyn Fn(&Row) -> Option<f64>| Count {
        metric: metric.to_owned(),
        label: label.to_owned(),
        values: rows.map(|row| of(row).filter(|value| value.is_finite())),
        show,
        slack,
    };
    let mut counts = vec![
        count(
            "instructions",
            "instructions",
            figure::number,
            0.0,
            &|row| Some(row.instructions? as f64),
        ),
        count("heap_bytes", "peak heap", figure::bytes, 0.0, &|row| {
            Some(row.heap?.peak_bytes as f64)
        }),
        count(
            "stack_bytes",
            "stack",
            figure::bytes,
            STACK_SLACK_BYTES,
            &|row| Some(row.stack_bytes? as f64),
        ),
    ];
    let costs: std::collections::BTreeSet<_> =
        rows.iter().flat_map(|row| row.costs.keys()).collect();
    counts.extend(costs.into_iter().map(|cost| {
        count(&format!("cost:{cost}"), cost, figure::number, 0.0, &|row| {
            row.costs.get(cost).copied()
        })
    }));
    counts
}
