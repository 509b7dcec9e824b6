//! Timing a baseline's executable in turns with today's.

use statistics::{Rule, Series};
use worker::Problem;
use worker::fake::{self, Fake};

use super::stopping::noisy;
use super::{Run, UNHURRIED, checked, costing, measure, measure_all, numbers};
use crate::Baseline;

/// Today's run beside a baseline, which was saved of `numbers` with a rival and now runs `earlier`.
fn beside(earlier: Problem<u64, u64>, today: Problem<u64, u64>) -> Run {
    let points = measure(numbers().contender("rival", |&n| n)).own.points;
    let mut meter = checked(today, 1);
    meter.own.rule = Some(Rule {
        fail_above: 10.0,
        comparisons: 2,
        has_layouts: false,
    });
    meter.own.baselines.push(Baseline {
        points,
        file: String::new(),
        runner: Fake::new(earlier),
    });
    measure_all(meter, UNHURRIED)
}

/// For each row that the baseline's executable was timed for, today's time over that one.
fn ratios(meter: &Run) -> Vec<Option<f64>> {
    let rows = meter.own.points[0].rows.iter();
    let ratio = |row: &results::Row| {
        let pair = [&row.baseline.as_ref()?.rounds, &row.rounds].map(Series::of);
        Some(meter.own.rule?.ratios(pair).0.estimate)
    };
    rows.map(ratio).collect()
}

#[test]
fn rounds_go_on_until_a_slowdown_is_told_from_the_threshold() {
    let with = |ns| numbers().contender("rival", noisy(ns, 8));
    let meter = beside(with(1_000_000), with(1_150_000));
    let [Some(1.0), Some(1.11..1.19)] = ratios(&meter)[..] else {
        panic!("{:?}", ratios(&meter));
    };
    assert!(meter.own.points[0].rows[1].rounds.samples.len() > 10);
}

#[test]
fn a_new_slow_path_is_met_even_in_one_that_does_not_lead() {
    let rare = costing(|n| if n % 100 == 3 { 60_000_000 } else { 200_000 });
    let meter = beside(
        numbers().contender("rival", costing(|_| 200_000)),
        numbers().contender("rival", rare),
    );
    assert!(ratios(&meter)[1].unwrap() > 2.0);
}

#[test]
fn an_executable_that_fails_or_draws_other_inputs_costs_only_its_own_times() {
    let today = || numbers().contender("rival", |&n| n);
    let crashing = numbers().contender("rival", |&n| (fake::crash(results::Verdict::Abort), n).1);
    let meter = beside(crashing, today());
    assert_eq!(ratios(&meter), [Some(1.0), None]);
    assert!(meter.check.checked().passed() && meter.own.notes[0].ends_with("it was ended."));

    let other = Problem::new("numbers")
        .shape("any", |d, _| d.int(0..9))
        .reference("reference", |&n| n);
    let meter = beside(other, today());
    assert_eq!(ratios(&meter), [None, None]);
    assert!(meter.own.notes[0].contains("makes other inputs"));
}
