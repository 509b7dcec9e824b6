use std::collections::BTreeSet;

use analysis::{Gate, analyse};
use insta::assert_snapshot;
use results::Results;
use results::simulated::{Simulator, row};
use serde_json::{Value, json};

use super::{awkward, crossing, data, text_between};
use crate::{html, load, markdown, summary, terminal};

fn summary(results: &Results) -> Value {
    serde_json::from_str(&summary::json(&analyse(results, None)).unwrap()).unwrap()
}

/// Later releases may add keys, so only those of `expected` are compared.
fn assert_has(actual: &Value, expected: &Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(actual.get(key), Some(value), "{key}");
    }
}

#[test]
fn the_summary_has_the_promised_keys() {
    let mut results = crossing();
    row(&mut results, 2, 0).rounds.samples = vec![30.0; 20];
    row(&mut results, 2, 1).rounds.samples = vec![10.0; 20];
    let summary = summary(&results);
    assert_has(
        &summary,
        &json!({"format": 1, "complete": true, "filter": null, "regressions": []}),
    );
    let problem = &summary["problems"][0];
    assert_has(problem, &json!({"name": "p"}));
    assert_has(
        &problem["contenders"][0],
        &json!({"name": "a", "role": "reference", "verdict": "agrees", "cases_compared": 41_200,
                "input": null, "growth": {"s": "n^2"}}),
    );
    let point = &problem["points"][2];
    assert_has(
        point,
        &json!({"shape": "s", "size": 100_000, "fastest": ["b"]}),
    );
    assert_has(
        &point["rows"][0],
        &json!({"contender": "a", "status": "measured", "standing": "slower", "ns": 30.0, "ratio": 3.0,
                "ratio_interval": [3.0, 3.0], "instructions": 30_000_000_000_u64, "heap_bytes": 1_000,
                "stack_bytes": 64, "costs": {}}),
    );
    assert_has(
        &point["rows"][2],
        &json!({"contender": "c", "status": "too-slow", "standing": null, "ns": null, "ratio": null,
                "ratio_interval": null, "instructions": null, "heap_bytes": null, "stack_bytes": null}),
    );
    let crossover = &problem["crossovers"][0];
    assert_has(
        crossover,
        &json!({"shape": "s", "before": "a", "after": "b"}),
    );
    assert!((370..390).contains(&crossover["size"].as_u64().unwrap()));
}

#[test]
fn the_summary_has_every_documented_key() {
    let baseline = load(&data("format-1/everything.json")).unwrap();
    let mut now = baseline.clone();
    row(&mut now, 0, 0).instructions = Some(1_000);
    let gate = Gate {
        baseline: &baseline,
        fail_above: 10.0,
    };
    let text = summary::json(&analyse(&now, Some(gate))).unwrap();
    let summary: Value = serde_json::from_str(&text).unwrap();
    for (place, keys) in [
        (
            "",
            "format complete filter passed regressions baseline against coverage diff bisect problems",
        ),
        (
            "/baseline",
            "fail_above verdict compared improvements inconclusive times times_not_compared notes",
        ),
        (
            "/regressions/0",
            "problem shape size contender metric before after percent description",
        ),
        (
            "/problems/0",
            "name description size_unit throughput_unit declined_files passed run conclusions warnings faults contenders points crossovers overall",
        ),
        (
            "/problems/0/contenders/0",
            "name role verdict cases_compared input failures allowed allowed_examples max_error growth slope worst",
        ),
        (
            "/problems/0/crossovers/0",
            "shape before after size between",
        ),
        (
            "/problems/0/overall/0",
            "contender place mean_ratio timed missed fastest_at unverified",
        ),
        ("/problems/0/points/0", "shape size fastest examples rows"),
        (
            "/problems/0/points/0/rows/0",
            "contender status ran_out standing ns first_ns rounds calls inputs ratio ratio_interval instructions \
             heap_bytes allocated_bytes allocations stack_bytes costs criterion_ns per_second \
             setup_ns setup_heap_bytes setup_repaid_after max_error hot steps malloc_bytes \
             startup_ns peak_memory_bytes",
        ),
    ] {
        let object = summary.pointer(place).unwrap().as_object().unwrap();
        let found: BTreeSet<_> = object.keys().map(String::as_str).collect();
        assert_eq!(found, keys.split(' ').collect(), "{place}");
    }
}

#[test]
fn the_summary_keeps_names_and_inputs_as_they_are() {
    let summary = summary(&awkward());
    assert_has(
        &summary,
        &json!({"complete": false, "filter": "<b>|", "passed": false}),
    );
    assert_has(
        &summary["problems"][0]["contenders"][9],
        &json!({"name": "<u>planted</u>", "role": "known-wrong", "verdict": "panic",
                "input": r#"[</script><script>console.error("ran")</script>]"#}),
    );
}

#[test]
fn names_stay_text_in_markdown() {
    let text = markdown::summary(&analyse(&awkward(), None));
    let ours = [
        "<code>",
        "</code>",
        "<details><summary>",
        "</summary>",
        "</details>",
    ];
    assert!(
        !ours
            .iter()
            .fold(text.clone(), |text, tag| text.replace(tag, ""))
            .contains('<')
    );
    assert_snapshot!("awkward_markdown", text);
    let tables: Vec<_> = text
        .split("\n\n")
        .filter(|block| block.starts_with('|'))
        .collect();
    assert_eq!(tables.len(), 5);
    for table in tables {
        let bars: Vec<_> = table
            .lines()
            .map(|line| line.replace(r"\|", "").matches('|').count())
            .collect();
        assert!(bars.iter().all(|&each| each == bars[0]), "{table}");
    }
}

#[test]
fn the_terminal_gets_the_evidence_and_no_control_characters() {
    let text = terminal(&analyse(&awkward(), None));
    assert!(
        text.chars()
            .all(|character| character == '\n' || !character.is_control())
    );
    assert_snapshot!("awkward_terminal", text);
}

#[test]
fn a_wide_ranking_is_abridged_for_the_terminal() {
    let printed = |sizes: &[usize]| {
        let results = Simulator::new(0).run(sizes, &[("slow", &|n| 4.0 * n), ("fast", &|n| n)]);
        terminal(&analyse(&results, None))
    };
    assert_snapshot!("narrow_terminal", printed(&[10, 100]));
    let wide = printed(&[1, 10, 100, 1_000, 10_000, 100_000, 1_000_000]);
    assert!(
        wide.lines().all(|line| line.chars().count() <= 100),
        "{wide}"
    );
    assert_snapshot!("wide_terminal", wide);
}

#[test]
fn every_form_says_what_regressed() {
    let (baseline, mut now) = (crossing(), crossing());
    row(&mut now, 0, 0).instructions = Some(900);
    let conclusions = analyse(
        &now,
        Some(Gate {
            baseline: &baseline,
            fail_above: 10.0,
        }),
    );
    let json = summary::json(&conclusions).unwrap();
    assert_has(
        &serde_json::from_str::<Value>(&json).unwrap()["regressions"][0],
        &json!({"problem": "p", "shape": "s", "size": 10, "contender": "a", "metric": "instructions",
                "before": 300.0, "after": 900.0, "percent": 200.0}),
    );
    assert_snapshot!("regressed_terminal", terminal(&conclusions));
    assert_snapshot!("regressed_markdown", markdown::summary(&conclusions));
    let page = html::page(&conclusions, |_| false).unwrap();
    assert_snapshot!(
        "regressed_page",
        text_between(&page, "<main>", "</section>")
    );
}

#[test]
fn a_real_run_is_told_with_its_baseline() {
    let [results, baseline] =
        ["results.json", "baseline.json"].map(|file| load(&data("format-1").join(file)).unwrap());
    let gate = Gate {
        baseline: &baseline,
        fail_above: 10.0,
    };
    let conclusions = analyse(&results, Some(gate));
    assert_snapshot!("robot_terminal", terminal(&conclusions));
    assert_snapshot!("robot_markdown", markdown::summary(&conclusions));
}

#[test]
fn markdown_lists_only_the_first_50_changes() {
    let sizes: Vec<_> = (1..=53).collect();
    let [baseline, now] =
        [1e3, 2e3].map(|time| Simulator::new(0).run(&sizes, &[("a", &|n| time * n)]));
    let gate = Gate {
        baseline: &baseline,
        fail_above: 10.0,
    };
    let text = markdown::summary(&analyse(&now, Some(gate)));
    assert_eq!(text.matches("| **regression** |").count(), 50);
    assert!(
        text.contains("|\n\nThe full report lists 3 more.\n"),
        "{text}"
    );
}

#[test]
fn a_run_that_was_stopped_has_not_passed() {
    let mut results = crossing();
    assert_eq!(summary(&results)["passed"], true);
    results.complete = false;
    assert_eq!(summary(&results)["passed"], false);
}

#[test]
fn results_without_a_problem_are_no_success() {
    let mut results = crossing();
    results.problems.clear();
    assert_eq!(analyse(&results, None).exit_code(), 2);
}

#[test]
fn backticks_in_notes_set_code() {
    let mut results = awkward();
    let problem = &mut results.problems[0];
    problem.checked.notes = vec!["Check `<b>` & so.".to_owned(), "A lone ` stays.".to_owned()];
    problem.run.notes = vec!["Run `a_b`.".to_owned()];
    problem.checked.faults[0].message = "fault `f`".to_owned();
    let failure = problem.checked.contenders[8].failure.as_mut().unwrap();
    failure.notes = vec!["FailureReport `==`.".to_owned()];
    let conclusions = analyse(&results, None);
    let page = html::page(&conclusions, |_| false).unwrap();
    let markdown = markdown::summary(&conclusions);
    for (in_page, in_markdown) in [
        (
            "Check <code>&lt;b&gt;</code> &amp; so.",
            "Check <code>&lt;b&gt;</code> &amp; so.",
        ),
        ("A lone ` stays.", r"A lone \` stays."),
        ("Run <code>a_b</code>.", "Run `a_b`."),
        ("fault <code>f</code>", "fault `f`"),
        ("FailureReport <code>==</code>.", "FailureReport `==`."),
    ] {
        assert!(page.contains(in_page), "{in_page}");
        assert!(markdown.contains(in_markdown), "{in_markdown}");
    }
}
