//! Runs that end early.

use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use serde_json::json;

use crate::problems::STUCK;
use crate::run::{BRIEF, Ended, Scratch, Test, column, ended, named};

pub fn tests() -> Vec<Test> {
    named![
        ctrl_c_writes_what_was_finished_and_leaves_no_worker,
        a_budget_cuts_a_slow_call_short,
        a_budget_too_small_to_check_anything_is_no_success,
    ]
}

fn signal(name: &str, process: &str) -> bool {
    let mut kill = Command::new("sh");
    kill.args(["-c", &format!("kill -s {name} {process}")]);
    kill.output().unwrap().status.success()
}

fn ctrl_c_writes_what_was_finished_and_leaves_no_worker() {
    let scratch = Scratch::new();
    let mut command = scratch.command(&format!("endless/ {BRIEF} --save-baseline a --bench"));
    command.env(STUCK, scratch.path("stuck"));
    let mut run = (command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn())
    .unwrap();
    let worker = loop {
        match fs::read_to_string(scratch.path("stuck")) {
            Ok(worker) if !worker.is_empty() => break worker,
            _ => thread::sleep(Duration::from_millis(10)),
        }
        assert_eq!(run.try_wait().unwrap(), None, "it never got stuck");
    };
    assert!(signal("INT", &run.id().to_string()));
    Ended::from(run.wait_with_output().unwrap())
        .exits(130)
        .says("Partial results");

    assert!(!signal("0", &worker), "the worker is still there");
    assert_eq!(scratch.json("out/summary.json")["complete"], false);
    assert_eq!(
        column(&scratch.problem(), "stuck", "status"),
        json!(["measured"])
    );
    assert!(!scratch.path("out/baselines").exists());
}

fn a_budget_cuts_a_slow_call_short() {
    let scratch = Scratch::new();
    let mut command = scratch.command(&format!("endless/ {BRIEF} --budget 12 --bench"));
    ended(command.env(STUCK, scratch.path("stuck"))).exits(0);
    assert_eq!(
        column(&scratch.problem(), "stuck", "status"),
        json!(["measured", "too-slow"])
    );
}

fn a_budget_too_small_to_check_anything_is_no_success() {
    let scratch = Scratch::new();
    let run = scratch.bench("--budget 0.000001").exits(2);
    run.says("the budget ended before these were checked");
    assert_eq!(scratch.json("out/summary.json")["complete"], false);
}
