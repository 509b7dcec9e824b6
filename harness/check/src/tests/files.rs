//! A corpus of files.

use std::fs;
use std::path::Path;

use results::Verdict;
use tempfile::TempDir;
use worker::Problem;

use super::{Check, Fake, Settings, check, verdicts};

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

/// `ascii` misses any space that is not ASCII.
fn words(folder: &Path) -> Problem<String, usize> {
    Problem::new("words")
        .corpus("texts", folder, |bytes| {
            String::from_utf8(bytes.to_vec()).ok()
        })
        .reference("unicode", |text| text.split_whitespace().count())
        .contender("ascii", |text| text.split_ascii_whitespace().count())
}

fn without_mutants() -> Settings {
    Settings {
        cases: Some(0),
        ..Settings::new("cargo test")
    }
}

#[test]
fn every_file_below_the_folder_is_checked_and_a_declined_one_is_listed() {
    let folder = folder(&[
        ("a", b"one"),
        ("deep/b", b"one two"),
        ("image", b"\xff"),
        (".hidden", "\u{a0}".as_bytes()),
    ]);
    let checked = check(words(folder.path()));
    // Only a mutant shows the mistake.
    let failure = checked.contenders[1].failure.as_ref().unwrap();
    assert_eq!(failure.case.found_by, "mutation");
    let mut unmutated = Check::new(Fake::new(words(folder.path())), without_mutants());
    crate::run(&mut unmutated, &mut |_| {}).unwrap();
    let checked = unmutated.checked();
    assert!(checked.passed() && checked.cases == 2);
    assert_eq!(checked.declined_files, ["texts/image"]);
    assert_eq!(
        checked.notes,
        ["The parser declined 1 of 3 files: `texts/image`."]
    );
}

#[test]
fn so_it_is_after_a_failure() {
    let folder = folder(&[("a", "\u{a0}".as_bytes()), ("image", b"\xff")]);
    assert_eq!(check(words(folder.path())).declined_files, ["texts/image"]);
}

#[test]
fn a_failing_file_shrinks_as_bytes_and_is_replayed_even_when_it_is_gone() {
    let text = format!("{0}a\u{2003}{0}", "some plain words\n".repeat(10_000));
    let (folder, saved) = (
        folder(&[("long", text.as_bytes()), ("other", b"x")]),
        TempDir::new().unwrap(),
    );
    let run = || {
        let settings = Settings {
            regressions: Some(saved.path().into()),
            ..without_mutants()
        };
        let mut check = Check::new(Fake::new(words(folder.path())), settings);
        crate::run(&mut check, &mut |_| {}).unwrap();
        let checked = check.checked();
        assert_eq!(
            verdicts(&checked)[1],
            (Verdict::WrongAnswer, r#""\u{2003}""#)
        );
        let case = &checked.contenders[1].failure.as_ref().unwrap().case;
        (case.shape.clone(), case.size, case.found_by.clone())
    };
    assert_eq!(run(), ("texts/long".into(), 3, "a file".into()));
    fs::remove_file(folder.path().join("long")).unwrap();
    assert_eq!(run().2, "a saved failure");
}

#[test]
fn a_folder_that_gives_no_input_is_named() {
    let fault = |folder: &Path| {
        let checked = check(words(folder));
        let [fault] = &checked.faults[..] else {
            panic!("{checked:?}")
        };
        fault
            .message
            .replace(&folder.display().to_string(), "FOLDER")
    };
    let (empty, binary) = (folder(&[(".gitkeep", b"")]), folder(&[("image", b"\xff")]));
    assert_eq!(
        fault(empty.path()),
        "the folder of corpus `texts`, FOLDER, has no files"
    );
    assert!(
        fault(&empty.path().join("absent"))
            .starts_with("the folder of corpus `texts`, FOLDER, cannot be read: ")
    );
    assert_eq!(
        fault(binary.path()),
        "the parser of corpus `texts` declines every file in FOLDER"
    );
}

#[test]
fn a_file_past_the_limit_is_refused_before_it_is_read() {
    let folder = folder(&[("big", &[b'a'; (1 << 18) + 1])]);
    let checked = check(words(folder.path()).memory_limit(1 << 20));
    assert!(
        checked.faults[0]
            .message
            .ends_with("has 262145 bytes, which is over a quarter of `memory_limit`")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn any_file_name_is_text_on_one_line() {
    use std::os::unix::ffi::OsStrExt;
    let folder = folder(&[]);
    for name in [&b"a\nb"[..], b"a\\nb", b"\xff", "<b>é".as_bytes()] {
        fs::write(folder.path().join(std::ffi::OsStr::from_bytes(name)), "").unwrap();
    }
    let shapes = worker::AnyProblem::from(words(folder.path()))
        .shapes
        .clone();
    assert_eq!(
        Vec::from_iter(shapes.iter().map(|it| &it.name)),
        ["texts/<b>é", r"texts/\xff", r"texts/a\\nb", r"texts/a\nb"]
    );
}

#[test]
fn a_fuzzers_bytes_go_to_the_parser() {
    let folder = folder(&[("a", b"one")]);
    let mut fuzzed = worker::Fuzzed::new(worker::AnyProblem::from(words(folder.path())).into());
    assert!(fuzzed.failure(b"head one two").is_none() && fuzzed.failure(b"head\xff").is_none());
    let (case, failure) = fuzzed.failure("head one\u{a0}two".as_bytes()).unwrap();
    let mut check = Check::new(Fake::new(words(folder.path())), Settings::new("cargo test"));
    let account = crate::fuzzed(&mut check, case, failure).unwrap();
    assert!(
        account.contains(r#"input: "\u{a0}""#) && account.contains("found by libFuzzer"),
        "{account}"
    );
}
