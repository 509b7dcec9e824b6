//! Set-ups, known differences, errors, steps, and failures of several kinds.

use std::collections::BTreeMap;

use results::{Checked, MaxError, Verdict};
use wording::Account;
use worker::Problem;

use super::{check, verdicts};

fn bytes<O: std::fmt::Debug + PartialEq + 'static>() -> Problem<Vec<u8>, O> {
    Problem::new("bytes")
        .shape("any", |d, n| d.vec(n, |d| d.any::<u8>()))
        .check_up_to(32)
}

#[test]
fn a_state_that_goes_stale_is_a_wrong_answer() {
    let copy = |clears: bool| {
        move |buffer: &mut std::rc::Rc<Vec<u8>>, v: &Vec<u8>| {
            let buffer = std::rc::Rc::make_mut(buffer);
            clears.then(|| buffer.clear());
            buffer.extend(v);
            buffer.len()
        }
    };
    let checked = check(
        (bytes().reference("len", Vec::len))
            .contender_with("clears", |c| {
                c.with_setup(|_| Default::default(), copy(true))
            })
            .contender_with("stale", |c| {
                c.with_setup(|_| Default::default(), copy(false))
            }),
    );
    assert_eq!(
        verdicts(&checked)[1..],
        [(Verdict::Agrees, ""), (Verdict::WrongAnswer, "[0]")]
    );
    insta::assert_snapshot!(checked.account("bytes"));
}

#[test]
fn a_checker_sees_the_later_calls_too() {
    let counting = |calls: &mut usize, _: &Vec<u8>| (*calls += 1, *calls).1;
    let problem = bytes().contender_with("third", |c| c.with_setup(|_| 0, counting));
    let checked = check(problem.checker(|_, &it| if it < 3 { Ok(()) } else { Err("late".into()) }));
    assert_eq!(verdicts(&checked), [(Verdict::WrongAnswer, "[]")]);
}

/// `lenient` takes spaces and a minus before zero, and panics on an `x`, unless it `is_mended`.
fn parsers(is_mended: bool) -> Problem<String, Option<u8>> {
    let lenient = move |text: &String| {
        assert!(is_mended || !text.contains('x'), "no letters");
        text.trim().parse::<i16>().ok()?.try_into().ok()
    };
    (Problem::new("parse")
        .shape("text", |d, n| d.string(n, "01 -x"))
        .check_up_to(6))
    .reference("strict", |text| text.parse().ok())
    .contender("lenient", lenient)
}

/// The verdict and the input of each failure of the second contender.
fn failures(checked: &Checked) -> Vec<(Verdict, &str)> {
    checked.contenders[1]
        .failures()
        .map(|(verdict, it)| (verdict, &*it.case.input))
        .collect()
}

#[test]
fn known_differences_are_counted_with_a_small_example_and_hide_no_other() {
    let spaces = |text: &String, expected: &Option<u8>, _: &Option<u8>| {
        expected.is_none() && text.contains(' ')
    };
    let checked = check(parsers(true).allow("spaces", spaces));
    assert_eq!(failures(&checked), [(Verdict::WrongAnswer, "\"-0\"")]);

    let problem = parsers(true)
        .allow("spaces", spaces)
        .allow("minus", |text, _, _| text.starts_with('-'));
    let checked = check(problem.allow("stale", |text, _, _| text.is_empty()));
    assert!(checked.passed());
    insta::assert_snapshot!(checked.coverage("parse") + &checked.doubts("parse"));
}

#[test]
fn failures_of_several_kinds_are_all_reported() {
    let checked = check(parsers(false));
    let all = failures(&checked);
    assert_eq!(all[0], (Verdict::Panic, "\"x\""));
    for input in ["\"0 \"", "\"-0\""] {
        assert!(all.contains(&(Verdict::WrongAnswer, input)), "{all:?}");
    }
}

#[test]
fn one_mistake_is_reported_once_and_many_five_times() {
    let sum = |v: &Vec<u8>| v.iter().map(|&it| u32::from(it)).sum::<u32>();
    let wrapping = check(
        bytes()
            .reference("sum", sum)
            .contender("wraps", move |v| sum(v) % 256),
    );
    assert_eq!(failures(&wrapping).len(), 1);

    let fussy = |v: &Vec<u8>| match v.len() {
        1 => panic!("one"),
        2 => panic!("two"),
        3 => panic!("three"),
        4 => panic!("four"),
        5 => panic!("five"),
        6 => panic!("six"),
        other => other,
    };
    assert_eq!(
        failures(&check(
            bytes().reference("len", Vec::len).contender("fussy", fussy)
        ))
        .len(),
        5
    );
}

#[test]
fn the_largest_errors_come_with_their_inputs() {
    let off = |&n: &usize| match n {
        3 => 3.0 + 0.25,
        40 => 40.5,
        _ => n as f64,
    };
    let problem = Problem::new("sizes")
        .shape("size", |_, n| n)
        .check_up_to(50)
        .tolerance(0.1, 0.0);
    let checked = check(
        problem
            .reference("exact", |&n| n as f64)
            .contender("off", off)
            .contender("same", |&n| n as f64),
    );
    let [exact, off, same] = [0, 1, 2].map(|it| checked.contenders[it].max_error.clone());
    let off = off.unwrap();
    assert_eq!(
        [off.absolute, off.relative, off.ulps],
        [0.5, 0.25 / 3.0, 2_f64.powi(49)]
    );
    assert_eq!(
        off.inputs.each_ref().map(Option::as_deref),
        ["40", "3", "3"].map(Some)
    );
    assert_eq!(
        (exact, same),
        (
            None,
            Some(MaxError {
                up_to: 50,
                ..MaxError::default()
            })
        )
    );
}

#[test]
fn a_sequence_of_operations_fails_at_a_step() {
    #[derive(Debug)]
    enum Op {
        Put(u8, u8),
        Get(u8),
    }
    let answers = |overwrites: bool| {
        move |ops: &Vec<Op>| {
            let mut map = BTreeMap::new();
            let apply = |op: &Op| match *op {
                Op::Put(key, value) if overwrites || !map.contains_key(&key) => {
                    map.insert(key, value).and(None)
                }
                Op::Put(..) => None,
                Op::Get(key) => map.get(&key).copied(),
            };
            Vec::from_iter(ops.iter().map(apply))
        }
    };
    let op = |d: &mut worker::Draw| {
        if d.bool() {
            Op::Get(d.int(0..3))
        } else {
            Op::Put(d.int(0..3), d.any())
        }
    };
    let problem = Problem::new("map")
        .shape("ops", move |d, n| d.vec(n, op))
        .check_up_to(32);
    let checked = check(
        problem
            .reference("btree", answers(true))
            .contender("first-wins", answers(false)),
    );
    insta::assert_snapshot!(checked.account("map"));
}

#[test]
fn a_first_call_that_is_wrong_is_caught_even_if_it_differs_from_itself() {
    let late = |calls: &mut u8, v: &Vec<u8>| {
        (
            *calls += 1,
            if *calls == 1 {
                f64::NAN
            } else {
                v.len() as f64
            },
        )
            .1
    };
    let checked = check(
        bytes()
            .reference("len", |v| v.len() as f64)
            .contender_with("late", |c| c.with_setup(|_| 0, late)),
    );
    assert_eq!(verdicts(&checked)[1], (Verdict::WrongAnswer, "[]"));
}

#[test]
fn an_allow_that_covers_everything_gets_a_warning() {
    let checked = check(
        bytes()
            .reference("len", |v| v.len() + 1)
            .contender("nothing", |_| 0)
            .allow("all", |_, _, _| true),
    );
    assert!(checked.passed() && checked.warnings[0].contains("only by a known difference"));
}

#[test]
fn without_the_reference_a_known_difference_holds_either_way_round() {
    let checked = check(
        (bytes().reference_with("len", |c| c.call(Vec::len).max_size(20)))
            .contender("even", |v| v.len() & !1)
            .contender("exact", Vec::len)
            .allow("rounds down", |_, expected, got| got + 1 == *expected),
    );
    assert!(checked.passed(), "{}", checked.account("bytes"));
}

#[test]
fn under_a_tolerance_no_step_is_named() {
    #[derive(Debug)]
    struct Read;
    let problem = Problem::new("reads")
        .input("two", 2, || vec![Read, Read])
        .tolerance(1e-6, 0.0);
    let checked = check(
        problem
            .reference("a", |_| vec![1.0, 1.0])
            .contender("b", |_| vec![1.000_000_1, 50.0]),
    );
    assert_eq!(
        checked.contenders[1].failure.as_ref().unwrap().got,
        "[1.0000001, 50.0]"
    );
}
