//! How soon the search by coverage finds small bugs, beside a plain libFuzzer target. It needs cargo-fuzz.
//!
//! `cargo bench --bench guided -- [FILTER]...` prints a Markdown table. A FILTER is a substring of
//! `TOOL/SET/BUG`, as in `check/tuned/frame`. `bakeoff::fuzz` is not run on a bug that the plain target
//! never finds. The filter `lines` holds the reported lines against those of cargo-llvm-cov, which it needs.

// So that the files of the crate that it builds are linted.
extern crate self as bugs;
#[path = "crate/lib.rs"]
mod library;
#[allow(dead_code, reason = "it is only linted here")]
#[path = "crate/plain.rs"]
mod plain;
#[allow(dead_code, unused_imports, reason = "it is only linted here")]
#[path = "crate/problems.rs"]
mod problems;

mod lines;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs, thread};

use library::{held_out, tuned};

const SEEDS: usize = 10;
const FUZZED_SECONDS: u32 = 30;
const TOOLS: [&str; 3] = ["plain", "fuzz", "check"];

macro_rules! names {
    ($($input:ident $set:ident::$bug:ident,)*) => { [$((stringify!($set), stringify!($bug))),*] };
}

fn main() {
    let filters = Vec::from_iter(env::args().skip(1).filter(|it| !it.starts_with('-')));
    let is_wanted = |name: String| filters.is_empty() || filters.iter().any(|it| name.contains(it));
    let folder = build();
    if filters == ["lines"] {
        return lines::compare(&folder);
    }
    println!("Seeds that find it, and their median time.\n");
    println!(
        "| set | bug | plain libFuzzer | `bakeoff::fuzz` | `cargo bakeoff check` |\n|---|---|--:|--:|--:|"
    );
    let mut common = [const { Vec::new() }; 4];
    for (set, bug) in with_bugs!(names) {
        let (mut is_beyond_fuzzers, mut until_shrunk) = (false, Vec::new());
        let times = TOOLS.map(|tool| match is_wanted(format!("{tool}/{set}/{bug}")) {
            true if tool == "check" => {
                let until_met;
                (until_met, until_shrunk) = (1..=SEEDS)
                    .map(|seed| check(&folder, bug, seed).into())
                    .unzip();
                Some(until_met)
            }
            true if !is_beyond_fuzzers => {
                let times = on_all_cores(|seed| fuzz(&folder, tool, bug, seed));
                is_beyond_fuzzers = times.iter().all(|it| it.is_infinite());
                Some(times)
            }
            _ => None,
        });
        let cell = |times: &Option<Vec<f64>>| match times {
            Some(times) => format!(
                "{} ({:.0} ms)",
                times.iter().filter(|it| it.is_finite()).count(),
                median(times)
            )
            .replace(" (inf ms)", ""),
            None => String::new(),
        };
        if times.iter().any(Option::is_some) {
            println!(
                "| {set} | {bug} | {} |",
                times.each_ref().map(cell).join(" | ")
            );
        }
        if let [Some(plain), Some(fuzz), Some(check)] = &times
            && median(plain).is_finite()
        {
            (common.iter_mut().zip([plain, fuzz, check, &until_shrunk]))
                .for_each(|(all, more)| all.extend(more));
        }
    }
    if !common[0].is_empty() {
        let [plain, fuzz, check, shrunk] = common.map(|it: Vec<f64>| median(&it));
        println!(
            "\nOver the bugs that the plain target finds in most seeds, its median is {plain:.0} ms."
        );
        println!(
            "That of `bakeoff::fuzz` is {:.2} times that (target: 3), and that of `check` {:.2} times (target: 0.5).",
            fuzz / plain,
            check / plain
        );
        println!(
            "Until `check` has also shrunk and saved the failure, it is {:.2} times.",
            shrunk / plain
        );
    }
}

fn median(times: &[f64]) -> f64 {
    let mut times = times.to_vec();
    times.sort_by(f64::total_cmp);
    times[(times.len() - 1) / 2].midpoint(times[times.len() / 2])
}

/// A fuzzer has one thread, so each core takes other seeds.
fn on_all_cores(run: impl Fn(usize) -> f64 + Sync) -> Vec<f64> {
    let (cores, run) = (thread::available_parallelism().map_or(1, usize::from), &run);
    thread::scope(|scope| {
        let share =
            |first| scope.spawn(move || Vec::from_iter((first..=SEEDS).step_by(cores).map(run)));
        let all = Vec::from_iter((1..=cores).map(share));
        all.into_iter().flat_map(|it| it.join().unwrap()).collect()
    })
}

/// Writes the crate of the bugs, and builds its fuzz targets.
fn build() -> PathBuf {
    let (own, folder) = (
        Path::new(env!("CARGO_MANIFEST_DIR")),
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("guided"),
    );
    let write = |name: &str, text: &str| {
        if fs::read_to_string(folder.join(name)).ok().as_deref() != Some(text) {
            sys::files::replace(&folder.join(name), text).unwrap();
        }
    };
    let read =
        |name: &str| fs::read_to_string(own.join("benches/guided/crate").join(name)).unwrap();
    let bakeoff = format!(
        "bakeoff = {{ path = {:?}, default-features = false }}",
        own.with_file_name("harness")
    );
    let package = |name| {
        format!("[workspace]\n[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2024'\n")
    };
    write(
        "Cargo.toml",
        &format!("{}[dev-dependencies]\n{bakeoff}", package("bugs")),
    );
    ["lib.rs", "tuned.rs", "held_out.rs"]
        .iter()
        .for_each(|it| write(&format!("src/{it}"), &read(it)));
    write("tests/problems.rs", &read("problems.rs"));
    let mut manifest = format!(
        "{}metadata.cargo-fuzz = true\n[dependencies]\nlibfuzzer-sys = '0.4'\nbugs.path = '..'\n{bakeoff}\n",
        package("targets")
    );
    for (name, module) in [("plain", "plain.rs"), ("fuzz", "problems.rs")] {
        manifest += &format!("[[bin]]\nname = '{name}'\npath = '{name}.rs'\n");
        let target = "static TARGET: std::sync::LazyLock<fn(&[u8])> = std::sync::LazyLock::new(|| all::target(&std::env::var(\"BUG\").unwrap()));";
        write(
            &format!("fuzz/{name}.rs"),
            &format!(
                "#![no_main]\nmod all {{\n{}}}\n{target}\nlibfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));",
                read(module)
            ),
        );
    }
    write("fuzz/Cargo.toml", &manifest);
    for lockfile in ["Cargo.lock", "fuzz/Cargo.lock"]
        .map(|it| folder.join(it))
        .iter()
        .filter(|it| !it.exists())
    {
        fs::copy(own.with_file_name("Cargo.lock"), lockfile).unwrap();
    }
    let mut cargo = Command::new("cargo");
    cargo.args([
        "fuzz",
        "build",
        "--sanitizer=none",
        "--target-dir=fuzz/target",
    ]);
    assert!(cargo.current_dir(&folder).status().unwrap().success());
    folder
}

/// The milliseconds from the first line of stderr that has `start` to the first that has each of `ends`.
fn time<const N: usize>(command: &mut Command, start: &str, ends: [&str; N]) -> [f64; N] {
    let scratch = tempfile::tempdir().unwrap();
    command
        .env("BAKEOFF_REGRESSIONS", scratch.path())
        .env("RUST_BACKTRACE", "0");
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap())
        .split(b'\n')
        .map(Result::unwrap);
    let has = |line: &[u8], text: &str| String::from_utf8_lossy(line).contains(text);
    assert!(lines.any(|it| has(&it, start)), "{command:?} did not start");
    let (begun, mut line) = (Instant::now(), Some(Vec::new()));
    let times = ends.map(|end| {
        line = line
            .take()
            .into_iter()
            .chain(&mut lines)
            .find(|it| has(it, end));
        line.as_ref()
            .map_or(f64::INFINITY, |_| begun.elapsed().as_secs_f64() * 1e3)
    });
    child.kill().and_then(|()| child.wait()).unwrap();
    times
}

fn fuzz(folder: &Path, target: &str, bug: &str, seed: usize) -> f64 {
    let mut builds = fs::read_dir(folder.join("fuzz/target"))
        .unwrap()
        .map(|it| it.unwrap().path().join("release").join(target));
    let (mut fuzzer, scratch) = (
        Command::new(builds.find(|it| it.exists()).unwrap()),
        tempfile::tempdir().unwrap(),
    );
    fuzzer.args([
        format!("-seed={seed}"),
        format!("-max_total_time={FUZZED_SECONDS}"),
    ]);
    time(
        fuzzer
            .env("BUG", bug)
            .env("CARGO_MANIFEST_DIR", folder)
            .current_dir(&scratch),
        "Seed: ",
        ["wrong-answer"],
    )[0]
}

/// The time until it meets the failure, which is where a plain target ends, and until it has shrunk it.
fn check(folder: &Path, bug: &str, seed: usize) -> [f64; 2] {
    // Each seed starts from nothing.
    let _ = fs::remove_dir_all(folder.join("target/bakeoff"));
    let mut command = Command::new(env!("CARGO_BIN_EXE_bakeoff"));
    command.args([
        "check",
        &format!("{bug}/"),
        "--target-dir=target",
        "--out=target/bakeoff",
        &format!("--seed={seed}"),
    ]);
    time(
        command.current_dir(folder),
        &format!("seed {seed}"),
        ["wrong-answer", "Found: "],
    )
}
