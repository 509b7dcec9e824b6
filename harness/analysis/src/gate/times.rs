//! Whether a contender takes longer than it did in an earlier build, beside which it was timed.

use std::cmp::Ordering;

use serde::Serialize;
use statistics::{FLOOR, Ratio, Rule, Series};
use wording::figure::Unit;

use super::change::{Change, Doubt, Effect};
use super::pair::{Side, change};
use crate::metric::Metric;

/// Copies of one function at other addresses have differed by up to 1.39.
const BEYOND_LAYOUT: f64 = 1.5;

/// A contender's figures at a point in two builds. Each pair has the earlier first.
#[derive(Debug, Serialize)]
pub struct Times {
    pub problem: String,
    pub title: String,
    pub shape: String,
    pub size: usize,
    pub contender: String,
    pub speed: Speed,
    /// Today's time as a multiple of the earlier.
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

impl Speed {
    pub(crate) fn of(ratio: Ratio) -> Self {
        match ratio.order() {
            Some(Ordering::Less) => Self::Faster,
            Some(Ordering::Greater) => Self::Slower,
            Some(Ordering::Equal) => Self::Same,
            None => Self::Undecided,
        }
    }
}

pub(crate) fn effect(rule: Rule, ratio: Ratio) -> Option<Effect> {
    match ratio.order() {
        Some(Ordering::Less) if ratio.estimate * rule.limit() < 1.0 => Some(Effect::Improvement),
        Some(Ordering::Greater) if ratio.estimate > rule.limit() => Some(Effect::Regression),
        _ => (ratio.estimate > rule.limit()).then_some(Effect::Inconclusive),
    }
}

/// The times of a pair, and those of them that moved past the threshold.
pub(super) fn judge(rule: Rule, pair: [Side; 2], series: [Series; 2]) -> (Times, Vec<Change>) {
    let (new, (calls, setups)) = (pair[1], rule.ratios(series));
    let speed = Speed::of(calls);
    let both = |metric: Metric| pair.map(|side| metric.of(side.row.measured()?));
    let is_same_work = matches!(speed, Speed::Faster | Speed::Slower)
        && matches!(both(Metric::Instructions), [Some(a), Some(b)] if a.max(b) < FLOOR * a.min(b));
    let may_be_layout = is_same_work && !rule.has_layouts && calls.estimate < BEYOND_LAYOUT;
    let moved = |metric, ratio: Ratio, before: f64, may_be_layout| {
        let (effect, doubt) = match effect(rule, ratio)? {
            Effect::Regression if may_be_layout => (Effect::Inconclusive, Some(Doubt::Layout)),
            Effect::Inconclusive => (Effect::Inconclusive, Some(Doubt::Noise)),
            effect => (effect, None),
        };
        let change = change(pair, metric, effect);
        let change = change.with_values(Unit::Nanoseconds, before, before * ratio.estimate);
        Some(Change { doubt, ..change })
    };
    let (before, setup_before) = (series[0].ns(), series[0].setups().map(Series::ns));
    let of_calls = moved("time", calls, before, may_be_layout);
    let of_setups = setups.and_then(|it| moved("setup_ns", it, setup_before?, false));
    // What is remembered hides its cost from the later calls. A single cold call is a rough measure.
    let firsts = series.map(Series::first);
    let first = Ratio::between(firsts[1], firsts[0], rule.comparisons);
    let is_hidden = of_calls.is_none()
        && series[1].gains()
        && first.interval.is_some_and(|[low, _]| low > BEYOND_LAYOUT);
    let of_firsts = moved("first_ns", first, firsts[0].ns(), false).filter(|_| is_hidden);
    let is_regression = (of_calls.iter()).any(|it| it.effect == Effect::Regression);
    let stored = |side: Side| Some(side.row.measured()?.setup?.ns);
    let times = Times {
        problem: new.problem.results.name.clone(),
        title: new.problem.title.clone(),
        shape: new.point.shape.to_owned(),
        size: new.point.size,
        contender: new.row.contender.to_owned(),
        speed,
        ratio: calls.estimate,
        interval: calls.interval,
        ns: [before, before * calls.estimate],
        instructions: both(Metric::Instructions),
        heap_bytes: both(Metric::PeakHeap),
        setup_ns: [0, 1].map(|it| series[it].setup_ns().or(stored(pair[it]))),
        is_same_work,
        is_regression,
        is_open: !is_regression && calls.interval.is_none_or(|[_, high]| high > rule.limit()),
    };
    (
        times,
        [of_calls, of_setups, of_firsts]
            .into_iter()
            .flatten()
            .collect(),
    )
}
