//! Outputs that take much of the memory limit. These are to 64 MiB what 120 MB is to the default.

use bakeoff::Problem;
use results::{Checked, Verdict};
use wording::Account;

use crate::fixtures::{assert_agrees, assert_says, check, checks, failure, settings};

const BYTES: usize = 7_500_000;

fn filled(&byte: &u8) -> Vec<u8> {
    vec![byte; BYTES]
}

/// A reference and its rivals, all of them right.
fn with_outputs(count: usize) -> Problem<u8, Vec<u8>> {
    let problem = Problem::new("fill").memory_limit(64 << 20);
    let problem = problem.input("one", 1, || 100).reference("right-0", filled);
    (1..count).fold(problem, |it, n| it.contender(format!("right-{n}"), filled))
}

fn failed(checked: &Checked) -> Vec<&str> {
    let failed = checked.contenders.iter().filter(|it| it.failure.is_some());
    failed.map(|it| &*it.name).collect()
}

#[test]
fn those_that_fit_together_pass() {
    let checked = check(|| with_outputs(8));
    assert!(checked.passed(), "{}", checked.account("p"));
}

#[test]
fn those_that_fit_beside_an_input_of_their_own_type_pass() {
    let checked = check(|| {
        let problem = Problem::new("copy").memory_limit(64 << 20);
        let problem = problem.input("large", 1, || vec![1u8; 18 << 20]);
        problem
            .reference("a", Vec::clone)
            .contender("b", Vec::clone)
    });
    assert!(checked.passed(), "{}", checked.account("p"));
}

#[test]
fn those_that_do_not_fit_together_are_no_contender_s_fault() {
    let checked = check(|| with_outputs(12));
    assert_says(&checked, &["outputs", "64 MiB", "Raise `memory_limit`"]);
    assert_eq!(failed(&checked), [""; 0]);
}

#[test]
fn a_comparison_that_has_no_room_left_is_not_at_fault() {
    let checked = check(|| with_outputs(8).compare(|a, b| a.clone() == b.clone()));
    assert_says(&checked, &["Raise `memory_limit`"]);
    assert!(!checked.account("p").contains("the comparison"));
}

#[test]
fn a_wrong_one_is_blamed_however_full_the_memory_is() {
    let check = checks(|rivals| {
        with_outputs(rivals).contender("wrong", |byte| {
            let mut output = filled(byte);
            output[BYTES - 1] = 0;
            output
        })
    });
    for rivals in [1, 6, 7, 12] {
        let checked = check(rivals, settings());
        assert_eq!(failed(&checked), ["wrong"], "{}", checked.account("p"));
        let notes = &failure(&checked, "wrong", Verdict::WrongAnswer).notes;
        assert!(notes[0].contains("past the first 1 MiB"), "{notes:?}");
        assert_eq!(checked.faults.is_empty(), rivals <= 8, "{checked:#?}");
    }
}

#[test]
fn one_that_does_not_fit_by_itself_is_its_maker_s_failure() {
    let checked = check(|| with_outputs(3).contender("huge", |&byte| vec![byte; 10 * BYTES]));
    failure(&checked, "huge", Verdict::OutOfMemory);
    assert_agrees(&checked, "right-1");
}
