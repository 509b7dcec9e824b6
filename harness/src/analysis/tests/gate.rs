mod load;

use insta::assert_snapshot;

use super::simulated::{Simulator, row};
use crate::analysis::{
    DEFAULT_FAIL_ABOVE, Effect, Gate, analyse, merge, parse_percent, rounds_needed,
};
use crate::report::terminal;
use crate::results::{Results, Row, Status, Verdict};

/// A run in which the reference and its rival `b` take these times for each element.
fn run(seed: u64, reference: f64, rival: f64) -> Results {
    Simulator::new(seed).run(
        &[100, 1_000],
        &[("a", &|n| reference * n), ("b", &|n| rival * n)],
    )
}

fn each_row(mut results: Results, change: impl Fn(&mut Row)) -> Results {
    let rows = results.problems[0]
        .points
        .iter_mut()
        .flat_map(|point| &mut point.rows);
    rows.for_each(change);
    results
}

fn uncounted(results: Results) -> Results {
    each_row(results, |row| row.instructions = None)
}

#[derive(Debug)]
struct Gated {
    exit_code: u8,
    changes: Vec<(Effect, String)>,
    /// What the terminal says of the baseline.
    text: String,
}

impl Gated {
    fn metrics(&self, effect: Effect) -> Vec<&str> {
        let changes = self.changes.iter().filter(|(own, _)| *own == effect);
        changes.map(|(_, metric)| metric.as_str()).collect()
    }
}

fn gate_at(fail_above: f64, baseline: &Results, now: &Results) -> Gated {
    let conclusions = analyse(
        now,
        Some(Gate {
            baseline,
            fail_above,
        }),
    );
    let comparison = conclusions.comparison.as_ref().unwrap();
    let text = terminal(&conclusions);
    let (before, _) = text.split_once(" compared").unwrap();
    Gated {
        exit_code: conclusions.exit_code(),
        changes: comparison
            .changes
            .iter()
            .map(|change| (change.effect, change.metric.clone()))
            .collect(),
        text: text[before.rfind('\n').unwrap() + 1..].to_owned(),
    }
}

fn gate(baseline: &Results, now: &Results) -> Gated {
    gate_at(DEFAULT_FAIL_ABOVE, baseline, now)
}

#[test]
fn unchanged_code_passes_even_on_a_machine_three_times_slower() {
    for seed in 0..20 {
        let slower = each_row(run(seed + 100, 2.0, 1.0), |row| {
            row.samples.iter_mut().for_each(|ns| *ns *= 3.0)
        });
        let gated = gate(&run(seed, 2.0, 1.0), &slower);
        assert_eq!((gated.exit_code, gated.changes), (0, vec![]));
    }
}

#[test]
fn more_work_by_30_percent_fails_with_or_without_instruction_counts() {
    for seed in 0..20 {
        let (baseline, now) = (run(seed, 2.0, 1.0), run(seed + 100, 2.0, 1.3));
        let counted = gate(&baseline, &now);
        assert_eq!(
            counted.metrics(Effect::Regression),
            ["instructions", "time_ratio"].repeat(2)
        );
        let timed = gate(&uncounted(baseline), &uncounted(now));
        assert_eq!(timed.metrics(Effect::Regression), ["time_ratio"; 2]);
        assert_eq!([counted.exit_code, timed.exit_code], [1, 1]);
    }
}

#[test]
fn the_threshold_decides() {
    let (baseline, now) = (run(0, 2.0, 1.0), run(1, 2.0, 1.05));
    assert_eq!(
        [4.9, 5.1].map(|limit| gate_at(limit, &baseline, &now).exit_code),
        [1, 0]
    );
    assert_eq!(gate_at(0.0, &baseline, &baseline).exit_code, 0);
}

#[test]
fn each_counted_figure_is_gated() {
    type Change = fn(&mut Row);
    let changes: [(&str, Change); 5] = [
        ("heap_bytes", |row| {
            row.heap.as_mut().unwrap().peak_bytes *= 2
        }),
        ("allocated_bytes", |row| {
            row.heap.as_mut().unwrap().allocated_bytes *= 2
        }),
        ("allocations", |row| {
            row.heap.as_mut().unwrap().allocations *= 2
        }),
        ("stack_bytes", |row| row.stack_bytes = Some(1_000)),
        ("cost:moves", |row| {
            row.costs.values_mut().for_each(|cost| *cost = 1.0)
        }),
    ];
    let baseline = each_row(run(0, 2.0, 1.0), |row| {
        row.costs.extend([("moves".to_owned(), 0.0)])
    });
    for (metric, change) in changes {
        let mut now = baseline.clone();
        change(row(&mut now, 0, 0));
        assert_eq!(
            gate(&baseline, &now).changes,
            [(Effect::Regression, metric.to_owned())]
        );
        let reversed = gate(&now, &baseline);
        assert_eq!(
            (reversed.exit_code, reversed.metrics(Effect::Improvement)),
            (0, vec![metric])
        );
    }
}

#[test]
fn one_more_stack_frame_is_no_regression() {
    let deeper = each_row(run(0, 2.0, 1.0), |row| row.stack_bytes = Some(128));
    assert_eq!(gate(&run(0, 2.0, 1.0), &deeper).changes, []);
}

#[test]
fn a_faster_reference_does_not_fail_its_rivals() {
    let gated = gate(&run(0, 2.0, 1.0), &run(1, 1.0, 1.0));
    assert_eq!(
        (gated.exit_code, gated.metrics(Effect::Inconclusive)),
        (0, vec!["time_ratio"; 2])
    );
}

#[test]
fn time_ratios_from_another_processor_do_not_fail() {
    let mut now = uncounted(run(1, 2.0, 1.5));
    now.problems[0].run.machine.cpu = "other".to_owned();
    let gated = gate(&uncounted(run(0, 2.0, 1.0)), &now);
    assert_eq!(
        (gated.exit_code, gated.metrics(Effect::Inconclusive)),
        (0, vec!["time_ratio"; 2])
    );
    assert_snapshot!(gated.text, @"
    No regression above 10% in 18 figures compared with the baseline. 2 changes for the worse are inconclusive.

      Effect        Problem  Shape   Size  Contender  Change
      inconclusive  p        s        100  b          time against the reference 0.501× → 0.744× (+48.6%), but on another processor
      inconclusive  p        s      1,000  b          time against the reference 0.504× → 0.750× (+48.8%), but on another processor

      p: the baseline had another processor, which can move figures by itself.

    Every contender passed the check.
    ");
}

#[test]
fn becoming_too_slow_fails_unless_the_limit_was_already_near() {
    for (time, effect) in [(1.0, Effect::Regression), (900_000.0, Effect::Inconclusive)] {
        let baseline = run(0, 2.0, time);
        let mut now = baseline.clone();
        row(&mut now, 1, 1).status = Status::TooSlow;
        assert_eq!(
            gate(&baseline, &now).changes,
            [(effect, "status".to_owned())]
        );
    }
}

#[test]
fn added_and_removed_contenders_are_listed_and_pass() {
    let now = Simulator::new(1).run(&[100, 1_000], &[("a", &|n| 2.0 * n), ("c", &|n| 9.0 * n)]);
    let gated = gate(&run(0, 2.0, 1.0), &now);
    assert_eq!(gated.exit_code, 0);
    assert_snapshot!(gated.text, @"
    No regression above 10% in 10 figures compared with the baseline.

      p: c is not in the baseline (added).
      p: b is not in this run (removed or filtered out).

    Every contender passed the check.
    ");
}

#[test]
fn a_figure_that_only_one_side_has_is_noted() {
    let gated = gate(&run(0, 2.0, 1.0), &uncounted(run(1, 2.0, 1.0)));
    assert_snapshot!(gated.text, @"
    No regression above 10% in 18 figures compared with the baseline.

      p: some rows have instructions on one side only, which could not be compared.

    Every contender passed the check.
    ");
}

#[test]
fn a_baseline_with_nothing_in_common_does_not_pass() {
    let mut baseline = run(0, 2.0, 1.0);
    baseline.problems[0].name = "q".to_owned();
    let gated = gate(&baseline, &run(1, 2.0, 1.0));
    assert_eq!(gated.exit_code, 2);
    assert_snapshot!(gated.text, @"
    Nothing was compared: the baseline has no figure for any problem, shape, size and contender of this run.

      p: added since the baseline.
      Problems removed: q.

    Every contender passed the check. Nothing could be compared with the baseline.
    ");
}

#[test]
fn a_percentage_is_a_finite_number_of_0_or_more() {
    assert_eq!(
        ["10", "2.5%", " 0 % "].map(parse_percent),
        [Ok(10.0), Ok(2.5), Ok(0.0)]
    );
    for text in ["", "-1", "NaN", "inf", "ten", "2,5"] {
        assert!(parse_percent(text).is_err(), "{text}");
    }
}

#[test]
fn a_slow_contender_is_gated_on_the_few_rounds_that_its_point_needs() {
    let few = |seed, rival| {
        let results = uncounted(run(seed, 2.0, rival));
        each_row(results, |row| row.samples.truncate(rounds_needed(2, 1)))
    };
    for seed in 1..=20 {
        assert_eq!(gate(&few(0, 1.0), &few(seed, 1.0)).exit_code, 0);
        // An interruption can move either range by a factor of 8.
        assert_eq!(gate(&few(0, 1.0), &few(seed, 100.0)).exit_code, 1);
    }
}

#[test]
fn a_failure_in_an_older_run_of_the_baseline_does_not_hide_the_newer() {
    let mut broken = run(2, 2.0, 1.0);
    broken.problems[0].checked.contenders[1].verdict = Verdict::WrongAnswer;
    let baseline = merge(vec![run(0, 2.0, 1.0), broken]);
    assert_eq!(gate(&baseline, &run(1, 2.0, 1.0)).exit_code, 0);
    assert_eq!(gate(&baseline, &run(1, 2.0, 1.5)).exit_code, 1);
}

#[test]
fn times_that_could_not_be_compared_are_noted() {
    let without_reference = |seed, rival| {
        let mut results = uncounted(run(seed, 2.0, rival));
        row(&mut results, 1, 0).status = Status::TooSlow;
        results
    };
    assert_snapshot!(gate(&without_reference(0, 1.0), &without_reference(1, 1.0)).text, @"
    No regression above 10% in 13 figures compared with the baseline.

      p: time was not compared in 1 row, where the reference was not timed or the rounds were too few.

    Every contender passed the check.
    ");
}
