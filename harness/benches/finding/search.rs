//! Running bakeoff's check on a problem whose contender `fails` is wrong.

use bakeoff::Problem;
use bakeoff::internal::results::FailureReport;
use bakeoff::internal::{self, Settings};

/// Checks the problem that a worker, started with `arguments`, builds from `index`.
pub fn search(
    problem: Problem<(), ()>,
    arguments: Vec<String>,
    index: usize,
    seed: u64,
) -> Option<FailureReport> {
    let checked = internal::check(
        problem,
        arguments,
        index,
        Settings {
            seed,
            most_failures: 1,
            ..Settings::new("")
        },
    );
    assert!(checked.faults.is_empty(), "{:?}", checked.faults);
    checked
        .contenders
        .into_iter()
        .find(|contender| contender.name == "fails")?
        .failure
}
