//! Who is ranked, and why the others are not.

use std::fs;

use serde_json::json;

use crate::run::{BRIEF, Scratch, Test, column, find, named, row};

pub fn tests() -> Vec<Test> {
    let mut tests = named![
        a_mistake_at_a_measured_size_is_caught_and_never_ranked,
        a_mistake_on_the_input_of_a_picture_is_caught_and_never_drawn,
        a_generator_that_fails_at_a_measured_size_is_reported,
        a_fixed_input_is_one_case_though_it_is_measured_too,
    ];
    if cfg!(any(target_os = "linux", target_os = "macos", windows)) {
        tests.extend(named![contenders_drop_out_each_for_its_own_reason]);
    }
    tests
}

fn a_mistake_at_a_measured_size_is_caught_and_never_ranked() {
    let scratch = Scratch::new();
    let run = scratch.bench(&format!("late/ {BRIEF}")).exits(1);
    run.says("input: ").says("too long").says("worn out");
    let problem = scratch.problem();
    for (name, verdict) in [
        ("wrong", "wrong-answer"),
        ("panics", "panic"),
        ("wears-out", "panic"),
    ] {
        assert_eq!(
            find(&problem["contenders"], "name", name)["verdict"],
            verdict
        );
        assert_eq!(
            column(&problem, name, "status"),
            json!(["failed", "failed"])
        );
        assert_eq!(column(&problem, name, "ns"), json!([null, null]));
    }
    let smallest = format!("{:?}", [0; 31]);
    assert_eq!(
        find(&problem["contenders"], "name", "wrong")["input"],
        smallest
    );
    assert_eq!(problem["points"][0]["fastest"], json!(["right"]));
    assert_eq!(
        fs::read_dir(scratch.path("regressions")).unwrap().count(),
        2
    );
}

fn a_mistake_on_the_input_of_a_picture_is_caught_and_never_drawn() {
    let scratch = Scratch::new();
    let run = scratch.bench(&format!("pictured/ {BRIEF}")).exits(1);
    run.says("too big");
    let problem = scratch.problem();
    for (name, verdict) in [("wrong", "wrong-answer"), ("panics", "panic")] {
        let contender = find(&problem["contenders"], "name", name);
        assert_eq!(contender["verdict"], verdict);
        assert_eq!(column(&problem, name, "status"), json!(["failed"]));
    }
    let pictures = &scratch.json("out/results.json")["problems"][0]["pictures"];
    assert_eq!(pictures.as_array().unwrap().len(), 1);
    assert_eq!(pictures[0]["contenders"], json!(["copy", "twin"]));
}

fn a_generator_that_fails_at_a_measured_size_is_reported() {
    let scratch = Scratch::new();
    let run = scratch.bench(&format!("faulty/ {BRIEF}")).exits(1);
    run.says("faulty/short at size 100, the generator panicked");
    assert_eq!(
        column(&scratch.problem(), "twin", "status"),
        json!(["measured"])
    );
}

fn contenders_drop_out_each_for_its_own_reason() {
    let scratch = Scratch::new();
    scratch
        .bench("limited/ --no-criterion --no-instructions")
        .exits(0);
    let problem = scratch.problem();
    let statuses = [
        ("recursive", ["measured", "ran-out", "ran-out"]),
        ("small", ["measured", "skipped", "skipped"]),
        ("picky", ["measured", "measured", "skipped"]),
        ("flat", ["measured", "measured", "unverified"]),
    ];
    for (name, expected) in statuses {
        assert_eq!(column(&problem, name, "status"), json!(expected), "{name}");
    }
    assert_eq!(row(&problem, 1, "recursive")["ran_out"], "stack-overflow");
}

fn a_fixed_input_is_one_case_though_it_is_measured_too() {
    let scratch = Scratch::new();
    scratch.bench(&format!("gated/ {BRIEF}")).exits(0);
    let problem = scratch.problem();
    assert_eq!(problem["contenders"][0]["cases_compared"], 1);
    assert_eq!(column(&problem, "buffer", "status"), json!(["measured"]));
}
