//! What a run measures.

use std::process::Command;

use serde_json::json;

use crate::problems::MIB;
use crate::run::{BRIEF, Scratch, Test, column, ended, named, row};

pub fn tests() -> Vec<Test> {
    let mut tests = named![
        a_quick_run_measures_two_sizes_and_writes_the_report,
        heap_and_stack_are_those_of_the_timed_stage,
        a_scalar_problem_is_measured_once,
        a_crossover_is_narrowed_down_between_the_declared_sizes,
        missing_tools_cost_only_their_column,
        criterion_has_a_page_for_each_contender_whatever_its_name,
    ];
    // Without valgrind it is not listed, so it cannot pass for having nothing to look at.
    if Command::new("valgrind").arg("--version").output().is_ok() {
        tests.extend(named![
            instructions_follow_the_work,
            each_point_is_counted_whole_and_on_its_own_inputs
        ]);
    }
    tests
}

fn a_quick_run_measures_two_sizes_and_writes_the_report() {
    let scratch = Scratch::new();
    let run = scratch.bench(&format!("sum/ {BRIEF} --seed 7")).exits(0);
    assert!(run.stdout.trim_end().ends_with("index.html"));
    assert!(scratch.path("out/index.html").is_file());

    let problem = scratch.problem();
    assert_eq!(
        column(&problem, "thrice", "status"),
        json!(["measured", "measured"])
    );
    let costs = json!([{"length": 1_000.0}, {"length": 4_000.0}]);
    assert_eq!(column(&problem, "once", "costs"), costs);
    assert_eq!(problem["points"][0]["rows"].as_array().unwrap().len(), 2);
    assert!(row(&problem, 1, "thrice")["ratio_interval"].is_array());
    let command = "cargo bench -p bakeoff --bench bench -- sum/ --quick --no-criterion \
                   --no-instructions --seed 7";
    assert_eq!(
        problem["run"]["command"],
        format!("BAKEOFF_CASES=40 {command}")
    );

    let results = scratch.json("out/results.json");
    assert_eq!(
        (&results["complete"], &results["filter"]),
        (&json!(true), &json!("sum/"))
    );
    let picture = json!({
        "shape": "random", "size": 3, "contenders": ["once", "thrice"], "svg": "<svg>3</svg>"
    });
    assert_eq!(results["problems"][0]["pictures"], json!([picture]));
}

fn heap_and_stack_are_those_of_the_timed_stage() {
    let scratch = Scratch::new();
    scratch.bench(&format!("memory/ {BRIEF}")).exits(0);
    let problem = scratch.problem();
    let figure = |contender, key: &str| row(&problem, 0, contender)[key].as_u64().unwrap() as usize;
    let heap = |name| ["heap_bytes", "allocated_bytes", "allocations"].map(|key| figure(name, key));
    assert_eq!(heap("in-place"), [0, 0, 0]);
    assert_eq!(heap("buffer"), [MIB, 2 * MIB, 2]);
    assert_eq!(
        heap("owned"),
        [MIB, MIB, 1],
        "freeing the input hides nothing"
    );
    assert!((MIB..MIB + 4_096).contains(&figure("thread", "heap_bytes")));
    if cfg!(unix) {
        assert!(figure("in-place", "stack_bytes") < 4_000);
        assert!((50_000..54_000).contains(&figure("stack", "stack_bytes")));
    }
}

fn a_scalar_problem_is_measured_once() {
    let scratch = Scratch::new();
    let run = scratch.bench(&format!("scalar/ {BRIEF}")).exits(0);
    assert!(!run.stdout.contains("check_up_to"), "{}", run.stdout);
    assert_eq!(
        column(&scratch.problem(), "twin", "status"),
        json!(["measured"])
    );
}

fn a_crossover_is_narrowed_down_between_the_declared_sizes() {
    let scratch = Scratch::new();
    scratch.bench(&format!("crossing/ {BRIEF}")).exits(0);
    let crossover = &scratch.problem()["crossovers"][0];
    assert_eq!(crossover["before"], "early");
    assert_eq!(crossover["after"], "late");
    let [low, high] = [0, 1].map(|end| crossover["between"][end].as_u64().unwrap());
    assert!((250..300).contains(&low), "{crossover}");
    assert!((300..360).contains(&high), "{crossover}");
}

fn instructions_follow_the_work() {
    let scratch = Scratch::new();
    let run = scratch.bench("sum/ --quick --no-criterion").exits(0);
    let problem = scratch.problem();
    let count = |contender| {
        row(&problem, 0, contender)["instructions"]
            .as_f64()
            .expect(&run.stdout)
    };
    let (once, thrice) = (count("once"), count("thrice"));
    assert!(once > 100.0, "{once}");
    assert!((2.9..3.1).contains(&(thrice / once)), "{once}, {thrice}");
}

/// The first two sizes share a process. At the third, callgrind watches only the counted calls.
fn each_point_is_counted_whole_and_on_its_own_inputs() {
    let scratch = Scratch::new();
    (scratch.bench("sum/ --no-criterion --no-worst-case")).exits(0);
    for contender in ["once", "thrice"] {
        let counts = column(&scratch.problem(), contender, "instructions");
        let [small, middle, large] = [0, 1, 2].map(|it| counts[it].as_f64().unwrap());
        assert!((3.5..4.1).contains(&(middle / small)), "{counts}");
        let in_line = middle + (middle - small) * 4_000.0 / 3_000.0;
        assert!((large / in_line - 1.0).abs() < 0.01, "{counts}");
    }
}

fn missing_tools_cost_only_their_column() {
    let scratch = Scratch::new();
    let mut command = scratch.command("gated/ --quick --no-criterion --bench");
    let run = ended(command.env("PATH", "")).exits(0);
    run.says("To count them, install valgrind");
    let problem = scratch.problem();
    assert!(row(&problem, 0, "buffer")["instructions"].is_null());
    assert!(row(&problem, 0, "buffer")["ns"].is_f64());
}

fn criterion_has_a_page_for_each_contender_whatever_its_name() {
    let scratch = Scratch::new();
    let run = scratch.bench("Vec<u8> --quick --no-instructions").exits(0);
    assert!(!run.stdout.contains("Benchmarking"), "{}", run.stdout);
    let rows = &scratch.json("out/results.json")["problems"][0]["points"][0]["rows"];
    let pages = [0, 1].map(|row| rows[row]["criterion"]["page"].as_str().unwrap());
    assert_ne!(pages[0], pages[1]);
    for page in pages.into_iter().chain(["criterion/report/index.html"]) {
        assert!(scratch.path("out").join(page).is_file(), "{page}");
    }
}
