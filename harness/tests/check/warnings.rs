//! Warnings, as `cargo test` shows them.

use std::env;
use std::process::Command;

use bakeoff::Problem;

fn no_digits() -> Problem<String, Option<usize>> {
    Problem::new("no-digits")
        .shape("letters", |d, n| d.string(n, "ab"))
        .sizes([8])
        .reference("chars", |s| s.find(char::is_numeric))
        .contender("gives-up", |_| None)
}

#[test]
#[ignore = "the next test runs it, and reads what it prints"]
fn passes_with_a_warning() {
    bakeoff::internal::test(module_path!(), "passes_with_a_warning", no_digits);
}

#[test]
fn a_test_that_passes_shows_its_warning_though_its_output_is_captured() {
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", "--ignored", "warnings::passes_with_a_warning"])
        .env_remove("RUST_TEST_NOCAPTURE")
        .env("BAKEOFF_CASES", "200")
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(
        String::from_utf8_lossy(&output.stderr),
        "warning: no-digits: Every output was the same, `None`, so agreement shows little. \
         Add a shape whose inputs get other answers.\n"
    );
}
