//! Programs on every system. Each is this executable, so that no shell is needed.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;
use std::{env, process, thread};

use bakeoff::{Contender, Entry, Problem};
use results::Verdict;

use crate::fixtures::{assert_agrees, check, checks, failure, settings};
use crate::processes::{ABORTED, eventually, has_ended, own_command, own_words};

/// These and a role run [`program`]. To libtest, the role is a filter that matches nothing.
const AS_PROGRAM: [&str; 4] = [
    "--exact",
    "--ignored",
    "--nocapture",
    "shell_free_programs::program",
];

/// Long enough for an emulator to start a program, and for that to start another.
const TIME_LIMIT: Duration = Duration::from_secs(2);

#[test]
#[ignore = "the other tests start it, with a role"]
fn program() {
    let role = env::args().next_back().unwrap();
    let start = |role: &str| own_command().args(AS_PROGRAM).arg(role).spawn().unwrap();
    match role.split_once('=').unwrap_or((&role, "")) {
        ("doubles", _) => {
            let input = io::read_to_string(io::stdin()).unwrap();
            println!("<{}>", 2 * input.parse::<u32>().unwrap());
        }
        ("exits", _) => {
            eprintln!("bad news");
            process::exit(3)
        }
        ("aborts", _) => process::abort(),
        ("starts", role) => assert!(start(role).wait().unwrap().success()),
        ("sleeps", log) => {
            let log = File::options().create(true).append(true).open(log);
            writeln!(log.unwrap(), "{}", process::id()).unwrap();
            thread::sleep(Duration::from_secs(100));
        }
        ("holds-memory", _) => {
            let _held = black_box(vec![1_u8; 300 << 20]);
            thread::sleep(Duration::from_secs(100));
        }
        _ => {}
    }
}

fn playing(role: &str) -> impl FnOnce(Entry<u8, u32>) -> Contender<u8, u32> + use<> {
    let mut words = own_words();
    words.extend(AS_PROGRAM.iter().chain([&role]).map(|&it| it.to_owned()));
    // Libtest prints too.
    let answer = |out: &str| out.split(['<', '>']).nth(1).unwrap_or(out).parse();
    move |c| c.program(words, u8::to_string, answer)
}

fn doubles() -> Problem<u8, u32> {
    Problem::new("double")
        .input("one", 1, || 21)
        .reference("rust", |&n| 2 * u32::from(n))
}

#[test]
fn a_program_s_answer_and_its_end_are_heard() {
    let checked = check(|| {
        ["doubles", "exits", "aborts"]
            .iter()
            .fold(doubles(), |it, role| {
                it.contender_with(*role, playing(role))
            })
    });
    assert_agrees(&checked, "doubles");
    let got = |name| &failure(&checked, name, Verdict::Abort).got;
    assert_eq!(
        got("exits"),
        "exited with code 3, after printing \"bad news\""
    );
    assert!(got("aborts").contains(ABORTED), "{}", got("aborts"));
}

#[test]
fn a_timeout_ends_what_the_program_started_with_a_worker_and_without() {
    let log = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!(
        "sleepers-on-{}-{}",
        env::consts::OS,
        env::consts::ARCH
    ));
    let role = format!("starts=sleeps={}", log.display());
    let check = checks(|_| {
        doubles()
            .time_limit(TIME_LIMIT)
            .contender_with("hangs", playing(&role))
    });
    for in_process in [false, true] {
        fs::write(&log, "").unwrap();
        let mut settings = settings();
        settings.in_process = in_process;
        failure(&check(0, settings), "hangs", Verdict::Timeout);
        let ids = fs::read_to_string(&log).unwrap();
        assert!(!ids.is_empty(), "it started nothing");
        for id in ids.lines() {
            eventually(|| has_ended(id.parse().unwrap()).then_some(()));
        }
    }
}

#[test]
fn the_memory_of_what_a_program_starts_counts() {
    let checked = check(|| {
        doubles()
            .time_limit(10 * TIME_LIMIT)
            .memory_limit(200 << 20)
            .contender_with("greedy", playing("starts=holds-memory"))
            .contender_with("modest", playing("starts=doubles"))
    });
    assert_eq!(
        failure(&checked, "greedy", Verdict::OutOfMemory).got,
        "used more than 200 MiB of memory"
    );
    assert_agrees(&checked, "modest");
}
