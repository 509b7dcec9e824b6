use std::fs;

use analysis::{Gate, analyse};
use results::Results;
use results::simulated::row;
use serde_json::{Value, json};

use super::{awkward, crossing, data};
use crate::{load, save, write};

fn read(bytes: impl AsRef<[u8]>) -> Result<Results, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("some.json");
    fs::write(&path, bytes).unwrap();
    load(&path)
}

#[test]
fn a_report_is_four_files_whatever_the_names_and_holds_its_results() {
    let (folder, results) = (tempfile::tempdir().unwrap(), awkward());
    let page = write(folder.path(), &analyse(&results, None)).unwrap();
    assert_eq!(page, folder.path().join("index.html"));
    let mut files: Vec<_> = fs::read_dir(&folder)
        .unwrap()
        .map(|file| file.unwrap().file_name())
        .collect();
    files.sort();
    assert_eq!(
        files,
        ["index.html", "results.json", "summary.json", "summary.md"]
    );
    assert_eq!(load(&folder.path().join("results.json")).unwrap(), results);
}

/// Both files come from real runs of `robot/obstacles`, and have to open in every later release.
#[test]
fn results_and_a_baseline_of_format_1_open() {
    let [results, baseline] =
        ["results.json", "baseline.json"].map(|file| load(&data("format-1").join(file)).unwrap());
    let conclusions = analyse(
        &results,
        Some(Gate {
            baseline: &baseline,
            fail_above: 10.0,
        }),
    );
    assert_eq!(conclusions.exit_code(), 0);
    let robot = &conclusions.problems[0];
    assert_eq!(robot.overall.last().unwrap().contender, "frontier");
    assert_eq!(robot.results.pictures.len(), 2);
    assert_eq!(conclusions.comparison.unwrap().figures.compared, 84);
}

/// Later releases may add keys, so `kept` may have more.
fn assert_keeps(kept: &Value, stored: &Value, path: &str) {
    match stored {
        Value::Object(entries) => {
            for (key, value) in entries {
                let path = format!("{path}.{key}");
                assert_keeps(kept.get(key).expect(&path), value, &path);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                assert_keeps(&kept[index], item, &format!("{path}[{index}]"));
            }
        }
        _ => assert_eq!(kept, stored, "{path}"),
    }
}

/// Serde reads a renamed optional key as absent, without a word. `everything.json` is made up, to
/// hold every key and value of its format.
#[test]
fn nothing_of_format_1_is_lost_in_reading() {
    for file in ["results.json", "baseline.json", "everything.json"] {
        let path = data("format-1").join(file);
        let mut stored: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        stored.as_object_mut().unwrap().remove("format");
        assert_keeps(&json!(load(&path).unwrap()), &stored, file);
    }
}

#[test]
fn saving_keeps_every_digit_and_the_costs_that_json_has_no_number_for() {
    let (folder, mut results) = (tempfile::tempdir().unwrap(), crossing());
    let costs = [0.1, f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
    row(&mut results, 0, 0).costs = costs.map(|cost| (format!("is {cost}"), cost)).into();
    let path = folder.path().join("new/base.json");
    save(&path, &results).unwrap();
    // As text, because NaN does not equal itself.
    let loaded = load(&path).unwrap();
    assert_eq!(format!("{loaded:?}"), format!("{results:?}"));

    let stored: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    let row = &stored["problems"][0]["points"][0]["rows"][0];
    assert_eq!(row["costs"], json!({"is 0.1": 0.1}));
    assert_eq!(row["non_finite_costs"]["is -inf"], "-inf");
}

#[test]
fn results_open_as_windows_saves_them() {
    let text = format!(
        "\u{feff}{}",
        fs::read_to_string(data("awkward.json"))
            .unwrap()
            .replace('\n', "\r\n")
    );
    assert_eq!(read(text), Ok(awkward()));
    let error = read(b"{\"filter\": \"\xe9\"}").unwrap_err();
    assert!(error.contains("UTF-8"), "{error}");
}

#[test]
fn a_file_that_is_no_results_is_refused_by_name_and_cause() {
    let changed = |change: fn(&mut Results)| {
        let mut results = crossing();
        change(&mut results);
        serde_json::to_string(&results).unwrap()
    };
    for (text, cause) in [
        (r#"{"format": 2, "problems": 7}"#.to_owned(), "has format 2"),
        (" \n".to_owned(), "is empty"),
        (
            r#"{"format": 1, "regressions": []}"#.to_owned(),
            "is a summary",
        ),
        (r#"{"format": 0}"#.to_owned(), "there is no format 0"),
        ("{}".to_owned(), "missing field `format`"),
        (changed(|_| {})[..500].to_owned(), "EOF"),
        (
            changed(|results| row(results, 0, 0).rounds.samples[0] = -1.0),
            "has a time of -1.0 ns",
        ),
        (
            changed(|results| row(results, 0, 0).contender = "z".to_owned()),
            "was never checked",
        ),
        (
            changed(|results| row(results, 0, 0).contender = "b".to_owned()),
            "has two rows",
        ),
        (
            changed(|results| results.problems[0].points[1].size = 10),
            "appears twice",
        ),
    ] {
        let error = read(text).unwrap_err();
        assert!(
            error.contains("some.json") && error.contains(cause),
            "{error}"
        );
    }
}
