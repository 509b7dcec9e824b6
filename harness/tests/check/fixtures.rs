//! Running a check that is meant to fail, and reading what it found.

use std::path::Path;

use bakeoff::Problem;
use bakeoff::internal::{self, Settings};
use results::{Checked, ContenderCheck, FailureReport, Verdict};
use wording::Account;

/// Few cases, no files, and only a contender's first failure.
pub fn settings() -> Settings {
    Settings {
        cases: Some(2_000),
        most_failures: 1,
        ..Settings::new("cargo test")
    }
}

pub fn saving_in(folder: &Path) -> Settings {
    Settings {
        regressions: Some(folder.to_owned()),
        ..settings()
    }
}

/// Checks a problem in a worker. `build` has to be a closure written in the test itself, and the
/// first thing that the test does, because the worker is that test, started again.
pub fn check<I, O>(build: impl Fn() -> Problem<I, O> + Send + Sync) -> Checked {
    let test = test_of(std::any::type_name_of_val(&build));
    checker(move |_| build(), test)(0, settings())
}

/// Like [`check`], for a test that checks several problems, or one several times.
pub fn checks<I, O>(
    build: impl Fn(usize) -> Problem<I, O> + Send + Sync,
) -> impl Fn(usize, Settings) -> Checked {
    let test = test_of(std::any::type_name_of_val(&build));
    checker(build, test)
}

fn checker<I, O>(
    build: impl Fn(usize) -> Problem<I, O> + Send + Sync,
    test: &str,
) -> impl Fn(usize, Settings) -> Checked {
    internal::serve_if_worker(&build);
    move |index, settings| {
        internal::check(
            build(index),
            internal::test_arguments(test),
            index,
            settings,
        )
    }
}

fn test_of(closure: &str) -> &str {
    let path = (closure.split_once("::")).and_then(|(_, path)| path.strip_suffix("::{{closure}}"));
    path.expect("the problem is built by a closure inside the test")
}

/// A problem on lists of bytes, with no contenders yet.
pub fn no_reference() -> Problem<Vec<u8>, usize> {
    Problem::new("lengths")
        .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
        .sizes([64])
}

/// A problem on lists of bytes whose reference gives their length.
pub fn lengths() -> Problem<Vec<u8>, usize> {
    no_reference().sizes([256]).reference("len", Vec::len)
}

/// Whether a list is one on which the wrong contenders fail. The smallest is `[0, 0, 200]`.
pub fn is_trigger(list: &[u8]) -> bool {
    list.len() >= 3 && list.iter().any(|&byte| byte >= 200)
}

pub const TRIGGER: &str = "[0, 0, 200]";

pub fn contender<'a>(checked: &'a Checked, name: &str) -> &'a ContenderCheck {
    checked
        .contenders
        .iter()
        .find(|contender| contender.name == name)
        .expect("the contender took part")
}

/// The failure of a contender, which has to have this verdict.
#[track_caller]
pub fn failure<'a>(checked: &'a Checked, name: &str, verdict: Verdict) -> &'a FailureReport {
    let contender = contender(checked, name);
    assert_eq!(contender.verdict, verdict, "{name} in {checked:#?}");
    contender
        .failure
        .as_ref()
        .expect("a failed contender has a report")
}

#[track_caller]
pub fn assert_agrees(checked: &Checked, name: &str) {
    assert_eq!(
        contender(checked, name).verdict,
        Verdict::Agrees,
        "{name} in {checked:#?}"
    );
}

/// Asserts that the check failed, and that what it prints holds each of `phrases`.
#[track_caller]
pub fn assert_says(checked: &Checked, phrases: &[&str]) {
    let account = checked.account("p");
    assert!(!checked.passed());
    for phrase in phrases {
        assert!(account.contains(phrase), "{phrase:?} is not in:\n{account}");
    }
}
