//! Changes in what is counted, and in whether a row was measured at all.

use results::{Status, Verdict};
use statistics::{FLOOR, Rule};

use super::change::{Change, Doubt, Effect};
use super::pair::{Side, change};
use super::times::Times;
use crate::metric::Metric;

/// The path that unchanged code takes through the allocator has moved its stack by up to 200 bytes, and a
/// short call's instructions by up to 190. Without any allocation, our own loop has moved them by 8.
const STACK_SLACK_BYTES: f64 = 1_024.0;
const SLACK_INSTRUCTIONS: [f64; 2] = [32.0, 256.0];

/// A call that took more than this share of the time limit can pass it on a busy machine.
const NEAR_THE_LIMIT: f64 = 0.25;

/// The change between two counts, if they differ by more than the rule allows.
pub fn count_change(
    pair: [Side; 2],
    metric: Metric,
    [before, after]: [f64; 2],
    times: Option<&Times>,
    rule: Rule,
) -> Option<Change> {
    // C's allocator is not seen, and may be at work.
    let allocations = (pair[0].row.measured()).and_then(|it| Metric::Allocations.of(it));
    let slack = match metric {
        Metric::Stack => STACK_SLACK_BYTES,
        Metric::Instructions => SLACK_INSTRUCTIONS[usize::from(allocations != Some(0.0))],
        _ => 0.0,
    };
    let costs_no_time = metric == Metric::Instructions && times.is_some_and(|it| it.ratio <= FLOOR);
    let (effect, doubt) = match after > before {
        true if costs_no_time => (Effect::Inconclusive, Some(Doubt::NoTime)),
        true => (Effect::Regression, None),
        false => (Effect::Improvement, None),
    };
    let change = change(pair, &metric.key(), effect).with_values(metric.unit(), before, after);
    ((after - before).abs() > (before.abs() * rule.fail_above / 100.0).max(slack))
        .then_some(Change { doubt, ..change })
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
