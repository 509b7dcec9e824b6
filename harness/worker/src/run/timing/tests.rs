//! Blocks of calls, and the judging of their outputs. No test here depends on how long they take.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use protocol::activity::Activity;
use protocol::{Expected, Judging, Party, catch};

use super::{Outputs, Pacer, Subject};
use crate::problem::{Calls, Stage, Value};
use crate::{Contender, Entry, Problem};

/// Whose output was wrong, on which input, what it was, and what was expected.
type Wrong = (usize, usize, String, String);

/// Runs blocks on the inputs 0, 1 and 2. Each is a contender, a number of calls, and how many
/// more are only prepared.
fn first_wrong<O>(
    problem: Problem<u8, O>,
    most_held: usize,
    blocks: &[(usize, usize, usize)],
) -> Option<Wrong> {
    let (pool, activity) = ([0_u8, 1, 2].map(Value::new), Activity::private());
    let outputs = RefCell::new(Outputs::new(
        Judging {
            standard: 0,
            most_held,
        },
        pool.len(),
    ));
    let mut made = [0; 3];
    let failure = blocks
        .iter()
        .find_map(|&(contender, calls, only_prepared)| {
            let subject = Subject {
                states: &RefCell::default(),
                problem: &problem.erased,
                contender,
                pool: &pool,
                activity: &activity,
                outputs: Some(&outputs),
            };
            let first = made[contender] % pool.len();
            made[contender] += calls;
            catch(Pacer::default().judged(subject, first, calls, only_prepared))
                .unwrap()
                .err()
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

const fn block(contender: usize, calls: usize) -> (usize, usize, usize) {
    (contender, calls, 0)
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
    let blocks = [block(0, 3), block(1, 3), (1, 1, 2)];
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

/// It writes its letter into a log when it is dropped.
#[derive(Debug)]
struct Noisy(char, Rc<RefCell<String>>);

impl Drop for Noisy {
    fn drop(&mut self) {
        self.1.borrow_mut().push(self.0);
    }
}

type Maker = Rc<dyn Fn(char) -> Noisy>;

/// What two timed calls do, with what is on the clock in brackets. `c` is a call, `r` the drop of its
/// result, and `p` that of its prepared value.
fn timed_work(entry: fn(Entry<u8, Noisy>, Maker) -> Contender<u8, Noisy>) -> String {
    let log = Rc::new(RefCell::new(String::new()));
    let own = Rc::clone(&log);
    let make = move |letter| {
        own.borrow_mut().extend((letter == 'r').then_some('c'));
        Noisy(letter, Rc::clone(&own))
    };
    let problem = Problem::with_compare("drops", |_: &Noisy, _| true);
    let problem = problem.contender_with("it", |c| entry(c, Rc::new(make)));
    let subject = Subject {
        states: &RefCell::default(),
        problem: &problem.erased,
        contender: 0,
        pool: &[0_u8, 1].map(Value::new),
        activity: &Activity::private(),
        outputs: None,
    };
    subject.set_up().unwrap();
    log.take();
    let calls = Calls {
        observed: Stage::CallsAndDrops,
        ..Calls::new(0, 2, 0)
    };
    let mut clock = |work: &mut dyn FnMut()| {
        log.borrow_mut().push('[');
        work();
        log.borrow_mut().push(']');
    };
    subject.run(calls, &mut clock, &mut |_| {}).unwrap();
    log.take()
}

#[test]
fn a_result_is_dropped_on_the_clock_before_the_next_call_and_a_prepared_value_off_it() {
    assert_eq!(timed_work(|c, make| c.call(move |_| make('r'))), "[crcr]");
    assert_eq!(
        timed_work(|c, make| c.with_setup(|_| (), move |(), _| make('r'))),
        "[crcr]"
    );
    let borrowing = timed_work(|c, make| {
        c.staged(move |run| {
            run.prepare(|_| make('p'))
                .time_mut(|_| make('r'))
                .finish(|it| it.1)
        })
    });
    assert_eq!(borrowing, "[crcr]pp");
    // The second reading is held against that of dropping the prepared values alone.
    let owning = timed_work(|c, make| {
        c.staged(move |run| {
            run.prepare(|_| make('p'))
                .time(|it| (it, make('r')))
                .finish(|it| it.1)
        })
    });
    assert_eq!(owning, "[cc][prpr]");
}
