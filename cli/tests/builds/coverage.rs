//! `cargo bakeoff check`: what it finds, what it says never ran, and what it keeps.

use std::fs;

use serde_json::{Value, json};

use crate::command::manifest;
use crate::repository::{Ended, Repository, target};

/// `planted` goes at the start of its fast path, on line 12.
fn codec(planted: &str) -> Repository {
    let library = format!(
        "fn digit(byte: u8) -> Option<u8> {{
            char::from(byte).to_digit(16).map(|it| it as u8)
        }}
        pub fn slow(text: &[u8]) -> Option<Vec<u8>> {{
            let byte = |it: &[u8]| Some(digit(it[0])? << 4 | digit(*it.get(1)?)?);
            text.chunks(2).map(byte).collect()
        }}
        pub fn unused() -> u8 {{
            1
        }}
        pub fn fast(text: &[u8]) -> Option<Vec<u8>> {{
            {planted}
            match text.len() % 2 {{
                0 => slow(text),
                1 => None,
                _ => unreachable!(),
            }}
        }}"
    );
    let problems = r#"fn decode() -> bakeoff::Problem<Vec<u8>, Option<Vec<u8>>> {
            bakeoff::Problem::new("decode")
                .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
                .sizes([64])
                .reference("slow", |v| it::slow(v))
                .contender("fast", |v| it::fast(v))
        }
        bakeoff::tests!(decode);"#;
    let it = Repository::new("");
    it.write("Cargo.toml", &manifest("it"))
        .write("src/lib.rs", &library)
        .lock();
    // Those two link instrumented code, and have no worker.
    it.write("src/main.rs", "fn main() { it::unused(); }")
        .write("build.rs", "fn main() {}");
    it.write("tests/problems.rs", problems);
    forget();
    it
}

fn forget() {
    let _ = fs::remove_dir_all(target().join("bakeoff/kept"));
}

fn check(it: &Repository, flags: &str) -> Ended {
    it.bakeoff(&format!("check {flags}"))
}

fn inputs(summary: &Value) -> Vec<&str> {
    let failures = summary["problems"][0]["contenders"][1]["failures"]
        .as_array()
        .unwrap();
    let mut all = Vec::from_iter(failures.iter().map(|it| it["input"].as_str().unwrap()));
    all.sort_by_key(|it| it.len());
    all
}

#[test]
fn a_simple_failure_hides_no_other_and_both_replay_under_cargo_test() {
    let it = codec(
        r#"if text == b"ff" { return Some(vec![0]); } if text.starts_with(b"deadbeef") { return Some(vec![1]); }"#,
    );
    let ended = check(&it, "")
        .exits(1)
        .says("found by the search by coverage")
        .says("cargo test --test problems decode_agrees");
    assert_eq!(
        inputs(&ended.summary()),
        ["[102, 102]", "[100, 101, 97, 100, 98, 101, 101, 102]"]
    );
    let test = || {
        it.run(&mut it.cargo("test --test problems"))
            .exits(101)
            .says("found by a saved failure")
    };
    test();
    it.edit(
        "src/lib.rs",
        "b\"ff\" { return Some(vec![0])",
        "b\"ff\" { return Some(vec![255])",
    );
    test().says("input: [100, 101, 97,");
}

#[test]
fn a_crash_behind_a_magic_number_is_named_and_shrunk() {
    let it = codec(
        "if text.first_chunk().map(|&it| u32::from_le_bytes(it).wrapping_add(7)) == Some(0x0403_0208) { std::process::abort() }",
    );
    check(&it, "")
        .exits(1)
        .says("fast: abort\ninput: [1, 2, 3, 4]");
}

#[test]
fn the_lines_that_never_ran_are_listed_and_can_be_a_gate() {
    let it = codec("if text.len() > 1 << 20 {\n return slow(b\"<b>\");\n}");
    let ended = check(&it, "")
        .exits(0)
        .says("src/lib.rs:13  return slow(b\"<b>\");");
    let coverage = &ended.summary()["coverage"];
    assert_eq!(
        coverage["unreached"],
        json!([{ "package": "it", "file": "src/lib.rs", "line": 13 }])
    );
    assert_eq!([&coverage["lines"], &coverage["reached"]], [17, 16]);
    check(&it, "--fail-unreached")
        .exits(1)
        .never_says("Compiling");
    it.edit("src/lib.rs", "1 << 20", "40");
    check(&it, "--fail-unreached").exits(1).says("wrong-answer");
    it.edit("src/lib.rs", "b\"<b>\"", "text");
    check(&it, "--fail-unreached")
        .exits(0)
        .never_says("Compiling bakeoff");
    assert_eq!(
        it.git("status --porcelain --untracked-files=all")
            .matches("prof")
            .count(),
        0
    );
}

#[test]
fn a_seed_gives_one_result_and_the_next_run_goes_on_from_it() {
    let (it, folder) = (codec(""), target().join("bakeoff/kept/it"));
    let kept = |flags| {
        check(&it, flags).exits(0);
        let file = fs::read_dir(&folder)
            .unwrap()
            .next()
            .unwrap()
            .unwrap()
            .path();
        serde_json::from_slice::<Value>(&fs::read(file).unwrap()).unwrap()
    };
    let first = kept("--seed 5");
    forget();
    assert_eq!(kept("--seed 5"), first);
    let second = kept("--seed 5");
    let cases = |it: &Value| it["cases"].as_array().unwrap().clone();
    let stayed = cases(&first)
        .iter()
        .filter(|it| cases(&second).contains(it))
        .count();
    assert!(
        second["runs"] == 2 && 2 * stayed > cases(&first).len(),
        "{first} {second}"
    );
    forget();
    assert_ne!(kept("--seed 6"), first);
}
