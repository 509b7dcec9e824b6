//! The one rule by which a row is held against an earlier one, a baseline's or a twin's.

use std::collections::BTreeSet;

use serde::Serialize;
use statistics::{Rule, Series};

use super::change::{Change, Effect};
use super::counts::{count_change, non_finite_costs, status_change};
use super::pair::{Side, change};
use super::times::{self, Times};
use crate::metric::Metric;

/// What came of holding some rows against earlier ones.
#[derive(Debug, Default, Serialize)]
pub struct Figures {
    /// How many figures both sides have.
    pub compared: usize,
    /// Those that moved by more than the threshold.
    pub changes: Vec<Change>,
    pub times: Vec<Times>,
    /// The rows that both sides measured, and that were not timed in turns.
    pub untimed: usize,
}

impl Figures {
    pub fn with(&self, effect: Effect) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(move |it| it.effect == effect)
    }

    /// Judges a row. `earlier` has the earlier build's times in the same rounds, if it took part. It
    /// gives the keys of the metrics that only one side has.
    pub(crate) fn add(
        &mut self,
        (old, new): (Option<Side>, Side),
        earlier: Option<Series>,
        rule: Rule,
    ) -> BTreeSet<String> {
        (non_finite_costs(old, new).into_iter()).for_each(|it| self.record(Some(it)));
        let (Some(old), mut one_sided) = (old, BTreeSet::new()) else {
            return BTreeSet::new();
        };
        let pair = [old, new];
        let [Some(then), Some(now)] = pair.map(|side| side.row.measured()) else {
            match pair.map(|side| side.row.measured()) {
                [None, None] => {}
                _ if old.is_understood() => self.record(Some(status_change(pair))),
                // Listed, but not counted as compared.
                _ => (self.changes).push(change(pair, "status", Effect::Inconclusive)),
            }
            return one_sided;
        };
        let timed = (earlier.zip(new.row.series())).map(|it| times::judge(rule, pair, it.into()));
        let metrics = Metric::BUILT_IN.into_iter().chain([Metric::SetupHeap]);
        for metric in metrics.chain(Metric::costs([then, now])) {
            match [then, now].map(|row| metric.of(row)) {
                [Some(then), Some(now)] => {
                    let times = timed.as_ref().map(|it| &it.0);
                    self.record(count_change(pair, metric, [then, now], times, rule));
                }
                [None, None] => {}
                _ if metric.is_non_finite(then) || metric.is_non_finite(now) => {}
                _ => one_sided.extend([metric.key()]),
            }
        }
        match timed {
            Some((times, changes)) => {
                self.compared += 1 + usize::from(times.setup_ns.iter().all(Option::is_some));
                self.changes.extend(changes);
                self.times.push(times);
            }
            None => self.untimed += 1,
        }
        one_sided
    }

    /// Counts a figure as compared, and keeps its change if it has one.
    fn record(&mut self, change: Option<Change>) {
        self.compared += 1;
        self.changes.extend(change);
    }
}
