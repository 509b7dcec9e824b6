//! Blocks of calls, and the judging of their outputs. No test here depends on how long they take.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::{Judging, Mode, Outputs, Pacer, Subject};
use crate::Problem;
use crate::problem::Value;
use crate::run::activity::Activity;
use crate::run::{Expected, Party, catch};

/// Whose output was wrong, on which input, what it was, and what was expected.
type Wrong = (usize, usize, String, String);

/// Runs blocks on the inputs 0, 1 and 2. Each is a contender, a mode and a number of calls.
fn first_wrong<O>(
    problem: Problem<u8, O>,
    most_held: usize,
    blocks: &[(usize, Mode, usize)],
) -> Option<Wrong> {
    let (pool, activity) = ([0_u8, 1, 2].map(Value::new), Activity::private());
    let outputs = RefCell::new(Outputs::new(
        Judging {
            standard: 0,
            most_held,
        },
        pool.len(),
    ));
    let mut pacers: [Pacer; 3] = Default::default();
    let failure = blocks.iter().find_map(|&(contender, mode, calls)| {
        let subject = Subject {
            states: &RefCell::default(),
            problem: &problem.erased,
            contender,
            pool: &pool,
            activity: &activity,
            outputs: Some(&outputs),
        };
        // So that a slow block leaves no later one unjudged.
        let pacer = &mut pacers[contender];
        (pacer.calls, pacer.judging_excess) = (calls, Default::default());
        let count = pacer.calls_in(mode);
        catch(pacer.block(subject, mode, count)).unwrap().err()
    })?;
    let (
        Party::Contender(contender),
        Some(Expected::Output(_, expected) | Expected::Accepted(expected)),
    ) = (failure.party, failure.expected)
    else {
        panic!("it is no wrong output: {}", failure.detail);
    };
    Some((contender, failure.inputs.start, failure.detail, expected))
}

fn wrong(contender: usize, input: usize, got: &str, expected: &str) -> Option<Wrong> {
    Some((contender, input, got.to_owned(), expected.to_owned()))
}

fn identity() -> Problem<u8, u8> {
    Problem::new("identity").reference("right", |&n| n)
}

/// It is wrong on the call with this number, counted from 0.
fn wrong_once(call: usize) -> impl Fn(&u8) -> u8 {
    let calls = Cell::new(0);
    move |&n| {
        if calls.replace(calls.get() + 1) == call {
            99
        } else {
            n
        }
    }
}

const fn block(contender: usize, calls: usize) -> (usize, Mode, usize) {
    (contender, Mode::Blocks, calls)
}

#[test]
fn blocks_make_the_calls_asked_for_and_go_round_the_pool() {
    let seen = Rc::new(RefCell::new(Vec::new()));
    let log = Rc::clone(&seen);
    let problem = Problem::new("log").reference("log", move |&n: &u8| log.borrow_mut().push(n));
    assert_eq!(
        first_wrong(problem, 9, &[1, 4, 2].map(|calls| block(0, calls))),
        None
    );
    assert_eq!(*seen.borrow(), [0, 1, 2, 0, 1, 2, 0]);
}

#[test]
fn any_call_of_a_block_is_judged_whoever_met_its_input_first() {
    for call in 0..6 {
        for blocks in [[block(0, 3), block(1, 6)], [block(1, 3), block(0, 3)]] {
            let problem = identity().contender("flawed", wrong_once(call));
            let blocks = [blocks[0], blocks[1], block(1, 3)];
            let input = call % 3;
            assert_eq!(
                first_wrong(problem, 9, &blocks),
                wrong(1, input, "99", &input.to_string())
            );
        }
    }
}

#[test]
fn the_standard_settles_what_two_others_differ_on() {
    for flawed in [1, 2] {
        let call = |contender| wrong_once(if contender == flawed { 1 } else { 9 });
        let problem = identity().contender("a", call(1)).contender("b", call(2));
        assert_eq!(
            first_wrong(problem, 9, &[block(1, 3), block(2, 3)]),
            wrong(flawed, 1, "99", "1")
        );
    }
}

#[test]
fn two_outputs_on_either_side_of_a_tolerance_are_both_right() {
    let off_by = |error: f64| {
        let problem = Problem::new("near").reference("exact", |&n: &u8| f64::from(n));
        let problem = problem.contender("above", |&n| f64::from(n) + 0.75);
        let problem = problem.contender("below", move |&n| f64::from(n) - error);
        first_wrong(
            problem.tolerance(0.0, 1.0),
            9,
            &[block(1, 3), block(2, 3), block(1, 3)],
        )
    };
    assert_eq!(
        [off_by(0.75), off_by(1.5)],
        [None, wrong(2, 0, "-1.5", "0.0")]
    );
}

#[test]
fn the_checker_sees_each_new_output_once() {
    let checks = Rc::new(Cell::new(0));
    let count = Rc::clone(&checks);
    let flawed = wrong_once(7);
    let problem = identity()
        .contender("other", move |n| flawed(n) + 10)
        .checker(move |&n, &output| {
            count.set(count.get() + 1);
            (output % 10 == n)
                .then_some(())
                .ok_or("it ends in another digit".into())
        });
    let found = first_wrong(problem, 9, &[block(0, 9), block(1, 9)]);
    assert_eq!(
        (found, checks.get()),
        (wrong(1, 1, "109", "it ends in another digit"), 7)
    );
}

#[test]
fn with_room_for_one_output_the_last_input_is_still_compared() {
    let problem = identity().contender("flawed", wrong_once(0));
    assert_eq!(
        first_wrong(problem, 1, &[block(0, 4), block(1, 1)]),
        wrong(1, 0, "99", "0")
    );
}

#[test]
fn a_buffer_is_shared_wrongly_only_if_prepare_fills_it() {
    let blocks = [block(0, 3), block(1, 3), (1, Mode::FirstOfBlock, 3)];
    let buffer = Cell::new(0);
    let for_inputs = identity().contender_with("in", |c| {
        c.staged(move |run| {
            run.prepare(|&n| buffer.set(n))
                .time(|()| buffer.get())
                .finish(|n| n)
        })
    });
    assert_eq!(first_wrong(for_inputs, 9, &blocks), wrong(1, 0, "2", "0"));
    let buffer = Cell::new(0);
    let for_outputs = identity().contender_with("out", |c| {
        c.staged(move |run| run.time(|&n| buffer.set(n)).finish(|()| buffer.get()))
    });
    assert_eq!(first_wrong(for_outputs, 9, &blocks), None);
}
