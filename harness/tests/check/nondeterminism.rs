//! What differs from one call to the next, or from one process to the next.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::fmt::{self, Debug};

use bakeoff::Problem;
use results::Verdict;

use crate::fixtures::{
    assert_agrees, assert_says, check, checks, failure, lengths, no_reference, settings,
};

/// Wrong on one call in `period`.
fn now_and_then(period: u32) -> impl Fn(&Vec<u8>) -> usize {
    let calls = Cell::new(0u32);
    move |list| {
        calls.set(calls.get() + 1);
        list.len() + usize::from(calls.get().is_multiple_of(period))
    }
}

#[test]
fn an_answer_that_changes_is_flaky() {
    let checked = check(|| {
        let calls = Cell::new(0);
        let wears_out =
            move |list: &Vec<u8>| list.len() + usize::from(calls.replace(calls.get() + 1) > 1_200);
        lengths()
            .contender("often", now_and_then(2))
            .contender("seldom", now_and_then(500))
            .contender("wears-out", wears_out)
    });
    assert_eq!(failure(&checked, "often", Verdict::Flaky).case.input, "[]");
    failure(&checked, "seldom", Verdict::Flaky);
    failure(&checked, "wears-out", Verdict::Flaky);
    assert_agrees(&checked, "len");
}

/// Wrong on a short input after a long one.
fn stale_maximum() -> impl Fn(&Vec<u8>) -> u8 {
    let scratch = RefCell::new(Vec::new());
    move |list: &Vec<u8>| {
        let mut scratch = scratch.borrow_mut();
        let len = scratch.len().max(list.len());
        scratch.resize(len, 0);
        scratch[..list.len()].copy_from_slice(list);
        scratch.iter().copied().max().unwrap_or(0)
    }
}

#[test]
fn a_buffer_left_over_from_a_longer_input_is_caught() {
    let check = checks(|is_tiny| {
        // The tiny problem has nothing left for the random bands once its cases are counted.
        let (values, size) = if is_tiny == 1 { (2, 4) } else { (255, 256) };
        Problem::new("p")
            .shape("bytes", move |d, n| d.vec(n, |d| d.int(0..values)))
            .sizes([size])
            .reference("max", |list| list.iter().copied().max().unwrap_or(0))
            .contender("stale", stale_maximum())
    });
    for is_tiny in 0..2 {
        assert_says(
            &check(is_tiny, settings()),
            &["stale: flaky", "what earlier calls left behind"],
        );
    }
}

#[test]
fn a_buffer_left_over_in_the_reference_is_not_its_rivals_fault() {
    let checked = check(|| {
        Problem::new("p")
            .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
            .sizes([256])
            .reference("stale", stale_maximum())
            .contender("max", |list| list.iter().copied().max().unwrap_or(0))
            .contender("fold", |list| list.iter().copied().fold(0, u8::max))
    });
    assert_agrees(&checked, "max");
    assert_agrees(&checked, "fold");
    assert_says(
        &checked,
        &[
            "stale (the reference): flaky",
            "what earlier calls left behind",
        ],
    );
}

#[test]
fn a_flaky_reference_is_not_its_rivals_fault() {
    let checked = check(|| {
        no_reference()
            .reference("shaky", now_and_then(5))
            .contender("a", Vec::len)
            .contender("b", Vec::len)
    });
    failure(&checked, "shaky", Verdict::Flaky);
    assert_agrees(&checked, "a");
}

#[test]
fn a_stale_reference_is_blamed_under_a_tolerance_too() {
    let checked = check(|| {
        let stale = stale_maximum();
        Problem::new("p")
            .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
            .sizes([256])
            .tolerance(0.0, 1e-9)
            .reference("stale", move |list| f64::from(stale(list)))
            .contender("near", |list| {
                f64::from(list.iter().copied().fold(0, u8::max)) + 1e-12
            })
    });
    assert_agrees(&checked, "near");
    failure(&checked, "stale", Verdict::Flaky);
}

#[test]
fn a_steady_reference_is_not_blamed_for_an_order_that_its_debug_hides() {
    #[derive(PartialEq)]
    struct Ordered([u8; 2]);

    impl Debug for Ordered {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.debug_set().entries(self.0).finish()
        }
    }

    let checked = check(|| {
        let longest = Cell::new(0);
        Problem::new("p")
            .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
            .sizes([256])
            .reference("steady", |_| Ordered([1, 2]))
            .contender("stale", move |list| {
                longest.set(longest.get().max(list.len()));
                Ordered(if list.len() < longest.get() {
                    [2, 1]
                } else {
                    [1, 2]
                })
            })
    });
    assert_agrees(&checked, "steady");
    failure(&checked, "stale", Verdict::Flaky);
}

#[test]
fn contenders_in_another_order_in_each_process_keep_their_names_and_their_worker() {
    let checked = check(|| {
        let add = |problem: Problem<_, _>, name| {
            problem.contender(name, move |list: &Vec<u8>| match name {
                "wrong" => list.len().min(3),
                "aborts" if list.len() > 3 => std::process::abort(),
                _ => list.len(),
            })
        };
        let names = HashSet::from(["a", "b", "c", "wrong", "aborts"]);
        names.into_iter().fold(lengths(), add)
    });
    for name in ["len", "a", "b", "c"] {
        assert_agrees(&checked, name);
    }
    failure(&checked, "wrong", Verdict::WrongAnswer);
    failure(&checked, "aborts", Verdict::Abort);
}

#[test]
#[should_panic = "the problem's function gave it other shapes, contenders"]
fn a_worker_that_has_other_contenders_is_refused() {
    check(|| match std::env::var_os("BAKEOFF_WORKER") {
        Some(_) => lengths().contender("other", Vec::len),
        None => lengths().contender("wrong", |list| list.len().min(3)),
    });
}

#[test]
fn an_abort_that_does_not_come_again_may_be_another_s_thread() {
    let checked = check(|| {
        let calls = Cell::new(0);
        lengths().contender("unlucky", move |list| {
            if calls.replace(calls.get() + 1) == 1_000 {
                std::process::exit(0);
            }
            list.len()
        })
    });
    failure(&checked, "unlucky", Verdict::Flaky);
    assert_says(&checked, &["a thread that another contender left running"]);
}
