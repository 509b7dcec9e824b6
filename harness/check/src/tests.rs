//! The rules of a check, on a runner with a scripted clock.

mod comparisons;
mod files;
mod judges;
mod lists;
mod real_work;
mod shared_inputs;
mod warnings;

use std::time::Duration;

use results::{Checked, Verdict};
use wording::Account;
use worker::Problem;
use worker::fake::{self, Fake};

use super::{Check, Settings};

/// A problem whose input is its size, with no contenders yet.
fn sizes() -> Problem<usize, usize> {
    Problem::new("sizes").shape("size", |_, n| n)
}

fn with_reference() -> Problem<usize, usize> {
    sizes().reference("reference", |&n| n)
}

/// A right answer, after `first`.
fn after(first: fn(usize)) -> impl Fn(&usize) -> usize {
    move |&n| (first(n), n).1
}

fn check<I, O>(problem: Problem<I, O>) -> Checked {
    let settings = Settings {
        cases: Some(500),
        ..Settings::new("cargo test")
    };
    let mut check = Check::new(Fake::new(problem), settings);
    crate::run(&mut check, &mut |_| {}).unwrap();
    check.checked()
}

/// Each contender's verdict, with the input that it failed on.
fn verdicts(checked: &Checked) -> Vec<(Verdict, &str)> {
    let all = checked.contenders.iter();
    all.map(|it| {
        (
            it.verdict,
            it.failure
                .as_ref()
                .map_or("", |failure| &failure.case.input),
        )
    })
    .collect()
}

const AGREES: (Verdict, &str) = (Verdict::Agrees, "");

#[test]
fn a_failure_reads_as_its_smallest_input_and_how_to_replay_it() {
    let checked = check(
        with_reference()
            .contender("capped", |&n| n.min(40))
            .contender(
                "crashes",
                after(|n| {
                    if n > 70 {
                        fake::crash(Verdict::Abort);
                    }
                }),
            )
            .contender("right", |&n| n),
    );
    insta::assert_snapshot!(checked.account("sizes"));
}

#[test]
fn a_pass_reads_as_what_was_covered() {
    let checked = check(
        with_reference()
            .contender_with("small", |c| c.call(|&n| n).max_size(100))
            .contender_with("planted", |c| c.call(|&n| n % 7).known_wrong()),
    );
    assert!(checked.passed());
    insta::assert_snapshot!(checked.coverage("sizes"));
}

#[test]
fn a_slow_contender_says_how_few_of_the_cases_it_got_and_how_far() {
    let slow = after(|n| fake::spend(Duration::from_millis(100 + n as u64 / 10)));
    let checked = check(
        with_reference()
            .contender("slow", slow)
            .contender("quick", |&n| n),
    );
    assert!(checked.passed());
    insta::assert_snapshot!(checked.doubts("sizes") + &checked.coverage("sizes"));
}

#[test]
fn a_budget_ends_the_large_sizes_and_the_pass_says_where() {
    let problem = with_reference().contender(
        "linear",
        after(|n| fake::spend(Duration::from_micros(n as u64))),
    );
    let settings = Settings {
        cases: Some(500),
        time_for_large_sizes: Duration::from_millis(50),
        ..Settings::new("cargo bench")
    };
    let mut check = Check::new(Fake::new(problem), settings);
    crate::run(&mut check, &mut |_| {}).unwrap();
    let notes = check.checked().notes;
    assert!(
        notes[0].starts_with("The search for bugs went up to size 3"),
        "{notes:?}"
    );
}

#[test]
fn the_reference_outweighs_a_majority() {
    let checked = check(
        with_reference()
            .contender("a", |&n| n.min(9))
            .contender("b", |&n| n.min(9)),
    );
    let wrong = (Verdict::WrongAnswer, "10");
    assert_eq!(verdicts(&checked), [AGREES, wrong, wrong]);
}

#[test]
fn without_a_reference_the_majority_is_right() {
    let problem = sizes().contender("odd", |&n| n.min(9));
    let checked = check(problem.contender("a", |&n| n).contender("b", |&n| n));
    assert_eq!(
        verdicts(&checked),
        [(Verdict::WrongAnswer, "10"), AGREES, AGREES]
    );
}

#[test]
fn a_tied_vote_clears_neither_side() {
    let checked = check(sizes().contender("a", |&n| n.min(9)).contender("b", |&n| n));
    assert_eq!(verdicts(&checked), [(Verdict::WrongAnswer, "10"); 2]);
}

#[test]
fn a_contender_that_meets_no_rival_does_not_agree() {
    let problem = sizes().reference_with("even", |c| c.call(|&n| n).accepts(|n| n % 2 == 0));
    let checked = check(problem.contender_with("odd", |c| c.call(|&n| n).accepts(|n| n % 2 == 1)));
    assert_eq!(verdicts(&checked), [(Verdict::Skipped, ""); 2]);
}

#[test]
fn a_hang_that_needs_a_large_input_is_not_taken_for_slowness() {
    let stuck = after(|n| (n > 1_000).then(fake::hang).unwrap_or(()));
    let checked = check(with_reference().contender("stuck", stuck));
    assert_eq!(verdicts(&checked), [AGREES, (Verdict::Timeout, "1001")]);
}

#[test]
fn a_contender_that_is_slow_at_large_sizes_meets_a_limit_and_agrees() {
    let cubic = after(|n| fake::spend(Duration::from_nanos((n as u64).pow(3) * 20)));
    let exponential = after(|n| fake::spend(Duration::from_nanos(1 << n.min(60))));
    let checked = check(
        with_reference()
            .contender("cubic", cubic)
            .contender("exponential", exponential),
    );
    assert_eq!(verdicts(&checked), [AGREES; 3]);
    for slow in &checked.contenders[1..] {
        assert_eq!(slow.limits[0].verdict, Verdict::Timeout);
    }
    insta::assert_snapshot!(checked.doubts("sizes"));
}

#[test]
fn slowness_on_a_small_input_is_a_timeout() {
    let slow = after(|n| fake::spend(Duration::from_secs(n as u64)));
    let checked = check(with_reference().contender("slow", slow));
    assert_eq!(verdicts(&checked), [AGREES, (Verdict::Timeout, "4")]);
}

#[test]
fn a_slow_contender_gets_fewer_cases_and_its_rivals_all_of_them() {
    let slow = after(|_| fake::spend(Duration::from_millis(400)));
    let checked = check(
        with_reference()
            .contender("slow", slow)
            .contender("quick", |&n| n),
    );
    assert_eq!(verdicts(&checked), [AGREES; 3]);
    let [slow, quick] = [1, 2].map(|index| &checked.contenders[index]);
    assert_eq!(
        (quick.cases_compared, quick.cases_skipped),
        (checked.cases, 0)
    );
    assert!(slow.cases_skipped > 0);
    assert_eq!(slow.cases_compared + slow.cases_skipped, checked.cases);
}

#[test]
fn running_out_is_a_limit_only_above_the_size_that_was_allowed() {
    let deep = || {
        after(|n| {
            if n > 100 {
                fake::crash(Verdict::StackOverflow);
            }
        })
    };
    let checked = check(
        with_reference()
            .contender_with("allowed", |c| c.call(deep()).may_run_out_above(100))
            .contender_with("too-early", |c| c.call(deep()).may_run_out_above(200)),
    );
    assert_eq!(
        verdicts(&checked),
        [AGREES, AGREES, (Verdict::StackOverflow, "101")]
    );
    assert_eq!(
        checked.contenders[1].limits[0].verdict,
        Verdict::StackOverflow
    );
}

#[test]
fn shrinking_stops_when_its_time_is_up_and_says_so() {
    let slow_sum = |list: &Vec<u8>| {
        let is_wrong = list.iter().filter(|&&byte| byte > 100).count() > 20;
        fake::spend(Duration::from_secs((list.len() > 20).into()));
        is_wrong
    };
    let problem = Problem::new("lists").shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()));
    let checked = check(
        problem
            .reference("never", |_| false)
            .contender("slow", slow_sum),
    );
    let notes = &checked.contenders[1].failure.as_ref().unwrap().notes;
    assert_eq!(
        notes,
        &["Shrinking was cut short, so a smaller input may fail too."]
    );
}
