//! Failures that depend on what a contender met before: in its scratch state, or in one of its own.

use std::cell::RefCell;

use bakeoff::Problem;
use bakeoff::internal::Settings;
use results::{FailureReport, Verdict};

use crate::fixtures::{
    assert_agrees, assert_says, check, checks, contender, failure, saving_in, settings,
};

fn sum(bytes: &[u8]) -> usize {
    bytes.iter().map(|&it| usize::from(it)).sum()
}

fn lists() -> Problem<Vec<u8>, usize> {
    Problem::new("p")
        .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
        .sizes([256])
}

fn sums() -> Problem<Vec<u8>, usize> {
    lists().reference("plain", |list| sum(list))
}

/// It leaves the end of a longer input in the buffer.
fn stale(buffer: &mut Vec<u8>, list: &[u8]) -> usize {
    buffer.resize(buffer.len().max(list.len()), 0);
    buffer[..list.len()].copy_from_slice(list);
    sum(buffer)
}

/// It doubles the buffer once, where it should loop.
fn doubles_once(buffer: &mut Vec<u8>, list: &[u8]) -> usize {
    if buffer.len() < list.len() {
        buffer.resize(
            if buffer.is_empty() {
                list.len()
            } else {
                2 * buffer.len()
            },
            0,
        );
    }
    let len = list.len().min(buffer.len());
    buffer[..len].copy_from_slice(&list[..len]);
    sum(&buffer[..len])
}

fn inputs(failure: &FailureReport) -> Vec<&str> {
    let all = failure.case.earlier.iter().chain([&failure.case.input]);
    all.map(String::as_str).collect()
}

#[test]
fn a_stale_tail_shows_both_inputs_and_is_saved_and_replayed() {
    let check = checks(|is_mended| {
        sums().contender_with("reuses", |c| {
            c.with_scratch(Vec::new, move |buffer, list| {
                buffer.truncate(if is_mended == 1 { 0 } else { usize::MAX });
                stale(buffer, list)
            })
        })
    });
    let folder = tempfile::tempdir().unwrap();
    let checked = check(0, saving_in(folder.path()));
    assert_says(
        &checked,
        &["reuses: wrong-answer\nearlier input: [1]\ninput: []\nexpected: 0\ngot: 1\n"],
    );
    let line = &failure(&checked, "reuses", Verdict::WrongAnswer)
        .case
        .replay;
    let replay = line.split('\'').nth(1).map(str::to_owned);
    for (settings, found_by) in [
        (saving_in(folder.path()), "a saved failure"),
        (
            Settings {
                replay,
                ..settings()
            },
            "BAKEOFF_REPLAY",
        ),
    ] {
        let again = check(0, settings.clone());
        let found = failure(&again, "reuses", Verdict::WrongAnswer);
        assert_eq!(
            (inputs(found), &*found.case.found_by),
            (vec!["[1]", "[]"], found_by)
        );
        assert!(check(1, settings).passed());
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_scratch_state_fails_in_whatever_order_it_takes() {
    let checked = check(|| {
        let never_clears = |all: &mut Vec<u8>, list: &Vec<u8>| (all.extend(list), sum(all)).1;
        let short_long_short = |lengths: &mut Vec<usize>, list: &Vec<u8>| {
            lengths.push(list.len());
            assert!(!matches!(lengths[..], [.., 1..16, (32..), 1..16]));
            sum(list)
        };
        sums()
            .contender_with("appends", |c| c.with_scratch(Vec::new, never_clears))
            .contender_with("doubles", |c| {
                c.with_scratch(Vec::new, |it, list| doubles_once(it, list))
            })
            .contender_with("three", |c| c.with_scratch(Vec::new, short_long_short))
            .contender_with("right", |c| {
                c.with_scratch(Vec::new, |it, list| (it.clear(), stale(it, list)).1)
            })
    });
    assert_eq!(
        inputs(failure(&checked, "appends", Verdict::WrongAnswer)),
        ["[1]", "[]"]
    );
    assert_eq!(
        inputs(failure(&checked, "doubles", Verdict::WrongAnswer)),
        ["[0]", "[0, 0, 1]"]
    );
    let lengths = inputs(failure(&checked, "three", Verdict::Panic))
        .into_iter()
        .map(|it| it.len() / 3);
    assert_eq!(Vec::from_iter(lengths), [1, 32, 1]);
    assert_agrees(&checked, "right");
}

#[test]
fn a_stale_scratch_state_in_the_reference_is_its_own_failure() {
    let check = checks(|_| {
        lists()
            .reference_with("reuses", |c| {
                c.with_scratch(Vec::new, |it, list| stale(it, list))
            })
            .contender("plain", |list| sum(list))
    });
    let folder = tempfile::tempdir().unwrap();
    for _ in 0..2 {
        let checked = check(0, saving_in(folder.path()));
        assert_eq!(
            inputs(failure(&checked, "reuses", Verdict::WrongAnswer)),
            ["[1]", "[]"]
        );
        assert!(contender(&checked, "plain").failure.is_none());
    }
}

#[test]
fn without_a_reference_it_is_still_the_stale_one_s_failure() {
    let checked = check(|| {
        (lists().contender("plain", |list| sum(list))).contender_with("reuses", |c| {
            c.with_scratch(Vec::new, |it, list| stale(it, list))
        })
    });
    failure(&checked, "reuses", Verdict::WrongAnswer);
    assert!(contender(&checked, "plain").failure.is_none());
}

#[test]
fn a_counter_that_wraps_keeps_all_the_inputs_that_it_takes() {
    let check = checks(|_| {
        let wraps = |count: &mut u8, list: &Vec<u8>| {
            *count = count.wrapping_add(1);
            sum(list) + usize::from(*count == 0)
        };
        sums().contender_with("wraps", |c| c.with_scratch(u8::default, wraps))
    });
    let folder = tempfile::tempdir().unwrap();
    assert_says(
        &check(0, saving_in(folder.path())),
        &["only after 255 earlier inputs"],
    );
    assert_says(
        &check(0, saving_in(folder.path())),
        &["found by a saved failure"],
    );
}

fn with_own_buffer(
    first: usize,
    call: fn(&mut Vec<u8>, &[u8]) -> usize,
) -> impl Fn(&Vec<u8>) -> usize {
    let buffer = RefCell::new(vec![0; first]);
    move |list| call(&mut buffer.borrow_mut(), list)
}

#[test]
fn a_buffer_of_its_own_is_flaky_and_shows_both_inputs_too() {
    let checked = check(|| sums().contender("stale", with_own_buffer(0, stale)));
    assert_eq!(
        inputs(failure(&checked, "stale", Verdict::Flaky)),
        ["[1]", "[]"]
    );
}

#[test]
fn a_buffer_that_doubles_once_meets_a_large_input_first() {
    let check = checks(|first| sums().contender("doubles", with_own_buffer(first, doubles_once)));
    for (first, sizes) in [(0, vec![1, 3]), (16, vec![33])] {
        let folder = tempfile::tempdir().unwrap();
        for found_by in ["random search", "a saved failure"] {
            let checked = check(first, saving_in(folder.path()));
            let found = failure(&checked, "doubles", Verdict::Flaky);
            assert_eq!(
                Vec::from_iter(inputs(found).iter().map(|it| it.len() / 3)),
                sizes
            );
            assert_eq!(found.case.found_by, found_by);
        }
    }
}
