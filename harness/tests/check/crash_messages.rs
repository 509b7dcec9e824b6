//! What is told of a worker's end.

use std::hint::black_box;
use std::{process, thread};

use results::Verdict;

use crate::fixtures::{check, checks, failure, lengths, settings};
use crate::processes::ABORTED;

struct PanicsOnDrop;

impl Drop for PanicsOnDrop {
    fn drop(&mut self) {
        panic!("second thoughts");
    }
}

fn panic_twice() {
    let _held = PanicsOnDrop;
    panic!("first cause");
}

extern "C" fn callback() {
    panic!("no way out of {}", "C".repeat(20_000));
}

fn print_and_abort() {
    // At once, because Wine may take a millisecond for each write.
    let steps = String::from_iter((0..5_000).map(|step| format!("step {step}\n")));
    eprint!("{steps}");
    eprintln!("the table is corrupt\n  at row 7\n");
    process::abort()
}

fn read_past_the_end() {
    // SAFETY: it is not. A debug build checks the index first, and aborts.
    black_box(unsafe { [0u8; 4].get_unchecked(black_box(9)) });
}

fn endless(depth: u64) -> u64 {
    match black_box(true) {
        true => black_box(endless(depth + 1)) + 1,
        false => depth,
    }
}

#[test]
fn an_abort_is_told_with_the_message_that_led_to_it() {
    type Abort = (fn(), &'static [&'static str]);
    let aborts: &[Abort] = &[
        (|| callback(), &["crash_messages.rs", "no way out of CCC"]),
        (print_and_abort, &["the table is corrupt", "at row 7"]),
        #[cfg(debug_assertions)]
        (read_past_the_end, &["unsafe precondition", "get_unchecked"]),
    ];
    let check = checks(|index| {
        let abort = aborts[index].0;
        lengths().contender("aborts", move |_| (abort(), 0).1)
    });
    for (index, (_, phrases)) in aborts.iter().enumerate() {
        let checked = check(index, settings());
        let got = &failure(&checked, "aborts", Verdict::Abort).got;
        assert!(phrases.iter().all(|it| got.contains(it)), "{got}");
    }
}

#[test]
fn a_panic_during_a_panic_is_told_with_the_first() {
    let checked = check(|| {
        lengths()
            .contender("here", |_| (panic_twice(), 0).1)
            .contender("on-a-thread", |_| {
                thread::spawn(panic_twice).join().map_or(0, |()| 1)
            })
    });
    let got = |name| &failure(&checked, name, Verdict::Abort).got;
    for (name, phrase) in [
        ("here", "first cause"),
        ("here", "second thoughts"),
        ("on-a-thread", "first cause"),
    ] {
        assert!(got(name).contains(phrase), "{}", got(name));
    }
}

#[test]
fn an_abort_is_not_told_with_a_panic_that_was_survived() {
    let checked = check(|| {
        lengths()
            .contender("panics", |_| panic!("long ago"))
            .contender("right", Vec::len)
            .checker(|_, _| Ok(()))
            .contender_with("last", |c| c.call(Vec::len).accepts(|_| process::abort()))
    });
    let message = &checked.faults[0].message;
    assert!(
        message.contains(ABORTED) && !message.contains("long ago"),
        "{message}"
    );
}

#[test]
fn an_overflow_names_the_stack_limit_only_where_that_applies() {
    let checked = check(|| {
        let on_a_thread = |_: &Vec<u8>| thread::spawn(|| endless(0)).join().unwrap() as usize;
        lengths()
            .stack_limit(5 << 20)
            .contender("here", |_| endless(0) as usize)
            .contender("on-a-thread", on_a_thread)
    });
    let got = |name| &failure(&checked, name, Verdict::StackOverflow).got;
    assert_eq!(got("here"), "overflowed its stack of 5 MiB");
    assert_eq!(
        got("on-a-thread"),
        "overflowed the stack of another thread, whose size `stack_limit` does not set"
    );
}
