//! Two builds, each of which is this executable under another name.

mod measuring;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::{self, Debug};
use std::os::unix::fs::symlink;
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, process, thread};

use check::{Check, Settings};

use protocol::{Build, Verdict};
use results::Checked;
use wording::Account;
use worker::Problem;

use super::Twins;
use crate::Worker;

/// Whether this process stands for the earlier build.
fn earlier() -> bool {
    env::args().next().is_some_and(|it| it.ends_with("earlier"))
}

/// A check that has run, and the notes on what the twin lacks. `build` has to be a closure that is
/// written in the test itself, since a worker is that test, started again.
fn run<I, O>(
    build: impl Fn() -> Problem<I, O> + Send + Sync,
) -> (Check, Vec<String>, tempfile::TempDir) {
    worker::serve_if_worker(|_| build().into());
    let test = std::any::type_name_of_val(&build).trim_end_matches("::{{closure}}");
    let arguments = [
        test.trim_start_matches("bakeoff_remote::"),
        "--exact",
        "--nocapture",
    ]
    .map(String::from)
    .to_vec();
    let folder = tempfile::tempdir().unwrap();
    let builds = ["today", "earlier"].map(|name| {
        let executable = folder.path().join(name);
        symlink(env::current_exe().unwrap(), &executable).unwrap();
        Build {
            executable,
            layouts: Vec::new(),
            surroundings: None,
        }
    });
    let (twins, gaps) = Twins::new(
        worker::AnyProblem::about(&build()).as_ref().clone(),
        |it, _| Worker::new(it, arguments.clone(), 0),
        builds.each_ref(),
        "old",
    )
    .unwrap();
    let settings = Settings {
        cases: Some(400),
        ..Settings::new("cargo bench")
    };
    let mut check = Check::new(Box::new(twins), settings);
    check::run(&mut check, &mut |_| {}).unwrap();
    (check, gaps, folder)
}

fn check<I, O>(build: impl Fn() -> Problem<I, O> + Send + Sync) -> Checked {
    run(build).0.checked()
}

fn bytes<O: Debug + PartialEq + 'static>() -> Problem<Vec<u8>, O> {
    (Problem::new("bytes").shape("any", |d, n| d.vec(n, |d| d.any::<u8>())))
        .sizes([8, 64])
        .check_up_to(32)
}

fn sum(values: &[u8]) -> u64 {
    values.iter().map(|&it| u64::from(it)).sum()
}

/// Each contender's name, verdict and failing input.
fn verdicts(checked: &Checked) -> Vec<(&str, Verdict, &str)> {
    let all = checked.contenders.iter();
    all.map(|it| {
        (
            &*it.name,
            it.verdict,
            it.failure.as_ref().map_or("", |it| &*it.case.input),
        )
    })
    .collect()
}

#[track_caller]
fn assert_agrees(checked: &Checked) {
    assert!(checked.passed(), "{}", checked.account("p"));
    for it in &checked.contenders {
        assert_eq!(
            (it.verdict, it.cases_compared),
            (Verdict::Agrees, checked.cases)
        );
    }
}

/// That nobody is blamed, and that the reason has this text.
#[track_caller]
fn assert_incomparable(checked: &Checked, text: &str) {
    let [fault] = &checked.faults[..] else {
        panic!("{checked:#?}")
    };
    assert!(
        fault.is_incomparable && fault.message.contains(text),
        "{fault:?}"
    );
    assert!(
        checked
            .contenders
            .iter()
            .all(|it| it.verdict == Verdict::Skipped)
    );
}

fn histogram(values: &[u8], doubled: Option<u8>) -> HashMap<u8, usize> {
    let mut counts = HashMap::new();
    for &value in values {
        *counts.entry(value).or_default() += 1 + usize::from(Some(value) == doubled);
    }
    counts
}

#[test]
fn a_map_agrees_with_its_twin_in_any_order() {
    assert_agrees(&check(|| bytes().reference("map", |v| histogram(v, None))));
}

#[test]
fn a_change_in_one_value_of_a_map_is_shrunk_to_that_value() {
    let checked = check(|| bytes().reference("map", |v| histogram(v, (!earlier()).then_some(200))));
    assert_eq!(
        verdicts(&checked)[0],
        ("map", Verdict::WrongAnswer, "[200]")
    );
    let failure = checked.contenders[0].failure.as_ref().unwrap();
    assert_eq!(
        [
            failure.expected.as_deref(),
            failure.expected_by.as_deref(),
            Some(&*failure.got)
        ],
        ["{200: 1}", "map@old", "{200: 2}"].map(Some)
    );
}

#[test]
fn a_change_that_all_rivals_share_is_caught_and_a_planted_mistake_has_no_twin() {
    let checked = check(|| {
        let shared = |v: &Vec<u8>| sum(v) + u64::from(!earlier() && v.len() > 2);
        (bytes().reference("a", shared).contender("b", shared))
            .contender_with("planted", |c| c.call(|_| 7).known_wrong())
    });
    let all = verdicts(&checked);
    assert_eq!(
        all[..2],
        ["a", "b"].map(|it| (it, Verdict::WrongAnswer, "[0, 0, 0]"))
    );
    assert_eq!(
        Vec::from_iter(all[2..].iter().map(|it| it.0)),
        ["planted", "a@old", "b@old"]
    );
}

#[test]
fn a_change_far_into_a_long_output_is_caught() {
    let checked = check(|| {
        let long = |&count: &usize| (vec!["x".repeat(1 << 10); count], earlier());
        (Problem::new("long")
            .input("only", 1, || 300)
            .reference("a", long))
        .memory_limit(8 << 20)
    });
    assert_eq!(verdicts(&checked)[0].1, Verdict::WrongAnswer);
}

#[test]
fn a_twin_that_crashes_or_hangs_fails_nothing_and_is_compared_elsewhere() {
    let checked = check(|| {
        let with = |fail: fn()| {
            move |v: &Vec<u8>| {
                (earlier() && v.len() == 3).then(fail);
                sum(v)
            }
        };
        (bytes().time_limit(Duration::from_millis(200)))
            .reference("abort", with(|| process::abort()))
            .contender("hang", with(|| thread::sleep(Duration::MAX)))
    });
    assert!(checked.passed(), "{}", checked.account("p"));
    assert_eq!(
        verdicts(&checked)[2..],
        [
            ("abort@old", Verdict::Abort, "[0, 0, 0]"),
            ("hang@old", Verdict::Timeout, "[0, 0, 0]")
        ]
    );
    assert!(
        checked.contenders[2..]
            .iter()
            .all(|it| it.cases_compared > checked.cases / 2)
    );
}

/// The input of a contender's first failure, which has to be a change, and its answers before and after.
#[track_caller]
fn change(checked: &Checked) -> [&str; 3] {
    let it = checked.contenders[0].failure.as_ref();
    let it = it
        .filter(|it| it.is_change)
        .unwrap_or_else(|| panic!("{checked:#?}"));
    [&it.case.input, it.expected.as_ref().unwrap(), &it.got]
}

#[test]
fn a_panic_that_went_away_is_a_changed_answer() {
    let checked =
        check(|| bytes().reference("a", |v| assert!(!earlier() || v.len() != 3, "three")));
    let [input, before, after] = change(&checked);
    assert_eq!([input, after], ["[0, 0, 0]", "()"]);
    assert!(before.starts_with("panicked at") && before.ends_with("three"));
    let account = checked.account("p");
    assert!(
        account.starts_with("p: a (the reference): changed\ninput: [0, 0, 0]\nbefore: panicked")
    );
    assert!(!account.contains("expected") && !account.contains("wrong"));
}

#[test]
fn an_input_that_is_now_declined_is_a_changed_answer_even_beside_a_mended_crash() {
    let checked = check(|| {
        let answer = |v: &Vec<u8>| {
            (earlier() && v.len() < 2)
                .then(|| process::abort())
                .is_some()
        };
        bytes().reference_with("a", |c| {
            c.call(answer).accepts(|v| earlier() || v.len() != 5)
        })
    });
    assert_eq!(
        change(&checked),
        ["[0, 0, 0, 0, 0]", "false", "(it declines the input)"]
    );
}

#[test]
fn a_new_answer_and_a_smaller_max_size_are_no_change() {
    let checked = check(|| {
        let most = if earlier() { 64 } else { 16 };
        bytes().reference_with("a", |c| {
            c.call(|v| sum(v))
                .accepts(|v| !earlier() || v.len() != 5)
                .max_size(most)
        })
    });
    assert!(checked.passed(), "{}", checked.account("p"));
}

/// It prints alike in both builds, and sorts the other way round in the earlier one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key(i16);

impl Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.abs().fmt(f)
    }
}

fn keys(values: &[u8]) -> BTreeSet<Key> {
    let sign = if earlier() { -1 } else { 1 };
    values.iter().map(|&it| Key(sign * i16::from(it))).collect()
}

#[test]
fn an_order_that_never_varies_is_part_of_the_answer() {
    let checked = check(|| bytes().reference("a", |v| keys(v)));
    assert_eq!(change(&checked)[1..], ["{1, 0}", "{0, 1}"]);
}

#[test]
fn an_order_that_varies_hides_no_other_beside_it() {
    let checked = check(|| bytes().reference("a", |v| (histogram(v, None), keys(v))));
    assert!(change(&checked)[1].ends_with("{1, 0})"));
}

#[test]
fn nor_one_within_it() {
    let checked =
        check(|| bytes().reference("a", |v| HashMap::from([(7, keys(v)), (8, keys(&[]))])));
    assert!(change(&checked)[1].contains("7: {1, 0}"));
}

/// It answers 1 more below 10, as is meant, and is wrong above `limit`.
fn meant(limit: u32) -> Problem<u32, u32> {
    let answer = move |&x: &u32| match x {
        _ if earlier() => x,
        0..10 => x + 1,
        _ => {
            if x > limit {
                0
            } else {
                x
            }
        }
    };
    (Problem::new("meant")
        .shape("any", |d, _| d.int(0..1_000))
        .check_up_to(2))
    .reference("a", answer)
}

#[test]
fn an_allow_is_given_both_outputs_and_hides_no_other_change() {
    let checked = check(|| {
        worker::__transferable!(meant(900).allow("one more", |_, old, new| *new == old + 1))
    });
    assert_eq!(change(&checked), ["901", "901", "0"]);
}

#[test]
fn a_change_that_is_allowed_fails_nothing() {
    assert_agrees(&check(|| {
        worker::__transferable!(meant(u32::MAX).allow("one more", |_, old, new| *new == old + 1))
    }));
}

#[test]
fn an_allow_that_cannot_be_asked_covers_nothing_and_allow_change_needs_no_output() {
    let checked = check(|| {
        meant(900)
            .allow("any", |_, _, _| true)
            .allow_change("small", |&x| x < 10)
    });
    assert_eq!(change(&checked), ["901", "901", "0"]);
    assert!(checked.account("p").contains("say so with `allow_change`"));
}

#[test]
fn a_mended_crash_hides_no_changed_answer() {
    let checked = check(|| {
        bytes().reference("a", |v| {
            (earlier() && v.len() < 2).then(|| process::abort());
            sum(v) + u64::from(earlier() && v.len() > 5)
        })
    });
    assert_eq!(
        verdicts(&checked),
        [
            ("a", Verdict::WrongAnswer, "[0, 0, 0, 0, 0, 0]"),
            ("a@old", Verdict::Abort, "[]")
        ]
    );
}

#[test]
fn a_panic_of_both_builds_is_no_mended_bug() {
    let checked = check(|| bytes().reference("a", |v| v[0]));
    assert_eq!(verdicts(&checked)[0], ("a", Verdict::Panic, "[]"));
    assert!(checked.contenders[1].failure.is_none());
}

#[test]
fn floats_may_move_within_the_tolerance_only() {
    let checked = check(|| {
        let off = |by: f64| {
            move |v: &Vec<u8>| vec![sum(v) as f64 * if earlier() { 1.0 + by } else { 1.0 }]
        };
        (bytes()
            .reference("near", off(1e-12))
            .contender("far", off(1e-6)))
        .tolerance(1e-9, 0.0)
    });
    assert_eq!(
        verdicts(&checked)[..2],
        [
            ("near", Verdict::Agrees, ""),
            ("far", Verdict::WrongAnswer, "[1]")
        ]
    );
}

#[test]
fn a_checker_judges_each_build_by_itself() {
    let checked = check(|| {
        let at_least = |v: &Vec<u8>, &it: &u64| {
            if it >= sum(v) {
                Ok(())
            } else {
                Err("too small".into())
            }
        };
        (bytes().checker(at_least))
            .reference("other", |v| sum(v) + u64::from(earlier()))
            .contender("mended", |v| if earlier() { 0 } else { sum(v) })
    });
    assert!(checked.passed());
    assert_eq!(
        verdicts(&checked)[2..],
        [
            ("other@old", Verdict::Agrees, ""),
            ("mended@old", Verdict::WrongAnswer, "[1]")
        ]
    );
}

/// Each build gives the values in another order, which the comparison allows.
fn unordered() -> Problem<Vec<u8>, Vec<u8>> {
    let turned = |v: &Vec<u8>| {
        if earlier() {
            v.iter().rev().copied().collect()
        } else {
            v.clone()
        }
    };
    bytes()
        .reference("a", turned)
        .compare(|a, b| histogram(a, None) == histogram(b, None))
}

#[test]
#[expect(clippy::redundant_closure, reason = "it names the test")]
fn a_difference_that_only_compare_could_judge_names_canonical() {
    let checked = check(|| unordered());
    assert_incomparable(&checked, "cannot be judged. Give the problem a `canonical`");
    assert_eq!(checked.faults[0].case.as_ref().unwrap().size, 2);
}

#[test]
fn compare_settles_that_if_serde_knows_the_output() {
    assert_agrees(&check(|| worker::__transferable!(unordered())));
}

#[test]
fn canonical_settles_that() {
    assert_agrees(&check(|| unordered().canonical(|v| histogram(v, None))));
}

#[derive(PartialEq)]
struct Opaque(u64);

impl Debug for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Opaque")
    }
}

fn opaque() -> Problem<Vec<u8>, Opaque> {
    bytes().reference("a", |v| Opaque(sum(v) + u64::from(earlier())))
}

#[test]
#[expect(clippy::redundant_closure, reason = "it names the test")]
fn a_debug_that_hides_the_answer_is_no_agreement() {
    assert_incomparable(&check(|| opaque()), "that differ print alike");
}

#[test]
fn canonical_shows_what_debug_hides() {
    let checked = check(|| opaque().canonical(|it| it.0));
    assert_eq!(verdicts(&checked)[0], ("a", Verdict::WrongAnswer, "[]"));
}

#[test]
fn an_output_that_follows_the_order_of_a_set_is_no_changed_answer() {
    let checked = check(|| {
        (Problem::new("sets").check_up_to(32))
            .shape("any", |d, n| {
                HashSet::<u8>::from_iter(d.vec(n, |d| d.any::<u8>()))
            })
            .reference("a", |set| Vec::from_iter(set.iter().copied()))
    });
    assert_incomparable(&checked, "from call to call in both builds");
}

#[test]
fn nor_is_an_order_that_is_fixed_for_each_process() {
    static SET: LazyLock<HashSet<u8>> = LazyLock::new(|| (0..9).collect());
    let checked = check(|| bytes().reference("a", |v| (sum(v), Vec::from_iter(&*SET))));
    assert_incomparable(&checked, "from call to call in both builds");
}

#[test]
fn a_twin_whose_order_varies_excuses_nothing() {
    let checked = check(|| {
        bytes().reference("a", |v| match earlier() {
            true => Vec::from_iter(histogram(v, None).into_keys()),
            false => v.iter().copied().take(1).collect(),
        })
    });
    assert_incomparable(&checked, "in the earlier of the two builds");
}

#[test]
fn an_output_that_prints_only_its_ends_is_no_agreement() {
    #[derive(PartialEq)]
    struct Ends(u64, bool);
    impl Debug for Ends {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "[{}, ..., 0]", self.0)
        }
    }
    assert_incomparable(
        &check(|| bytes().reference("a", |v| Ends(sum(v), earlier()))),
        "`...`",
    );
}

#[test]
fn other_inputs_are_no_changed_answer() {
    let checked = check(|| {
        (Problem::new("helper").check_up_to(32))
            .shape("any", |d, n| {
                (d.vec(n, |d| d.any::<u8>()), earlier() && n > 2)
            })
            .reference("a", |(v, flag)| sum(v) + u64::from(*flag))
    });
    assert_incomparable(&checked, "draw different inputs");
    assert!(checked.faults[0].message.contains("drew ([0, 0, 0], true)"));
}

#[test]
fn a_generator_that_fails_only_in_the_twin_is_nobodys_fault() {
    let checked = check(|| {
        let shape = |_: &mut worker::Draw, n| if earlier() { panic!("old") } else { n };
        Problem::new("helper")
            .shape("any", shape)
            .reference("a", |&n| n)
    });
    assert_incomparable(&checked, "in the earlier build the generator panicked");
}

#[test]
fn parts_go_by_name_and_those_that_the_twin_lacks_are_named() {
    let (check, gaps, _folder) = run(|| {
        let problem = Problem::new("parts").check_up_to(8);
        let problem = match earlier() {
            true => problem.shape("old", |_, _| 0).contender("gone", |_| 0),
            false => problem
                .shape("new", |_, n| n + 1)
                .contender("added", |&n| n),
        };
        problem.shape("kept", |_, n| n).contender("kept", |&n| n)
    });
    let checked = check.checked();
    assert_eq!(
        verdicts(&checked),
        ["added", "kept", "kept@old"].map(|it| (it, Verdict::Agrees, ""))
    );
    assert_eq!(
        gaps,
        ["shape `new`", "contender `added`"]
            .map(|it| format!("At `old`, `parts` has no {it}, so that was not compared."))
    );
}
