//! A time is what a caller would pay. Each of these would otherwise name a false winner.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use results::{Referee, Verdict};
use serde_json::json;
use worker::{Problem, fake};

use super::{
    Run, UNHURRIED, checked, column, costing, first_point, measure, measure_all, numbers, sizes,
    spend,
};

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

/// How many calls this process has made, with this one.
fn counter() -> impl Fn() -> u64 {
    let calls = RefCell::new(HashMap::new());
    move || {
        *calls
            .borrow_mut()
            .entry(fake::process())
            .and_modify(|it| *it += 1)
            .or_insert(1)
    }
}

fn warnings(meter: &Run) -> String {
    meter.check.checked().warnings.join("\n")
}

/// The reference wins, by about this much, with any seed.
#[track_caller]
fn assert_loses_by(ratio: f64, contender: fn() -> Box<dyn Fn(u64) -> u64>) {
    for seed in 1..=5 {
        let meter = checked(numbers().contender("rival", costing(contender())), seed);
        let meter = measure_all(meter, UNHURRIED);
        assert_eq!(
            column(&meter, "standing"),
            json!(["best", "slower"]),
            "seed {seed}"
        );
        let found = column(&meter, "ratio")[1].as_f64().unwrap();
        assert!(
            (0.7..1.3).contains(&(found / ratio)),
            "{found} with seed {seed}"
        );
        assert_eq!(warnings(&meter), "");
    }
}

#[test]
fn a_rare_slow_input_counts() {
    assert_loses_by(3.0, || {
        Box::new(|n| if n % 100 == 3 { 25_000_000 } else { 50_000 })
    });
}

#[test]
fn a_rebuild_counts_though_no_short_round_reaches_it() {
    assert_loses_by(3.0, || {
        let calls = counter();
        Box::new(move |_| {
            if calls().is_multiple_of(300) {
                75_000_000
            } else {
                50_000
            }
        })
    });
}

#[test]
fn a_narrow_winner_has_to_make_a_long_run_of_calls() {
    let calls = counter();
    let cost = move |_| 85_000 + 100_000_000 * u64::from(calls().is_multiple_of(500));
    let meter = measure(numbers().contender("rival", costing(cost)));
    assert_eq!(column(&meter, "standing"), json!(["best", "slower"]));
}

#[test]
fn a_pause_counts_though_it_comes_at_random() {
    assert_loses_by(3.0, || {
        let random = RefCell::new(protocol::Random::new(1));
        Box::new(move |_| {
            if random.borrow_mut().below(100) == 0 {
                25_000_000
            } else {
                50_000
            }
        })
    });
}

#[test]
fn no_seed_crowns_either_of_two_whose_costs_vary_apart() {
    let exponential = |bits: u32| (-1e5 * (f64::from(bits) / f64::from(u32::MAX)).ln()) as u64;
    for seed in 1..=5 {
        let problem = Problem::new("exits")
            .shape("any", |d, _| d.int(0..u64::MAX))
            .sizes([8]);
        let problem = problem.reference("forward", costing(move |n| exponential(n as u32 | 1)));
        let problem = problem.contender(
            "backward",
            costing(move |n| exponential((n >> 32) as u32 | 1)),
        );
        let meter = measure_all(checked(problem, seed), UNHURRIED);
        assert_eq!(first_point(&meter)["fastest"].as_array().unwrap().len(), 2);
        // Two steady ones need a tenth of that.
        assert!(column(&meter, "inputs")[0].as_u64().unwrap() > 5_000);
    }
}

#[test]
fn nobody_meets_a_drawn_input_twice_or_after_a_rival() {
    let shared = std::rc::Rc::new(learning(120_000, 100));
    let copy = std::rc::Rc::clone(&shared);
    let meter = measure(
        numbers()
            .contender("remembers", move |n| shared(n))
            .contender("copy", move |n| copy(n)),
    );
    assert_eq!(column(&meter, "ns"), json!([1e5, 1.2e5, 1.2e5]));
    assert_eq!(column(&meter, "calls"), column(&meter, "inputs"));
    assert_eq!(column(&meter, "first_ns"), json!([null, null, null]));
}

#[test]
fn a_table_that_is_built_once_is_not_charged_to_the_calls() {
    let meter = measure(numbers().contender("table", with_a_table()));
    assert_eq!(column(&meter, "ns"), json!([1e5, 1e3]));
    // Another size builds it, where a size has only one input.
    let one_input = sizes().sizes([100]).contender("table", with_a_table());
    assert_eq!(column(&measure(one_input), "first_ns"), json!([100.0, 1e3]));
}

#[test]
fn a_lead_that_comes_from_meeting_an_input_again_names_nobody() {
    let fixed = || Problem::<_, u64>::new("fixed").input("one", 8, || 8_u64);
    let by_size = || Problem::new("size").shape("size", |_, n| n as u64);
    let few = || Problem::new("few").shape("few", |d, _| d.int(0..20_u64));
    for (start, inputs) in [
        (fixed as fn() -> Problem<u64, u64>, 1),
        (by_size, 1),
        (few, 20),
    ] {
        let with = |new| {
            let problem = start()
                .sizes([8])
                .reference("computes", costing(|_| 10_000));
            measure(problem.contender("remembers", learning(new, 50)))
        };
        let meter = with(10_000);
        assert_eq!(
            first_point(&meter)["fastest"],
            json!(["remembers", "computes"])
        );
        assert_eq!(column(&meter, "first_ns"), json!([1e4, 1e4]));
        assert_eq!(column(&meter, "inputs"), json!([inputs, inputs]));
        assert_eq!(first_point(&with(5_000))["fastest"], json!(["remembers"]));
    }
}

#[test]
fn a_cold_start_takes_no_lead_away() {
    let problem = Problem::new("fixed").input("one", 8, || 8).sizes([8]);
    let problem = problem
        .reference("slow", learning(900, 300))
        .contender("quick", learning(1_200, 100));
    assert_eq!(first_point(&measure(problem))["fastest"], json!(["quick"]));
}

#[test]
fn a_state_that_remembers_is_not_named_and_an_index_is() {
    let with = |first_ns: u64| {
        let call = move |is_new: &mut bool, &n: &u64| {
            (
                spend(if std::mem::take(is_new) {
                    first_ns
                } else {
                    1_000
                }),
                n,
            )
                .1
        };
        measure(numbers().contender_with("state", |c| {
            c.with_setup(|_| (spend(500_000), true).1, call)
        }))
    };
    let remembers = with(100_000);
    assert_eq!(
        first_point(&remembers)["fastest"],
        json!(["state", "reference"])
    );
    assert_eq!(column(&remembers, "setup_ns"), json!([null, 599_000.0]));
    assert_eq!(first_point(&with(5_000))["fastest"], json!(["state"]));
}

#[test]
fn a_debug_that_hides_the_input_does_not_make_it_the_only_one() {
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
    let meter = measure(problem.contender("remembers", learning(12_000, 100)));
    assert_eq!(column(&meter, "standing"), json!(["best", "slower"]));
}

#[test]
fn an_input_that_one_declines_is_timed_for_nobody() {
    let problem = Problem::new("some")
        .shape("any", |d, _| d.int(0..u64::MAX))
        .sizes([8]);
    let problem = problem.reference(
        "all",
        costing(|n| if n % 4 == 0 { 9_000_000 } else { 50_000 }),
    );
    let meter = measure(problem.contender_with("most", |c| {
        c.call(costing(|_| 90_000)).accepts(|n| n % 4 != 0)
    }));
    assert_eq!(column(&meter, "ns"), json!([5e4, 9e4]));
}

/// A staged contender with a `prepare`.
fn staged(name: &str, call: impl Fn() + 'static) -> Run {
    measure(numbers().contender_with(name, |c| {
        c.staged(move |run| run.prepare(|n| n).time(|&n| (call(), n).1).finish(|n| n))
    }))
}

#[test]
fn a_panic_that_needs_a_block_is_shared_state_and_any_other_is_a_failure() {
    let meter = staged("borrows", || {
        (
            assert!(!fake::is_together(), "already borrowed"),
            spend(200_000),
        )
            .1
    });
    assert_eq!(column(&meter, "standing"), json!(["best", "slower"]));
    insta::assert_snapshot!(warnings(&meter));

    let meter = staged("worn", || assert_ne!(fake::stage(), "round"));
    assert_eq!(
        (meter.check.verdict(1), &*warnings(&meter)),
        (Verdict::Panic, "")
    );
}

#[test]
fn a_failure_after_many_calls_is_not_taken_for_shared_state() {
    for worn_after in [5, 9, 15, 35] {
        let calls = counter();
        let meter = staged("wears", move || {
            assert!(fake::stage() == "check" || calls() <= worn_after)
        });
        assert_eq!(meter.check.verdict(1), Verdict::Panic);
    }
}

#[test]
fn what_the_clock_cannot_tell_is_no_tie_and_no_win() {
    let blurred = |ns: u64| move |&n: &u64| (spend(ns), fake::blur(40.0), n).2;
    let against = |ns| {
        let problem = Problem::new("numbers").shape("any", |d, _| d.any::<u64>());
        let problem = problem.sizes([8]).reference("first", blurred(40));
        let meter = measure(problem.contender("second", blurred(ns)));
        (column(&meter, "standing"), warnings(&meter))
    };
    let (standings, warnings) = against(40);
    assert_eq!(standings, json!(["best", "undecided"]));
    insta::assert_snapshot!(warnings);
    assert_eq!(against(80).0, standings);
    assert_eq!(against(400), (json!(["best", "slower"]), String::new()));
}
