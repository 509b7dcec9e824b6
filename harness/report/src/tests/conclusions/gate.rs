use analysis::{DEFAULT_FAIL_ABOVE, Effect, Gate, analyse, merge, parse_percent};
use insta::assert_snapshot;
use results::simulated::{Simulator, row, twins};
use results::{BaselineRounds, Results, Row, Status, Verdict};

use crate::terminal;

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
    let gate = Gate {
        baseline,
        fail_above,
    };
    let conclusions = analyse(now, Some(gate));
    let changes = &conclusions.comparison.as_ref().unwrap().figures.changes;
    let text = terminal(&conclusions);
    let (headline, text) = text.split_once('\n').unwrap();
    let (before, _) = text.split_once(" compared").unwrap();
    Gated {
        exit_code: conclusions.exit_code(),
        changes: Vec::from_iter(changes.iter().map(|it| (it.effect, it.metric.clone()))),
        text: text[before.rfind('\n').unwrap() + 1..].to_owned() + "\n" + headline,
    }
}

fn gate(baseline: &Results, now: &Results) -> Gated {
    gate_at(DEFAULT_FAIL_ABOVE, baseline, now)
}

/// A row that takes 1 µs a call and 10 µs a set-up, before and after a change, timed in the same rounds.
fn in_turns(seed: u64, [call, setup]: [f64; 2], change: fn(&mut Row)) -> [Row; 2] {
    let mut machine = Simulator::new(seed);
    let times = machine.means(&[1e3, 1e3 * call, 1e4, 1e4 * setup], 20);
    let usual = machine.point(1_000, &[("a", &|n| n)]).rows.remove(0);
    let mut rows = [usual.clone(), usual];
    for (place, row) in rows.iter_mut().enumerate() {
        row.rounds = times[place].clone();
        row.rounds.setups.clone_from(&times[place + 2].samples);
        row.setup = serde_json::from_str(r#"{"ns": 1e4, "heap_bytes": 100}"#).unwrap();
        row.costs = [("moves".to_owned(), 10.0)].into();
    }
    change(&mut rows[1]);
    rows
}

/// The exit code and the changes, which a baseline with its executable and a twin have to agree on.
fn both_gates([mut old, new]: [Row; 2]) -> String {
    let mut baseline = Simulator::new(0).run(&[1_000], &[("a", &|n| n)]);
    let (mut now, rounds) = (baseline.clone(), old.rounds.clone());
    let executable = r#"{"file": "f", "problem": 0, "harness": ""}"#;
    baseline.problems[0].run.executable = serde_json::from_str(executable).unwrap();
    [*row(&mut baseline, 0, 0), *row(&mut now, 0, 0)] = [old.clone(), new.clone()];
    let executable = "f".into();
    row(&mut now, 0, 0).baseline = Some(BaselineRounds { executable, rounds });
    // It was saved on a quieter day.
    row(&mut baseline, 0, 0).rounds.samples.fill(1.0);
    let gated = gate(&baseline, &now);

    let mut results = twins([1.0; 3]);
    old.contender = "a@main".into();
    results.problems[0].points.truncate(1);
    results.problems[0].points[0].rows = vec![new, old];
    let conclusions = analyse(&results, None);
    let changes = &conclusions.revision.as_ref().unwrap().figures.changes;
    let changes = Vec::from_iter(changes.iter().map(|it| (it.effect, it.metric.clone())));
    assert_eq!(changes, gated.changes);
    assert_eq!(conclusions.exit_code(), gated.exit_code);
    let words = changes.iter().map(|it| format!(" {:?} {}", it.0, it.1));
    format!("{}{}", gated.exit_code, String::from_iter(words))
}

#[test]
fn both_gates_pass_unchanged_code_and_fail_a_slower_call_or_set_up() {
    for seed in 0..20 {
        let gated = |factors| both_gates(in_turns(seed, factors, |row| row.instructions = None));
        assert_eq!(gated([1.0, 1.0]), "0");
        assert_eq!(gated([1.15, 1.0]), "1 Regression time");
        assert_eq!(gated([1.0, 30.0]), "1 Regression setup_ns");
        assert_eq!(gated([0.5, 1.0]), "0 Improvement time");
    }
}

#[test]
fn both_gates_fail_on_each_other_figure() {
    let fails = |metric: &str, change| {
        let gated = both_gates(in_turns(0, [1.0; 2], change));
        assert_eq!(gated, format!("1 Regression {metric}"));
    };
    fails("heap_bytes", |it| it.heap.as_mut().unwrap().peak_bytes *= 9);
    fails("stack_bytes", |it| it.stack_bytes = Some(5_000));
    fails("cost:moves", |it| _ = it.costs.insert("moves".into(), 12.0));
    fails("status", |it| it.status = Status::TooSlow);
    fails("first_ns", |it| {
        (it.rounds.first, it.rounds.gains) = (vec![5e3; 20], true);
    });
}

#[test]
fn instructions_fail_only_if_they_cost_time() {
    let more = |row: &mut Row| row.instructions = Some(4_000);
    let gated = |call| both_gates(in_turns(0, [call, 1.0], more));
    assert_eq!(gated(1.0), "0 Inconclusive instructions");
    assert_eq!(gated(1.07), "1 Regression instructions");
}

#[test]
fn results_alone_are_compared_by_their_counts_and_say_so() {
    let slower = each_row(run(1, 2.0, 1.0), |row| {
        row.rounds.samples.iter_mut().for_each(|ns| *ns *= 3.0)
    });
    let gated = gate(&run(0, 2.0, 1.0), &slower);
    assert_eq!((gated.exit_code, &gated.changes), (0, &vec![]));
    assert_snapshot!(gated.text, @"
    None of the 20 counts compared with the baseline fails at 10%. Times were not compared.

      Times are compared only where the executable that --save-baseline kept was timed in turns with today's.

    Every contender passed the check. Times were not compared.
    ");
    let gated = gate(&run(0, 2.0, 1.0), &run(1, 10.0, 1.0));
    assert_eq!(
        (gated.exit_code, gated.metrics(Effect::Regression)),
        (1, vec!["instructions"; 2])
    );
}

#[test]
fn results_with_no_counts_are_not_compared_at_all() {
    let bare = |seed| {
        each_row(uncounted(run(seed, 2.0, 1.0)), |row| {
            (row.heap, row.stack_bytes) = (None, None)
        })
    };
    assert_eq!(gate(&bare(0), &bare(1)).exit_code, 2);
}

#[test]
fn the_times_of_another_baselines_executable_are_not_compared() {
    let ([old, new], mut now) = (in_turns(0, [2.0, 1.0], |_| {}), run(1, 2.0, 1.0));
    row(&mut now, 0, 0).rounds = new.rounds;
    row(&mut now, 0, 0).baseline = Some(BaselineRounds {
        executable: "f".into(),
        rounds: old.rounds,
    });
    let gated = gate(&run(0, 2.0, 1.0), &now);
    assert!(gated.exit_code == 0 && gated.text.contains("Times were not compared."));
}

#[test]
fn the_threshold_decides() {
    let (baseline, now) = (run(0, 2.0, 10.0), run(1, 2.0, 10.5));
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
        ("stack_bytes", |row| row.stack_bytes = Some(2_000)),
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
fn a_few_hundred_bytes_of_stack_or_a_few_instructions_are_no_regression() {
    let deeper = each_row(run(0, 2.0, 1.0), |row| {
        (row.stack_bytes, row.instructions) = (Some(900), row.instructions.map(|it| it + 150));
    });
    assert_eq!(gate(&run(0, 2.0, 1.0), &deeper).changes, []);
    // A call that allocates nothing has no such excuse.
    let [baseline, now] = [run(0, 2.0, 1.0), deeper]
        .map(|it| each_row(it, |row| row.heap.as_mut().unwrap().allocations = 0));
    assert_eq!(
        gate(&baseline, &now).metrics(Effect::Regression),
        ["instructions"; 2]
    );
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
    None of the 10 counts compared with the baseline fails at 10%. Times were not compared.

      p: c is not in the baseline (added).
      p: b is not in this run (removed or filtered out).
      Times are compared only where the executable that --save-baseline kept was timed in turns with today's.

    Every contender passed the check. Times were not compared.
    ");
}

#[test]
fn a_figure_that_only_one_side_has_is_noted() {
    let gated = gate(&run(0, 2.0, 1.0), &uncounted(run(1, 2.0, 1.0)));
    assert_snapshot!(gated.text, @"
    None of the 16 counts compared with the baseline fails at 10%. Times were not compared.

      p: some rows have instructions on one side only, which could not be compared.
      Times are compared only where the executable that --save-baseline kept was timed in turns with today's.

    Every contender passed the check. Times were not compared.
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

    Nothing could be compared with the baseline. Every contender passed the check.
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
fn a_failure_in_an_older_run_of_the_baseline_does_not_hide_the_newer() {
    let mut broken = run(2, 2.0, 1.0);
    broken.problems[0].checked.contenders[1].verdict = Verdict::WrongAnswer;
    let baseline = merge(vec![run(0, 2.0, 1.0), broken]);
    assert_eq!(gate(&baseline, &run(1, 2.0, 1.0)).exit_code, 0);
    assert_eq!(gate(&baseline, &run(1, 2.0, 1.5)).exit_code, 1);
}
