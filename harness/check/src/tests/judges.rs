//! A comparison and a checker, alone and together.

use results::Verdict::WrongAnswer;
use worker::Problem;

use super::{AGREES, check, verdicts};

type Halves = Problem<usize, f64>;

/// `far` fails only a comparison, and `negative` only [`no_negatives`].
fn halves() -> Halves {
    Problem::new("halves")
        .shape("size", |_, n| n)
        .sizes([64])
        .reference("exact", |&n| n as f64 / 2.0)
        .contender("near", |&n| n as f64 / 2.0 + 0.01)
        .contender("far", |&n| n.min(20) as f64 / 2.0)
        .contender("negative", |&n| n as f64 / 2.0 - 0.01)
}

fn no_negatives(problem: Halves) -> Halves {
    problem.checker(|_, &half| (half >= 0.0).then_some(()).ok_or("negative".into()))
}

#[test]
fn a_comparison_and_a_checker_both_apply_in_either_order() {
    let comparisons: [fn(Halves) -> Halves; 2] = [
        |problem| problem.compare(|a, b| (a - b).abs() < 0.1),
        |problem| problem.tolerance(0.0, 0.1),
    ];
    for compared in comparisons {
        for problem in [
            no_negatives(compared(halves())),
            compared(no_negatives(halves())),
        ] {
            assert_eq!(
                verdicts(&check(problem)),
                [AGREES, AGREES, (WrongAnswer, "21"), (WrongAnswer, "0")]
            );
        }
    }
}

#[test]
fn a_checker_alone_replaces_equality() {
    assert_eq!(
        verdicts(&check(no_negatives(halves()))),
        [AGREES, AGREES, AGREES, (WrongAnswer, "0")]
    );
}

#[test]
fn a_second_checker_does_not_replace_the_first() {
    let problem = no_negatives(halves()).checker(|&n, &half| {
        (half > n as f64 / 4.0 - 1.0)
            .then_some(())
            .ok_or("small".into())
    });
    assert_eq!(
        verdicts(&check(problem)),
        [AGREES, AGREES, (WrongAnswer, "44"), (WrongAnswer, "0")]
    );
}

#[test]
fn the_comparison_of_the_constructor_applies_beside_a_checker() {
    let problem = Problem::with_compare("halves", |a: &f64, b| a == b)
        .shape("size", |_, n| n)
        .reference("exact", |&n| n as f64)
        .contender("capped", |&n| n.min(20) as f64);
    assert_eq!(
        verdicts(&check(no_negatives(problem))),
        [AGREES, (WrongAnswer, "21")]
    );
}
