//! `cargo bakeoff diff` on published crates, which it takes from the registry.
//!
//! `cargo bench --bench releases -- PART [FILTER]` prints a Markdown table. FILTER is a part of a crate's name.
//!
//! - `tuned`, `held_out`: whether it finds the change that a changelog reports between two releases
//! - `times`: the same for two slowdowns
//! - `benches`: whether it gives a verdict on the benchmarks that five crates come with
//! - `workspace CHECKOUT REVISION`: the same for a workspace, which is at the absolute path CHECKOUT
//! - `libraries`: how much of 30 libraries it calls, and whether it raises a false alarm on any
//! - `waiting`: how long a first run and a later one take

mod refactoring;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use serde_json::Value;

const SEEDS: u64 = 5;

struct Run {
    code: Option<i32>,
    /// The `diff` of its summary.
    diff: Value,
    took: Duration,
    /// The most resident bytes of all its processes together, compilers too.
    peak: usize,
}

fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("releases")
        .join(name);
    fs::create_dir_all(&folder).unwrap();
    // So that Cargo does not take it for a part of this workspace.
    fs::write(folder.join("Cargo.toml"), "[workspace]\nresolver = '2'\n").unwrap();
    folder
}

fn diff(folder: &Path, arguments: &[&str]) -> Run {
    diff_in(folder, folder, arguments)
}

/// Runs in `project`, and writes only in `folder`.
fn diff_in(project: &Path, folder: &Path, arguments: &[&str]) -> Run {
    let (mut command, start) = (Command::new(env!("CARGO_BIN_EXE_bakeoff")), Instant::now());
    let _ = fs::remove_dir_all(folder.join("out"));
    command
        .arg("diff")
        .args(arguments)
        .arg("--out")
        .arg(folder.join("out"))
        .arg("--target-dir")
        .arg(folder.join("target"))
        .current_dir(project);
    let mut child = command
        .stdout(fs::File::create(folder.join("stdout")).unwrap())
        .stderr(fs::File::create(folder.join("stderr")).unwrap())
        .spawn()
        .unwrap();
    let mut peak = 0;
    let status = loop {
        if let Some(status) = child.try_wait().unwrap() {
            break status;
        }
        let all = sys::with_descendants(child.id())
            .into_iter()
            .filter_map(sys::usage);
        peak = peak.max(all.map(|it| it.1).sum());
        thread::sleep(Duration::from_millis(100));
    };
    let mut summary: Value =
        serde_json::from_slice(&fs::read(folder.join("out/summary.json")).unwrap_or_default())
            .unwrap_or_default();
    Run {
        code: status.code(),
        diff: summary["diff"].take(),
        took: start.elapsed(),
        peak,
    }
}

fn all(list: &Value) -> impl Iterator<Item = &Value> + Clone {
    list.as_array().into_iter().flatten()
}

fn main() {
    let words = Vec::from_iter(env::args().skip(1).filter(|it| !it.starts_with('-')));
    let filter = words.get(1).map_or("", String::as_str);
    match words.first().map(String::as_str) {
        Some(part @ ("tuned" | "held_out" | "times")) => pairs(part, filter),
        Some("benches") => benches(filter),
        Some("workspace") => match &words[1..] {
            [checkout, revision] => workspace(Path::new(checkout), revision),
            _ => println!("Name a checkout, and the revision to compare it with."),
        },
        Some("libraries") => libraries(filter),
        Some("waiting") => waiting(),
        _ => println!(
            "Name a part: tuned, held_out, times, benches, workspace, libraries or waiting."
        ),
    }
}

/// The pairs of a part: the crate, both versions, and the item that has changed.
fn listed(part: &str, filter: &str) -> Vec<[&'static str; 4]> {
    let words = |line: &'static str| {
        let mut words = line.strip_prefix(part)?.trim().splitn(4, ' ');
        Some([(); 4].map(|()| words.next().unwrap_or_default()))
    };
    let all = include_str!("pairs.txt").lines().filter_map(words);
    all.filter(|it| it[0].contains(filter)).collect()
}

const VERDICTS: &str = "| project | sides | timed | in packages | regressed | not timed | exit code | seconds |\n|---|---|--:|--:|--:|--:|--:|--:|";

/// A row of [`VERDICTS`].
fn print_verdict(name: &str, [old, new]: [&str; 2], run: &Run) {
    let own = all(&run.diff["times"]).filter(|it| it["source"] != "generated");
    println!(
        "| {name} | {old} → {new} | {} | {} | {} | {} | {:?} | {:.0} |",
        own.clone().count(),
        BTreeSet::from_iter(own.clone().map(|it| it["package"].as_str())).len(),
        own.filter(|it| it["regressed"] == true).count(),
        all(&run.diff["untimed"]).count(),
        run.code,
        run.took.as_secs_f64()
    );
}

fn benches(filter: &str) {
    println!("{VERDICTS}");
    for [name, old, new, _] in listed("benches", filter) {
        let run = diff(
            &folder(name),
            &[&format!("{name}@{old}"), &format!("{name}@{new}")],
        );
        print_verdict(name, [old, new], &run);
    }
}

/// Cargo publishes each member of a workspace alone, so a whole one has to come from a checkout.
fn workspace(checkout: &Path, revision: &str) {
    let status = || {
        let mut git = Command::new("git");
        git.args(["status", "--porcelain=2", "--branch", "--ignored"]);
        let output = git.current_dir(checkout).output();
        let output = output.ok().filter(|it| it.status.success());
        output.expect("the absolute path of a git checkout").stdout
    };
    let before = status();
    let run = diff_in(checkout, &folder("workspace"), &[revision]);
    println!("{VERDICTS}");
    print_verdict(&checkout.display().to_string(), [revision, "."], &run);
    assert!(status() == before, "the checkout was changed");
}

/// A change is found if a failing one is in the reported item, or calls it.
fn pairs(part: &str, filter: &str) {
    println!(
        "| crate | releases | item | found | failing changes | seconds |\n|---|---|---|---|--:|--:|"
    );
    let (mut found, mut count) = (0, 0);
    for [name, old, new, item] in listed(part, filter) {
        let [old_build, new_build] = [old, new].map(|it| format!("{name}@{it}"));
        let flag = match part {
            "times" => &format!("--only={item}"),
            _ => "--check-only",
        };
        let run = diff(&folder(name), &[&old_build, &new_build, flag]);
        let failing = all(&run.diff["changes"]).filter(|it| it["minor"] == false);
        let is_it = |it: &Value| it.as_str().is_some_and(|it| it.contains(item));
        let is_found = match part {
            "times" => all(&run.diff["times"]).any(|it| {
                it["source"] == "generated" && it["regressed"] == true && is_it(&it["name"])
            }),
            _ => failing
                .clone()
                .any(|it| all(&it["calls"]).chain(all(&it["also"])).any(is_it)),
        };
        (found, count) = (found + usize::from(is_found), count + 1);
        let verdict = if is_found {
            "yes"
        } else if run.code == Some(2) {
            "**error**"
        } else {
            "**no**"
        };
        println!(
            "| {name} | {old} → {new} | `{item}` | {verdict} | {} | {:.0} |",
            failing.count(),
            run.took.as_secs_f64()
        );
    }
    println!("\nIt finds {found} of {count}.");
}

/// The source of the old side of the last run in `folder`, without its dev-dependencies.
fn source(folder: &Path) -> PathBuf {
    folder.join("target/bakeoff-diff/old/target/package/source")
}

fn libraries(filter: &str) {
    println!(
        "| library | items | compared | false alarms with itself | with a refactoring |\n|---|--:|--:|--:|--:|"
    );
    let (mut totals, mut shares) = ([0; 4], Vec::new());
    for release in include_str!("libraries.txt")
        .lines()
        .filter(|it| it.contains(filter))
    {
        let folder = folder(release);
        // Its own benchmarks would take most of the time, and `suites` has such.
        diff(
            &folder,
            &[release, release, "--only=nothing", "--check-only"],
        );
        for name in ["plain", "refactored"] {
            let _ = fs::remove_dir_all(folder.join(name));
        }
        (builds::entries(&source(&folder)).iter()).for_each(|it| {
            sys::files::replace(
                &folder.join("plain").join(it),
                fs::read(source(&folder).join(it)).unwrap(),
            )
            .unwrap()
        });
        let manifest = folder.join("plain/Cargo.toml");
        fs::write(
            &manifest,
            fs::read_to_string(&manifest).unwrap() + "\n[workspace]\n",
        )
        .unwrap();
        refactoring::copy(&folder.join("plain"), &folder.join("refactored"));
        let [itself, refactored] = ["./plain", "./refactored"].map(|new| {
            Vec::from_iter((1..=SEEDS).map(|seed| {
                let run = diff(&folder, &["./plain", new, &format!("--seed={seed}")]);
                if run.code != Some(0) {
                    eprintln!(
                        "{release} against {new}, seed {seed}:\n{:.2000}",
                        fs::read_to_string(folder.join("stdout")).unwrap()
                    );
                }
                run
            }))
        });
        let items = all(&refactored[0].diff["items"]);
        let row = [
            items.clone().count(),
            items.filter(|it| it["status"] == "same").count(),
        ];
        let is_slower = |it: &Run| all(&it.diff["times"]).any(|it| it["speed"] == "slower");
        let alarms = [
            itself
                .iter()
                .filter(|it| it.code != Some(0) || is_slower(it))
                .count(),
            refactored.iter().filter(|it| it.code != Some(0)).count(),
        ];
        println!(
            "| {release} | {} | {} | {} | {} |",
            row[0], row[1], alarms[0], alarms[1]
        );
        totals
            .iter_mut()
            .zip([row, alarms].concat())
            .for_each(|(total, it)| *total += it);
        shares.push(100.0 * row[1] as f64 / row[0].max(1) as f64);
    }
    let (whole, mean) = (
        100.0 * totals[1] as f64 / totals[0] as f64,
        shares.iter().sum::<f64>() / shares.len() as f64,
    );
    println!(
        "\nIt compares {whole:.0}% of {} items, and {mean:.0}% of a library's on average (target: 80%).",
        totals[0]
    );
    println!(
        "Of {} runs each, {} with itself and {} with a refactoring raise a false alarm (target: 0).",
        SEEDS as usize * shares.len(),
        totals[2],
        totals[3]
    );
}

fn waiting() {
    let criterion = folder("criterion");
    let _ = fs::remove_dir_all(criterion.join("target"));
    let manifest = "[workspace]\n[package]\nname = 'it'\nedition = '2021'\n[lib]\npath = 'lib.rs'\n[dependencies]\ncriterion = '0.8'\n";
    fs::write(criterion.join("Cargo.toml"), manifest)
        .and_then(|()| fs::write(criterion.join("lib.rs"), ""))
        .unwrap();
    let cargo = |words: &[&str]| {
        assert!(
            Command::new("cargo")
                .args(words)
                .current_dir(&criterion)
                .status()
                .unwrap()
                .success()
        )
    };
    cargo(&["fetch", "--quiet"]);
    let start = Instant::now();
    cargo(&["build", "--release", "--quiet", "--target-dir=target"]);
    println!("A cold build of criterion takes {:.0?}.", start.elapsed());
    // SAFETY: there is no other thread.
    unsafe { env::set_var("BAKEOFF_CACHE", criterion.join("target/cache")) };
    for (old, new) in [
        ("semver@1.0.22", "semver@1.0.23"),
        ("indexmap@2.5.0", "indexmap@2.6.0"),
    ] {
        let folder = folder("waiting");
        let _ = (
            fs::remove_dir_all(folder.join("target")),
            fs::remove_dir_all(folder.join("edited")),
        );
        let first = diff(&folder, &[old, new]);
        refactoring::copy(&source(&folder), &folder.join("edited"));
        let manifest = folder.join("edited/Cargo.toml");
        fs::write(
            &manifest,
            fs::read_to_string(&manifest).unwrap() + "\n[workspace]\n",
        )
        .unwrap();
        let (later, items) = (
            diff(&folder, &[old, "./edited"]),
            all(&first.diff["items"]).count(),
        );
        println!(
            "{old}, of {items} items: a first run takes {:.0?}, and one after an edit {:.0?} and {} MiB.",
            first.took,
            later.took,
            later.peak >> 20
        );
    }
    println!(
        "The first run on semver also builds what generated calls need. Its targets are criterion's time and 30 s, and then 30 s."
    );
}
