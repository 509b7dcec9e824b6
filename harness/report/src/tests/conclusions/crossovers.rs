use analysis::{analyse, next_bisection};
use insta::assert_snapshot;
use results::simulated::{Model, Simulator};
use results::{Purpose, Results};

use crate::tests::conclusions::conclusions;

const SIZES: [usize; 5] = [10, 100, 1_000, 10_000, 100_000];

/// Measures and bisects as the driver does.
fn bisected(seed: u64, models: &[Model]) -> Results {
    let mut machine = Simulator::new(seed);
    let mut results = machine.run(&SIZES, models);
    while let Some(next) = next_bisection(&results.problems[0]) {
        let mut point = machine.point(next.size, models);
        point.purpose = Purpose::Bisection;
        point
            .rows
            .retain(|row| next.contenders.contains(&row.contender));
        results.problems[0].points.push(point);
        assert!(
            results.problems[0].points.len() < 20,
            "bisection does not end"
        );
    }
    results
}

fn crossovers(results: &Results) -> Vec<(String, usize)> {
    let conclusions = analyse(results, None);
    let crossovers = conclusions.problems[0].shapes[0].crossovers();
    crossovers
        .map(|each| (format!("{} to {}", each.before, each.after), each.size))
        .collect()
}

#[test]
fn a_crossover_is_placed_within_10_percent() {
    for (seed, truth) in (0..).zip([23.0, 100.0, 137.0, 380.0, 999.0, 2_500.0, 9_000.0, 41_000.0]) {
        // A fixed cost against a cost for each element, and a cliff as at the edge of a cache.
        let smooth = |n: f64| truth + n;
        let cliff = |n: f64| if n < truth { 3.0 * n } else { n };
        for late in [&smooth as &dyn Fn(f64) -> f64, &cliff] {
            let found = crossovers(&bisected(seed, &[("early", &|n| 2.0 * n), ("late", late)]));
            let [(who, size)] = &found[..] else {
                panic!("{found:?} for {truth}")
            };
            assert_eq!(who, "early to late");
            assert!(
                (*size as f64 / truth - 1.0).abs() < 0.1,
                "{size} for {truth}"
            );
        }
    }
}

#[test]
fn identical_contenders_never_cross() {
    for seed in 0..20 {
        let results = bisected(seed, &[("a", &|n| n), ("b", &|n| n)]);
        assert_eq!(crossovers(&results), []);
        assert_eq!(results.problems[0].points.len(), SIZES.len());
    }
}

#[test]
fn drawing_level_is_no_crossover() {
    let results = bisected(0, &[("a", &|n| n), ("b", &|n| n + 100.0)]);
    assert_eq!(crossovers(&results), []);
}

#[test]
fn a_leader_that_drops_out_is_not_overtaken() {
    let limited = |n| if n > 100.0 { f64::INFINITY } else { n };
    let results = bisected(0, &[("a", &limited), ("b", &|n| 2.0 * n)]);
    assert_eq!(crossovers(&results), []);
    assert_snapshot!(conclusions(&results), @"
    Both agree on 41,200 cases.
    a is fastest from size 10 to 100; only b was timed from size 1,000 to 100,000.
    ");
}

#[test]
fn each_change_of_the_lead_is_told() {
    let results = bisected(
        0,
        &[
            ("a", &|n| n * n),
            ("b", &|n| 40.0 * n),
            ("c", &|_| 200_000.0),
        ],
    );
    assert_snapshot!(conclusions(&results), @"
    All 3 agree on 41,200 cases.
    a is fastest up to about 40; b from there to about 5,000; c beyond, by 20.2× over b at 100,000.
    ");
    assert_eq!(
        analyse(&results, None).problems[0].points().count(),
        SIZES.len()
    );
}

#[test]
fn a_long_tie_is_not_told_as_a_crossover_at_one_size() {
    let late = |n: f64| match n as usize {
        ..20 => 2.0 * n,
        20..50_000 => n,
        _ => n / 2.0,
    };
    let mut results = Simulator::new(0).run(&SIZES, &[("early", &|n| n), ("late", &late)]);
    for row in (results.problems[0].points.iter_mut()).flat_map(|point| &mut point.rows) {
        row.rounds.samples = vec![row.instructions.unwrap() as f64; 10];
    }
    assert_snapshot!(conclusions(&results), @"
    Both agree on 41,200 cases.
    Nothing is shown to beat early from size 10 to 10,000 (tied with late at 3 of 4 sizes); late is fastest at size 100,000, by 2.00× over early.
    ");
    assert_eq!(crossovers(&results).len(), 1);
}
