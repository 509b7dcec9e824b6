//! Crashes that come only in a later stage of a run, and warnings in a run's output.

use std::hint::black_box;
use std::process::Command;
use std::{env, fs};

use bakeoff::Problem;

use crate::run::{BRIEF, Scratch, Test, ended, named};

/// The variable that says when `late` crashes: at which call of a process, or under `valgrind`.
const WHEN: &str = "BAKEOFF_TEST_WHEN";

pub fn tests() -> Vec<Test> {
    let mut tests = named![
        an_overflow_while_measuring_names_the_stack_limit,
        running_out_while_measuring_names_the_memory_limit,
        a_warning_is_in_the_terminal_and_in_every_file,
    ];
    if Command::new("valgrind").arg("--version").output().is_ok() {
        tests.extend(named![
            a_crash_under_valgrind_names_the_stack_limit_and_leaves_no_core
        ]);
    }
    tests
}

fn endless(depth: u64) -> u64 {
    match black_box(true) {
        true => black_box(endless(depth + 1)) + 1,
        false => depth,
    }
}

/// Whether the stage that [`WHEN`] names is calling. Profiling and criterion each switch to a stack
/// of their own, which is far from the one that the problem was built on.
fn is_due(when: &str, home: usize, has_drawn_a_page: bool) -> bool {
    let is_away = home.abs_diff((&raw const home).addr()) > 200 << 10;
    match when {
        "valgrind" => env::var("LD_PRELOAD").is_ok_and(|it| it.contains("vgpreload")),
        "criterion" => is_away && has_drawn_a_page,
        _ => is_away,
    }
}

fn crashing(name: &str, crash: fn() -> u64) -> Problem<u64, u64> {
    let when = env::var(WHEN).unwrap_or_default();
    let home = (&raw const when).addr();
    let is_criterion = when == "criterion";
    Problem::new(name)
        .input("one", 1, || 1)
        .stack_limit(300 << 10)
        .memory_limit(48 << 20)
        .reference("right", |&n| n)
        .contender("late", move |&n| {
            let has_drawn_a_page = is_criterion && fs::exists("out/criterion").unwrap();
            if is_due(&when, home, has_drawn_a_page) {
                crash()
            } else {
                n
            }
        })
}

pub fn deep() -> Problem<u64, u64> {
    crashing("too-deep", || endless(0))
}

pub fn greedy() -> Problem<u64, u64> {
    crashing("too-greedy", || black_box(vec![0u8; 1 << 30]).len() as u64)
}

pub fn vacuous() -> Problem<String, Option<usize>> {
    Problem::new("vacuous")
        .shape("letters", |d, n| d.string(n, "ab"))
        .sizes([8])
        .reference("finds", |s| s.find('c'))
        .contender("gives-up", |_| None)
}

fn an_overflow_while_measuring_names_the_stack_limit() {
    for when in ["profile", "criterion"] {
        let scratch = Scratch::new();
        let mut command = scratch.command("too-deep/ --quick --no-instructions --bench");
        ended(command.env(WHEN, when))
            .exits(1)
            .says("late: stack-overflow")
            .says("overflowed its stack of 300 KiB");
    }
}

fn running_out_while_measuring_names_the_memory_limit() {
    (Scratch::new().bench(&format!("too-greedy/ {BRIEF}")))
        .exits(1)
        .says("asked for more than 48 MiB of memory");
}

fn a_crash_under_valgrind_names_the_stack_limit_and_leaves_no_core() {
    let scratch = Scratch::new();
    let script =
        r#"ulimit -c "$(ulimit -Hc)" && exec "$0" too-deep/ --quick --no-criterion --bench"#;
    let mut shell = scratch.command_of("sh");
    shell.args(["-c", script]).arg(env::current_exe().unwrap());
    let run = ended(shell.env(WHEN, "valgrind"));
    let files = fs::read_dir(scratch.path("")).unwrap();
    assert_eq!(
        Vec::from_iter(files.map(|it| it.unwrap().file_name())),
        ["out"]
    );
    run.says("overflowed its stack of 300 KiB");
}

fn a_warning_is_in_the_terminal_and_in_every_file() {
    const WARNING: &str = "Every output was the same";
    let scratch = Scratch::new();
    (scratch.bench(&format!("vacuous/ {BRIEF}")).exits(0))
        .says(&format!("Warning on vacuous: {WARNING}"));
    let problem = scratch.problem();
    assert_eq!(problem["passed"], true);
    assert!(
        problem["warnings"][0]
            .as_str()
            .unwrap()
            .starts_with(WARNING)
    );
    for (path, text) in scratch.report() {
        assert!(text.contains(WARNING), "{}", path.display());
    }
}
