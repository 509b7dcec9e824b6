//! Flags, baselines and exit codes, and the target as a test binary.

use std::{env, fs};

use serde_json::json;

use crate::problems::{BROKEN, COST, EXTRA};
use crate::run::{BRIEF, Scratch, Test, ended, named};

pub fn tests() -> Vec<Test> {
    named![
        list_names_what_the_filter_would_measure,
        bad_usage_is_refused_before_anything_runs,
        check_only_measures_nothing,
        the_results_say_what_the_filter_left_out,
        the_gate_passes_the_same_code_and_fails_more_memory,
        a_failing_run_spares_its_baseline_under_any_name,
        a_run_with_a_failure_spares_a_baseline_that_it_did_not_read,
        a_cost_that_is_not_finite_fails_the_gate_and_spares_the_baseline,
        a_replay_leaves_the_last_report,
        saved_failures_of_no_problem_are_named,
        the_report_goes_to_the_target_folder_and_not_the_build_folder,
        a_run_with_nothing_to_compare_spares_its_baseline,
        a_filtered_run_replaces_only_its_own_problems_in_a_baseline,
        a_filter_within_a_problem_leaves_its_other_rows_in_a_baseline,
        a_damaged_or_newer_baseline_is_refused,
        without_the_bench_flag_it_is_a_test_binary,
        the_built_in_harness_s_flags_are_taken_with_or_without_the_bench_flag,
        filters_add_up_and_exact_and_skip_narrow_them,
    ]
}

fn list_names_what_the_filter_would_measure() {
    let scratch = Scratch::new();
    let listed = scratch.bench("random/thr --list").exits(0).stdout;
    assert_eq!(listed, "sum/random/once\nsum/random/thrice\n");
    assert!(scratch.is_empty());
}

fn bad_usage_is_refused_before_anything_runs() {
    let scratch = Scratch::new();
    let refusals = [
        ("--quik", "--quick"),
        ("--quik", "Usage: cargo bench -p bakeoff --bench bench -- "),
        ("nothing", "no problem/shape/contender contains `nothing`"),
        ("--budget 0", "seconds above 0"),
        ("--budget -1", "seconds above 0"),
        ("--budget nan", "seconds above 0"),
        ("--seed x", "--seed"),
        ("--fail-above 5", "--baseline"),
        ("--baseline a --fail-above -5", "percentage"),
        ("--baseline absent", "there is no baseline `absent`"),
        ("--check-only --save-baseline a", "cannot be used with"),
    ];
    for (arguments, cause) in refusals {
        let run = scratch.bench(arguments).exits(2).says(cause);
        assert_eq!(run.stdout, "");
    }
    let mut command = scratch.command("--bench");
    ended(command.env("BAKEOFF_SEED", "x"))
        .exits(2)
        .says("BAKEOFF_SEED");
    assert!(scratch.is_empty());

    fs::write(scratch.path("file"), "").unwrap();
    scratch.bench("--out file").exits(2).says("cannot write to");
}

fn check_only_measures_nothing() {
    let scratch = Scratch::new();
    scratch.bench("sum/ --check-only --out elsewhere").exits(0);
    let problem = &scratch.json("elsewhere/summary.json")["problems"][0];
    assert_eq!(problem["points"], json!([]));
    assert_eq!(problem["contenders"][2]["verdict"], "wrong-answer");
    assert!(!scratch.path("out").exists());
}

fn the_results_say_what_the_filter_left_out() {
    let scratch = Scratch::new();
    scratch
        .bench("sum/random/once gated/ --check-only")
        .exits(0);
    let left_out = &scratch.json("out/results.json")["left_out"];
    assert_eq!(left_out["sum"], json!(["sum/random/thrice"]));
    assert_eq!(
        left_out["scalar"],
        json!(["scalar/any/copy", "scalar/any/twin"])
    );
    assert_eq!(left_out.get("gated"), None);
}

fn the_gate_passes_the_same_code_and_fails_more_memory() {
    let scratch = Scratch::new();
    let changed = |flags: &str| {
        let mut command = scratch.command(&format!("gated/ {BRIEF} {flags} --bench"));
        ended(command.env(EXTRA, ""))
    };
    scratch
        .bench(&format!("gated/ {BRIEF} --save-baseline ../a"))
        .exits(0);
    let saved = scratch.json("out/baselines/..%2Fa.json");
    scratch
        .bench(&format!("gated/ {BRIEF} --baseline out/results.json"))
        .exits(0);
    changed("--baseline ../a --fail-above 35").exits(0);

    changed("--baseline ../a --save-baseline ../a")
        .exits(1)
        .says("peak heap");
    let regression = &scratch.json("out/summary.json")["regressions"][0];
    assert_eq!(
        (&regression["before"], &regression["after"]),
        (&json!(1e3), &json!(1.3e3))
    );
    assert_eq!(scratch.json("out/baselines/..%2Fa.json"), saved);
}

fn a_failing_run_spares_its_baseline_under_any_name() {
    let scratch = Scratch::new();
    let save = format!("gated/ {BRIEF} --save-baseline a");
    scratch.bench(&save).exits(0);
    let saved = scratch.json("out/baselines/a.json");
    let mut command = scratch.command(&format!("{save} --baseline out/baselines/a.json --bench"));
    ended(command.env(EXTRA, "")).exits(1).says("not replaced");
    assert_eq!(scratch.json("out/baselines/a.json"), saved);
}

fn a_run_with_a_failure_spares_a_baseline_that_it_did_not_read() {
    let scratch = Scratch::new();
    let save = format!("gated/ {BRIEF} --save-baseline a --bench");
    ended(&mut scratch.command(&save)).exits(0);
    let saved = scratch.json("out/baselines/a.json");
    let run = ended(scratch.command(&save).env(BROKEN, ""));
    run.exits(1).says("`a` was not saved: nothing was measured");
    assert_eq!(scratch.json("out/baselines/a.json"), saved);
}

fn a_cost_that_is_not_finite_fails_the_gate_and_spares_the_baseline() {
    let scratch = Scratch::new();
    let run = |cost, flags| {
        let mut command = scratch.command(&format!("gated/ {BRIEF} {flags} --bench"));
        ended(command.env(COST, cost))
    };
    run("1", "--save-baseline a").exits(0);
    for cost in ["inf", "NaN"] {
        run(cost, "--save-baseline a").says("not replaced: a cost is");
        let change = format!("error 1 → {cost}");
        run(cost, "--baseline a").exits(1).says(&change);
        run("1", "--baseline out/results.json").exits(1);
    }
}

fn a_replay_leaves_the_last_report() {
    let scratch = Scratch::new();
    ended(
        scratch
            .command("gated/ scalar/ --check-only --bench")
            .env(BROKEN, ""),
    )
    .exits(1);
    let (report, results) = (scratch.report(), scratch.json("out/results.json"));
    let failure = &results["problems"][1]["checked"]["contenders"][0]["failure"];
    let line = failure["case"]["replay"].as_str().unwrap();
    let (_, arguments) = line.split_once(" -- ").unwrap();
    let mut replay = scratch.command(&format!("{arguments} --bench"));
    replay.env("BAKEOFF_REPLAY", line.split('\'').nth(1).unwrap());
    ended(&mut replay).exits(0).says("passed the check");
    ended(replay.env(BROKEN, ""))
        .exits(1)
        .says("found by BAKEOFF_REPLAY");
    assert_eq!(scratch.report(), report);
}

fn saved_failures_of_no_problem_are_named() {
    let scratch = Scratch::new();
    let mut broken = scratch.command("gated/ --check-only --bench");
    ended(broken.env(BROKEN, "")).exits(1);
    let other = || scratch.bench("scalar/ --check-only").exits(0);
    assert!(!other().stdout.contains("saved failures"));

    let mut saved = fs::read_dir(scratch.path("regressions")).unwrap();
    let path = saved.next().unwrap().unwrap().path();
    let text = fs::read_to_string(&path).unwrap();
    fs::write(path, text.replace("gated", "gone")).unwrap();
    // They may be of another target, so deleting them could lose a failure.
    assert!(!other().stdout.contains("delete"));
    other().says("saved failures of `gone`, which this target does not have");
}

fn the_report_goes_to_the_target_folder_and_not_the_build_folder() {
    let scratch = Scratch::new();
    let manifest = "[package]\nname = 'a'\nedition = '2024'\n[lib]\npath = 'a.rs'\n[workspace]";
    fs::write(scratch.path("Cargo.toml"), manifest).unwrap();
    // The folder that Cargo built this executable in.
    let executable = env::current_exe().unwrap();
    let mut command = scratch.command("gated/ --check-only --bench");
    command
        .env_remove("BAKEOFF_OUT")
        .env("CARGO_MANIFEST_DIR", scratch.path(""))
        .env("CARGO_TARGET_DIR", scratch.path("final"))
        .env(
            "CARGO_BUILD_BUILD_DIR",
            executable.ancestors().nth(3).unwrap(),
        );
    ended(&mut command).exits(0);
    assert!(scratch.path("final/bakeoff/index.html").is_file());
}

fn a_run_with_nothing_to_compare_spares_its_baseline() {
    let scratch = Scratch::new();
    let save = format!("{BRIEF} --save-baseline a");
    scratch.bench(&format!("gated/ {save}")).exits(0);
    let saved = scratch.json("out/baselines/a.json");
    let run = scratch.bench(&format!("scalar/ {save} --baseline a"));
    run.exits(2).says("not replaced");
    assert_eq!(scratch.json("out/baselines/a.json"), saved);
}

fn a_filtered_run_replaces_only_its_own_problems_in_a_baseline() {
    let scratch = Scratch::new();
    let save = format!("{BRIEF} --save-baseline a");
    let changed = |flags: &str| {
        let mut command = scratch.command(&format!("gated/ {flags} --bench"));
        ended(command.env(EXTRA, ""))
    };
    let compare = format!("{BRIEF} --baseline a");
    scratch.bench(&format!("gated/ {save}")).exits(0);
    scratch.bench(&format!("scalar/ {save}")).exits(0);
    changed(&compare).exits(1).says("peak heap");

    changed(&save).exits(0).says("scalar");
    changed(&compare).exits(0);
    let problems = &scratch.json("out/baselines/a.json")["problems"];
    assert_eq!(problems.as_array().unwrap().len(), 2);
}

fn a_filter_within_a_problem_leaves_its_other_rows_in_a_baseline() {
    let scratch = Scratch::new();
    let rows_after = |filter: &str| {
        scratch
            .bench(&format!("{filter} {BRIEF} --save-baseline a"))
            .exits(0);
        let baseline = scratch.json("out/baselines/a.json");
        let runs = baseline["problems"].as_array().unwrap().iter();
        let rows = runs.map(|run| run["points"][0]["rows"].as_array().unwrap().len());
        rows.collect::<Vec<_>>()
    };
    assert_eq!(rows_after("memory/"), [5]);
    assert_eq!(rows_after("memory/zeros/stack"), [2, 5]);
    assert_eq!(rows_after("memory/zeros/stack"), [2, 5]);
    assert_eq!(rows_after("memory/"), [5]);
}

fn a_damaged_or_newer_baseline_is_refused() {
    let scratch = Scratch::new();
    fs::create_dir_all(scratch.path("out/baselines")).unwrap();
    for (text, cause) in [
        ("{\"format\": 1, \"com", "damaged"),
        ("{\"format\": 99}", "format 99"),
    ] {
        fs::write(scratch.path("out/baselines/old.json"), text).unwrap();
        scratch.bench("--baseline old").exits(2).says(cause);
        scratch
            .bench("scalar/ --save-baseline old")
            .exits(2)
            .says(cause);
        let kept = fs::read_to_string(scratch.path("out/baselines/old.json"));
        assert_eq!(kept.unwrap(), text);
    }
    assert!(!scratch.path("out/results.json").exists());
}

fn without_the_bench_flag_it_is_a_test_binary() {
    let scratch = Scratch::new();
    let test = |arguments| ended(&mut scratch.command(arguments)).exits(0);
    let listed = test("--list --format terse").stdout;
    assert!(
        listed.starts_with("sum: test\nmemory: test\nproblems::late: test\n"),
        "{listed}"
    );
    assert!(listed.contains("\nscalar: test\n"), "{listed}");
    assert_eq!(test("--list --format terse --ignored").stdout, "");
    test("--exact scalar --nocapture").says("1 passed");
    let mut broken = scratch.command("--exact problems::gated");
    ended(broken.env(BROKEN, "")).exits(101).says("it differs");
    assert!(scratch.is_empty());
}

fn the_built_in_harness_s_flags_are_taken_with_or_without_the_bench_flag() {
    let scratch = Scratch::new();
    for flags in [
        "--no-capture",
        "--nocapture --show-output -q --quiet",
        "--color always --color=never",
        "--format terse",
        "--format=pretty --test-threads 1 --include-ignored",
        "-Z unstable-options --report-time --shuffle --shuffle-seed 3",
    ] {
        // The filter comes last, where a flag that wrongly took a value would swallow it.
        let mut test = scratch.command(&format!("{flags} gated"));
        ended(&mut test).exits(0).says(" 1 passed");
        let listed = scratch.bench(&format!("--list {flags} gated")).exits(0);
        assert_eq!(listed.stdout, "gated/one/buffer\n", "{flags}");
    }
}

fn filters_add_up_and_exact_and_skip_narrow_them() {
    let scratch = Scratch::new();
    let listed = |flags| ended(&mut scratch.command(&format!("--list {flags}"))).stdout;
    for (flags, expected) in [
        ("sum gated", "sum: test\nproblems::gated: test\n"),
        ("sum gated --exact", "sum: test\n"),
        ("sum gated --skip sum", "problems::gated: test\n"),
        (
            "--bench gated/ any/copy",
            "scalar/any/copy\ngated/one/buffer\n",
        ),
        (
            "--bench gated/ scalar/any/copy --exact",
            "scalar/any/copy\n",
        ),
        ("--bench gated/ any/copy --skip any", "gated/one/buffer\n"),
    ] {
        assert_eq!(listed(flags), expected, "{flags}");
    }
}
