//! Contenders that crash or hang in a real worker.

use std::hint::black_box;
use std::process::{self, Stdio};
use std::time::Duration;
use std::{fs, thread};

use results::Verdict;
use wording::Account;

use crate::fixtures::{
    TRIGGER, assert_agrees, assert_says, check, contender, failure, is_trigger, lengths,
};
use crate::processes::{ABORTED, FAULTED, eventually, has_ended, own_command};

fn recurse(depth: u64) -> usize {
    let frame = black_box([0u8; 256]);
    if depth == 0 {
        0
    } else {
        recurse(depth - 1) + usize::from(black_box(frame)[0])
    }
}

/// The right answer, but for the inputs on which `fail` runs first.
fn but(fail: fn()) -> impl Fn(&Vec<u8>) -> usize {
    move |list| {
        if is_trigger(list) {
            fail();
        }
        list.len()
    }
}

fn segfault() {
    // SAFETY: it is not. Page 0 is unmapped, and the fault is what is being tested.
    unsafe { black_box(8 as *mut u8).write_volatile(1) }
}

fn spin() {
    while black_box(true) {}
}

#[test]
fn each_crash_gets_its_own_verdict_and_the_others_are_still_checked() {
    let checked = check(|| {
        lengths()
            .memory_limit(64 << 20)
            .contender("panics", but(|| panic!("boom")))
            .contender("overflows", but(|| assert_eq!(recurse(u64::MAX), 0)))
            .contender("aborts", but(|| process::abort()))
            .contender("exits", but(|| process::exit(0)))
            .contender("segfaults", but(segfault))
            .contender(
                "allocates",
                but(|| {
                    drop(Vec::from_iter(
                        std::iter::repeat_with(|| vec![1u8; 1 << 20]).take_while(|_| true),
                    ))
                }),
            )
            .contender("prints", but(|| (println!("out"), eprintln!("err")).0))
            .contender(
                "reads",
                but(|| assert_eq!(std::io::stdin().lines().count(), 0)),
            )
            .contender("right", Vec::len)
    });
    let crashes = [
        ("panics", Verdict::Panic, "boom"),
        ("overflows", Verdict::StackOverflow, "2 MiB"),
        ("aborts", Verdict::Abort, ABORTED),
        ("exits", Verdict::Abort, "exited with code 0"),
        ("segfaults", Verdict::Abort, FAULTED),
        ("allocates", Verdict::OutOfMemory, "64 MiB"),
    ];
    for (name, verdict, detail) in crashes {
        let failure = failure(&checked, name, verdict);
        assert_eq!(failure.case.input, TRIGGER, "{name}");
        assert!(failure.got.contains(detail), "{name}: {}", failure.got);
    }
    ["len", "prints", "reads", "right"]
        .iter()
        .for_each(|name| assert_agrees(&checked, name));
}

#[test]
fn a_loop_and_a_deadlock_are_shrunk_timeouts() {
    let checked = check(|| {
        lengths()
            .time_limit(Duration::from_millis(300))
            .contender("spins", but(spin))
            .contender("waits", but(|| thread::sleep(Duration::MAX)))
            .contender("right", Vec::len)
    });
    assert_eq!(
        failure(&checked, "spins", Verdict::Timeout).case.input,
        TRIGGER
    );
    assert_eq!(
        failure(&checked, "waits", Verdict::Timeout).case.input,
        TRIGGER
    );
    assert_agrees(&checked, "right");
}

#[test]
fn endless_allocation_that_meets_the_time_limit_first_is_out_of_memory() {
    let checked = check(|| {
        let grow_slowly = || loop {
            std::mem::forget(black_box(vec![1u8; 1 << 20]));
            thread::sleep(Duration::from_millis(2));
        };
        lengths()
            .time_limit(Duration::from_millis(400))
            .contender("grows-slowly", but(grow_slowly))
    });
    assert_eq!(
        failure(&checked, "grows-slowly", Verdict::OutOfMemory)
            .case
            .input,
        TRIGGER
    );
}

#[cfg(any(target_os = "linux", windows))]
#[test]
fn the_system_refuses_a_block_past_the_limit_though_it_is_never_touched() {
    let checked = check(|| {
        let ask = || drop(black_box(Vec::<u8>::with_capacity(256 << 20)));
        lengths().memory_limit(64 << 20).contender("asks", but(ask))
    });
    assert_eq!(
        failure(&checked, "asks", Verdict::OutOfMemory).got,
        "asked for more than 64 MiB of memory"
    );
}

#[test]
fn a_leak_is_noted_and_fails_no_other_contender() {
    let checked = check(|| {
        lengths()
            .memory_limit(128 << 20)
            .contender("leaks", |list| {
                (std::mem::forget(black_box(vec![1u8; 200_000])), list.len()).1
            })
            .contender("large-block", |list| {
                black_box(Vec::<u8>::with_capacity(8 << 20)).len() + list.len()
            })
    });
    assert!(checked.passed(), "{}", checked.account("p"));
    assert!(checked.coverage("p").contains("may leak"));
}

#[test]
fn running_out_is_a_limit_only_above_the_size_that_was_allowed() {
    let checked = check(|| {
        let deep =
            |list: &Vec<u8>| list.len() + recurse(if list.len() > 100 { u64::MAX } else { 0 });
        lengths()
            .stack_limit(256 << 10)
            .contender_with("allowed", |c| c.call(deep).may_run_out_above(100))
            .contender_with("too-early", |c| c.call(deep).may_run_out_above(127))
    });
    assert_agrees(&checked, "allowed");
    assert_eq!(
        contender(&checked, "allowed").limits[0].verdict,
        Verdict::StackOverflow
    );
    let failure = failure(&checked, "too-early", Verdict::StackOverflow);
    assert_eq!(
        (failure.case.size, failure.got.as_str()),
        (101, "overflowed its stack of 256 KiB")
    );
}

#[test]
fn a_crash_in_the_generator_is_no_contender_s() {
    let checked = check(|| {
        lengths()
            .check_shape("deep", |_, n| vec![0; n + recurse(u64::MAX)])
            .contender("right", Vec::len)
    });
    assert_says(
        &checked,
        &["the generator of shape `deep`", "overflowed its stack"],
    );
    assert!(
        checked
            .contenders
            .iter()
            .all(|contender| contender.failure.is_none())
    );
}

const PID_FILE: &str = "PID_FILE_OF_THE_WORKER";

#[test]
fn a_killed_parent_leaves_no_worker_behind() {
    if let Some(path) = std::env::var_os(PID_FILE) {
        let hang = move |_: &Vec<u8>| {
            (
                fs::write(&path, format!("{}\n", process::id())).unwrap(),
                spin(),
                0,
            )
                .2
        };
        check(|| {
            lengths()
                .time_limit(Duration::from_secs(60))
                .contender("spins", hang.clone())
        });
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pid");
    let mut parent = own_command()
        .args([
            "--exact",
            "crashes::a_killed_parent_leaves_no_worker_behind",
        ])
        .env(PID_FILE, &path)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let worker = eventually(|| {
        fs::read_to_string(&path)
            .ok()?
            .strip_suffix('\n')?
            .parse::<u32>()
            .ok()
    });
    parent.kill().unwrap();
    parent.wait().unwrap();
    eventually(|| has_ended(worker).then_some(()));
}
