//! A filter leaves work out, and fails no contender that the whole check would pass.

use bakeoff::Problem;
use bakeoff::internal::Settings;
use results::Verdict;
use wording::Account;

use crate::fixtures::{
    assert_agrees, assert_says, checks, failure, is_trigger, no_reference, settings,
};

#[test]
fn those_left_out_still_have_a_vote() {
    let check = checks(|_| {
        let wrong = |list: &Vec<u8>| list.len() + usize::from(is_trigger(list));
        no_reference()
            .contender("a", Vec::len)
            .contender("b", Vec::len)
            .contender("c", Vec::len)
            .contender("wrong", wrong)
            .contender("also-wrong", wrong)
    });
    // Alone, in a tie, and in a false majority.
    for wanted in [vec![3], vec![0, 3], vec![0, 3, 4]] {
        let contenders = Some(wanted);
        let checked = check(
            0,
            Settings {
                contenders,
                ..settings()
            },
        );
        assert_agrees(&checked, "a");
        failure(&checked, "wrong", Verdict::WrongAnswer);
        failure(&checked, "also-wrong", Verdict::WrongAnswer);
        assert_eq!(checked.contenders.len(), 3, "{checked:#?}");
    }
}

fn short_and_long() -> Problem<Vec<u8>, usize> {
    Problem::new("p")
        .input("short", 1, || vec![0])
        .input("long", 100, || vec![0; 100])
}

#[test]
fn declining_all_that_a_filter_leaves_is_no_failure() {
    let check = checks(|_| {
        short_and_long()
            .contender("any", Vec::len)
            .contender_with("small", |c| c.call(Vec::len).max_size(10))
            .checker(|_, _| Ok(()))
    });
    let only_long = |contenders| Settings {
        shapes: Some(vec![1]),
        contenders,
        ..settings()
    };
    let checked = check(0, only_long(None));
    assert!(checked.passed(), "{checked:#?}");
    assert_eq!(checked.contenders.len(), 1);
    assert!(checked.coverage("p").contains("`small` declines"));

    assert_says(&check(0, only_long(Some(vec![1]))), &["small: skipped"]);
}

#[test]
fn one_left_out_replaces_a_reference_that_declines() {
    let check = checks(|is_wrong| {
        short_and_long()
            .reference_with("small", |c| c.call(Vec::len).max_size(10))
            .contender("a", Vec::len)
            .contender("b", Vec::len)
            .contender("picked", move |list| list.len() + is_wrong)
    });
    let picked = || Settings {
        shapes: Some(vec![1]),
        contenders: Some(vec![3]),
        ..settings()
    };
    let checked = check(0, picked());
    assert!(checked.passed(), "{checked:#?}");
    assert_agrees(&checked, "picked");
    failure(&check(1, picked()), "picked", Verdict::WrongAnswer);
}
