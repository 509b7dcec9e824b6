//! A saved failure replays whatever has changed around it, or the run says why it did not.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use bakeoff::Problem;
use bakeoff::internal::Settings;
use proptest::prelude::{Strategy, any};
use results::{Checked, Verdict};
use tempfile::tempdir;

use crate::fixtures::{assert_says, checks, failure, is_trigger, saving_in, settings};

const BROKEN: usize = 0;
const MENDED: usize = 1;

#[track_caller]
fn assert_found_by(checked: &Checked, origin: &str) {
    assert_eq!(checked.faults, []);
    let failure = checked.contenders[1].failure.as_ref().unwrap();
    assert_eq!(failure.case.found_by, origin);
}

fn assert_replays_until_mended(check: impl Fn(usize, Settings) -> Checked) {
    for seed in 0..4 {
        let folder = tempdir().unwrap();
        let saving = || saving_in(folder.path());
        let first = check(BROKEN, Settings { seed, ..saving() });
        let line = &failure(&first, "new", Verdict::WrongAnswer).case.replay;
        let replay = line.split('\'').nth(1).map(str::to_owned);
        assert_found_by(&check(BROKEN, saving()), "a saved failure");
        let replaying = Settings { replay, ..saving() };
        assert_found_by(&check(BROKEN, replaying.clone()), "BAKEOFF_REPLAY");
        assert!(check(MENDED, replaying).passed());
    }
}

fn sets(version: usize) -> Problem<HashSet<u8>, bool> {
    let is_hit = |set: &HashSet<u8>| set.iter().filter(|&&it| it > 9).count() > 2;
    Problem::new("sets")
        .from_quickcheck("theirs")
        .sizes([16])
        .reference("never", |_| false)
        .contender("new", move |set| version == BROKEN && is_hit(set))
}

#[test]
#[expect(clippy::redundant_closure, reason = "the rig finds the test by it")]
fn a_hash_set_from_quickcheck_replays() {
    assert_replays_until_mended(checks(|version| sets(version)));
}

#[test]
fn a_hash_map_from_quickcheck_replays() {
    assert_replays_until_mended(checks(|version| {
        Problem::<HashMap<u8, u8>, _>::new("maps")
            .from_quickcheck("theirs")
            .sizes([16])
            .reference("never", |_| false)
            .contender("new", move |map| version == BROKEN && map.len() > 1)
    }));
}

#[test]
#[expect(clippy::redundant_closure, reason = "the rig finds the test by it")]
fn a_hash_set_that_was_saved_with_its_shrinking_steps_replays() {
    let (check, folder) = (checks(|version| sets(version)), tempdir().unwrap());
    let first = check(BROKEN, saving_in(folder.path()));
    let path = failure(&first, "new", Verdict::WrongAnswer).saved.clone();
    edit(path.unwrap().as_ref(), |file| {
        file["choices"] = format!("{},3,4,5", file["choices"].as_str().unwrap()).into();
        file["fingerprint"] = "0123456789abcdef".into();
    });
    assert_found_by(&check(BROKEN, saving_in(folder.path())), "a saved failure");
    assert!(check(MENDED, saving_in(folder.path())).passed());
}

fn edit(path: &Path, change: impl FnOnce(&mut serde_json::Value)) {
    let mut file = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    change(&mut file);
    fs::write(path, file.to_string()).unwrap();
}

/// Version 0 of a problem, then with its own name changed, its shape's, or its name and generator.
fn renamed(version: usize) -> Problem<Vec<u8>, bool> {
    let (name, shape) = [("a", "s"), ("b", "s"), ("a", "t"), ("b", "s")][version];
    let offset = u8::from(version == 3);
    Problem::new(name)
        .shape(shape, move |d, n| d.vec(n, |d| d.any::<u8>() ^ offset))
        .sizes([16])
        .reference("never", |_| false)
        .contender("new", |list| is_trigger(list))
}

#[test]
#[expect(clippy::redundant_closure, reason = "the rig finds the test by it")]
fn a_failure_follows_a_renamed_problem_and_a_lost_shape_is_a_fault() {
    let (check, folder) = (checks(|version| renamed(version)), tempdir().unwrap());
    let first = check(0, saving_in(folder.path()));
    let found = failure(&first, "new", Verdict::WrongAnswer);
    edit(found.saved.as_ref().unwrap().as_ref(), |file| {
        file["verdict"] = "from-a-later-release".into();
    });
    assert_found_by(&check(1, saving_in(folder.path())), "a saved failure");
    assert_says(
        &check(2, saving_in(folder.path())),
        &["no shape `s` any more"],
    );
    assert_found_by(&check(3, saving_in(folder.path())), "random search");

    let replay = found.case.replay.split('\'').nth(1).map(str::to_owned);
    let notes = check(
        3,
        Settings {
            replay,
            ..settings()
        },
    )
    .notes;
    let note = "BAKEOFF_REPLAY was not run on `b`: it is a case of `a`.";
    assert!(notes.contains(&note.to_owned()), "{notes:?}");
}

/// The variable that makes `dependent` wrong.
const WRONG: &str = "BAKEOFF_TEST_WRONG";

fn dependent() -> Problem<(Vec<u8>, Vec<u8>), usize> {
    let is_wrong = std::env::var_os(WRONG).is_some();
    let list = |len| proptest::collection::vec(any::<u8>().prop_filter("odd", |n| n % 2 == 1), len);
    Problem::new("dependent")
        .from_strategy("theirs", move |n| {
            ((0..=n).prop_flat_map(list), any::<Vec<u8>>())
        })
        .sizes([16])
        .reference("length", |(a, _)| a.len())
        .contender("new", move |(a, b)| {
            a.len() + usize::from(is_wrong && is_trigger(a) && is_trigger(b))
        })
}

bakeoff::tests!(dependent);

/// The test above, as it is started in the package at `folder` on a machine without cargo.
fn test_in(folder: &Path) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .args([
            "--exact",
            "replay_obstacles::dependent_agrees",
            "--show-output",
        ])
        .env_clear()
        .env("BAKEOFF_CASES", "100")
        .env("CARGO", folder.join("absent"))
        .env("CARGO_MANIFEST_DIR", folder);
    command
}

#[track_caller]
fn assert_prints(command: &mut Command, passes: bool, text: &str) {
    let output = command.output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.success(), passes, "{printed}");
    assert!(printed.contains(text), "no {text:?} in:\n{printed}");
}

#[test]
fn proptest_s_variables_do_not_change_a_saved_failure() {
    let folder = tempdir().unwrap();
    let test = || test_in(folder.path());
    assert_prints(test().env(WRONG, ""), false, "found by proptest");
    for name in [
        "PROPTEST_CASES",
        "PROPTEST_MAX_FLAT_MAP_REGENS",
        "PROPTEST_MAX_LOCAL_REJECTS",
        "PROPTEST_MAX_DEFAULT_SIZE_RANGE",
        "PROPTEST_RNG_SEED",
    ] {
        assert_prints(
            test().env(name, "2").env(WRONG, ""),
            false,
            "found by a saved",
        );
        assert_prints(test().env(name, "2"), true, "new agrees");
    }
}

#[test]
fn without_cargo_a_workspace_s_failures_replay_or_the_run_says_why_not() {
    let root = tempdir().unwrap();
    let [member, other] = ["member", "other"].map(|name| root.path().join(name));
    for folder in [&member, &other] {
        fs::create_dir(folder).unwrap();
        fs::write(folder.join("Cargo.toml"), "[package]").unwrap();
    }
    fs::write(root.path().join("Cargo.toml"), "[workspace]").unwrap();
    assert_prints(test_in(&other).env(WRONG, ""), false, "found by proptest");
    assert_prints(test_in(&member).env(WRONG, ""), false, "found by a saved");

    let mut saved = fs::read_dir(root.path().join("bakeoff-regressions")).unwrap();
    edit(&saved.next().unwrap().unwrap().path(), |file| {
        (file["problem"], file["shape"]) = ("gone".into(), "gone".into());
    });
    assert_prints(&mut test_in(&member), true, "also saved failures of `gone`");

    fs::write(other.join("Cargo.toml"), "[package]\nworkspace = '../..'").unwrap();
    assert_prints(&mut test_in(&other), true, "No saved failure was replayed");
}
