//! A report on a run with `--against`.

use analysis::analyse;
use insta::assert_snapshot;
use results::simulated::twins;
use results::{CaseReport, FailureReport, Results, Verdict};
use serde_json::{Value, json};

use super::text_between;
use crate::{html, load, markdown, save, summary, terminal};

fn failure(expected_by: Option<&str>, got: &str) -> Option<FailureReport> {
    Some(FailureReport {
        case: CaseReport {
            earlier: Vec::new(),
            shape: "s".into(),
            size: 1,
            input: "[77]".into(),
            found_by: "random search".into(),
            replay: "cargo bench".into(),
        },
        expected: expected_by.map(|_| "{77: 1}".into()),
        expected_by: expected_by.map(String::from),
        is_change: expected_by.is_some(),
        got: got.into(),
        notes: Vec::new(),
        saved: None,
        printed: Vec::new(),
        backtrace: None,
    })
}

/// `p` has a mended bug and a slowdown, and `q` a changed answer.
fn eventful() -> Results {
    let mut results = twins([0.5, 1.0, 1.3]);
    for (point, counts) in [[750, 1_500], [15_000; 2], [150_000; 2]]
        .into_iter()
        .enumerate()
    {
        (0..2).for_each(|it| {
            results.problems[0].points[point].rows[it].instructions = Some(counts[it])
        });
    }
    let mut changed = results.problems[0].clone();
    (changed.name, changed.points) = ("q".into(), Vec::new());
    let own = &mut changed.checked.contenders[0];
    (own.verdict, own.failure) = (Verdict::WrongAnswer, failure(Some("a@main"), "{77: 2}"));
    let mended = &mut results.problems[0];
    mended.points[1].rows[0].stack_bytes = Some(4_096);
    let twin = &mut mended.checked.contenders[1];
    (twin.verdict, twin.failure) = (Verdict::Abort, failure(None, "aborted: <b>old</b>"));
    (mended.run.against.as_mut().unwrap().notes).push("That commit has no package `x`.".into());
    results.problems.push(changed);
    results
}

#[test]
fn the_page_and_the_summary_open_with_what_changed() {
    let results = eventful();
    let conclusions = analyse(&results, None);
    assert_snapshot!("terminal", terminal(&conclusions));
    let summary = markdown::summary(&conclusions);
    assert_snapshot!("markdown", summary.split_once("\n## p").unwrap().0);
    let page = html::page(&conclusions, |_| false).unwrap();
    assert_snapshot!("page", text_between(&page, "<main>", "</section>"));
    assert!(!page.contains("<b>old"));
}

#[test]
fn scripts_find_it_in_the_summary_also_after_the_results_were_stored() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("results.json");
    save(&path, &eventful()).unwrap();
    let json = summary::json(&analyse(&load(&path).unwrap(), None)).unwrap();
    let summary: Value = serde_json::from_str(&json).unwrap();
    let column = |list: &Value, key| {
        Value::from_iter(list.as_array().unwrap().iter().map(|it| it[key].clone()))
    };
    assert_eq!(
        column(&summary["regressions"], "metric"),
        json!(["stack_bytes", "time"])
    );
    assert_eq!(
        column(&summary["against"]["answers"], "outcome"),
        json!(["mended", "changed"])
    );
    assert_eq!(
        column(&summary["against"]["times"], "speed"),
        json!(["faster", "same", "slower"])
    );
    assert_eq!(
        summary["against"]["times"][0]["instructions"],
        json!({"before": 1500, "after": 750})
    );
    assert_eq!(
        column(&summary["problems"][0]["contenders"], "role"),
        json!(["reference", "earlier"])
    );
}
