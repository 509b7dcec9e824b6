//! Runs that end early.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use serde_json::json;

use crate::problems::STUCK;
use crate::run::{BRIEF, Ended, Scratch, Test, column, find, named, row};

pub fn tests() -> Vec<Test> {
    named![
        ctrl_c_writes_what_was_finished_and_leaves_no_worker,
        ctrl_c_before_the_first_result_leaves_the_last_report,
        a_run_killed_before_its_first_result_leaves_no_pass_and_keeps_the_last_results,
        a_killed_run_leaves_the_problems_that_it_finished,
        a_run_under_nohup_outlives_a_hangup,
        a_signal_that_reaches_the_worker_too_fails_no_contender,
        a_failure_in_a_check_that_is_cut_short_stands,
        a_crash_in_a_first_call_stands_if_its_point_is_cut_short,
        a_wrong_answer_stands_if_its_point_is_cut_short,
        a_wrong_answer_stands_if_its_shrinking_is_cut_short,
        a_crash_in_rounds_that_are_cut_short_stands,
        a_budget_too_small_to_check_anything_is_no_success,
    ]
}

fn signal(name: &str, process: &str) -> bool {
    let mut kill = Command::new("sh");
    kill.args(["-c", &format!("kill -s {name} {process}")]);
    kill.output().unwrap().status.success()
}

/// Starts a run, and waits for a contender to get stuck. Returns it with that worker's id.
fn stuck(scratch: &Scratch, mut command: Command) -> (Child, String) {
    command.env(STUCK, scratch.path("stuck"));
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut run = command.spawn().unwrap();
    loop {
        match fs::read_to_string(scratch.path("stuck")) {
            Ok(worker) if !worker.is_empty() => return (run, worker),
            _ => thread::sleep(Duration::from_millis(10)),
        }
        assert_eq!(run.try_wait().unwrap(), None, "it never got stuck");
    }
}

fn end(run: Child, signal_name: &str) -> Ended {
    assert!(signal(signal_name, &run.id().to_string()));
    run.wait_with_output().unwrap().into()
}

fn ctrl_c_writes_what_was_finished_and_leaves_no_worker() {
    let scratch = Scratch::new();
    let command = scratch.command(&format!("endless/ {BRIEF} --save-baseline a --bench"));
    let (run, worker) = stuck(&scratch, command);
    end(run, "INT").exits(130).says("Partial results");

    assert!(!signal("0", &worker), "the worker is still there");
    assert_eq!(scratch.json("out/summary.json")["complete"], false);
    assert_eq!(
        column(&scratch.problem(), "stuck", "status"),
        json!(["measured"])
    );
    assert!(!scratch.path("out/baselines").exists());
}

/// Runs `gated` to a pass, then starts a run that gets stuck.
fn stuck_after_a_pass(scratch: &Scratch, filter: &str) -> (Child, BTreeMap<PathBuf, String>) {
    scratch.bench("gated/ --check-only").exits(0);
    assert_eq!(scratch.json("out/summary.json")["passed"], true);
    let report = scratch.report();
    let command = scratch.command(&format!("{filter} {BRIEF} --bench"));
    (stuck(scratch, command).0, report)
}

fn ctrl_c_before_the_first_result_leaves_the_last_report() {
    let scratch = Scratch::new();
    let (run, report) = stuck_after_a_pass(&scratch, "unchecked/");
    end(run, "INT").exits(130).says("wrote no report");
    assert_eq!(scratch.report(), report);
}

fn a_run_killed_before_its_first_result_leaves_no_pass_and_keeps_the_last_results() {
    let scratch = Scratch::new();
    let (run, report) = stuck_after_a_pass(&scratch, "unchecked/");
    end(run, "KILL");
    assert_eq!(scratch.json("out/summary.json")["passed"], false);
    assert_eq!(scratch.json("out/results.json")["complete"], false);
    let now = scratch.report();
    for file in ["out/summary.md", "out/index.html"] {
        assert!(now[&scratch.path(file)].contains("Partial results"));
    }
    assert_eq!(
        now[&scratch.path("out/previous-results.json")],
        report[&scratch.path("out/results.json")]
    );

    scratch.bench("gated/ --check-only").exits(0);
    assert!(scratch.report().keys().eq(report.keys()));
}

fn a_killed_run_leaves_the_problems_that_it_finished() {
    let scratch = Scratch::new();
    let (run, _) = stuck_after_a_pass(&scratch, "scalar/ endless/");
    end(run, "KILL");
    assert_eq!(scratch.json("out/summary.json")["passed"], false);
    let results = scratch.json("out/results.json");
    assert_eq!(results["complete"], false);
    let scalar = find(&results["problems"], "name", "scalar");
    assert_eq!(row(scalar, 0, "twin")["status"], "measured");
    let endless = find(&results["problems"], "name", "endless");
    assert_eq!(endless["checked"]["contenders"][1]["verdict"], "agrees");
}

fn a_signal_that_reaches_the_worker_too_fails_no_contender() {
    // It is stuck while it is measured, or while it is checked after another has failed.
    for (filter, code) in [("endless/", 130), ("fails-then-hangs/check/", 1)] {
        let scratch = Scratch::new();
        let command = scratch.command(&format!("{filter} {BRIEF} --bench"));
        let (run, worker) = stuck(&scratch, command);
        assert!(signal("TERM", &format!("{worker} {}", run.id())));
        Ended::from(run.wait_with_output().unwrap()).exits(code);
        let contenders = scratch.problem()["contenders"].to_string();
        assert!(!contenders.contains("abort"), "{contenders}");
    }
}

fn a_run_under_nohup_outlives_a_hangup() {
    let scratch = Scratch::new();
    let mut nohup = scratch.command_of("nohup");
    nohup.arg(env::current_exe().unwrap());
    nohup.args(format!("endless/ {BRIEF} --bench").split(' '));
    let (mut run, _) = stuck(&scratch, nohup);
    assert!(signal("HUP", &run.id().to_string()));
    thread::sleep(Duration::from_secs(1));
    assert_eq!(run.try_wait().unwrap(), None, "the hangup ended it");
    end(run, "TERM").exits(130).says("Partial results");
}

/// Presses Ctrl-C just after `flawed` has failed in this stage.
fn assert_failure_stands(stage: &str, verdict: &str) {
    let scratch = Scratch::new();
    let command = scratch.command(&format!("fails-then-hangs/{stage}/ {BRIEF} --bench"));
    let (run, _) = stuck(&scratch, command);
    end(run, "INT").exits(1).says("Partial results");
    let problem = scratch.problem();
    let flawed = find(&problem["contenders"], "name", "flawed");
    assert_eq!(flawed["verdict"], verdict);
    if stage == "check" {
        assert_eq!(problem["contenders"], json!([flawed]));
    } else {
        assert_eq!(row(&problem, 0, "flawed")["status"], "failed");
        assert_eq!(row(&problem, 0, "stuck")["status"], "measured");
    }
}

fn a_failure_in_a_check_that_is_cut_short_stands() {
    assert_failure_stands("check", "wrong-answer");
}

fn a_crash_in_a_first_call_stands_if_its_point_is_cut_short() {
    assert_failure_stands("profile", "panic");
}

fn a_wrong_answer_stands_if_its_point_is_cut_short() {
    assert_failure_stands("verify", "wrong-answer");
}

fn a_wrong_answer_stands_if_its_shrinking_is_cut_short() {
    assert_failure_stands("shrink", "wrong-answer");
}

fn a_crash_in_rounds_that_are_cut_short_stands() {
    assert_failure_stands("rounds", "panic");
}

fn a_budget_too_small_to_check_anything_is_no_success() {
    let scratch = Scratch::new();
    let run = scratch.bench("--budget 0.000001").exits(2);
    run.says("the budget ended before these were checked");
    assert_eq!(scratch.json("out/summary.json")["complete"], false);
}
