//! Whether `check` and cargo-llvm-cov see the same lines run on the same cases, and how long a second run takes.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;

/// A problem that passes, and a test that calls its contender on the cases in a file.
const TESTS: &str = r#"
use bugs::{held_out::*, tuned::*};

fn all(bytes: &[u8]) -> usize {
    let (text, numbers) = (String::from_utf8_lossy(bytes), Vec::from_iter(bytes.iter().map(|&it| u32::from(it))));
    std::hint::black_box((
        [frame, seven_steps, checksum, exact_length, hex_block, record_order, varint].map(|it| it(bytes)),
        [gzip_header, surrogates, crc_packet, stack_machine, upgrade, long_run, deep_brackets, port].map(|it| it(bytes)),
        [header_name, percent_escape].map(|it| it(&text)),
        [generic_sentinels, generic_peak, generic_mirror].map(|it| it(&numbers)),
    ));
    bytes.len()
}

fn passing() -> bakeoff::Problem<Vec<u8>, usize> {
    // Some lines need more bytes than that, or other ones.
    let problem = bakeoff::Problem::new("passing").shape("any", |d, _| d.vec(0..=24, |d| d.int(0..=0x80)));
    problem.reference("length", Vec::len).contender("all", |it| all(it))
}

bakeoff::tests!(passing);

#[test]
fn kept_cases() {
    for line in std::fs::read_to_string("target/cases").unwrap().lines() {
        all(&Vec::from_iter(line.split_whitespace().map(|it| it.parse().unwrap())));
    }
}
"#;

fn json(file: &Path) -> Value {
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

fn all(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().unwrap().iter()
}

pub fn compare(folder: &Path) {
    fs::write(folder.join("tests/lines.rs"), TESTS).unwrap();
    let _ = fs::remove_dir_all(folder.join("target/bakeoff"));
    let [_, second] = [(); 2].map(|()| {
        let (mut check, start) = (Command::new(env!("CARGO_BIN_EXE_bakeoff")), Instant::now());
        check.args([
            "check",
            "--test-target=lines",
            "--target-dir=target",
            "--out=target/bakeoff",
        ]);
        assert!(
            check
                .current_dir(folder)
                .stdout(Stdio::null())
                .status()
                .unwrap()
                .success()
        );
        start.elapsed()
    });
    println!("A second run on a passing problem takes {second:.1?} (target: 10 s).");

    let kept = fs::read_dir(folder.join("target/bakeoff/kept/bugs"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    let kept = json(&kept.path());
    let case = |it: &Value| match check::read_recipe(it["choices"].as_str().unwrap()) {
        // The bytes come after the list's length.
        Ok(protocol::Recipe::Tape(values)) => {
            String::from_iter(values[1..].iter().map(|it| format!("{it} "))) + "\n"
        }
        _ => panic!("{it} has no tape"),
    };
    fs::write(
        folder.join("target/cases"),
        String::from_iter(all(&kept["cases"]).map(case)),
    )
    .unwrap();
    let mut cargo = Command::new("cargo");
    cargo.args([
        "llvm-cov",
        "--lcov",
        "--test=lines",
        "--output-path=target/lcov",
        "--",
        "kept_cases",
    ]);
    assert!(cargo.current_dir(folder).status().unwrap().success());

    let (lcov, mut file, mut theirs) = (
        fs::read_to_string(folder.join("target/lcov")).unwrap(),
        "",
        BTreeMap::new(),
    );
    for line in lcov.lines() {
        file = line.strip_prefix("SF:").unwrap_or(file);
        if let Some((number, count)) = line.strip_prefix("DA:").and_then(|it| it.split_once(',')) {
            theirs.insert(
                (Path::new(file).to_owned(), number.parse::<u64>().unwrap()),
                count != "0",
            );
        }
    }
    let (results, mut ours) = (
        json(&folder.join("target/bakeoff/results.json")),
        BTreeMap::new(),
    );
    for file in all(&results["coverage"]["files"]).filter(|it| it["path"] != "tests/lines.rs") {
        let path = folder.join(file["path"].as_str().unwrap());
        ours.extend(
            all(&file["lines"]).filter_map(|it| {
                Some(((path.clone(), it["number"].as_u64()?), it["ran"].as_bool()?))
            }),
        );
    }
    // Ours leaves out the functions that were never entered.
    theirs.retain(|line, ran| {
        line.0.starts_with(folder.join("src")) && (*ran || ours.contains_key(line))
    });
    let differing = Vec::from_iter(
        ours.keys()
            .chain(theirs.keys())
            .filter(|it| ours.get(it) != theirs.get(it)),
    );
    let unreached = ours.values().filter(|it| !**it).count();
    println!(
        "Of {} lines, of which {unreached} never ran, cargo-llvm-cov differs on {differing:?}.",
        ours.len()
    );
}
