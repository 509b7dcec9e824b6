//! Times that would name a false winner, or a false tie.

use std::cell::RefCell;
use std::collections::HashSet;
use std::hash::Hash;
use std::time::Duration;

use serde_json::{Value, json};

use super::{first_point, measure, sizes, taking};
use crate::Problem;
use crate::measure::Meter;
use crate::results::Verdict;
use crate::run::{Mode, fake};

fn spend(ns: u64) {
    fake::spend(Duration::from_nanos(ns));
}

/// A problem with many inputs, whose reference takes 10 µs.
fn numbers() -> Problem<u64, u64> {
    let problem = Problem::new("numbers").shape("any", |d, _| d.int(0..u64::MAX));
    (problem.sizes([8])).reference("reference", |&n| (spend(10_000), n).1)
}

/// It takes `new` nanoseconds on an input that this process has not met, and `again` from then on.
fn learning<I: Copy + Eq + Hash>(new: u64, again: u64) -> impl Fn(&I) -> I {
    let met = RefCell::new(HashSet::new());
    move |&input| {
        let is_new = met.borrow_mut().insert((fake::process(), input));
        (spend(if is_new { new } else { again }), input).1
    }
}

/// It takes 10 ms to build a table in each process, and 1 µs a call.
fn with_a_table<I: Copy>() -> impl Fn(&I) -> I {
    let first_call = learning(10_000_000, 1_000);
    move |&input| (first_call(&()), input).1
}

/// A staged contender that takes as long as `ns` says for the way that it is called.
fn staged(problem: Problem<u64, u64>, name: &str, ns: fn(Mode) -> u64) -> Problem<u64, u64> {
    let call = move |&n: &u64| (spend(ns(fake::mode())), n).1;
    problem.contender_with(name, |c| {
        c.staged(move |run| run.prepare(|n| n).time(call).finish(|n| n))
    })
}

/// Each contender's standing at the first point, and the warnings.
fn outcome(meter: &Meter) -> (Value, String) {
    let point = first_point(meter);
    let rows = point["rows"].as_array().unwrap().iter();
    let standings = rows.map(|row| row["standing"].clone()).collect();
    (standings, meter.check.checked().warnings.join("\n"))
}

#[test]
fn a_contender_with_a_cache_is_ranked_on_inputs_that_it_has_not_met() {
    let meter = measure(numbers().contender("remembers", learning(12_000, 100)));
    let (standings, warnings) = outcome(&meter);
    assert_eq!(standings, json!(["best", "slower"]));
    assert_eq!(first_point(&meter)["rows"][1]["ns"], 12_000.0);
    insta::assert_snapshot!(warnings);
}

#[test]
fn two_caches_do_not_excuse_each_other() {
    let problem = Problem::new("numbers").shape("any", |d, _| d.int(0..u64::MAX));
    let problem = (problem.sizes([8])).reference("slow", learning(20_000, 100));
    let (standings, warnings) = outcome(&measure(problem.contender("quick", learning(9_000, 200))));
    assert_eq!(
        (standings, warnings.lines().count()),
        (json!(["slower", "best"]), 2)
    );
}

#[test]
fn a_cache_gets_no_instruction_count() {
    let mut meter = measure(numbers().contender("remembers", learning(12_000, 100)));
    meter.count_instructions(&[(0, 8)], &mut |_| {}).unwrap();
    let counts: Vec<_> = meter.points[0]
        .rows
        .iter()
        .map(|row| row.instructions)
        .collect();
    assert_eq!(counts, [Some(10_000), None]);
}

#[test]
fn neither_a_table_nor_a_gain_that_all_share_is_a_cache() {
    let quiet = (json!(["slower", "best"]), String::new());
    assert_eq!(
        outcome(&measure(numbers().contender("table", with_a_table()))),
        quiet
    );
    let one_input = sizes().sizes([100]).contender("slow", taking(|_| 5_000));
    let (_, warnings) = outcome(&measure(one_input.contender("table", with_a_table())));
    assert_eq!(warnings, "");

    let problem = Problem::new("numbers").shape("any", |d, _| d.int(0..u64::MAX));
    let problem = (problem.sizes([8])).reference("branchy", learning(16_000, 10_000));
    assert_eq!(
        outcome(&measure(problem.contender("too", learning(9_000, 5_000)))),
        quiet
    );
}

#[test]
fn a_cache_of_the_only_input_leaves_the_lead_undecided() {
    let problem = Problem::new("sizes").shape("size", |_, n| n).sizes([100]);
    let problem = problem.reference("reference", taking(|_| 10_000));
    let (standings, warnings) = outcome(&measure(
        problem.contender("remembers", learning(10_000, 50)),
    ));
    assert_eq!(standings, json!(["undecided", "best"]));
    insta::assert_snapshot!(warnings);
}

#[test]
fn with_no_other_input_a_slow_first_call_gets_a_warning() {
    let problem = Problem::new("fixed").input("one", 8, || 8).sizes([8]);
    let problem = problem.reference("reference", taking(|_| 90_000));
    let (_, warnings) = outcome(&measure(
        problem.contender("remembers", learning(90_000, 50)),
    ));
    insta::assert_snapshot!(warnings);
}

#[test]
fn calls_that_gain_by_sharing_a_block_are_timed_one_at_a_time() {
    let (standings, warnings) = outcome(&measure(staged(numbers(), "shares", |mode| match mode {
        Mode::Blocks => 700,
        Mode::PreparedDrop => 0,
        _ => 10_100,
    })));
    assert_eq!(standings, json!(["best", "tied"]));
    insta::assert_snapshot!(warnings);
}

#[test]
fn a_panic_that_needs_a_block_is_shared_state_and_any_other_is_a_failure() {
    let meter = measure(staged(numbers(), "borrows", |mode| match mode {
        Mode::Blocks => panic!("already borrowed"),
        Mode::PreparedDrop => 0,
        _ => 20_000,
    }));
    let (standings, warnings) = outcome(&meter);
    assert_eq!(standings, json!(["best", "slower"]));
    assert!(warnings.contains("`borrows` shares state"), "{warnings}");

    let meter = measure(staged(numbers(), "worn", |_| match fake::stage() {
        "round" => panic!("worn out"),
        _ => 1,
    }));
    assert_eq!(
        (meter.check.verdict(1), &*outcome(&meter).1),
        (Verdict::Panic, "")
    );
}

#[test]
fn a_drop_on_the_clock_leaves_undecided_only_what_it_could_explain() {
    let problem = staged(numbers(), "drops", |mode| match mode {
        Mode::PreparedDrop => 640_000,
        Mode::ResultDrop => 0,
        _ => 650_000,
    });
    let problem = staged(problem, "slow-anyway", |mode| match mode {
        Mode::PreparedDrop => 300_000,
        Mode::ResultDrop => 0,
        _ => 900_000,
    });
    let problem = staged(problem, "returns-it", |mode| match mode {
        Mode::PreparedDrop => 640_000,
        Mode::ResultDrop => 620_000,
        _ => 30_000,
    });
    let (standings, warnings) = outcome(&measure(problem));
    assert_eq!(standings, json!(["best", "undecided", "slower", "slower"]));
    insta::assert_snapshot!(warnings);
}

#[test]
fn what_the_clock_cannot_tell_is_no_tie_and_no_win() {
    let blurred = |ns: u64| move |&n: &u64| (spend(ns), fake::blur(40.0), n).2;
    let against = |ns| {
        let problem = Problem::new("numbers").shape("any", |d, _| d.any::<u64>());
        let problem = problem.sizes([8]).reference("first", blurred(40));
        outcome(&measure(problem.contender("second", blurred(ns))))
    };
    let (standings, warnings) = against(40);
    assert_eq!(standings, json!(["best", "undecided"]));
    insta::assert_snapshot!(warnings);
    assert_eq!(against(80).0, standings);
    assert_eq!(against(400), (json!(["best", "slower"]), String::new()));
}

#[test]
fn timing_again_replaces_the_times_and_keeps_the_counts() {
    let ns = std::rc::Rc::new(std::cell::Cell::new(500));
    let now = std::rc::Rc::clone(&ns);
    let mut meter = measure(numbers().contender("varies", move |&n| (spend(now.get()), n).1));
    meter.count_instructions(&[(0, 8)], &mut |_| {}).unwrap();
    ns.set(700);
    meter.time_again(0, 8).unwrap();
    let row = &meter.points[0].rows[1];
    assert_eq!(
        (&row.samples[..], row.instructions),
        (&[700.0; 100][..], Some(500))
    );
}

#[test]
fn a_cache_is_seen_behind_a_debug_that_hides_the_input() {
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    struct Key(u64);
    impl std::fmt::Debug for Key {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("Key(..)")
        }
    }
    let problem = Problem::new("keys").shape("any", |d, _| Key(d.int(0..u64::MAX)));
    let problem = problem
        .sizes([8])
        .reference("reference", |&key| (spend(10_000), key).1);
    let (standings, _) = outcome(&measure(
        problem.contender("remembers", learning(12_000, 100)),
    ));
    assert_eq!(standings, json!(["best", "slower"]));
}

#[test]
fn calls_that_only_overlap_in_a_block_share_nothing() {
    let call = |&n: &u64| {
        (
            spend(if fake::mode() == Mode::Blocks {
                80
            } else {
                500
            }),
            n,
        )
            .1
    };
    let problem = numbers().contender_with("overlaps", |c| {
        c.staged(move |run| run.time(call).finish(|n| n))
    });
    assert_eq!(
        outcome(&measure(problem)),
        (json!(["slower", "best"]), String::new())
    );
}

#[test]
fn a_failure_after_many_calls_is_not_taken_for_shared_state() {
    for worn_after in [30, 35, 39] {
        let calls = RefCell::new((0, 0));
        let call = move |&n: &u64| {
            let (process, count) = &mut *calls.borrow_mut();
            let is_timed = usize::from(fake::stage() == "round");
            *count = if *process == fake::process() {
                *count + is_timed
            } else {
                is_timed
            };
            *process = fake::process();
            assert!(*count <= worn_after, "worn out");
            n
        };
        let meter = measure(numbers().contender_with("wears", |c| {
            c.staged(move |run| run.prepare(|n| n).time(&call).finish(|n| n))
        }));
        assert_eq!(meter.check.verdict(1), Verdict::Panic);
    }
}
