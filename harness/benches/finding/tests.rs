//! One seed of the shrinking challenge and of the planted bugs.

mod challenge;
mod planted;
mod rivals;
mod search;
mod tools;

use std::thread;
use std::time::Duration;

use bakeoff::internal::{Settings, serve_if_worker, test_arguments};

use search::{search, search_with};

#[test]
fn every_challenge_shrinks_to_its_minimum() {
    let challenges = challenge::all();
    serve_if_worker(|index| (challenges[index].problem)());
    for (index, challenge) in challenges.iter().enumerate() {
        let failure = search(
            (challenge.problem)(),
            test_arguments("every_challenge_shrinks_to_its_minimum"),
            index,
            1,
        );
        let input = failure.expect(challenge.name).case.input;
        assert!(
            challenge.smallest.contains(&input),
            "{}: {input}",
            challenge.name
        );
    }
}

#[test]
fn every_planted_bug_is_found() {
    let bugs = planted::all();
    serve_if_worker(|index| (bugs[index].problem)());
    let find = |index: usize| {
        // Some need hundreds of elements, and would be shrunk until the time is up.
        let settings = Settings {
            shrink_time: Duration::from_millis(50),
            ..Settings::new("")
        };
        let arguments = test_arguments("every_planted_bug_is_found");
        let failure = search_with((bugs[index].problem)(), arguments, index, settings);
        assert!(failure.is_some(), "{}", bugs[index].name);
    };
    // A check keeps only one core busy.
    thread::scope(|scope| {
        scope.spawn(|| (0..bugs.len()).step_by(2).for_each(find));
        (1..bugs.len()).step_by(2).for_each(find);
    });
}

#[cfg(any(target_os = "linux", target_os = "macos", windows))]
#[test]
fn every_tool_finds_its_bugs() {
    let bugs = tools::all();
    serve_if_worker(|index| (bugs[index].problem)());
    for (index, bug) in bugs.iter().enumerate() {
        let failure = search(
            (bug.problem)(),
            test_arguments("every_tool_finds_its_bugs"),
            index,
            1,
        );
        assert!(
            failure.as_ref().is_some_and(|it| bug.is_shown_by(it)),
            "{} by {}: {failure:#?}",
            bug.name,
            bug.tool
        );
    }
}

#[test]
fn the_rivals_find_an_easy_bug_and_no_bug_where_there_is_none() {
    assert!(
        planted::all()[0]
            .rivals
            .iter()
            .all(|search| search(1).is_some())
    );
    assert_eq!(
        rivals::proptest(1, |_: &bool| true).or(rivals::quickcheck(1, |_: &bool| true)),
        None
    );
}
