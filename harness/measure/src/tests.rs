//! The rules of measuring, on a runner with a scripted clock.

mod fair;
mod gates;
mod stopping;
mod worst;

use std::time::Duration;

use analysis::analyse;
use check::{Check, Settings};
use results::Status::{self, Failed, Measured, RanOut, Skipped, TooSlow, Unverified};
use results::{ProblemResults, Purpose, Referee, Results, Verdict};
use worker::Problem;
use worker::fake::{self, Fake};

use super::{Effort, Measurements, Meter, PointJob};

/// A problem's check, and what has been measured since.
struct Run {
    problem: std::rc::Rc<protocol::Description>,
    check: Check,
    own: Measurements,
}

impl Run {
    fn new(check: Check, seed: u64) -> Self {
        Self {
            problem: check.runner.problem().clone(),
            check,
            own: Measurements::new(seed),
        }
    }

    fn meter(&mut self) -> Meter<'_> {
        self.own.meter(&mut self.check)
    }
}

const UNHURRIED: Effort = Effort {
    quick: false,
    share: Duration::MAX,
    left: Duration::MAX,
};

/// A problem whose input is its size. The check reaches none of the sizes that are measured.
fn sizes() -> Problem<usize, usize> {
    let problem = Problem::new("sizes").shape("size", |_, n| n);
    problem
        .sizes([100, 1_000, 10_000])
        .check_up_to(4)
        .reference("reference", taking(|_| 100))
}

/// A right answer, in so many nanoseconds.
fn taking(ns: fn(u64) -> u64) -> impl Fn(&usize) -> usize {
    move |&n| (fake::spend(Duration::from_nanos(ns(n as u64))), n).1
}

/// A right answer, but for a `mishap` at size 1,000 in one stage of the run.
fn failing_in(stage: &'static str, mishap: fn()) -> impl Fn(&usize) -> usize {
    move |&n| ((n == 1_000 && fake::stage() == stage).then(mishap), n).1
}

fn checked<I, O>(problem: Problem<I, O>, seed: u64) -> Run {
    let settings = Settings {
        cases: Some(20),
        ..Settings::new("cargo bench")
    };
    let mut meter = Run::new(Check::new(Fake::new(problem), settings), seed);
    check::run(&mut meter.check, &mut |_| {}).unwrap();
    meter
}

fn measure_with<I, O>(problem: Problem<I, O>, effort: Effort) -> Run {
    measure_all(checked(problem, 1), effort)
}

fn measure_all(mut meter: Run, effort: Effort) -> Run {
    for size in meter.problem.sizes() {
        measure_size(&mut meter, size, effort);
    }
    meter
}

fn spend(ns: u64) {
    fake::spend(Duration::from_nanos(ns));
}

/// A problem with many inputs, whose reference takes 100 µs.
fn numbers() -> Problem<u64, u64> {
    let problem = Problem::new("numbers").shape("any", |d, _| d.int(0..u64::MAX));
    (problem.sizes([8])).reference("reference", costing(|_| 100_000))
}

/// A right answer to one of those, in so many nanoseconds.
fn costing(ns: impl Fn(u64) -> u64) -> impl Fn(&u64) -> u64 {
    move |&n| (spend(ns(n)), n).1
}

/// One key of each row of the first point.
fn column(meter: &Run, key: &str) -> serde_json::Value {
    let point = first_point(meter);
    point["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it[key].clone())
        .collect()
}

fn measure_size(meter: &mut Run, size: usize, effort: Effort) {
    let contenders: Vec<_> = (0..meter.problem.contenders.len()).collect();
    let job = PointJob {
        shape: 0,
        size,
        ignores_size: false,
        contenders: &contenders,
        purpose: Purpose::Declared,
        effort,
    };
    assert!(meter.meter().measure(&job).unwrap());
}

fn measure<I, O>(problem: Problem<I, O>) -> Run {
    measure_with(problem, UNHURRIED)
}

/// A contender's verdict, and its status at each size.
fn outcome(meter: &Run, contender: usize) -> (Verdict, Vec<Status>) {
    let statuses = meter
        .own
        .points
        .iter()
        .map(|point| point.rows[contender].status);
    (meter.check.verdict(contender), statuses.collect())
}

/// The summary's account of the first point.
fn first_point(meter: &Run) -> serde_json::Value {
    let run = serde_json::json!({
        "machine": {"cpu": "", "cores": 1, "os": "", "arch": ""}, "compiler": "", "aligned_loops": true,
        "seed": 1, "command": "", "started": "", "quick": false, "notes": []
    });
    let problem = ProblemResults {
        words: Default::default(),
        name: meter.problem.name.clone(),
        run: serde_json::from_value(run).unwrap(),
        checked: meter.check.checked(),
        points: meter.own.points.clone(),
        pictures: Vec::new(),
    };
    let results = Results::new(vec![problem]);
    let folder = tempfile::tempdir().unwrap();
    report::write(folder.path(), &analyse(&results, None)).unwrap();
    let summary = std::fs::read(folder.path().join("summary.json")).unwrap();
    serde_json::from_slice::<serde_json::Value>(&summary).unwrap()["problems"][0]["points"][0]
        .take()
}

#[test]
fn a_small_gap_ties_and_a_large_one_loses() {
    let meter = measure(
        sizes()
            .contender("near", taking(|_| 101))
            .contender("far", taking(|_| 150)),
    );
    assert_eq!(
        first_point(&meter)["fastest"],
        serde_json::json!(["reference", "near"])
    );
}

#[test]
fn contenders_drop_out_each_for_its_own_reason() {
    let deep = |&n: &usize| ((n > 100).then(|| fake::crash(Verdict::StackOverflow)), n).1;
    let meter = measure(
        sizes()
            .contender("quadratic", taking(|n| 2_000 * n * n))
            .contender_with("recursive", |c| c.call(deep).may_run_out_above(100))
            .contender_with("small", |c| c.call(|&n| n).max_size(100))
            .contender_with("picky", |c| c.call(|&n| n).accepts(|&n| n < 5_000)),
    );
    let statuses = [
        [Measured, Measured, Unverified],
        [Measured, TooSlow, TooSlow],
        [Measured, RanOut, RanOut],
        [Measured, Skipped, Skipped],
        [Measured, Measured, Skipped],
    ];
    for (contender, statuses) in statuses.into_iter().enumerate() {
        assert_eq!(
            outcome(&meter, contender),
            (Verdict::Agrees, statuses.into())
        );
    }
}

#[test]
fn a_timeout_is_slowness_only_if_smaller_sizes_explain_it() {
    let meter = measure(
        sizes()
            .contender("cubic", taking(|n| 10 * n * n * n))
            .contender("stuck", taking(|n| if n > 5_000 { u64::MAX } else { n })),
    );
    assert_eq!(
        outcome(&meter, 1),
        (Verdict::Agrees, vec![Measured, TooSlow, TooSlow])
    );
    assert_eq!(
        outcome(&meter, 2),
        (Verdict::Timeout, vec![Measured, Measured, Failed])
    );
}

#[test]
fn a_hang_is_told_from_slowness_by_the_trend_of_the_smaller_sizes() {
    // Both are linear, and take 90 ms at size 1,000.
    let meter = measure(
        sizes()
            .contender(
                "cliff",
                taking(|n| 90_000 * n * if n > 5_000 { 6 } else { 1 }),
            )
            .contender(
                "stuck",
                taking(|n| if n > 9_000 { u64::MAX } else { 90_000 * n }),
            ),
    );
    assert_eq!(
        outcome(&meter, 1),
        (Verdict::Agrees, vec![Measured, Measured, TooSlow])
    );
    assert_eq!(
        outcome(&meter, 2),
        (Verdict::Timeout, vec![Measured, Measured, Failed])
    );
}

#[test]
fn a_call_that_is_foreseen_to_be_far_too_slow_gets_only_its_chance_to_be_timed() {
    // Each takes 200 ms at size 1,000, which leads up to 20 s.
    let at_10_000 = |ns| {
        let problem = sizes().sizes([100, 1_000]);
        let mut meter = measure(problem.contender("quadratic", taking(ns)));
        let start = meter.check.runner.now();
        measure_size(&mut meter, 10_000, UNHURRIED);
        let seconds = (meter.check.runner.now() - start).as_secs();
        (outcome(&meter, 1).1[2], seconds)
    };
    assert_eq!(at_10_000(|n| 200 * n * n), (TooSlow, 1));
    assert_eq!(at_10_000(|n| (200 * n * n).min(900_000_000)).0, Measured);
}

#[test]
fn a_budget_hides_a_hang_only_if_it_is_too_small_to_tell_and_then_says_so() {
    let with_seconds_left = |left| {
        let stuck = taking(|n| if n > 5_000 { u64::MAX } else { n });
        let (share, left) = (Duration::from_secs(1), Duration::from_secs(left));
        measure_with(
            sizes().contender("stuck", stuck),
            Effort {
                share,
                left,
                ..UNHURRIED
            },
        )
    };
    assert_eq!(outcome(&with_seconds_left(60), 1).0, Verdict::Timeout);
    let hurried = with_seconds_left(2);
    assert_eq!(
        outcome(&hurried, 1),
        (Verdict::Agrees, vec![Measured, Measured, TooSlow])
    );
    insta::assert_snapshot!(hurried.check.checked().warnings.join("\n"));
}

#[test]
fn a_failure_in_any_stage_is_the_contenders_verdict() {
    let mishaps: [(Verdict, fn()); 3] = [
        (Verdict::Panic, || panic!("worn out")),
        (Verdict::Abort, || fake::crash(Verdict::Abort)),
        (Verdict::Timeout, fake::hang),
    ];
    let folder = tempfile::tempdir().unwrap();
    for stage in [
        "check",
        "profile",
        "repeat",
        "round",
        "callgrind",
        "criterion",
    ] {
        for (verdict, mishap) in mishaps {
            let problem = sizes().contender("flawed", failing_in(stage, mishap));
            let mut meter = measure(problem.contender("right", taking(|_| 7)));
            meter
                .meter()
                .count_instructions(&[(0, 1_000)], &mut |_| {})
                .unwrap();
            meter
                .meter()
                .run_criterion(0, 1_000, folder.path())
                .unwrap();
            let (found, statuses) = outcome(&meter, 1);
            assert_eq!((found, statuses[1]), (verdict, Failed), "in {stage}");
            assert_eq!(outcome(&meter, 2), (Verdict::Agrees, vec![Measured; 3]));
            assert_eq!(meter.own.points[1].rows[2].instructions, Some(7));
            assert_eq!(meter.meter().ns(1, 2), 7.0);
        }
    }
}

fn digits() -> Run {
    let problem = Problem::new("digits")
        .shape("scalar", |d, _| d.int(0..10))
        .shape("bounded", |d, n| d.int(0..=n.min(9) as u8))
        .shape("size-only", |_, n| u8::from(n > 100))
        .input("fixed", 1, || 3)
        .sizes([1, 5, 1_000])
        .reference("all", |&n| n)
        .contender_with("few", |c| c.call(|&n| n).accepts(|&n| n == 3))
        .contender_with("most", |c| c.call(|&n| n).accepts(|&n| n != 0));
    Run::new(
        Check::new(Fake::new(problem), Settings::new("cargo bench")),
        7,
    )
}

#[test]
fn a_pool_holds_only_what_all_its_contenders_accept() {
    let mut run = digits();
    let mut meter = run.meter();
    let (pool, takers) = meter
        .pool(meter.cases(0, 1_000), 1_000, &[0, 1, 2])
        .unwrap();
    assert_eq!(takers, [0, 2]);
    let survey = meter.referee.runner_mut().survey(&pool, &takers).unwrap();
    assert!(survey.len() > 32 && survey.iter().all(Vec::is_empty));
    assert_eq!(meter.own.notes.len(), 1);
}

#[test]
fn a_fixed_input_is_loaded_once() {
    let mut run = digits();
    let mut meter = run.meter();
    let (pool, takers) = meter.pool(meter.cases(3, 1), 1, &[0, 1, 2]).unwrap();
    assert_eq!((pool.len(), takers), (1, vec![0, 1, 2]));
}

#[test]
fn only_a_scalar_shape_ignores_the_size() {
    let mut run = digits();
    let mut meter = run.meter();
    assert_eq!(
        [0, 1, 2].map(|shape| meter.ignores_size(shape).unwrap()),
        [true, false, false]
    );
}
