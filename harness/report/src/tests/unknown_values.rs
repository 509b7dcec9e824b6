//! Results in which a later release used a value that this one does not know.

use std::fs;

use analysis::{Gate, analyse};
use results::Results;
use serde_json::{Value, json};

use super::crossing;
use crate::{load, terminal, write};

/// Passing results, with each of these values set in their problem.
fn with(changes: &[(&str, &str)]) -> Results {
    let mut stored = json!(crossing());
    for (pointer, value) in changes {
        *stored["problems"][0].pointer_mut(pointer).unwrap() = json!(value);
    }
    stored["a-later-key"] = json!([1]);
    stored["problems"][0]["points"][0]["rows"][0]["a-later-key"] = json!({"a": 1});
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, stored.to_string()).unwrap();
    load(file.path()).unwrap()
}

fn summary(results: &Results) -> Value {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), &analyse(results, None)).unwrap();
    serde_json::from_slice(&fs::read(folder.path().join("summary.json")).unwrap()).unwrap()
}

#[test]
fn an_unknown_verdict_role_or_status_opens_and_neither_passes_nor_wins() {
    assert_eq!(summary(&with(&[]))["passed"], true);
    let (role, verdict) = (
        "/checked/contenders/1/role",
        "/checked/contenders/1/verdict",
    );
    for changes in [
        &[(verdict, "new")][..],
        &[(role, "new")],
        &[(role, "known-wrong"), (verdict, "new")],
        &[("/points/0/rows/1/status", "new")],
    ] {
        let results = with(changes);
        let summary = summary(&results);
        assert_eq!(summary["passed"], false, "{changes:?}");
        let problem = &summary["problems"][0];
        assert_eq!(problem["contenders"][1]["verdict"], "unknown");
        for point in problem["points"].as_array().unwrap() {
            let mut rows = point["rows"].as_array().unwrap().iter();
            assert!(rows.all(|row| row["contender"] != "b" || row["standing"].is_null()));
        }
        let text = terminal(&analyse(&results, None));
        assert!(text.contains("later release"), "{text}");
    }
}

#[test]
fn a_point_of_unknown_purpose_is_left_out() {
    let points = |results| summary(&results)["problems"][0]["points"].clone();
    let (all, rest) = (with(&[]), with(&[("/points/0/purpose", "new")]));
    assert_eq!(points(rest), json!(points(all).as_array().unwrap()[1..]));
}

#[test]
fn running_out_of_something_unknown_is_not_called_running_out_of_time() {
    let results = with(&[
        ("/points/0/rows/1/status", "ran-out"),
        ("/points/0/rows/1/ran_out", "new"),
    ]);
    let text = terminal(&analyse(&results, None));
    assert!(text.contains("b runs out of something"), "{text}");
}

#[test]
fn a_baseline_of_unknown_statuses_passes_nothing() {
    let baseline = with(&[
        ("/points/0/rows/0/status", "new"),
        ("/points/0/rows/1/status", "new"),
        ("/points/0/rows/2/status", "new"),
    ]);
    let gate = Gate {
        baseline: &baseline,
        fail_above: 10.0,
    };
    let results = crossing();
    let conclusions = analyse(&results, Some(gate));
    assert_eq!(conclusions.exit_code(), 2);
    assert!(terminal(&conclusions).contains("unknown → measured"));
}
