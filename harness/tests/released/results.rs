//! The released sample results open, and give the released conclusions.

use std::fs;
use std::path::Path;

use analysis::analyse;
use serde_json::Value;

/// The key of a problem's sentences, whose wording is no promise.
const SENTENCES: &str = "conclusions";

#[test]
fn the_sample_results_give_the_same_summary() {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/sample");
    let results = report::load(&sample.join("results.json")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    report::write(folder.path(), &analyse(&results, None)).unwrap();
    assert_kept("", &summary(&sample), &summary(folder.path()));
}

fn summary(folder: &Path) -> Value {
    serde_json::from_slice(&fs::read(folder.join("summary.json")).unwrap()).unwrap()
}

/// A later release may add keys, but not drop or change any.
fn assert_kept(path: &str, released: &Value, now: &Value) {
    match (released, now) {
        (Value::Object(released), Value::Object(now)) => {
            for (key, released) in released {
                let path = format!("{path}.{key}");
                let now = now.get(key).unwrap_or_else(|| panic!("{path} is gone"));
                if key != SENTENCES {
                    assert_kept(&path, released, now);
                }
            }
        }
        (Value::Array(released), Value::Array(now)) => {
            assert_eq!(now.len(), released.len(), "the length of {path}");
            for (index, (released, now)) in released.iter().zip(now).enumerate() {
                assert_kept(&format!("{path}[{index}]"), released, now);
            }
        }
        // The last bits of a logarithm differ between platforms.
        (Value::Number(released), Value::Number(now)) if released.is_f64() => {
            let [released, now] = [released, now].map(|number| number.as_f64().unwrap());
            let is_close = (now - released).abs() <= 1e-9 * released.abs();
            assert!(is_close, "{path} was {released}, and is {now}");
        }
        _ => assert_eq!(now, released, "{path}"),
    }
}
