//! A data structure, a function with no rival, and what the terminal shows of a run.

use std::collections::BTreeSet;
use std::process::ExitCode;
use std::time::Duration;

use bakeoff::Problem;

use crate::run::{BRIEF, Ended, SUBJECT, Scratch, Test, ended, find, named, row};

pub const DESCRIBING: &str = "describing";

pub fn tests() -> Vec<Test> {
    named![
        a_pause_belongs_to_its_kind_of_operation_and_the_first_state_is_off_the_clock,
        a_function_with_no_rival_is_timed_and_unverified,
        the_flag_test_only_tries_each_contender,
        the_verdict_comes_first_and_a_failure_is_printed_once_with_its_bytes_as_text,
    ]
}

#[derive(Debug)]
enum Op {
    Insert(u8),
    Flush,
}

fn set() -> Problem<((), Vec<Op>), Vec<bool>> {
    let apply = |set: &mut BTreeSet<u8>, op: &Op| match *op {
        Op::Insert(key) => set.insert(key),
        Op::Flush => (std::thread::sleep(Duration::from_micros(300)), false).1,
    };
    let slowly = |(): &()| {
        (
            std::thread::sleep(Duration::from_millis(8)),
            BTreeSet::new(),
        )
            .1
    };
    Problem::new("set")
        .shape("any", |d, n| {
            (
                (),
                d.vec(n, |d| Op::Insert(d.any()))
                    .into_iter()
                    .chain([Op::Flush])
                    .collect(),
            )
        })
        .sizes([8])
        .check_up_to(8)
        .reference_with("plain", |c| c.steps(|()| BTreeSet::new(), apply))
        .contender_with("slow-start", |c| c.steps(slowly, apply))
}

fn lone() -> Problem<Vec<u8>, usize> {
    Problem::new("lone")
        .shape("any", |d, n| d.vec(n, |d| d.any()))
        .sizes([64])
        .reference("len", Vec::len)
}

fn digits() -> Problem<Vec<u8>, bool> {
    Problem::new("digits")
        .shape("any", |d, _| d.vec(3, |d| d.int(b'6'..=b'9')))
        .sizes([3])
        .reference("right", |it: &Vec<u8>| it[0] > b'7')
        .contender("wrong", |it| it[0] > b'5')
}

pub fn subject() -> ExitCode {
    bakeoff::main!(allocator = none; set, lone, digits);
    main()
}

fn bench(scratch: &Scratch, flags: &str) -> Ended {
    ended(
        scratch
            .command(&format!("{flags} {BRIEF} --no-worst-case --bench"))
            .env(SUBJECT, DESCRIBING),
    )
}

fn a_pause_belongs_to_its_kind_of_operation_and_the_first_state_is_off_the_clock() {
    let scratch = Scratch::new();
    bench(&scratch, "set/").exits(0);
    let problem = scratch.problem();
    let own = row(&problem, 0, "slow-start");
    let [flush, insert] = [("Flush", "ns"), ("Insert", "max_ns")]
        .map(|(kind, key)| find(&own["steps"], "kind", kind)[key].as_f64().unwrap());
    assert!(
        insert < 300e3 && flush >= 300e3 && own["ns"].as_f64().unwrap() < 8e6,
        "{own}"
    );
}

fn a_function_with_no_rival_is_timed_and_unverified() {
    let scratch = Scratch::new();
    bench(&scratch, "lone/")
        .exits(0)
        .says("len has no rival and no checker, so its output is unverified.");
    let problem = scratch.problem();
    let own = row(&problem, 0, "len");
    assert!(
        own["status"] == "unverified"
            && own["ns"].is_f64()
            && problem["contenders"][0]["verdict"] == "unverified",
        "{problem}"
    );
    bench(&scratch, "lone/ --check-only")
        .exits(1)
        .says("there is nothing to compare with");
}

fn the_flag_test_only_tries_each_contender() {
    let scratch = Scratch::new();
    bench(&scratch, "lone/ --test")
        .exits(0)
        .says("test lone ... ok");
    assert!(scratch.is_empty());
}

fn the_verdict_comes_first_and_a_failure_is_printed_once_with_its_bytes_as_text() {
    let scratch = Scratch::new();
    let run = bench(&scratch, "digits/")
        .exits(1)
        .says("As text, the input is b\"666\"");
    assert!(
        run.stdout.starts_with("The check failed for digits.\n")
            && run.stdout.lines().count() <= 25,
        "{}",
        run.stdout
    );
    assert_eq!(
        [&run.stdout, &run.stderr].map(|it| it.matches("input: [54, 54, 54]").count()),
        [1, 0]
    );
}
