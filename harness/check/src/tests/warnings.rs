//! When a check that passes says that it means little, and when it keeps quiet.

use std::cell::Cell;
use std::fmt::Debug;

use results::Checked;
use worker::{Draw, Problem};

use super::{check, sizes};

/// A check of two contenders that both are `function`, on the inputs of `shape`.
fn twice<I: Debug + 'static, O: Debug + PartialEq + 'static>(
    shape: impl Fn(&mut Draw, usize) -> I + 'static,
    function: fn(&I) -> O,
) -> Checked {
    let problem = Problem::new("p").shape("s", shape).sizes([64]);
    let checked = check(problem.reference("a", function).contender("b", function));
    assert!(checked.passed(), "{checked:#?}");
    checked
}

fn letters(d: &mut Draw, n: usize) -> String {
    d.string(n, "xyz")
}

/// A number that is new at each call, as from a generator that `Draw` knows nothing of.
fn undrawn() -> usize {
    thread_local!(static CALLS: Cell<usize> = const { Cell::new(0) });
    CALLS.replace(CALLS.get() + 1)
}

#[track_caller]
fn assert_warns(checked: &Checked, start: &str) {
    let is_so = matches!(&checked.warnings[..], [only] if only.starts_with(start));
    assert!(is_so, "{:?}", checked.warnings);
}

#[track_caller]
fn assert_quiet(checked: &Checked) {
    assert_eq!(checked.warnings, [""; 0]);
}

#[test]
fn outputs_that_never_vary_are_named() {
    let same = |what| format!("Every output was the same, `{what}`, so");
    assert_warns(&twice(letters, |s| s.parse::<u8>().ok()), &same("None"));
    assert_warns(
        &twice(letters, |s| s.replace(['x', 'y', 'z'], "")),
        &same("\"\""),
    );
    let digits = |s: &String| Vec::from_iter(s.chars().filter(char::is_ascii_digit));
    assert_warns(&twice(letters, digits), &same("[]"));
    assert_warns(&twice(letters, |s| s.is_ascii()), &same("true"));
    assert_warns(&twice(|d, _| d.any::<u32>(), |_| 7), &same("7"));
}

#[test]
fn errors_count_as_the_same_whatever_they_say() {
    let checked = twice(letters, |s| Err::<u8, _>(format!("no number: {s}")));
    assert_warns(&checked, "Every output was an `Err`");
}

#[test]
fn the_answer_to_the_empty_input_is_no_variety() {
    let checked = twice(letters, |s| s.is_empty().then_some(0));
    assert_warns(&checked, "Every output was the same, `None`");
}

#[test]
fn a_long_output_is_cut_short_in_the_warning() {
    let checked = twice(letters, |_| vec![0; 5_000]);
    assert_warns(&checked, "Every output was the same, `[0, 0, ");
    assert!(checked.warnings[0].len() < 200);
}

#[test]
fn one_fixed_input_warns_only_if_its_output_is_blank() {
    let find = |letter| {
        let problem = Problem::new("p").input("word", 4, || "word");
        let find = move |word: &&str| word.find(letter);
        check(problem.reference("a", find).contender("b", find))
    };
    assert_warns(&find('x'), "Every output was the same, `None`");
    assert_quiet(&find('r'));
}

#[test]
fn ordinary_problems_get_no_warning() {
    assert_quiet(&twice(letters, |s| s.contains("xyzzy")));
    assert_quiet(&twice(letters, |s| s.find("zz").ok_or("absent")));
    assert_quiet(&twice(|d, _| d.any::<u64>(), |n| n.is_power_of_two()));
    assert_quiet(&twice(|d, _| d.bool(), |&flag| !flag));
    assert_quiet(&twice(|d, _| d.int(0..3), |&n| n == 1));
    assert_quiet(&twice(|_, n| n, |&n| n / 60));
}

#[test]
fn outputs_that_differ_rarely_and_late_in_their_text_get_no_warning() {
    assert_quiet(&twice(letters, |s| ([0; 100], s.len() == 4)));
}

#[test]
fn outputs_that_only_print_alike_get_no_warning() {
    #[derive(PartialEq)]
    struct Secret(usize);
    impl Debug for Secret {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("Secret")
        }
    }
    assert_quiet(&twice(letters, |s| Secret(s.len())));
}

#[test]
fn a_check_that_ends_at_the_first_other_output_does_not_call_them_all_the_same() {
    let problem = Problem::new("p").shape("size", |_, n| n);
    let checked = check((problem.reference("a", |&n| n == 70)).contender("never", |_| false));
    assert!(!checked.passed());
    assert_quiet(&checked);
}

#[test]
fn a_reference_that_declines_most_cases_is_named() {
    let accepting = |one_in| {
        sizes()
            .reference_with("picky", |c| {
                c.call(|&n| n)
                    .accepts(move |n| n % one_in != 1 && n % one_in < 3)
            })
            .contender("a", |&n| n)
            .contender("b", |&n| n)
    };
    assert_warns(&check(accepting(10)), "The reference `picky` declined ");
    assert_quiet(&check(accepting(3)));
    // A checker alone judges every case, whatever the reference does.
    assert_quiet(&check(accepting(10).checker(|_, _| Ok(()))));
}

#[test]
fn a_shape_that_varies_without_drawing_gets_the_usual_cases_and_is_never_exhausted() {
    let checked = twice(|_, n| vec![undrawn(); n], Vec::clone);
    assert_warns(&checked, "Shape `s` varies without drawing");
    assert!(checked.exhaustive.is_empty());
    assert!(checked.cases >= 500, "{}", checked.cases);
}

#[test]
fn a_shape_that_varies_only_at_large_sizes_is_named_too() {
    let shape = |d: &mut Draw, n| (letters(d, n), (n > 40).then(undrawn));
    let checked = twice(shape, Clone::clone);
    assert_warns(&checked, "Shape `s` varies without drawing");
    assert!(checked.exhaustive.is_empty());
}

#[test]
fn a_shape_that_varies_behind_its_debug_is_not_said_to_be_covered() {
    struct Key(usize);
    impl Debug for Key {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("Key(..)")
        }
    }
    let problem = Problem::new("p")
        .shape("s", |_, _| Key(undrawn()))
        .sizes([8]);
    let checked = check(
        problem
            .reference("a", |key| key.0)
            .contender("b", |key| key.0),
    );
    assert_warns(&checked, "Shape `s` varies without drawing");
    assert_eq!((checked.passed(), checked.exhaustive.len()), (true, 0));
}
