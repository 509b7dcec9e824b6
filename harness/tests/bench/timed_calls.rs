//! What shows only in the calls that are timed: wrong outputs, shared state and leaks.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::hint::black_box;

use bakeoff::Problem;
use serde_json::{Value, json};

use crate::run::{BRIEF, Scratch, Test, column, find, named};

pub fn tests() -> Vec<Test> {
    named![
        an_output_that_goes_wrong_while_it_is_timed_fails_its_maker,
        a_reference_that_goes_wrong_while_it_is_timed_fails_nobody_else,
        a_buffer_that_prepare_shares_is_timed_one_call_at_a_time,
        a_leak_is_a_warning_and_no_failure,
        a_lead_on_an_input_that_was_met_is_shown_beside_the_first_meeting,
    ]
}

fn numbers(name: &str) -> Problem<u32, u32> {
    let problem = Problem::new(name).shape("any", |d, _| d.int(0..1_000_000));
    problem.sizes([4_096]).check_up_to(1)
}

/// It is wrong on one call of each process, which is later than any that a check makes.
fn wrong_once() -> impl Fn(&u32) -> u32 {
    let calls = Cell::new(0);
    move |&n| n + u32::from(calls.replace(calls.get() + 1) == 300)
}

/// It is right only on an input that it has not met, at the size that is measured.
fn right_once() -> impl Fn(&(usize, u32)) -> u32 {
    let met = RefCell::new(HashSet::new());
    move |&(size, n)| n + u32::from(size > 1 && !met.borrow_mut().insert(n))
}

pub fn wearing() -> Problem<u32, u32> {
    let staged = wrong_once();
    numbers("wearing")
        .reference("right", |&n| n)
        .contender("called", wrong_once())
        .contender_with("in-place", |c| {
            let wrong = wrong_once();
            c.in_place(move |n| *n = wrong(n))
        })
        .contender_with("staged", |c| {
            // Only the last call of a block is finished, so it stays wrong.
            let is_worn = Cell::new(false);
            let call = move |&n: &u32| {
                is_worn.set(is_worn.get() || staged(&n) != n);
                n + u32::from(is_worn.get())
            };
            c.staged(move |run| run.time(&call).finish(|n| n))
        })
        .contender("twin", |&n| n)
}

pub fn forgetting() -> Problem<(usize, u32), u32> {
    Problem::new("forgetting")
        .shape("any", |d, size| (size, d.int(0..1_000_000)))
        .sizes([4_096])
        .check_up_to(1)
        .reference("once", right_once())
        .contender("right", |&(_, n)| n)
        .contender("twin", |&(_, n)| n)
}

pub fn shared() -> Problem<u32, u32> {
    let buffer = Cell::new(0);
    numbers("shared")
        .reference("own", |&n| n)
        .contender_with("buffer", |c| {
            c.staged(move |run| {
                run.prepare(|&n| buffer.set(n))
                    .time(|()| buffer.get())
                    .finish(|n| n)
            })
        })
}

pub fn leaking() -> Problem<u32, u32> {
    let leak = |&n: &u32| (black_box(Vec::<u8>::with_capacity(64 << 10)).leak(), n).1;
    let problem = numbers("leaking").memory_limit(32 << 20);
    problem.reference("tidy", |&n| n).contender("leaks", leak)
}

/// The one that remembers its only input does ten times the work at first.
pub fn remembering() -> Problem<u32, u32> {
    let work = |steps: u32| (0..steps).for_each(|it| _ = black_box(it));
    let has_met = Cell::new(false);
    Problem::new("remembering")
        .input("one", 1, || 1)
        .reference("computes", move |&n| (work(10_000), n).1)
        .contender("remembers", move |&n| {
            (work(100_000 * u32::from(!has_met.replace(true))), n).1
        })
}

fn a_lead_on_an_input_that_was_met_is_shown_beside_the_first_meeting() {
    let scratch = Scratch::new();
    (scratch
        .bench(&format!("remembering/ {BRIEF} --verbose"))
        .exits(0))
    .says("so nobody is named fastest there")
    .says("First meeting  Met again");
    let problem = scratch.problem();
    assert_eq!(
        problem["points"][0]["fastest"],
        json!(["remembers", "computes"])
    );
    assert_eq!(column(&problem, "remembers", "inputs"), json!([1]));
    let page = std::fs::read_to_string(scratch.path("out/index.html")).unwrap();
    assert!(page.contains("Meeting an input again") && page.contains("on 1 input"));
}

/// The problem's part of the summary, after a run that ends with `code`.
fn run(problem: &str, flags: &str, code: i32) -> Value {
    let scratch = Scratch::new();
    scratch.bench(&format!("{problem}/ {flags}")).exits(code);
    scratch.problem()
}

fn verdicts(problem: &Value) -> Value {
    let contenders = problem["contenders"].as_array().unwrap().iter();
    contenders.map(|it| it["verdict"].clone()).collect()
}

#[track_caller]
fn assert_warns(problem: &Value, text: &str) {
    assert!(
        problem["warnings"].to_string().contains(text),
        "{}",
        problem["warnings"]
    );
}

fn an_output_that_goes_wrong_while_it_is_timed_fails_its_maker() {
    let problem = run("wearing", BRIEF, 1);
    assert_eq!(
        verdicts(&problem),
        json!(["agrees", "flaky", "flaky", "flaky", "agrees"])
    );
    assert!(find(&problem["contenders"], "name", "called")["input"].is_string());
    assert_eq!(column(&problem, "called", "ns"), json!([null]));
    assert!(column(&problem, "twin", "rounds")[0].as_u64() >= Some(5));
}

fn a_reference_that_goes_wrong_while_it_is_timed_fails_nobody_else() {
    let problem = run("forgetting", BRIEF, 1);
    assert_eq!(verdicts(&problem), json!(["flaky", "agrees", "agrees"]));
}

fn a_buffer_that_prepare_shares_is_timed_one_call_at_a_time() {
    assert_warns(&run("shared", BRIEF, 0), "`buffer` shares state");
}

fn a_leak_is_a_warning_and_no_failure() {
    let problem = run("leaking", "--quick --no-instructions", 0);
    assert_warns(
        &problem,
        "`leaks` seems to leak: each call that was watched left about 64 KiB",
    );
    assert!(column(&problem, "leaks", "rounds")[0].as_u64() >= Some(5));
    assert!(column(&problem, "tidy", "criterion_ns")[0].is_number());
}
