//! Comparisons that accept anything, and those that only seem to.

use std::fmt::Debug;

use results::{Checked, Verdict};
use wording::Account;
use worker::Problem;

use super::check;

fn on_bytes<O: Debug + 'static>(problem: Problem<Vec<u8>, O>) -> Problem<Vec<u8>, O> {
    problem
        .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
        .sizes([64])
}

fn zipped() -> Problem<Vec<u8>, Vec<u8>> {
    Problem::with_compare("p", |a: &Vec<u8>, b| a.iter().zip(b).all(|(x, y)| x == y))
}

fn mean(bytes: &[u8]) -> f64 {
    bytes.iter().map(|&it| f64::from(it)).sum::<f64>() / bytes.len().max(1) as f64
}

#[track_caller]
fn assert_is_lax(checked: &Checked, advice: &str) {
    let account = checked.account("p");
    assert!(
        account.contains("accepts anything") && account.contains(advice),
        "{checked:#?}"
    );
    assert!(
        checked
            .contenders
            .iter()
            .all(|it| it.verdict != Verdict::Agrees)
    );
}

#[test]
fn one_that_ignores_lengths_is_a_fault_whoever_gains_by_it() {
    let rivals: [fn(&Vec<u8>) -> _; 3] =
        [|_| Vec::new(), |it| it[..it.len() / 2].into(), Vec::clone];
    for (rival, min_size) in rivals.into_iter().zip([8, 1, 0]) {
        let problem = on_bytes(zipped())
            .min_size(min_size)
            .reference("same", Vec::clone);
        assert_is_lax(
            &check(problem.contender("rival", rival)),
            "the one output `[]`",
        );
    }
    let few = zipped().input("a", 1, || vec![1]).input("b", 1, || vec![2]);
    assert_is_lax(
        &check(
            few.reference("same", Vec::clone)
                .contender("empty", |_| Vec::new()),
        ),
        "`zip`",
    );
}

#[test]
fn so_is_an_equality_that_does() {
    #[derive(Debug)]
    struct Digits(Vec<u8>);
    impl PartialEq for Digits {
        fn eq(&self, other: &Self) -> bool {
            self.0.iter().zip(&other.0).all(|(x, y)| x == y)
        }
    }
    let problem = on_bytes(Problem::new("p")).reference("same", |it| Digits(it.clone()));
    assert_is_lax(
        &check(problem.contender("empty", |_| Digits(Vec::new()))),
        "`Digits([])`",
    );
}

#[test]
fn so_is_a_tolerance_above_every_output() {
    let problem = |absolute| {
        let problem = on_bytes(Problem::new("p")).tolerance(0.0, absolute);
        problem
            .reference("mean", |it| mean(it) * 1e-9)
            .contender("zero", |_| 0.0)
    };
    assert_is_lax(&check(problem(1e-6)), "Make the tolerance smaller");
    let narrow = check(problem(1e-7));
    assert!(narrow.faults.is_empty() && narrow.contenders[1].verdict == Verdict::WrongAnswer);
}

#[test]
fn a_rare_answer_and_many_right_ones_are_none() {
    let is_rare = |it: &Vec<u8>| it[..] == [0; 0];
    let rare = on_bytes(Problem::new("p"))
        .reference("a", is_rare)
        .contender("b", is_rare);
    assert!(check(rare).passed());

    let witnesses = |is_some: fn(usize) -> bool| {
        let problem = Problem::with_compare("p", |a: &Option<usize>, b| a.is_some() == b.is_some());
        let problem = problem
            .shape("size", |_, n| n)
            .reference("a", move |&n| is_some(n).then_some(n));
        check(problem.contender("b", move |&n| is_some(n).then_some(0)))
    };
    assert!(witnesses(|n| n != 4_097).passed());
    assert_is_lax(&witnesses(|_| true), "add a shape");

    let by_checker = on_bytes(Problem::with_compare("p", |_: &Vec<u8>, _| true))
        .reference("all", Vec::clone)
        .contender("none", |_| Vec::new())
        .checker(|all, some| {
            all.starts_with(some)
                .then_some(())
                .ok_or("no prefix".into())
        });
    assert!(check(by_checker).passed());
}

#[test]
fn nor_is_one_that_panics_on_the_outputs_of_two_cases() {
    let compare = |a: &Vec<u8>, b: &Vec<u8>| (assert_eq!(a.len(), b.len()), a == b).1;
    let problem = on_bytes(Problem::with_compare("p", compare)).reference("a", Vec::clone);
    assert!(check(problem.contender("b", Vec::clone)).passed());
}
