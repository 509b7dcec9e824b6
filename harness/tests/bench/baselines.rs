//! The executable that a baseline keeps.

use std::hint::black_box;
use std::path::PathBuf;
use std::{env, fs};

use bakeoff::Problem;
use serde_json::{Value, json};

use crate::run::{BRIEF, Scratch, Test, named};

pub fn tests() -> Vec<Test> {
    named![
        it_is_timed_in_turns_with_todays_and_only_today_is_ranked,
        without_it_the_counts_are_compared_and_the_verdict_says_that_times_were_not,
        it_stays_for_as_long_as_a_run_of_the_baseline_needs_it,
    ]
}

/// The copy that a baseline keeps stands in for earlier code, and does a hundredth of the work.
pub fn kept() -> Problem<u64, u64> {
    let is_copy = env::current_exe().is_ok_and(|it| it.to_string_lossy().contains(".executables"));
    let work = move || (0..if is_copy { 100 } else { 10_000 }).for_each(|it| _ = black_box(it));
    Problem::new("kept")
        .shape("any", |d, _| d.any::<u64>())
        .sizes([4_096])
        .reference("calls", move |&n| (work(), n).1)
        .contender_with("sets-up", |c| c.with_setup(move |_| work(), |(), &n| n))
}

fn saved() -> (Scratch, PathBuf) {
    let scratch = Scratch::new();
    (scratch.bench(&format!("kept/ {BRIEF} --save-baseline a"))).exits(0);
    let [file] = &executables(&scratch)[..] else {
        panic!("one executable is kept");
    };
    let file = file.clone();
    (scratch, file)
}

fn executables(scratch: &Scratch) -> Vec<PathBuf> {
    let files = fs::read_dir(scratch.path("out/baselines/a.executables")).unwrap();
    files.map(|it| it.unwrap().path()).collect()
}

fn edit(scratch: &Scratch, key: &str, value: Value) {
    let mut baseline = scratch.json("out/baselines/a.json");
    baseline["problems"][0]["run"]["executable"][key] = value;
    fs::write(scratch.path("out/baselines/a.json"), baseline.to_string()).unwrap();
}

fn it_is_timed_in_turns_with_todays_and_only_today_is_ranked() {
    let (scratch, file) = saved();
    // As after a trip through a zip archive.
    let bytes = fs::read(&file).unwrap();
    (fs::remove_file(&file).and_then(|()| fs::write(&file, bytes))).unwrap();
    let run = scratch.bench(&format!("kept/ {BRIEF} --baseline a --fail-above 400"));
    assert!(!run.exits(1).stdout.contains("not compared"));
    let summary = scratch.json("out/summary.json");
    let regressions = summary["regressions"].as_array().unwrap().iter();
    let found = Value::from_iter(regressions.map(|it| json!([it["contender"], it["metric"]])));
    assert_eq!(found, json!([["calls", "time"], ["sets-up", "setup_ns"]]));
    assert_eq!(
        summary["problems"][0]["points"][0]["rows"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

fn without_it_the_counts_are_compared_and_the_verdict_says_that_times_were_not() {
    let (scratch, file) = saved();
    let says = |cause: &str| {
        let run = scratch.bench(&format!("kept/ {BRIEF} --baseline a"));
        let run = run.exits(0).says("Times were not compared.").says(cause);
        assert!(!run.stdout.contains("No regression"), "{}", run.stdout);
    };
    fs::write(&file, "damaged").unwrap();
    says("could not be timed");
    edit(&scratch, "harness", json!("another"));
    says("saved by another version of bakeoff");
    edit(&scratch, "file", json!(env::current_exe().unwrap()));
    says("its executable is not in");
}

fn it_stays_for_as_long_as_a_run_of_the_baseline_needs_it() {
    let (scratch, file) = saved();
    let older = file.with_file_name("0123");
    fs::rename(&file, &older).unwrap();
    edit(&scratch, "file", json!("0123"));
    (scratch.bench(&format!("gated/ {BRIEF} --save-baseline a"))).exits(0);
    assert!(older.exists() && file.exists());
    (scratch.bench(&format!("kept/ {BRIEF} --save-baseline a"))).exits(0);
    assert_eq!(executables(&scratch), [file]);
}
