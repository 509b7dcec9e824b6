//! Examples and files, as they are and mutated.

use bakeoff::Problem;
use bakeoff::internal::Settings;
use results::Verdict;

use crate::fixtures::{
    assert_agrees, assert_says, check, checks, contender, failure, saving_in, settings,
};

fn text(bytes: &[u8]) -> Option<String> {
    String::from_utf8(bytes.to_vec()).ok()
}

fn wraps(text: &str) -> Option<u32> {
    text.parse::<u64>().ok().map(|it| it as u32)
}

#[test]
fn a_mutants_failure_is_shrunk_saved_and_replayed_without_its_example() {
    let check = checks(|index| {
        Problem::new("p")
            .examples("numbers", ["7", "x", "12"].iter().take(3 - 2 * index), text)
            .reference("parse", |s| s.parse::<u32>().ok())
            .contender("wraps", |s| wraps(s))
    });
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = [0, 1].map(|index| check(index, saving_in(folder.path())));
    let [first, second] =
        [&first, &second].map(|it| &failure(it, "wraps", Verdict::WrongAnswer).case);
    assert_eq!(
        (&*first.found_by, &*second.found_by),
        ("mutation", "a saved failure")
    );
    assert!(
        first.size <= 11 && first.input == second.input,
        "{first:?} {second:?}"
    );
}

#[test]
fn the_files_of_a_corpus_are_mutated_too() {
    let checked = check(|| {
        Problem::new("p")
            .corpus("saved", "tests/released/saved", text)
            .reference("lines", |s| s.lines().count())
            .contender("fears-bom", |s| {
                s.lines().count() + usize::from(s.contains('\u{feff}'))
            })
    });
    let case = &failure(&checked, "fears-bom", Verdict::WrongAnswer).case;
    assert_eq!(
        (&*case.input, &*case.found_by),
        ("\"\\u{feff}\"", "mutation")
    );
}

#[test]
fn only_what_the_parser_takes_is_a_case() {
    let checked = check(|| {
        Problem::new("p")
            .examples("numbers", ["10", "ten"], |bytes| {
                text(bytes)?.parse::<u16>().ok()
            })
            .reference("digits", |x| x.to_string().len())
            .contender("log", |x| x.max(&1).ilog10() as usize + 1)
    });
    assert_agrees(&checked, "log");
    assert!(
        (200..1_500).contains(&contender(&checked, "log").cases_compared),
        "{checked:?}"
    );
    assert_eq!(
        checked.notes,
        ["The parser declined 1 of 2 examples: `numbers/2`."]
    );
}

#[test]
fn examples_that_are_no_use_say_why() {
    let check = checks(|index| {
        let examples = [&[][..], &["x"], &["1"]][index];
        let parse = move |bytes: &[u8]| {
            text(bytes)?
                .parse::<u8>()
                .map_err(|_| assert!(index < 2, "no number"))
                .ok()
        };
        Problem::new("p")
            .examples("numbers", examples, parse)
            .reference("a", |&x| x)
            .contender("b", |&x| x)
    });
    assert_says(&check(0, settings()), &["`numbers` has no examples"]);
    assert_says(
        &check(1, settings()),
        &["the parser of `numbers` declines every example"],
    );
    assert_says(
        &check(2, settings()),
        &[
            "the parser of `numbers/1`, on the bytes \"",
            "no number",
            "should give `None`",
        ],
    );
}

#[test]
fn a_second_kind_of_failure_is_found_among_mutants() {
    let check = checks(|_| {
        Problem::new("p")
            .examples("numbers", ["7", "12"], text)
            .reference("parse", |s| s.parse::<u32>().ok())
            .contender("twice-wrong", |s| {
                (assert!(!s.starts_with('-')), wraps(s)).1
            })
    });
    let checked = check(
        0,
        Settings {
            most_failures: 5,
            ..settings()
        },
    );
    let verdicts = Vec::from_iter(contender(&checked, "twice-wrong").failures().map(|it| it.0));
    assert!(
        verdicts.contains(&Verdict::Panic) && verdicts.contains(&Verdict::WrongAnswer),
        "{verdicts:?}"
    );
}
