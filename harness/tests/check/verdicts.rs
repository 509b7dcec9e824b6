//! Which contender gets which verdict, and checks that compared nothing.

use bakeoff::Problem;
use results::Verdict;
use wording::Account;

use crate::fixtures::{
    TRIGGER, assert_agrees, assert_says, check, checks, contender, failure, is_trigger, lengths,
    no_reference, settings,
};

#[expect(clippy::ptr_arg, reason = "a contender takes `&I`")]
fn off_by_one(list: &Vec<u8>) -> usize {
    list.len() + usize::from(is_trigger(list))
}

#[test]
fn a_wrong_answer_is_told_in_full() {
    let checked = check(|| {
        lengths()
            .contender("wrong", off_by_one)
            .contender("right", Vec::len)
    });
    let account = checked.account("lengths");
    assert!(
        account.starts_with(
            "lengths: wrong: wrong-answer\ninput: [0, 0, 200]\nexpected: 3\ngot: 4\ncase: "
        ),
        "{account}"
    );
    assert!(
        account.contains("\nreplay: BAKEOFF_REPLAY='v1:lengths:bytes:3:tape,0*2,200:"),
        "{account}"
    );
    assert_agrees(&checked, "right");
}

#[test]
fn shrinking_keeps_the_kind_of_failure() {
    // The simplest list of all makes the same contender panic, which must not draw the shrinker in.
    let checked = check(|| {
        let two_bugs = |list: &Vec<u8>| {
            assert!(!(list.len() >= 20 && list.iter().all(|&byte| byte == 0)));
            list.len() + usize::from(list.len() >= 40)
        };
        let shape = |d: &mut bakeoff::Draw, n| d.vec(n, |d| d.any::<u8>());
        Problem::new("p")
            .shape("bytes", shape)
            .min_size(40)
            .sizes([64])
            .reference("len", Vec::len)
            .contender("two-bugs", two_bugs)
    });
    let input = &failure(&checked, "two-bugs", Verdict::WrongAnswer)
        .case
        .input;
    assert_eq!(*input, format!("{:?}", [vec![0; 39], vec![1]].concat()));
}

#[test]
fn a_reference_that_panics_fails_and_is_still_used_on_the_other_cases() {
    let checked = check(|| {
        no_reference()
            .reference("fragile", |list| list.len().checked_sub(1).unwrap() + 1)
            .contender("wrong", off_by_one)
    });
    assert_eq!(
        failure(&checked, "fragile", Verdict::Panic).case.input,
        "[]"
    );
    assert_eq!(
        failure(&checked, "wrong", Verdict::WrongAnswer).case.input,
        TRIGGER
    );
    assert_says(&checked, &["fragile (the reference): panic"]);
}

#[test]
fn when_all_agree_against_the_reference_it_says_so() {
    let checked = check(|| {
        no_reference()
            .reference("odd-one", off_by_one)
            .contender("a", Vec::len)
            .contender("b", Vec::len)
    });
    assert_says(
        &checked,
        &[
            "All the other contenders (2) agree with each other against the reference",
            "`odd-one` is wrong",
        ],
    );
}

#[test]
fn without_a_reference_the_majority_decides_and_a_tie_fails_both() {
    let check = checks(|others| {
        (0..others).fold(
            no_reference().contender("wrong", off_by_one),
            |problem, n| problem.contender(format!("right-{n}"), Vec::len),
        )
    });
    let majority = check(2, settings());
    assert_eq!(
        failure(&majority, "wrong", Verdict::WrongAnswer).case.input,
        TRIGGER
    );
    assert_agrees(&majority, "right-0");
    let tie = check(1, settings());
    assert_eq!(
        failure(&tie, "wrong", Verdict::WrongAnswer).case.input,
        TRIGGER
    );
    assert_eq!(
        failure(&tie, "right-0", Verdict::WrongAnswer).case.input,
        TRIGGER
    );
    assert_says(&tie, &["no majority"]);
}

#[test]
fn above_the_reference_s_max_size_the_rest_are_compared_with_each_other() {
    let checked = check(|| {
        no_reference()
            .reference_with("small", |c| c.call(Vec::len).max_size(8))
            .contender("a", Vec::len)
            .contender("b", Vec::len)
            .contender("wrong", |list| list.len().min(20))
    });
    assert_eq!(
        failure(&checked, "wrong", Verdict::WrongAnswer).case.size,
        21
    );
    assert!(contender(&checked, "small").cases_skipped > 0);
    assert_agrees(&checked, "a");
}

#[test]
fn a_panic_in_the_problem_s_own_code_is_reported_as_that() {
    let check = checks(|which| {
        let problem = lengths().contender("right", Vec::len);
        match which {
            0 => problem.shape("empty-range", |d, n| vec![d.int(0..n as u8)]),
            1 => problem.checker(|list, _| {
                if is_trigger(list) {
                    panic!("boom")
                } else {
                    Ok(())
                }
            }),
            2 => problem.compare(|a, b| a / b == 1),
            _ => problem.contender_with("selective", |c| {
                c.call(Vec::len).accepts(|list| list[0] > 0)
            }),
        }
    });
    let phrases: [&[&str]; 4] = [
        &[
            "the generator of shape `empty-range`, at size 0, panicked",
            "empty range",
            "`min_size`",
        ],
        &["the checker panicked", "input: [0, 0, 200]\n"],
        &["the comparison of outputs panicked", "input: []\n"],
        &["the `accepts` condition of `selective` panicked"],
    ];
    for (which, phrases) in phrases.into_iter().enumerate() {
        let checked = check(which, settings());
        assert_says(&checked, phrases);
        assert!(
            checked
                .contenders
                .iter()
                .all(|contender| contender.verdict == Verdict::Skipped),
            "{checked:#?}"
        );
    }
}

#[test]
fn a_checker_judges_the_reference_too() {
    let checked = check(|| {
        no_reference()
            .reference("wrong", off_by_one)
            .contender("right", Vec::len)
            .checker(|list, &len| {
                if len == list.len() {
                    Ok(())
                } else {
                    Err("miscounted".into())
                }
            })
    });
    assert_says(
        &checked,
        &["wrong (the reference): wrong-answer", TRIGGER, "miscounted"],
    );
    assert_agrees(&checked, "right");
}

#[test]
fn nan_under_plain_equality_is_the_comparison_s_fault() {
    let check = checks(|is_tolerant| {
        let problem = Problem::new("p")
            .shape("any", |d, _| d.any::<f64>())
            .reference("x", |&x| x)
            .contender("also-x", |&x| x);
        if is_tolerant == 1 {
            problem.tolerance(0.0, 0.0)
        } else {
            problem
        }
    });
    assert_says(
        &check(0, settings()),
        &["NaN differs from itself", "tolerance(0.0, 0.0)"],
    );
    assert!(check(1, settings()).passed());
}

#[test]
fn a_real_mistake_on_nan_does_not_hide_the_comparison_s_fault() {
    let checked = check(|| {
        Problem::new("p")
            .shape("any", |d, _| d.any::<f64>())
            .reference("x", |&x| x)
            .contender("zeroes-nan", |&x| if x.is_nan() { 0.0 } else { x })
            .contender("also-x", |&x| x)
    });
    assert_eq!(contender(&checked, "also-x").verdict, Verdict::Skipped);
    assert_says(&checked, &["NaN differs from itself"]);
}

#[test]
fn a_check_that_compares_nothing_fails() {
    let check = checks(|which| match which {
        0 => Problem::new("p")
            .reference("a", Vec::len)
            .contender("b", Vec::len),
        1 => lengths(),
        2 => lengths()
            .contender("a", Vec::len)
            .contender_with("idle", |c| c.call(Vec::len).accepts(|_| false)),
        3 => lengths().contender("len", Vec::len),
        4 => lengths().contender("a", Vec::len).tolerance(1.0, 0.0),
        5 => lengths().contender_with("right", |c| c.call(Vec::len).known_wrong()),
        6 => lengths().contender("two\nlines", Vec::len),
        _ => no_reference()
            .reference_with("even", |c| {
                c.call(Vec::len).accepts(|list| list.len() % 2 == 0)
            })
            .contender_with("odd", |c| {
                c.call(Vec::len).accepts(|list| list.len() % 2 == 1)
            }),
    });
    let phrases = [
        "no inputs",
        "nothing to compare with",
        "idle: skipped",
        "duplicate name",
        "absurd",
        "was not caught",
        "a line break in its name",
        "odd: skipped",
    ];
    for (which, phrase) in phrases.into_iter().enumerate() {
        assert_says(&check(which, settings()), &[phrase]);
    }
}

#[test]
fn a_reference_agrees_on_another_s_failure_only_if_it_answered() {
    let check = checks(|answers| {
        no_reference()
            .reference_with("selective", |c| {
                c.call(Vec::len).accepts(move |_| answers == 1)
            })
            .contender_with("planted", |c| c.call(|_| panic!("boom")).known_wrong())
    });
    assert_says(
        &check(0, settings()),
        &["selective (the reference): skipped"],
    );
    assert_agrees(&check(1, settings()), "selective");
}

#[test]
fn a_reference_that_answered_past_its_safe_size_is_not_called_absent() {
    let checked = check(|| {
        no_reference()
            .reference_with("deep", |c| c.call(Vec::len).may_run_out_above(5))
            .contender("a", Vec::len)
            .contender("b", Vec::len)
            .contender("wrong", |list| list.len().min(20))
    });
    let notes = &failure(&checked, "wrong", Verdict::WrongAnswer).notes;
    assert!(
        !notes.concat().contains("No reference answered"),
        "{notes:?}"
    );
}

#[test]
fn a_filter_never_leaves_the_reference_alone() {
    let check = checks(|_| {
        lengths()
            .contender("a", Vec::len)
            .contender("wrong", off_by_one)
    });
    let checked = check(
        0,
        bakeoff::internal::Settings {
            contenders: Some(vec![0]),
            ..settings()
        },
    );
    assert!(checked.passed());
    assert_eq!(checked.contenders.len(), 2);
}

#[test]
fn a_tolerance_above_every_float_of_a_list_is_a_fault() {
    let checked = check(|| {
        Problem::new("p")
            .shape("small", |d, n| d.vec(n, |d| d.float(0.0..1e-4_f32)))
            .sizes([64])
            .tolerance(0.0, 1e-3)
            .reference("twice", |list| {
                Vec::from_iter(list.iter().map(|it| it * 2.0))
            })
            .contender("zeros", |list| vec![0.0; list.len()])
    });
    assert_says(
        &checked,
        &["accepts anything", "zeros would pass on every case"],
    );
}

#[test]
fn one_case_is_told_in_the_singular() {
    let checked = check(|| {
        Problem::new("p")
            .input("short", 1, || vec![0u8])
            .input("long", 2, || vec![0, 0])
            .reference_with("small", |c| c.call(Vec::len).max_size(1))
            .contender("any", Vec::len)
            .contender_with("right", |c| c.call(Vec::len).max_size(1).known_wrong())
    });
    let told = checked.coverage("p") + &checked.account("p");
    for phrase in ["agrees on 1 case\n", "On 1 case there", "in 1 case\n"] {
        assert!(told.contains(phrase), "{told}");
    }
}
