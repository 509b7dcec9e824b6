//! Contenders that share state, and so hide each other's mistakes.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::fmt::{self, Debug};
use std::rc::Rc;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use bakeoff::Problem;
use bakeoff::internal::Settings;
use results::Verdict;
use wording::Account;

use crate::fixtures::{assert_agrees, check, checks, failure, saving_in, settings};

thread_local!(static MEMO: RefCell<HashMap<u32, u32>> = RefCell::default());

fn memo(x: u32, work: impl FnOnce() -> u32) -> u32 {
    MEMO.with_borrow_mut(|memo| *memo.entry(x).or_insert_with(work))
}

fn numbers<O: Debug + PartialEq + 'static>() -> Problem<u32, O> {
    Problem::new("p").shape("any", |d, _| d.any::<u32>())
}

fn original(&x: &u32) -> u32 {
    memo(x, || x.div_ceil(2))
}

fn copy(&x: &u32) -> u32 {
    memo(x, || x >> 1)
}

#[test]
fn a_copy_that_repeats_a_memo_table_fails_and_replays() {
    let check = checks(|is_mended| {
        let problem = numbers()
            .reference("original", original)
            .contender("right", original);
        problem.contender("copy", if is_mended == 1 { original } else { copy })
    });
    let folder = tempfile::tempdir().unwrap();
    let checked = check(0, saving_in(folder.path()));
    let found = failure(&checked, "copy", Verdict::WrongAnswer);
    assert_eq!(
        [
            &found.case.input,
            found.expected.as_ref().unwrap(),
            &found.got
        ],
        ["1", "1", "0"]
    );
    assert!(
        found.notes[0].contains("no other contender has run"),
        "{found:?}"
    );
    assert_agrees(&checked, "original");
    assert_agrees(&checked, "right");

    let again = check(0, saving_in(folder.path()));
    assert_eq!(
        failure(&again, "copy", Verdict::WrongAnswer).case.found_by,
        "a saved failure"
    );
    assert!(check(1, saving_in(folder.path())).passed());
}

#[test]
fn without_a_reference_the_majority_alone_decides_and_a_tie_fails_both() {
    let check = checks(|count| {
        let all = [
            ("a", original as fn(&u32) -> u32),
            ("copy", copy),
            ("b", original),
        ];
        (all[..count].iter()).fold(numbers(), |problem, &(name, it)| {
            problem.contender(name, it)
        })
    });
    let verdicts = |count| {
        Vec::from_iter(
            check(count, settings())
                .contenders
                .iter()
                .map(|it| it.verdict),
        )
    };
    assert_eq!(verdicts(2), [Verdict::WrongAnswer; 2]);
    assert_eq!(
        verdicts(3),
        [Verdict::Agrees, Verdict::WrongAnswer, Verdict::Agrees]
    );
}

#[test]
fn a_shared_output_buffer_is_not_held_against_the_reference() {
    let checked = check(|| {
        let buffer = Rc::new(RefCell::new(Vec::new()));
        let into_buffer = |change: fn(u8) -> u8| {
            let buffer = Rc::clone(&buffer);
            move |list: &Vec<u8>| {
                buffer.replace(list.iter().copied().map(change).collect());
                Rc::clone(&buffer)
            }
        };
        Problem::new("p")
            .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
            .sizes([64])
            .reference("saturates", into_buffer(|it| it.saturating_add(1)))
            .contender("wraps", into_buffer(|it| it.wrapping_add(1)))
            .contender("right", into_buffer(|it| it.min(254) + 1))
    });
    assert_eq!(
        failure(&checked, "wraps", Verdict::WrongAnswer).case.input,
        "[255]"
    );
    assert_agrees(&checked, "saturates");
    assert_agrees(&checked, "right");
    assert!(checked.faults.is_empty());
}

#[test]
fn a_table_that_only_another_builds_right_is_found_out() {
    static TABLE: OnceLock<[f64; 8]> = OnceLock::new();
    fn built(count: usize) -> &'static [f64; 8] {
        TABLE.get_or_init(|| std::array::from_fn(|it| (it.min(count) as f64).sqrt()))
    }
    let check = checks(|has_checker| {
        let problem = Problem::new("p").shape("place", |d, _| d.int(0..8_usize));
        let problem = match has_checker {
            0 => problem.tolerance(1e-9, 0.0),
            _ => problem.checker(
                |&it, root: &f64| match (root * root - it as f64).abs() < 1e-9 {
                    true => Ok(()),
                    false => Err("no root".into()),
                },
            ),
        };
        problem
            .reference("whole", |&it| built(8)[it])
            .contender("short", |&it| built(6)[it])
            .contender("never", |&it| TABLE.get().unwrap()[it])
            .contender("near", |&it| built(8)[it] * (1.0 + 1e-12))
    });
    for has_checker in 0..2 {
        let checked = check(has_checker, settings());
        assert_eq!(
            failure(&checked, "short", Verdict::WrongAnswer).case.input,
            "7"
        );
        assert_eq!(failure(&checked, "never", Verdict::Panic).case.input, "0");
        assert_agrees(&checked, "whole");
        assert_agrees(&checked, "near");
    }
}

#[test]
fn the_share_has_the_largest_sizes_too() {
    let check = checks(|largest| {
        let largest = largest as u32;
        Problem::new("p")
            .shape("size", |_, n| n as u32)
            .sizes([largest as usize])
            .reference("original", |&n| memo(n, || n))
            .contender("copy", move |&n| memo(n, || n.min(largest - 2)))
    });
    for largest in [90, 20_000] {
        let checked = check(largest, settings());
        assert_eq!(
            failure(&checked, "copy", Verdict::WrongAnswer).case.size,
            largest - 1
        );
    }
}

#[test]
fn a_planted_mistake_that_only_shows_alone_is_caught() {
    let checked = check(|| {
        let problem = numbers()
            .reference("original", original)
            .contender("right", original);
        problem.contender_with("copy", |c| c.call(copy).known_wrong())
    });
    assert!(checked.passed(), "{}", checked.account("p"));
}

/// An output whose text says more than its `==` looks at.
struct Noisy(u32, String);

impl PartialEq for Noisy {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Debug for Noisy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.0, self.1)
    }
}

#[test]
fn outputs_that_only_print_differently_raise_no_alarm() {
    static SERIAL: AtomicU32 = AtomicU32::new(0);
    let check = checks(|kind| {
        let noise = move |who: u32| match kind {
            0 => format!("{who}"),
            1 => format!("{}", SERIAL.fetch_add(1 + who, Relaxed)),
            2 => format!("{:p}", &raw const *Box::leak(Box::new(who))),
            _ => format!("{:?}", Vec::from_iter(HashSet::from([1, 2]))),
        };
        numbers()
            .reference("first", move |x| Noisy(original(x), noise(0)))
            .contender("second", move |x| Noisy(original(x), noise(1)))
    });
    for (kind, seed) in (0..4).zip(1..) {
        let checked = check(kind, Settings { seed, ..settings() });
        assert!(checked.passed(), "{}", checked.account("p"));
    }
}
