//! A gate, in a crate of its own: on unchanged code, on code that was only moved within its
//! file, and on 15% more work.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use serde_json::Value;

use crate::lab::{Lab, beside_busy_loops, items, json, succeed};

const RUNS: u64 = 100;
const KERNELS: u64 = 4;

/// So many runs share an order of the source, and with it their layouts.
const RUNS_OF_AN_ORDER: u64 = 5;

/// An input has 23 parts, of which the commit works on 20.
const USUAL: usize = 20;
const MORE: usize = 23;

const BENCH: &str = r#"
fn kernel<const K: usize>() -> bakeoff::Problem<Vec<u32>, u64> {
    bakeoff::Problem::new(["hash", "branch", "sort", "boxes"][K])
        .shape("random", |d, n| d.vec(n, |d| d.any::<u32>()))
        .sizes([2_300])
        .check_up_to(16)
        .reference("kernel", |words| subject::run(K, words))
        // Without `--against`, a contender that is alone needs a checker.
        .checker(|words, &output| match output == subject::run(K, words) {
            true => Ok(()),
            false => Err("another call gave another output".into()),
        })
}
bakeoff::main!(kernel::<0>, kernel::<1>, kernel::<2>, kernel::<3>);
"#;

/// The kernels, in the order of this seed, and a function that answers for the first part alone.
fn library(order: Option<u64>, parts: usize) -> String {
    let run = format!(
        "pub fn run(kernel: usize, words: &[u32]) -> u64 {{
            let parts = words.chunks((words.len() / {MORE}).max(1)).take(black_box({parts}));
            parts.map(|part| black_box(kernels::<0>()[kernel](part))).reduce(|first, _| first).unwrap_or(0)
        }}"
    );
    let mut items = Vec::from_iter(
        include_str!("kernels.rs")
            .split("\n\n")
            .skip(1)
            .chain([&*run]),
    );
    if let Some(seed) = order {
        items.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
    }
    items.join("\n\n")
}

/// A repository with one commit, outside this one and its flags.
fn new_crate(folder: &Path) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("");
    let manifest = format!(
        "package = {{ name = 'subject', edition = '2024' }}
        dev-dependencies.bakeoff.path = {:?}
        bench = [{{ name = 'kernels', harness = false }}]",
        root.join("harness")
    );
    let lockfile = fs::read_to_string(root.join("Cargo.lock")).expect("our lockfile");
    let library = library(None, USUAL);
    for (name, text) in [
        ("Cargo.toml", &*manifest),
        ("Cargo.lock", &lockfile),
        ("src/lib.rs", &library),
        ("benches/kernels.rs", BENCH),
    ] {
        let path = folder.join(name);
        fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| fs::write(path, text))
            .expect("a scratch file");
    }
    for arguments in [
        "init",
        "add .",
        "-c user.name=calibration -c user.email= commit --no-gpg-sign -m kernels",
    ] {
        succeed(
            Command::new("git")
                .args(arguments.split(' '))
                .current_dir(folder),
        );
    }
}

/// A run's summary.
fn run(lab: &Lab, folder: &Path, seed: u64, gate: [&str; 2]) -> Value {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["bench", "--bench", "kernels", "--"]).args(gate);
    // So that only times can fail a run, and nothing excuses one.
    cargo.args(["--no-criterion", "--no-instructions", "--no-worst-case"]);
    cargo.args(["--seed", &seed.to_string(), "--out"]);
    cargo
        .arg(lab.folder())
        .current_dir(folder)
        .env("BAKEOFF_CASES", "200");
    cargo.env(
        "CARGO_TARGET_DIR",
        PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("calibration"),
    );
    let output = cargo.output().expect("Cargo starts");
    assert!(
        matches!(output.status.code(), Some(0 | 1)),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let summary = json(&lab.folder().join("summary.json"));
    assert_eq!(
        output.status.success(),
        items(&summary["regressions"]).is_empty(),
        "{summary}"
    );
    summary
}

/// `gate` is its flag, with that flag's value.
pub fn calibrate(lab: &mut Lab, gate: [&str; 2]) {
    let (key, folder) = (&gate[0][2..], lab.folder().join(gate[1]));
    new_crate(&folder);
    if key == "baseline" {
        run(lab, &folder, 0, ["--save-baseline", gate[1]]);
    }
    let runs = |lab: &Lab, count: u64, is_moved: bool, parts: usize| {
        let each = |seed| {
            if seed % RUNS_OF_AN_ORDER == 0 {
                let text = library(is_moved.then_some(seed / RUNS_OF_AN_ORDER), parts);
                fs::write(folder.join("src/lib.rs"), text).expect("a scratch file");
            }
            let summary = run(lab, &folder, seed, gate);
            assert_eq!(
                items(&summary[key]["times"]).len() as u64,
                KERNELS,
                "{summary}"
            );
            summary
        };
        beside_busy_loops(1, || Vec::from_iter((0..count).map(each)))
    };
    for (what, is_moved, most) in [("unchanged", false, 0), ("moved", true, 1)] {
        let runs = runs(lab, RUNS, is_moved, USUAL);
        let failed = runs.iter().filter(|it| it["passed"] == false).count();
        lab.score(
            &format!("{what} code fails, of {RUNS} runs"),
            failed,
            &format!("at most {most}"),
            failed <= most,
        );
        let times = runs.iter().flat_map(|it| items(&it[key]["times"]));
        let counts = ["same", "undecided", "faster", "slower"].map(|speed| {
            format!(
                "{} {speed}",
                times.clone().filter(|it| it["speed"] == speed).count()
            )
        });
        println!("  its times: {}", counts.join(", "));
    }
    let runs = runs(lab, RUNS / KERNELS, true, MORE);
    let regressions = runs.iter().flat_map(|it| items(&it["regressions"]));
    let caught = regressions.filter(|it| it["metric"] == "time").count();
    lab.score(
        &format!("15% more work is a slower time, of {RUNS}"),
        caught,
        "at least 95",
        caught >= 95,
    );
}
