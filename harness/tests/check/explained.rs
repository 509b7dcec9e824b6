//! What is shown of the smallest case: what each contender printed on it, and where one panicked.

use std::hint::black_box;
use std::time::Duration;

use bakeoff::internal::Settings;
use results::{FailureReport, Verdict};

use crate::fixtures::{
    assert_says, check, checks, failure, is_trigger, lengths, no_reference, settings,
};

fn printed(failure: &FailureReport) -> Vec<(&str, &str)> {
    Vec::from_iter(failure.printed.iter().map(|it| (&*it.contender, &*it.text)))
}

#[test]
fn each_contenders_output_on_the_smallest_case_is_shown_and_nobody_elses() {
    let checked = check(|| {
        no_reference()
            .check_shape("loud", |_, _| (println!("generating"), Vec::new()).1)
            .reference("len", |v| (eprintln!("len of {v:?}"), v.len()).1)
            .contender("quiet", Vec::len)
            .contender("wrong", |v| {
                println!("first {v:?}");
                eprintln!("second \x1b[2J");
                print!("no line end");
                v.len() + usize::from(is_trigger(v))
            })
    });
    assert_eq!(
        printed(failure(&checked, "wrong", Verdict::WrongAnswer)),
        [
            ("wrong", "first [0, 0, 200]\nsecond \\u{1b}[2J\nno line end"),
            ("len", "len of [0, 0, 200]")
        ]
    );
    assert_says(
        &checked,
        &["printed by `len`:\n    len of [0, 0, 200]\ncase: "],
    );
}

#[test]
fn so_is_the_end_of_it_before_a_crash_or_a_hang() {
    fn down(depth: u64) -> u64 {
        if black_box(true) {
            down(depth + 1) + black_box(1)
        } else {
            depth
        }
    }
    let checked = check(|| {
        lengths()
            .sizes([4])
            .time_limit(Duration::from_millis(200))
            .contender("overflows", |v| {
                if v.len() == 1 {
                    (println!("going down"), down(0)).1 as usize
                } else {
                    v.len()
                }
            })
            .contender("hangs", |v| {
                if v.len() == 2 {
                    loop {
                        println!("again");
                    }
                }
                v.len()
            })
    });
    assert_eq!(
        printed(failure(&checked, "overflows", Verdict::StackOverflow)),
        [("overflows", "going down")]
    );
    let endless = printed(failure(&checked, "hangs", Verdict::Timeout))[0].1;
    assert!(
        endless.starts_with("…\nagain\n") && endless.lines().count() == 41,
        "{endless}"
    );
}

#[inline(never)]
fn inner_step(v: &[u8]) -> usize {
    assert!(!is_trigger(v), "too large");
    v.len()
}

#[test]
fn a_panic_has_the_backtrace_of_its_own_frames_if_that_is_asked_for() {
    let check = checks(|_| lengths().contender("panics", |v| inner_step(v)));
    let [without, with] = [false, true].map(|backtraces| {
        check(
            0,
            Settings {
                backtraces,
                ..settings()
            },
        )
    });
    let [without, with] = [&without, &with].map(|it| failure(it, "panics", Verdict::Panic));
    assert!(without.backtrace.is_none() && without.printed.is_empty() && with.printed.is_empty());
    let backtrace = with.backtrace.as_deref().unwrap();
    assert!(
        backtrace.starts_with("check::explained::inner_step\n    at "),
        "{backtrace}"
    );
    assert!(
        backtrace.contains("explained.rs:") && !backtrace.contains("bakeoff::"),
        "{backtrace}"
    );
}
