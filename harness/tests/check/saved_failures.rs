//! Saved failures, replay commands and the fuzzer's crashes.
#![expect(
    clippy::redundant_closure,
    reason = "the rig finds the test by its closure"
)]

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use bakeoff::Problem;
use bakeoff::internal::Settings;
use results::Verdict;

use crate::fixtures::{
    TRIGGER, assert_says, checks, failure, is_trigger, lengths, no_reference, saving_in, settings,
};

const BROKEN: usize = 0;
const MENDED: usize = 1;
const REDRAWN: usize = 2;

fn version(version: usize) -> Problem<Vec<u8>, usize> {
    let offset = u8::from(version == REDRAWN);
    Problem::new("lengths")
        .shape("bytes", move |d, n| {
            d.vec(n, |d| d.any::<u8>().wrapping_add(offset))
        })
        .sizes([64])
        .reference("len", Vec::len)
        .contender("new", move |list| {
            list.len() + usize::from(version == BROKEN && is_trigger(list))
        })
}

fn files(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect()
}

#[test]
fn a_failure_is_saved_once_and_replayed_first() {
    let check = checks(|which| version(which));
    let folder = tempfile::tempdir().unwrap();
    let first = check(BROKEN, saving_in(folder.path()));
    let saved = failure(&first, "new", Verdict::WrongAnswer)
        .saved
        .clone()
        .unwrap();
    assert!(fs::read_to_string(&saved).unwrap().contains(TRIGGER));

    let again = check(
        BROKEN,
        Settings {
            seed: 99,
            ..saving_in(folder.path())
        },
    );
    assert_eq!(
        (
            failure(&again, "new", Verdict::WrongAnswer)
                .case
                .found_by
                .as_str(),
            again.cases
        ),
        ("a saved failure", 0)
    );
    assert!(check(MENDED, saving_in(folder.path())).passed());
    assert_eq!(files(folder.path()), [PathBuf::from(saved)]);
}

#[test]
fn a_file_of_format_1_still_opens() {
    let check = checks(|which| version(which));
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/regressions-1");
    let checked = check(BROKEN, saving_in(&folder));
    let case = &failure(&checked, "new", Verdict::WrongAnswer).case;
    assert_eq!(
        (case.found_by.as_str(), case.input.as_str()),
        ("a saved failure", TRIGGER)
    );
    assert!(checked.faults.is_empty());
}

#[test]
fn a_changed_generator_is_reported_with_the_old_input() {
    let check = checks(|which| version(which));
    let folder = tempfile::tempdir().unwrap();
    check(BROKEN, saving_in(folder.path()));
    assert_says(
        &check(REDRAWN, saving_in(folder.path())),
        &[
            "the generator changed",
            "[1, 1, 201]",
            "old input was [0, 0, 200]",
        ],
    );
}

#[test]
fn a_damaged_or_newer_file_is_named_and_left_alone() {
    let check = checks(|which| version(which));
    let folder = tempfile::tempdir().unwrap();
    check(BROKEN, saving_in(folder.path()));
    let path = files(folder.path()).remove(0);
    let whole = fs::read_to_string(&path).unwrap();
    let damages = [
        (whole[..whole.len() / 2].to_owned(), "is damaged"),
        (String::new(), "is damaged"),
        (whole.replace("tape,", "tape,x"), "is damaged"),
        (
            whole.replace("\"format\": 1", "\"format\": 2"),
            "has format 2",
        ),
    ];
    for (text, complaint) in damages {
        fs::write(&path, &text).unwrap();
        assert_says(
            &check(MENDED, saving_in(folder.path())),
            &[path.to_str().unwrap(), complaint],
        );
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    fs::write(&path, format!("\u{feff}{}", whole.replace('\n', "\r\n"))).unwrap();
    assert!(check(MENDED, saving_in(folder.path())).passed());
}

#[test]
fn the_log_alone_replays_a_failure() {
    let check = checks(|which| version(which));
    let first = check(BROKEN, settings());
    let token = failure(&first, "new", Verdict::WrongAnswer)
        .case
        .replay
        .split('\'')
        .nth(1)
        .unwrap();
    let replaying = |token: &str| Settings {
        replay: Some(token.to_owned()),
        ..settings()
    };
    assert_says(
        &check(BROKEN, replaying(token)),
        &[TRIGGER, "found by BAKEOFF_REPLAY"],
    );
    assert!(check(MENDED, replaying(token)).passed());
    assert_says(
        &check(REDRAWN, replaying(token)),
        &["no longer gives the input"],
    );
    assert_says(
        &check(MENDED, replaying(&token[..token.len() - 3])),
        &["BAKEOFF_REPLAY names no file"],
    );
}

#[test]
fn a_hash_map_s_order_is_no_change_of_generator() {
    let check = checks(|_| {
        let map = |d: &mut bakeoff::Draw, n| {
            d.vec(n, |d| d.any::<(u8, u8)>())
                .into_iter()
                .collect::<HashMap<_, _>>()
        };
        Problem::new("p")
            .shape("map", map)
            .sizes([64])
            .reference("len", HashMap::len)
            .contender("capped", |map| map.len().min(7))
    });
    let folder = tempfile::tempdir().unwrap();
    check(0, saving_in(folder.path()));
    let again = check(0, saving_in(folder.path()));
    assert_eq!(
        failure(&again, "capped", Verdict::WrongAnswer)
            .case
            .found_by,
        "a saved failure"
    );
}

#[test]
fn a_long_input_is_saved_as_its_choices_and_replayed_from_its_seed() {
    let check = checks(|_| {
        let long = |d: &mut bakeoff::Draw, _| {
            (1..=500)
                .map(|i| d.int(i << 40..=i << 40 | 9))
                .collect::<Vec<u64>>()
        };
        Problem::new("p")
            .shape("long", long)
            .reference("len", Vec::len)
            .contender("zero", |_| 0)
    });
    let folder = tempfile::tempdir().unwrap();
    let first = check(0, saving_in(folder.path()));
    let found = failure(&first, "zero", Verdict::WrongAnswer);
    assert!(
        fs::read_to_string(found.saved.as_ref().unwrap())
            .unwrap()
            .contains("\"tape,1099511627776,")
    );
    assert!(found.case.replay.len() < 100, "{}", found.case.replay);
    let token = found.case.replay.split('\'').nth(1).map(str::to_owned);
    let again = check(
        0,
        Settings {
            replay: token,
            ..settings()
        },
    );
    let replayed = &failure(&again, "zero", Verdict::WrongAnswer).case;
    assert_eq!(
        (&replayed.input, replayed.found_by.as_str()),
        (&found.case.input, "BAKEOFF_REPLAY")
    );
}

#[test]
fn min_size_does_not_refuse_the_saved_failure_of_a_fixed_input() {
    let check = checks(|which| {
        Problem::new("p")
            .input("file", 1, || vec![1u8, 2, 3])
            .min_size(4)
            .reference("len", Vec::len)
            .contender("new", move |list| list.len() + usize::from(which == BROKEN))
    });
    let folder = tempfile::tempdir().unwrap();
    check(BROKEN, saving_in(folder.path()));
    assert_eq!(files(folder.path()).len(), 1);
    assert_eq!(check(MENDED, saving_in(folder.path())).faults, []);
}

#[test]
fn one_panic_in_the_reference_and_a_contender_is_saved_once() {
    let check = checks(|_| {
        let fragile = |list: &Vec<u8>| (assert!(!is_trigger(list)), list.len()).1;
        (no_reference().reference("old", fragile)).contender("new", fragile)
    });
    let folder = tempfile::tempdir().unwrap();
    for _ in 0..2 {
        let checked = check(0, saving_in(folder.path()));
        for name in ["old", "new"] {
            let saved = failure(&checked, name, Verdict::Panic).saved.as_ref();
            assert_eq!(files(folder.path()), [Path::new(saved.unwrap())]);
        }
    }
}

#[test]
fn a_known_wrong_contender_is_not_saved() {
    let check = checks(|_| lengths().contender_with("planted", |c| c.call(|_| 0).known_wrong()));
    let folder = tempfile::tempdir().unwrap();
    assert!(check(0, saving_in(folder.path())).passed());
    assert!(files(folder.path()).is_empty());
}

/// The first shape, at size 5.
const FUZZED: [u8; 9] = [0, 0, 5, 0, 9, 8, 250, 7, 6];

#[test]
fn a_fuzzer_s_crash_is_replayed_and_shrunk() {
    let check = checks(|which| version(which));
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("target")).unwrap();
    fs::write(folder.path().join("target/crash-1"), FUZZED).unwrap();
    let checked = check(
        BROKEN,
        Settings {
            artifacts: vec![folder.path().to_owned()],
            ..settings()
        },
    );
    assert_says(&checked, &[TRIGGER, "found by libFuzzer"]);
}

#[test]
fn fuzzing_shrinks_a_failure_and_saves_one_file() {
    const TEST: &str = "saved_failures::fuzzing_shrinks_a_failure_and_saves_one_file";
    if std::env::var_os(TEST).is_some() {
        bakeoff::fuzz(|| version(MENDED), &FUZZED);
        bakeoff::fuzz(|| version(BROKEN), &[]);
        println!("so far so good");
        return bakeoff::fuzz(|| version(BROKEN), &FUZZED);
    }
    let folder = tempfile::tempdir().unwrap();
    let printed = printed_by(TEST, folder.path());
    assert!(
        printed.contains("so far so good")
            && printed.contains("lengths: new: wrong-answer\ninput: [0, 0, 200]\n"),
        "{printed}"
    );
    let [path] = &files(folder.path())[..] else {
        panic!("not one file")
    };
    assert!(fs::read_to_string(path).unwrap().contains(TRIGGER));
}

#[test]
fn a_fuzzer_s_case_gives_a_scratch_state_an_earlier_input() {
    const TEST: &str = "saved_failures::a_fuzzer_s_case_gives_a_scratch_state_an_earlier_input";
    fn problem() -> Problem<Vec<u8>, usize> {
        let longest = |most: &mut usize, list: &Vec<u8>| (*most = list.len().max(*most), *most).1;
        lengths().contender_with("stale", |c| c.with_scratch(usize::default, longest))
    }
    if std::env::var_os(TEST).is_some() {
        return (0..4).for_each(|it| bakeoff::fuzz(problem, &[it]));
    }
    let folder = tempfile::tempdir().unwrap();
    let printed = printed_by(TEST, folder.path());
    assert!(
        printed.contains("earlier input: [0]\ninput: []\n"),
        "{printed}"
    );
    assert_eq!(files(folder.path()).len(), 1);
}

#[test]
fn fuzzing_calls_no_other_contender_at_a_size_where_it_may_run_out() {
    const TEST: &str =
        "saved_failures::fuzzing_calls_no_other_contender_at_a_size_where_it_may_run_out";
    fn problem() -> Problem<Vec<u8>, usize> {
        let shallow = |list: &Vec<u8>| match list.len() {
            len @ ..=2 => len,
            _ => std::process::abort(),
        };
        version(BROKEN).contender_with("shallow", |c| c.call(shallow).may_run_out_above(2))
    }
    if std::env::var_os(TEST).is_some() {
        return bakeoff::fuzz(problem, &FUZZED);
    }
    let printed = printed_by(TEST, tempfile::tempdir().unwrap().path());
    assert!(printed.contains("lengths: new: wrong-answer"), "{printed}");
}

/// Runs a test again, with a variable of its name set, and with failures saved in `folder`.
fn printed_by(test: &str, folder: &Path) -> String {
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", test])
        .env(test, "1")
        .env("BAKEOFF_REGRESSIONS", folder)
        .output()
        .unwrap();
    String::from_utf8_lossy(&output.stdout).into_owned()
}
