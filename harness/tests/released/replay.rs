//! Saved failures and `replay:` lines that the release wrote still give their inputs.
//!
//! Each test starts this executable again, to run `lengths_agrees` with a contender that is wrong
//! on the recorded input. The cases of proptest and quickcheck also depend on those libraries'
//! versions.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use bakeoff::Problem;
use proptest::{collection::vec, prelude::any};
use serde_json::Value;

/// The variable that holds the start of the input, as `Debug` text, on which `new` is wrong.
const WRONG_ON: &str = "LENGTHS_WRONG_ON";

fn lengths() -> Problem<Vec<u32>, usize> {
    let wrong_on = env::var(WRONG_ON).ok();
    Problem::new("lengths")
        .shape("drawn", |d, n| d.vec(n, |d| d.any::<u32>()))
        .from_strategy("strategy", |n| vec(any::<u32>(), n))
        .from_quickcheck("arbitrary")
        .input("a fixed: input", 3, || vec![7, 8, 9])
        .sizes([8])
        .reference("len", Vec::len)
        .contender("new", move |list| {
            let is_hit = |start: &String| format!("{list:?}").starts_with(start);
            list.len() + usize::from(wrong_on.as_ref().is_some_and(is_hit))
        })
}

bakeoff::tests!(lengths);

/// Asserts that the check fails on `input`, and that it got the case from `origin`.
#[track_caller]
fn assert_replays(variable: &str, value: impl AsRef<OsStr>, input: &str, origin: &str) {
    let scratch = tempfile::tempdir().unwrap();
    let output = Command::new(env::current_exe().unwrap())
        .args(["replay::lengths_agrees", "--exact", "--nocapture"])
        .env(WRONG_ON, input)
        .env("BAKEOFF_CASES", "1")
        .env("BAKEOFF_REGRESSIONS", scratch.path())
        .env_remove("BAKEOFF_REPLAY")
        .env(variable, &value)
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stderr);
    let context = format!("{variable}={:?} printed:\n{printed}", value.as_ref());
    assert_eq!(output.status.code(), Some(101), "{context}");
    let failure = format!("lengths: new: wrong-answer\ninput: {input}");
    assert!(printed.contains(&failure), "{context}");
    assert!(printed.contains(&format!("found by {origin}")), "{context}");
}

#[test]
fn saved_failures_run_first() {
    let saved = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/saved");
    for kind in ["tape", "proptest", "quickcheck", "fixed"] {
        let text = fs::read_to_string(saved.join(format!("{kind}.json"))).unwrap();
        let file: Value = serde_json::from_str(&text).unwrap();
        let input = file["input"].as_str().unwrap();

        // A copy, because a check may write in its folder.
        let folder = tempfile::tempdir().unwrap();
        let copy = folder.path().join("failure.json");
        fs::write(&copy, &text).unwrap();
        assert_replays(
            "BAKEOFF_REGRESSIONS",
            folder.path(),
            input,
            "a saved failure",
        );
        assert_replays("BAKEOFF_REPLAY", copy, input, "a saved failure");
    }
}

#[test]
fn replay_lines_run_first() {
    // Each row is a line, a space, and its input or the start of it.
    for row in include_str!("saved/replay-lines.txt").lines() {
        let (line, input) = row.split_once(' ').unwrap();
        assert_replays("BAKEOFF_REPLAY", line, input, "BAKEOFF_REPLAY");
    }
}
