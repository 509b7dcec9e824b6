//! Changes in what is counted, and in whether a row was measured at all.

use super::change::{Change, Effect};
use super::pair::{Side, change};
use crate::analysis::metric::Metric;
use crate::results::{Status, Verdict};

/// A frame or two. Inlining moves a shallow stack by this much, which is a large percentage.
const STACK_SLACK_BYTES: f64 = 128.0;

/// A call that took more than this share of the time limit can pass it on a busy machine.
const NEAR_THE_LIMIT: f64 = 0.25;

/// The change between two counts, if they differ by more than the share `limit`.
pub fn count_change(
    pair: [Side; 2],
    metric: Metric,
    [before, after]: [f64; 2],
    limit: f64,
) -> Option<Change> {
    let slack = match metric {
        Metric::Stack => STACK_SLACK_BYTES,
        _ => 0.0,
    };
    let effect = match after > before {
        true => Effect::Regression,
        false => Effect::Improvement,
    };
    ((after - before).abs() > (before.abs() * limit).max(slack))
        .then(|| change(pair, &metric.key(), effect).with_values(metric.unit(), before, after))
}

/// A regression for each cost of a row that is infinite or NaN, now or in the baseline. No
/// threshold can judge one, and passing it would pass any cost at all.
pub fn non_finite_costs(old: Option<Side>, new: Side) -> Vec<Change> {
    let (then, Some(now)) = (old.and_then(|old| old.row.measured()), new.row.measured()) else {
        return Vec::new();
    };
    let regression = |(name, &after): (&String, &f64)| {
        let before = then.and_then(|row| row.costs.get(name)).copied();
        let key = Metric::Cost(name).key();
        (!after.is_finite() || before.is_some_and(|it| !it.is_finite())).then(|| Change {
            before,
            after: Some(after),
            is_non_finite: true,
            ..change([old.unwrap_or(new), new], &key, Effect::Regression)
        })
    };
    now.costs.iter().filter_map(regression).collect()
}

/// The change of a row that only one side measured.
pub fn status_change(pair @ [old, new]: [Side; 2]) -> Change {
    let timed_out = new.row.status == Status::TooSlow
        || new.row.figures.and_then(|row| row.ran_out) == Some(Verdict::Timeout);
    let was_near_the_limit = (old.row.timing.zip(new.point.call_limit_ns))
        .is_some_and(|(timing, limit)| timing.ns > limit * NEAR_THE_LIMIT);
    let effect = if new.row.measured().is_some() {
        Effect::Improvement
    } else if new.row.status == Status::Skipped || (timed_out && was_near_the_limit) {
        Effect::Inconclusive
    } else {
        Effect::Regression
    };
    change(pair, "status", effect)
}
