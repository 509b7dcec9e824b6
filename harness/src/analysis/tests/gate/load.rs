//! Telling a slower contender from another load on the machine.

use insta::assert_snapshot;

use super::{each_row, gate, run, uncounted};
use crate::analysis::tests::simulated::{Model, Simulator};
use crate::analysis::{DEFAULT_FAIL_ABOVE, Effect, Gate, analyse};
use crate::results::Results;

/// A run of `a`, `b` and `c` whose times, but not instructions, grew by these factors at each size.
fn slowed(factors: [[f64; 3]; 2]) -> Results {
    let models: [Model; 3] = [("a", &|n| 2.0 * n), ("b", &|n| n), ("c", &|n| n)];
    let mut results = Simulator::new(0).run(&[100, 1_000], &models);
    for (point, factors) in results.problems[0].points.iter_mut().zip(factors) {
        for (row, factor) in point.rows.iter_mut().zip(factors) {
            row.samples.iter_mut().for_each(|ns| *ns *= factor);
        }
    }
    results
}

/// The effects on `b` when its times and those of `c` grow by these factors at the two sizes.
fn drifted(b: [f64; 2], c: [f64; 2], prepare: fn(Results) -> Results) -> Vec<Effect> {
    let baseline = prepare(loaded([1.0; 3]));
    let now = prepare(slowed([0, 1].map(|point| [1.0, b[point], c[point]])));
    let conclusions = analyse(
        &now,
        Some(Gate {
            baseline: &baseline,
            fail_above: 10.0,
        }),
    );
    let changes = conclusions.comparison.unwrap().changes.into_iter();
    changes
        .filter(|change| change.contender == "b")
        .map(|change| change.effect)
        .collect()
}

#[test]
fn a_change_in_time_alone_fails_only_if_it_is_borne_out() {
    use Effect::{Improvement, Inconclusive, Regression};
    let (same, counted) = ([1.0; 2], std::convert::identity);
    assert_eq!(drifted([1.4; 2], same, uncounted), [Regression; 2]);
    assert_eq!(drifted([1.4; 2], same, counted), [Inconclusive; 2]);
    assert_eq!(drifted([1.4; 2], [1.4; 2], uncounted), [Inconclusive; 2]);
    assert_eq!(drifted([1.0, 1.4], same, uncounted), [Inconclusive]);
    assert_eq!(drifted([1.0, 2.1], [1.0, 2.1], counted), [Regression]);
    assert_eq!(drifted([0.7; 2], same, uncounted), [Improvement; 2]);
    assert_eq!(drifted([0.7; 2], same, counted), []);
}

/// The same factors at both sizes.
fn loaded(factors: [f64; 3]) -> Results {
    slowed([factors; 2])
}

#[test]
fn a_load_that_slows_contenders_unequally_blames_none_of_them() {
    let quiet = loaded([1.0; 3]);
    // As measured on a shared core: the code that keeps it busiest loses the most.
    for factors in [[1.15, 2.4, 1.4], [1.05, 1.8, 1.3], [2.4, 1.15, 1.8]] {
        for prepare in [uncounted, std::convert::identity] {
            let (quiet, busy) = (prepare(quiet.clone()), prepare(loaded(factors)));
            let [burdened, freed] = [gate(&quiet, &busy), gate(&busy, &quiet)];
            assert_eq!([burdened.exit_code, freed.exit_code], [0, 0], "{factors:?}");
            let changes = [burdened.changes, freed.changes].concat();
            assert!(!changes.is_empty());
            assert!(
                changes
                    .iter()
                    .all(|change| change.0 == Effect::Inconclusive)
            );
        }
    }
}

#[test]
fn another_load_excuses_neither_more_instructions_nor_a_large_slowdown() {
    let quiet = loaded([1.0; 3]);
    let more_work = each_row(loaded([1.15, 2.4, 1.4]), |row| {
        if row.contender == "b" {
            row.instructions = row.instructions.map(|count| count * 13 / 10);
        }
    });
    let regressions = ["instructions", "time_ratio"].repeat(2);
    assert_eq!(
        gate(&quiet, &more_work).metrics(Effect::Regression),
        regressions
    );
    // Far beyond any load; a slightly slower clock; one other contender that changed by itself.
    for factors in [[1.15, 5.0, 1.4], [1.06, 1.4, 1.06], [1.0, 1.8, 1.2]] {
        let gated = gate(&uncounted(quiet.clone()), &uncounted(loaded(factors)));
        assert_eq!(gated.metrics(Effect::Regression), ["time_ratio"; 2]);
    }
}

#[test]
fn a_threefold_slowdown_fails_under_any_other_load() {
    let quiet = [1.0; 3];
    for busy in [[1.15, 2.4, 1.4], [2.0, 1.05, 1.3], [1.5; 3]] {
        for (before, [a, b, c]) in [(quiet, busy), (busy, quiet)] {
            let gated = gate(
                &uncounted(loaded(before)),
                &uncounted(loaded([a, 3.0 * b, c])),
            );
            assert_eq!(gated.exit_code, 1, "{before:?}: {}", gated.text);
        }
    }
}

#[test]
fn only_what_new_times_could_settle_is_timed_again() {
    let is_timed_again = |prepare: fn(Results) -> Results, factors| {
        let (baseline, fail_above) = (&prepare(loaded([1.0; 3])), DEFAULT_FAIL_ABOVE);
        let now = &prepare(loaded(factors)).problems[0];
        (Gate {
            baseline,
            fail_above,
        }
        .shapes_to_time_again(now))
        .contains("s")
    };
    assert!(is_timed_again(uncounted, [1.15, 2.0, 1.4]));
    assert!(!is_timed_again(uncounted, [1.0; 3]), "no change");
    assert!(!is_timed_again(uncounted, [1.0, 1.4, 1.0]), "a regression");
    assert!(
        !is_timed_again(|counted| counted, [1.0, 1.4, 1.0]),
        "the same instructions"
    );
}

#[test]
fn no_regression_is_not_said_without_what_is_inconclusive() {
    assert_snapshot!(gate(&run(0, 2.0, 1.0), &run(1, 1.0, 1.0)).text, @"
    No regression above 10% in 22 figures compared with the baseline. 2 changes for the worse are inconclusive.

      Effect        Problem  Shape   Size  Contender  Change
      inconclusive  p        s        100  b          time against the reference 0.501× → 0.992× (+98.2%), but the reference does less work than before
      inconclusive  p        s      1,000  b          time against the reference 0.504× → 1.00× (+98.4%), but the reference does less work than before
      improvement   p        s        100  a          instructions 600 → 300 (-50.0%)
      improvement   p        s      1,000  a          instructions 6,000 → 3,000 (-50.0%)

    Every contender passed the check.
    ");
}

#[test]
fn each_inconclusive_time_comes_with_its_reason() {
    let quiet = loaded([1.0; 3]);
    let timed = |now| gate(&uncounted(quiet.clone()), &uncounted(now)).text;
    assert_snapshot!(gate(&quiet, &loaded([1.0, 1.4, 1.0])).text, @"
    No regression above 10% in 34 figures compared with the baseline. 2 changes for the worse are inconclusive.

      Effect        Problem  Shape   Size  Contender  Change
      inconclusive  p        s        100  b          time against the reference 0.501× → 0.701× (+40.0%), but it runs no more instructions
      inconclusive  p        s      1,000  b          time against the reference 0.502× → 0.703× (+40.0%), but it runs no more instructions

    Every contender passed the check.
    ");
    assert_snapshot!(timed(loaded([1.15, 2.4, 1.15])), @"
    No regression above 10% in 28 figures compared with the baseline. 2 changes for the worse are inconclusive.

      Effect        Problem  Shape   Size  Contender  Change
      inconclusive  p        s        100  b          time against the reference 0.501× → 1.04× (+108.7%), but the others' times moved too, as under another load
      inconclusive  p        s      1,000  b          time against the reference 0.502× → 1.05× (+108.7%), but the others' times moved too, as under another load

    Every contender passed the check.
    ");
    assert_snapshot!(timed(slowed([[1.0; 3], [1.0, 1.4, 1.4]])), @"
    No regression above 10% in 28 figures compared with the baseline. 2 changes for the worse are inconclusive.

      Effect        Problem  Shape   Size  Contender  Change
      inconclusive  p        s      1,000  b          time against the reference 0.502× → 0.703× (+40.0%), but not against every other contender
      inconclusive  p        s      1,000  c          time against the reference 0.501× → 0.701× (+40.0%), but not against every other contender

    Every contender passed the check.
    ");
    assert_snapshot!(timed(slowed([[1.0; 3], [1.0, 1.4, 1.0]])), @"
    No regression above 10% in 28 figures compared with the baseline. 1 change for the worse is inconclusive.

      Effect        Problem  Shape   Size  Contender  Change
      inconclusive  p        s      1,000  b          time against the reference 0.502× → 0.703× (+40.0%), but not at most sizes

    Every contender passed the check.
    ");
}
