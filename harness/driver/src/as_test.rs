//! A bench target under `cargo test` or nextest: a test binary, with a test for each problem.
//!
//! libtest-mimic does this job too, but would add eight crates to every user's build.

use std::process::ExitCode;

use check::{Check, Settings};
use clap::Parser;

use super::{Host, print};

/// Give each contender one small case. `cargo bench` measures them.
#[derive(Parser)]
#[command(
    name = "cargo test --",
    bin_name = "cargo test --",
    args_override_self = true
)]
struct TestFlags {
    /// Run only the tests that have one of these in their name
    filters: Vec<String>,

    /// Name the tests, and run nothing
    #[arg(long)]
    list: bool,

    #[command(flatten)]
    libtest: super::flags::Libtest,
}

pub(super) fn run(host: &Host) -> Result<ExitCode, String> {
    let flags = TestFlags::parse();

    let is_wanted = |(_, label): &(_, &String)| flags.libtest.selects(&flags.filters, label);
    let tests: Vec<_> = host.labels.iter().enumerate().filter(is_wanted).collect();
    if flags.list {
        let lines = tests.iter().map(|test| format!("{}: test\n", test.1));
        return print(&lines.collect::<String>()).map(|()| ExitCode::SUCCESS);
    }
    smoke(host, tests)
}

/// Gives one small case to each contender of these problems, each of which comes after its place.
pub(super) fn smoke(host: &Host, tests: Vec<(usize, &String)>) -> Result<ExitCode, String> {
    let word = |is_ok| if is_ok { "ok" } else { "FAILED" };
    let (count, mut failed, mut failures) = (tests.len(), 0, String::new());
    let plural = if count == 1 { "" } else { "s" };
    print(&format!("\nrunning {count} test{plural}\n"))?;
    for (index, label) in tests {
        let problem =
            (host.describe)(index).ok_or("it panicked while it described its problem".to_owned());
        let outcome = problem.and_then(|problem| {
            problem.require_runnable()?;
            let runner = host.runner(problem, index, true);
            check::smoke(&mut Check::new(runner, Settings::new("cargo test")))
        });
        print(&format!("test {label} ... {}\n", word(outcome.is_ok())))?;
        if let Err(account) = outcome {
            failures += &format!("\n---- {label} ----\n{}\n", account.trim_end());
            failed += 1;
        }
    }
    let result = word(failed == 0);
    let (passed, filtered) = (count - failed, host.labels.len() - count);
    print(&format!(
        "{failures}\ntest result: {result}. {passed} passed; {failed} failed; 0 ignored; 0 measured; {filtered} filtered out\n\n"
    ))?;
    Ok(ExitCode::from(if failed == 0 { 0 } else { 101 }))
}
