//! Running bakeoff's check on a problem whose contender `fails` is wrong.

use std::alloc::System;

use bakeoff::Problem;
use bakeoff::internal::{self, Counting, Settings};
use results::FailureReport;

#[global_allocator]
static ALLOCATOR: Counting<System> = Counting(System);

/// Checks the problem that a worker, started with `arguments`, builds from `index`.
pub fn search(
    problem: Problem<(), ()>,
    arguments: Vec<String>,
    index: usize,
    seed: u64,
) -> Option<FailureReport> {
    search_with(
        problem,
        arguments,
        index,
        Settings {
            seed,
            ..Settings::new("")
        },
    )
}

/// The same, with settings for whatever is not particular to such a search.
pub fn search_with(
    problem: Problem<(), ()>,
    arguments: Vec<String>,
    index: usize,
    settings: Settings,
) -> Option<FailureReport> {
    let checked = internal::check(
        problem,
        arguments,
        index,
        Settings {
            most_failures: 1,
            tries_all: true,
            ..settings
        },
    );
    assert!(checked.faults.is_empty(), "{:?}", checked.faults);
    checked
        .contenders
        .into_iter()
        .find(|contender| contender.name == "fails")?
        .failure
}
