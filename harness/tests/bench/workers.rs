//! How workers start and end.

use std::fs::{self, File};
use std::io::Write;
use std::sync::Once;
use std::{env, process};

use bakeoff::Problem;

use crate::problems::BROKEN;
use crate::run::{Scratch, Test, ended, named};

pub fn tests() -> Vec<Test> {
    named![
        every_worker_runs_its_exit_handlers_as_coverage_needs,
        without_a_worker_the_run_is_exit_2_and_says_why,
    ]
}

/// Each process that calls `logs` says so, and says so again from an exit handler, which is where
/// llvm-cov writes its profile. `quits` ends its process if it is [`BROKEN`].
pub fn exiting() -> Problem<u8, u8> {
    unsafe extern "C" {
        safe fn atexit(handler: extern "C" fn()) -> i32;
    }
    extern "C" fn at_exit() {
        log("exited");
    }
    fn log(file: &str) {
        let mut file = File::options()
            .create(true)
            .append(true)
            .open(file)
            .unwrap();
        writeln!(file, "{}", process::id()).unwrap();
    }
    static FIRST_CALL: Once = Once::new();
    let quits = env::var_os(BROKEN).is_some();
    Problem::new("exiting")
        .input("one", 1, || 1)
        .reference("logs", |&n| {
            FIRST_CALL.call_once(|| {
                log("called");
                assert_eq!(atexit(at_exit), 0);
            });
            n
        })
        .contender("quits", move |&n| if quits { process::exit(0) } else { n })
}

fn every_worker_runs_its_exit_handlers_as_coverage_needs() {
    let scratch = Scratch::new();
    scratch
        .bench("exiting/ --quick --no-instructions --no-criterion")
        .exits(0);
    let [called, exited] = ["called", "exited"].map(|it| fs::read_to_string(scratch.path(it)));
    let called = called.unwrap();
    assert!(called.lines().count() > 1, "one checks, and one measures");
    assert_eq!(exited.unwrap(), called);
}

fn without_a_worker_the_run_is_exit_2_and_says_why() {
    let scratch = Scratch::new();
    scratch.bench("exiting/ --check-only").exits(0);
    let mut command = scratch.command("exiting/ --check-only --bench");
    command.env("TMPDIR", scratch.path("absent"));
    ended(command.env(BROKEN, ""))
        .exits(2)
        .says("no worker could be started for `exiting`: no file can be made in")
        .says("absent");
    assert_eq!(scratch.json("out/summary.json")["passed"], false);
    assert_eq!(scratch.json("out/previous-results.json")["complete"], true);

    command.env_remove(BROKEN).env("BAKEOFF_IN_PROCESS", "1");
    ended(&mut command).exits(0).says("ran in this process");
}
