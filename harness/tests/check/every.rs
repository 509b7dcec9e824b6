//! Shapes whose cases can be listed, and trying all of them.

use std::cell::Cell;
use std::hint::black_box;
use std::time::Duration;

use bakeoff::Problem;
use bakeoff::internal::Settings;
use results::Verdict;
use wording::Account;

use crate::fixtures::{
    assert_agrees, assert_says, check, checks, contender, failure, saving_in, settings,
};

const COUNT: u64 = 300_000;

fn all() -> Settings {
    Settings {
        tries_all: true,
        ..settings()
    }
}

fn identity() -> Problem<u64, u64> {
    Problem::new("p")
        .every("listed", COUNT, |index| index)
        .reference("same", |&x| x)
}

/// Nothing leans toward these, and the later ones fall to other processes.
fn is_odd_one(x: u64) -> bool {
    x >= 171_717 && x % 9_973 == 171_717 % 9_973 && x < 250_000
}

#[test]
fn each_kind_of_failure_is_pinned_to_its_first_index() {
    let check = checks(|_| {
        identity()
            .time_limit(Duration::from_millis(150))
            .contender("wrong", |&x| x + u64::from(is_odd_one(x)))
            .contender("panics", |&x| (assert!(!is_odd_one(x + 1)), x).1)
            .contender("aborts", |&x| {
                if is_odd_one(x + 2) {
                    std::process::abort()
                } else {
                    x
                }
            })
            .contender("hangs", |&x| (while black_box(is_odd_one(x + 3)) {}, x).1)
            .contender_with("staged", |c| {
                c.staged(|run| {
                    run.time(|&x| x + u64::from(is_odd_one(x + 4)))
                        .finish(|x| x)
                })
            })
            .contender_with("narrow", |c| {
                c.call(|&x| x + x % 2 + u64::from(is_odd_one(x + 5)))
                    .accepts(|x| x % 2 == 0)
            })
            .contender("right", |&x| x)
    });
    let checked = check(0, all());
    for (name, verdict, input) in [
        ("wrong", Verdict::WrongAnswer, "171717"),
        ("panics", Verdict::Panic, "171716"),
        ("aborts", Verdict::Abort, "171715"),
        ("hangs", Verdict::Timeout, "171714"),
        ("staged", Verdict::WrongAnswer, "171713"),
        ("narrow", Verdict::WrongAnswer, "171712"),
    ] {
        assert_eq!(failure(&checked, name, verdict).case.input, input, "{name}");
    }
    assert!(contender(&checked, "right").cases_compared >= COUNT);
    assert!(
        checked
            .coverage("p")
            .contains("p: all 300000 cases of shape `listed` were tried\n")
    );
}

#[test]
fn a_sample_claims_nothing_and_what_all_found_is_replayed_by_it() {
    let check = checks(|_| identity().contender("last", |&x| x + u64::from(x == COUNT - 77_777)));
    let folder = tempfile::tempdir().unwrap();
    let sampled = check(0, saving_in(folder.path()));
    assert!(sampled.passed() && sampled.exhaustive.is_empty());
    let whole = check(
        0,
        Settings {
            tries_all: true,
            ..saving_in(folder.path())
        },
    );
    assert!(!whole.passed() && whole.exhaustive.is_empty());
    let again = check(0, saving_in(folder.path()));
    assert_eq!(
        failure(&again, "last", Verdict::WrongAnswer).case.input,
        "222223"
    );
}

#[test]
fn few_cases_are_all_tried_anyway_and_none_is_a_mistake() {
    let check = checks(|count| {
        let problem = Problem::new("p").every("few", count as u64, |index| index);
        problem.reference("same", |&x| x).contender("too", |&x| x)
    });
    assert!(
        check(256, settings())
            .coverage("p")
            .contains("all 256 cases")
    );
    assert_eq!(check(1, all()).exhaustive.len(), 1);
    assert_says(
        &check(0, settings()),
        &["`every` lists no inputs for `few`"],
    );
}

#[test]
fn errors_known_differences_and_checkers_see_every_case() {
    let check = checks(|index| {
        let problem = Problem::new("p")
            .every("listed", COUNT, |index| index)
            .reference("exact", |&x| x as f64);
        let problem = problem.contender("off", |&x| {
            x as f64 + if is_odd_one(x) { x as f64 / 1e6 } else { 0.0 }
        });
        match index {
            0 => problem.tolerance(0.0, 0.5),
            1 => problem.allow("odd ones", |&x, _, _| is_odd_one(x)),
            _ => problem.checker(|_, y| {
                if y.fract() == 0.0 {
                    Ok(())
                } else {
                    Err("not whole".into())
                }
            }),
        }
    });
    let errors = contender(&check(0, all()), "off")
        .max_error
        .clone()
        .unwrap();
    assert_eq!(errors.inputs[0].as_deref(), Some("241528"));
    assert_eq!(contender(&check(1, all()), "off").allowed[0].cases, 8);
    assert_eq!(
        failure(&check(2, all()), "off", Verdict::WrongAnswer)
            .case
            .input,
        "171717"
    );
}

#[test]
fn a_mistake_that_needs_the_case_before_it_is_flaky() {
    let check = checks(|_| {
        let last = Cell::new(0);
        identity().contender("remembers", move |&x| {
            x + u64::from(last.replace(x) + 1 == x && x == 123_457)
        })
    });
    failure(&check(0, all()), "remembers", Verdict::Flaky);
}

#[test]
fn a_slow_block_is_no_hang() {
    let check = checks(|_| {
        let wait = |x| {
            std::thread::sleep(Duration::from_millis(if (100_000..100_008).contains(&x) {
                30
            } else {
                0
            }))
        };
        let problem = identity().time_limit(Duration::from_millis(100));
        problem.contender("slow", move |&x| {
            (
                if x / 100 == 1_000 {
                    wait(x)
                },
                x,
            )
                .1
        })
    });
    let checked = check(0, all());
    assert_agrees(&checked, "slow");
    assert_eq!(checked.exhaustive[0].cases, Some(COUNT));
}

#[test]
fn a_listing_that_panics_is_a_fault() {
    let checked = check(|| {
        let problem =
            Problem::new("p").every("chars", 0x2_0000, |it| char::from_u32(it as u32).unwrap());
        problem
            .reference("a", |c| c.len_utf8())
            .contender("b", |c| c.to_string().len())
    });
    assert_says(&checked, &["the generator of shape `chars`"]);
}
