//! Programs as contenders. They are shell scripts, so that nothing has to be installed.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs, process};

use bakeoff::internal::Settings;
use bakeoff::{Contender, Entry, Problem};
use results::Verdict;

use crate::fixtures::{assert_agrees, assert_says, check, checks, failure, settings};

fn numbers() -> Problem<u8, u32> {
    Problem::new("double")
        .shape("any", |d, _| d.any::<u8>())
        .sizes([1])
}

fn doubles() -> Problem<u8, u32> {
    numbers().reference("rust", |&n| 2 * u32::from(n))
}

/// A script that has its input in `$n`.
fn each(script: &str) -> impl FnOnce(Entry<u8, u32>) -> Contender<u8, u32> + use<> {
    let script = format!("read n; {script}");
    |c| {
        c.program(
            ["sh".to_owned(), "-c".to_owned(), script],
            |n| format!("{n}\n"),
            |out| out.trim().parse(),
        )
    }
}

fn kept(script: &str) -> impl FnOnce(Entry<u8, u32>) -> Contender<u8, u32> + use<> {
    let script = format!("while read n; do {script}; done");
    |c| {
        c.program(
            ["sh".to_owned(), "-c".to_owned(), script],
            u8::to_string,
            str::parse,
        )
        .line_by_line()
    }
}

/// It does that from 200 on, and is right below.
fn from_200(wrong: &str) -> String {
    format!("if [ $n -ge 200 ]; then {wrong}; else echo $((2 * n)); fi")
}

fn few() -> Settings {
    Settings {
        cases: Some(100),
        ..settings()
    }
}

/// A file that a test and its workers both know.
fn shared_file(name: &str) -> PathBuf {
    let is_worker = env::var_os("BAKEOFF_WORKER").is_some();
    let test = if is_worker {
        std::os::unix::process::parent_id()
    } else {
        process::id()
    };
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{test}"))
}

#[test]
fn a_program_is_judged_and_shrunk_like_a_closure_however_it_is_started() {
    let check = checks(|index| {
        let describe = |script: &str, c| {
            if index == 0 {
                each(script)(c)
            } else {
                kept(script)(c)
            }
        };
        doubles()
            .contender_with("right", |c| describe("echo $((2 * n))", c))
            .contender_with("wrong", |c| describe(&from_200("echo 7"), c))
            .contender_with("garbled", |c| describe(&from_200("echo oh no"), c))
            .contender_with("exits", |c| {
                describe(&from_200("echo bad news >&2; exit 3"), c)
            })
            .contender_with("killed", |c| describe(&from_200("kill -SEGV $$"), c))
            .contender_with("undefined", |c| {
                let wrong = "echo 'a.c:1:2: runtime error: shift' >&2; echo $((2 * n))";
                describe(&from_200(wrong), c)
            })
            .contender_with("deep", |c| {
                describe(
                    &from_200("echo java.lang.StackOverflowError >&2; exit 1"),
                    c,
                )
            })
    });
    for (index, in_process) in [(0, false), (1, false), (0, true)] {
        let checked = check(
            index,
            Settings {
                in_process,
                ..few()
            },
        );
        assert_agrees(&checked, "right");
        for (name, verdict, got) in [
            ("wrong", Verdict::WrongAnswer, "7"),
            ("garbled", Verdict::WrongAnswer, "\"oh no"),
            (
                "exits",
                Verdict::Abort,
                "exited with code 3, after printing \"bad news\"",
            ),
            (
                "killed",
                Verdict::Abort,
                "was ended by signal: 11 (SIGSEGV)",
            ),
            ("undefined", Verdict::Abort, "got a sanitizer's report"),
            ("deep", Verdict::StackOverflow, "overflowed its stack"),
        ] {
            let failure = failure(&checked, name, verdict);
            assert_eq!(failure.case.input, "200", "{name}");
            assert!(failure.got.starts_with(got), "{}", failure.got);
        }
        assert_says(
            &checked,
            &["expected: an output that parses, but: invalid digit"],
        );
    }
}

#[test]
fn a_reference_is_asked_once_for_each_input_through_crashes_and_shrinking() {
    let check = checks(|_| {
        let log = shared_file("asked");
        numbers()
            .reference_with(
                "slow",
                each(&format!("echo $n >> '{}'; echo $((2 * n))", log.display())),
            )
            .contender("wrong", |&n| if n < 100 { 2 * u32::from(n) } else { 0 })
            .contender("crashes", |&n| {
                if n < 200 {
                    2 * u32::from(n)
                } else {
                    process::abort()
                }
            })
            .contender("right", |&n| u32::from(n) << 1)
    });
    let checked = check(0, settings());
    assert_eq!(
        failure(&checked, "wrong", Verdict::WrongAnswer).case.input,
        "100"
    );
    failure(&checked, "crashes", Verdict::Abort);
    let log = fs::read_to_string(shared_file("asked")).unwrap();
    fs::remove_file(shared_file("asked")).unwrap();
    assert_eq!(
        log.lines().count(),
        HashSet::<_>::from_iter(log.lines()).len()
    );
    assert!(checked.cases > 256, "some inputs came twice");
}

#[test]
fn a_timeout_ends_all_that_the_program_started() {
    let check = checks(|_| {
        let script = format!(
            "sleep 100 & echo $! >> '{}'; wait",
            shared_file("sleepers").display()
        );
        doubles()
            .time_limit(Duration::from_millis(150))
            .contender_with("hangs", each(&script))
    });
    let checked = check(0, few());
    assert_eq!(
        failure(&checked, "hangs", Verdict::Timeout).got,
        "was still running after 150ms"
    );
    let ids = fs::read_to_string(shared_file("sleepers")).unwrap();
    fs::remove_file(shared_file("sleepers")).unwrap();
    let listed = process::Command::new("ps")
        .args(["-o", "stat=", "-p", &Vec::from_iter(ids.lines()).join(",")])
        .output();
    let states = String::from_utf8(listed.unwrap().stdout).unwrap();
    assert!(
        !ids.is_empty() && states.split_whitespace().all(|it| it.starts_with('Z')),
        "{states}"
    );
}

#[test]
fn a_program_that_is_kept_has_to_answer_each_line_with_one() {
    let check = checks(|_| {
        doubles()
            .time_limit(Duration::from_millis(150))
            .contender_with("twice", kept("printf '%s\\n%s\\n' $((2 * n)) $((2 * n))"))
            .contender_with("silent", kept("true"))
            .contender_with("leaves", kept("exit 0"))
            .contender_with("breaks", |c| {
                c.program(["cat"], |n| format!("{n}\n{n}"), str::parse)
                    .line_by_line()
            })
    });
    let checked = check(0, few());
    failure(&checked, "twice", Verdict::WrongAnswer);
    failure(&checked, "silent", Verdict::Timeout);
    assert_says(
        &checked,
        &[
            "one line for each line",
            "has to flush",
            "answer each line and stay",
            "has a line break",
        ],
    );
}

#[test]
fn neither_an_unread_input_nor_an_endless_output_blocks_anything() {
    let checked = check(|| {
        let size = |out: &str| Ok::<_, String>(out.len());
        Problem::new("large")
            .input("megabyte", 1, || "x".repeat(1 << 20))
            .memory_limit(64 << 20)
            .reference("len", String::len)
            .contender_with("echoes", |c| c.program(["cat"], String::clone, size))
            .contender_with("opens", |c| {
                c.program(["cat", "/dev/stdin"], String::clone, size)
            })
            .contender_with("deaf", |c| {
                c.program(["echo", "1048576"], String::clone, |out| out.trim().parse())
            })
            .contender_with("endless", |c| c.program(["yes"], String::clone, size))
            .contender_with("binary", |c| {
                c.program(["printf", "\\377"], String::clone, size)
            })
    });
    for name in ["echoes", "opens", "deaf"] {
        assert_agrees(&checked, name);
    }
    assert!(
        failure(&checked, "endless", Verdict::WrongAnswer)
            .got
            .starts_with("\"y\\ny\\n")
    );
    assert_says(
        &checked,
        &["at most 4 MiB, and it was cut off", "invalid utf-8"],
    );
}

#[cfg(target_os = "linux")]
#[test]
fn the_memory_of_what_a_program_starts_counts() {
    let check = checks(|_| {
        // `tail` keeps a line until it ends.
        let script = "head -c 100000000 /dev/zero | tail -n 1 > /dev/null; echo $((2 * n))";
        doubles()
            .memory_limit(32 << 20)
            .contender_with("greedy", each(script))
    });
    let checked = check(0, few());
    assert_eq!(
        failure(&checked, "greedy", Verdict::OutOfMemory).got,
        "used more than 32 MiB of memory"
    );
}

#[test]
fn a_description_that_cannot_run_says_why() {
    let check = checks(|index| match index {
        0 => doubles()
            .contender_with("closure", |c| c.call(|_| 0).line_by_line())
            .contender_with("empty", |c| c.program([""; 0], u8::to_string, str::parse)),
        _ => doubles().contender_with("missing", |c| {
            c.program(["no-such-program"], u8::to_string, str::parse)
        }),
    });
    assert_says(
        &check(0, few()),
        &[
            "`closure` is marked `line_by_line`, and is no",
            "`empty` is a `program` with no command",
        ],
    );
    let message =
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(1, few()))).unwrap_err();
    let message = message.downcast_ref::<String>().unwrap();
    assert!(
        message.starts_with("the program `no-such-program` could not be started"),
        "{message}"
    );
}
