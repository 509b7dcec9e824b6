//! `bakeoff report`, run as a user runs it, on the committed results of format 1.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

const PAGE: &str = "criterion/a b/report/index.html";

/// A folder to run the command in.
struct Folder(TempDir);

struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    /// With `a/results.json`, and a copy from another machine as `b/results.json`.
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../harness/tests/data");
        let mut results: Value =
            serde_json::from_slice(&fs::read(data.join("format-1/results.json")).unwrap()).unwrap();
        first_row(&mut results)["criterion"] =
            json!({"ns": 1.0, "interval": [1.0, 1.0], "page": PAGE});
        folder.write("a/results.json", &results);
        results["problems"][0]["run"]["machine"]["cpu"] = json!("Another processor");
        folder.write("b/results.json", &results);
        folder
    }

    fn write(&self, file: &str, content: &(impl ToString + ?Sized)) {
        let path = self.0.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content.to_string()).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    fn json(&self, file: &str) -> Value {
        serde_json::from_str(&self.read(file)).unwrap()
    }

    fn report(&self, arguments: &str) -> Ran {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bakeoff"));
        let output = command
            .current_dir(&self.0)
            .arg("report")
            .args(arguments.split(' '))
            .output()
            .unwrap();
        Ran {
            code: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

fn first_row(results: &mut Value) -> &mut Value {
    &mut results["problems"][0]["points"][0]["rows"][0]
}

#[test]
fn redrawing_gives_the_same_report_each_time() {
    let folder = Folder::new();
    let ran = folder.report("a/results.json --out out");
    assert_eq!((ran.code, ran.stderr.as_str()), (0, ""));
    assert!(
        ran.stdout.trim_end().ends_with("index.html"),
        "{}",
        ran.stdout
    );
    assert_eq!(
        folder.json("out/results.json"),
        folder.json("a/results.json")
    );

    let page = folder.read("out/index.html");
    folder.write("out/index.html", "to be replaced");
    assert_eq!(folder.report("out out/results.json --out out").code, 0);
    assert_eq!(folder.read("out/index.html"), page);
}

#[test]
fn merged_runs_keep_their_machines_and_their_criterion_pages() {
    let folder = Folder::new();
    for run in ["a", "b"] {
        folder.write(&format!("{run}/{PAGE}"), run);
        folder.write(&format!("{run}/criterion/a b/report/plot.svg"), run);
    }
    // In the second order `b` is also the destination, so its pages stay where they are.
    for (out, kept, moved) in [("out", "a", "b"), ("b", "b", "a")] {
        assert_eq!(folder.report(&format!("a b --out {out}")).code, 0);
        let page = folder.read(&format!("{out}/index.html"));
        assert!(page.contains("(run 2 of 2)") && page.contains("Another processor"));
        for (pages, run) in [("criterion", kept), ("criterion/run-2", moved)] {
            assert!(page.contains(&format!("href=\"{pages}/a%20b/report/index.html\"")));
            assert_eq!(
                folder.read(&format!("{out}/{pages}/a b/report/plot.svg")),
                run
            );
        }
    }
}

#[test]
fn a_missing_page_is_not_replaced_by_another_runs() {
    let folder = Folder::new();
    folder.write(&format!("b/{PAGE}"), "b");
    assert_eq!(folder.report("a b --out out").code, 0);
    assert_eq!(
        folder
            .read("out/index.html")
            .matches("href=\"criterion")
            .count(),
        1
    );
}

#[test]
fn a_regression_is_exit_1_unless_the_threshold_allows_it() {
    let folder = Folder::new();
    let mut results = folder.json("a/results.json");
    for (file, instructions) in [("old.json", 1_000), ("new.json", 1_300)] {
        first_row(&mut results)["instructions"] = json!(instructions);
        folder.write(file, &results);
    }
    let ran = folder.report("new.json --out out --baseline old.json");
    assert_eq!(ran.code, 1);
    assert!(
        ran.stdout.contains("instructions 1,000 → 1,300 (+30.0%)"),
        "{}",
        ran.stdout
    );
    assert_eq!(
        folder
            .report("new.json --out out --baseline old.json --fail-above 31")
            .code,
        0
    );
}

#[test]
fn a_failed_contender_is_exit_1() {
    let folder = Folder::new();
    let mut results = folder.json("a/results.json");
    first_row(&mut results)["status"] = json!("failed");
    folder.write("failed.json", &results);
    assert_eq!(folder.report("failed.json --out out").code, 1);
    assert_eq!(folder.json("out/summary.json")["passed"], false);
}

#[test]
fn bad_input_is_exit_2_and_one_line_and_changes_nothing() {
    let folder = Folder::new();
    folder.write("newer.json", r#"{"format": 2}"#);
    folder.write("cut.json", &folder.read("a/results.json")[..100]);
    let before = folder.read("b/results.json");
    for (arguments, cause) in [
        ("a none.json --out b", "cannot read none.json"),
        ("a newer.json --out b", "newer.json has format 2"),
        ("a --baseline newer.json --out b", "newer.json has format 2"),
        ("a --baseline none.json --out b", "cannot read none.json"),
        ("a --baseline cut.json --out b", "cut.json is damaged"),
        (
            "a --baseline b/results.json --out b",
            "would replace the baseline",
        ),
        ("a --out cut.json", "cannot write the report in cut.json"),
    ] {
        let ran = folder.report(arguments);
        assert_eq!(
            (ran.code, ran.stdout.as_str(), ran.stderr.lines().count()),
            (2, "", 1),
            "{arguments}"
        );
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
    assert_eq!(folder.read("b/results.json"), before);
}

#[test]
fn a_cost_that_is_not_finite_fails_the_gate_through_a_merge_and_from_the_baseline() {
    let folder = Folder::new();
    let mut results = folder.json("a/results.json");
    first_row(&mut results)["non_finite_costs"] = json!({"moves": "NaN"});
    folder.write("nan.json", &results);
    assert_eq!(folder.report("nan.json b --out merged").code, 0);
    for arguments in ["merged --baseline a", "a --baseline merged"] {
        let ran = folder.report(&format!("{arguments} --out out"));
        assert_eq!(ran.code, 1, "{arguments}");
        assert!(ran.stdout.contains("has to be finite"), "{}", ran.stdout);
    }
}

#[test]
fn a_partial_run_is_exit_2_and_is_named() {
    let folder = Folder::new();
    let mut results = folder.json("b/results.json");
    results["complete"] = json!(false);
    folder.write("cut.json", &results);
    for arguments in ["cut.json --out out", "a cut.json --out out"] {
        let ran = folder.report(arguments);
        assert_eq!(ran.code, 2);
        assert!(ran.stderr.starts_with("error: cut.json is partial."));
        assert_eq!(folder.json("out/summary.json")["passed"], false);
    }
    let allowed = folder.report("a cut.json --out out --incomplete allow");
    assert_eq!(allowed.code, 0);

    first_row(&mut results)["status"] = json!("failed");
    folder.write("cut.json", &results);
    assert_eq!(folder.report("cut.json --out out").code, 1);
}

/// With `p`, `q` and `r`: the runs of a target with three problems, and `all`, their merge.
fn shards() -> Folder {
    let (folder, names) = (Folder::new(), ["p", "q", "r"]);
    for name in names {
        let mut results = folder.json("a/results.json");
        results["problems"][0]["name"] = json!(name);
        results["filter"] = json!(format!("{name}/"));
        for other in names.into_iter().filter(|other| *other != name) {
            results["left_out"][other] = json!([format!("{other}/s/a"), format!("{other}/s/b")]);
        }
        folder.write(name, &results);
    }
    assert_eq!(folder.report("p q r --out all").code, 0);
    folder
}

#[test]
fn a_missing_shard_is_exit_2_and_is_named() {
    let folder = shards();
    let mut only_checked = folder.json("q");
    only_checked["problems"][0]["points"] = json!([]);
    folder.write("checked", &only_checked);
    for (arguments, missing) in [
        ("p r", "q"),
        ("p checked r --baseline all", "measurements of q"),
        ("p --baseline all", "q, r"),
        ("p", "q, r"),
        ("p --baseline p", "q, r"),
    ] {
        let ran = folder.report(&format!("{arguments} --out out"));
        assert_eq!(ran.code, 2, "{arguments}");
        let error = format!("error: no run has {missing}.");
        assert!(ran.stderr.starts_with(&error), "{}", ran.stderr);
        assert_eq!(folder.json("out/summary.json")["passed"], false);
        assert!(folder.read("out/summary.md").contains(" are missing."));
    }
    for arguments in [
        "p --incomplete allow",
        "p r --incomplete allow --baseline all",
        "all --incomplete fail",
    ] {
        let ran = folder.report(&format!("{arguments} --out out"));
        assert_eq!((ran.code, &*ran.stderr), (0, ""), "{arguments}");
    }
}

#[test]
fn a_part_of_a_problem_is_missing_until_some_shard_has_it() {
    let folder = shards();
    for (file, left_out) in [("q1", "q/s/a"), ("q2", "q/s/b")] {
        let mut results = folder.json("q");
        results["left_out"]["q"] = json!([left_out]);
        folder.write(file, &results);
    }
    let ran = folder.report("p q1 r --out out");
    assert!(ran.stderr.contains("no run has q/s/a."), "{}", ran.stderr);
    assert_eq!(folder.report("out q2 --out both").code, 0);
}

#[test]
fn a_shard_that_does_not_say_what_it_left_out_is_held_against_the_baseline() {
    let folder = shards();
    let mut results = folder.json("p");
    results.as_object_mut().unwrap().remove("left_out");
    folder.write("old", &results);
    let ran = folder.report("old --baseline all --out out");
    assert!(ran.code == 2 && ran.stderr.contains("no run has q, r."));

    // One that does say shows that the others were removed.
    results["left_out"] = json!({});
    folder.write("new", &results);
    assert_eq!(folder.report("new --baseline all --out out").code, 0);
}

#[test]
fn results_open_as_powershell_saves_them() {
    let folder = Folder::new();
    let text = format!("\u{feff}{}", folder.read("a/results.json"));
    let clean = folder.report("a --out out --incomplete allow");
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let utf16 = Vec::from_iter(text.encode_utf16().flat_map(bytes));
        fs::write(folder.0.path().join("a/results.json"), utf16).unwrap();
        let ran = folder.report("a --out out --incomplete allow");
        assert_eq!((ran.code, &ran.stdout), (0, &clean.stdout));
    }
}
