//! `cargo bakeoff diff` and `bisect` on a suite of 20 criterion benchmarks, beside a busy loop.
//!
//! `cargo bench --bench suites -- PART [TRIALS [OTHERS]]`:
//!
//! - `gate`: how often moved code fails, and how often 15% more work in one benchmark does
//! - `criterion`: the same for criterion's own baselines, at its default settings. They take 20 s a benchmark, so
//!   OTHERS limits how many run besides the slower one. That can only spare criterion false alarms.
//! - `bisect`: the search among 30 commits, beside `git bisect run` with `diff`

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use serde_json::Value;

const COMMITS: usize = 30;

/// Four kinds of work. `padding` moves the code, and the benchmark that is `slowed` does 15% more.
fn library(padding: usize, slowed: Option<usize>, limit: u32) -> String {
    let mut text = format!(
        "use std::hint::black_box;
        pub fn limit(x: u32) -> u32 {{ x.min({limit}) }}
        #[doc(hidden)] #[inline(never)] pub fn padding() {{ {} }}
        #[inline(never)] fn hash(n: u64) -> u64 {{ (0..n).fold(7, |h: u64, it| (h ^ it).wrapping_mul(0x100000001b3).rotate_left(5)) }}
        #[inline(never)] fn filter(n: u64) -> u64 {{ (0..n).filter(|&it| black_box(it.wrapping_mul(0x9e3779b97f4a7c15) >> 61) < 3).sum() }}
        #[inline(never)] fn sort(n: u64) -> u64 {{ (0..n / 20).map(|seed| {{ let mut all = [0; 20].map(|_: u8| black_box(seed)); all.iter_mut().zip(0..).for_each(|(it, i)| *it = (*it + i).wrapping_mul(0x9e3779b97f4a7c15)); all.sort(); all[0] >> 9 }}).sum() }}
        #[inline(never)] fn allocate(n: u64) -> u64 {{ (0..n).map(|it| *black_box(Box::new(it))).sum() }}\n",
        "black_box(0_u64); ".repeat(padding)
    );
    for number in 0..20 {
        let (kind, size) = (
            ["hash", "filter", "sort", "allocate"][number % 4],
            400 << (number / 4),
        );
        let size = if slowed == Some(number) {
            size * 115 / 100
        } else {
            size
        };
        text += &format!(
            "#[doc(hidden)] pub fn work_{number}() -> u64 {{ {kind}(black_box({size})) }}\n"
        );
    }
    text
}

struct Suite(PathBuf);

impl Suite {
    fn new() -> Self {
        let suite = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join("suite"));
        let _ = fs::remove_dir_all(suite.0.join(".git"));
        let benches =
            String::from_iter((0..20).map(|it| {
                format!("c.bench_function(\"work_{it:02}\", |b| b.iter(it::work_{it}));")
            }));
        suite.write("Cargo.toml", "[workspace]\n[package]\nname = 'it'\nedition = '2021'\n[lib]\nbench = false\n[[bench]]\nname = 'all'\nharness = false\n[dev-dependencies]\ncriterion = '0.8'\n");
        suite.write("benches/all.rs", &format!("fn all(c: &mut criterion::Criterion) {{ it::padding(); {benches} }}\ncriterion::criterion_group!(benches, all);\ncriterion::criterion_main!(benches);"));
        suite.write(".gitignore", "target\n");
        suite.run("git", "init");
        suite.commit(&library(0, None, 100));
        suite.run("git", "tag good");
        suite
    }

    fn write(&self, name: &str, text: &str) {
        sys::files::replace(&self.0.join(name), text).unwrap();
    }

    fn run(&self, program: &str, words: &str) -> Output {
        let mut command = Command::new(program);
        command
            .args(words.split(' '))
            .current_dir(&self.0)
            .env_remove("BAKEOFF_OUT")
            .env("CARGO_TARGET_DIR", self.0.join("target"));
        command.output().unwrap()
    }

    fn commit(&self, library: &str) -> String {
        self.write("src/lib.rs", library);
        self.run("git", "add --all");
        self.run(
            "git",
            "-c user.name=bench -c user.email= commit --allow-empty --message=next",
        );
        String::from_utf8(self.run("git", "rev-parse HEAD").stdout)
            .unwrap()
            .trim()
            .to_owned()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.0.join(name)).unwrap()).unwrap()
    }

    fn bakeoff(&self, words: &str) -> (Value, Duration) {
        let start = Instant::now();
        self.run(env!("CARGO_BIN_EXE_bakeoff"), words);
        (self.json("target/bakeoff/summary.json"), start.elapsed())
    }
}

/// One comparison of the suite with a copy that is moved, and in which one benchmark does more work.
struct Trial {
    number: usize,
    slowed: usize,
}

impl Trial {
    fn library(&self) -> String {
        library(1 + self.number, Some(self.slowed), 100)
    }
}

fn name(number: usize) -> String {
    format!("work_{:02}", number % 20)
}

/// `compare` names the benchmarks that fail by each of the `rules`, and says how long that took without builds.
fn gate<const N: usize>(
    trials: usize,
    rules: [&str; N],
    compare: impl Fn(&Trial) -> ([Vec<String>; N], Duration) + Sync,
) {
    let (mut caught, mut alarms, mut took) = ([0; N], [0; N], Duration::ZERO);
    let run_trials = || {
        for number in 0..trials {
            // The other 19 are only moved, so each trial answers both questions.
            let slowed = number * 7 % 20;
            let (failed, time) = compare(&Trial { number, slowed });
            let slowed = name(slowed);
            for (rule, names) in failed.iter().enumerate() {
                caught[rule] += usize::from(names.contains(&slowed));
                alarms[rule] += usize::from(names.iter().any(|it| *it != slowed));
            }
            took += time;
            eprintln!("Trial {number} slowed {slowed}, and these failed: {failed:?}");
        }
    };
    thread::scope(|scope| {
        let running = scope.spawn(run_trials);
        while !running.is_finished() {
            std::hint::black_box(())
        }
    });
    for (index, rule) in rules.iter().enumerate() {
        println!(
            "{rule}: of {trials} trials, 15% more work is caught in {} (target: 95%), and moved code fails {} (target: 1%).",
            caught[index], alarms[index]
        );
    }
    println!(
        "A comparison takes {:.1?}, builds aside.",
        took / trials as u32
    );
}

fn by_diff(suite: &Suite, trial: &Trial) -> ([Vec<String>; 1], Duration) {
    suite.write("src/lib.rs", &trial.library());
    suite.bakeoff("diff --only=nothing");
    let (summary, took) = suite.bakeoff(&format!("diff --only=work_ --seed={}", trial.number));
    let times = summary["diff"]["times"].as_array().unwrap().iter();
    let regressed = times.filter(|it| it["regressed"] == true);
    let names = regressed.map(|it| it["name"].as_str().unwrap().to_owned());
    ([names.collect()], took)
}

/// What criterion calls regressed, and what it would with a noise threshold of 10%, as `diff` has.
fn by_criterion(suite: &Suite, trial: &Trial, others: usize) -> ([Vec<String>; 2], Duration) {
    let names = Vec::from_iter((0..=others).map(|it| name(trial.slowed + it)));
    let mut took = Duration::ZERO;
    let mut bench = |library: &str, flag: &str| {
        suite.write("src/lib.rs", library);
        suite.run("cargo", "bench --no-run");
        let (words, start) = (
            format!("bench -- --noplot {flag} old {}", names.join("|")),
            Instant::now(),
        );
        let output = suite.run("cargo", &words);
        took += start.elapsed();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    bench(&library(0, None, 100), "--save-baseline");
    let said = bench(&trial.library(), "--baseline");
    assert_eq!(said.matches("change:").count(), names.len(), "{said}");

    let regressed = (said.split("work_").skip(1)).filter(|it| it.contains("has regressed"));
    let regressed = Vec::from_iter(regressed.map(|it| format!("work_{it:.2}")));
    // Criterion holds its threshold against the lower bound of the change in the mean.
    let is_past_a_tenth = |name: &&String| {
        let change = suite.json(&format!("target/criterion/{name}/change/estimates.json"));
        let least = &change["mean"]["confidence_interval"]["lower_bound"];
        least.as_f64().unwrap() > 0.1
    };
    let past_a_tenth = regressed.iter().filter(is_past_a_tenth).cloned().collect();
    ([regressed, past_a_tenth], took)
}

fn bisect(suite: &Suite) {
    for (kind, flags) in [("an answer", "--check-only"), ("a time", "--only=work_")] {
        suite.run("git", "reset --hard good");
        let (slowed, limit) = if kind == "a time" {
            (Some(5), 100)
        } else {
            (None, 99)
        };
        let commits = Vec::from_iter((0..COMMITS).map(|it| {
            suite.commit(&if it < 11 {
                library(it, None, 100)
            } else {
                library(it, slowed, limit)
            })
        }));
        suite.bakeoff(&format!("diff good {flags} --budget=0.1"));
        let (summary, ours) = suite.bakeoff(&format!("bisect good {flags}"));
        let start = Instant::now();
        suite.run("git", "bisect start HEAD good");
        let said = suite
            .run(
                "git",
                &format!(
                    "bisect run {} diff good {flags}",
                    env!("CARGO_BIN_EXE_bakeoff")
                ),
            )
            .stdout;
        let (theirs, is_theirs_right) = (
            start.elapsed(),
            String::from_utf8_lossy(&said).contains(&format!("{} is the first bad", commits[11])),
        );
        suite.run("git", "bisect reset");
        let is_right = summary["bisect"]["commit"] == commits[11];
        println!(
            "For {kind}, `bisect` takes {ours:.0?} (right: {is_right}), and `git bisect run` {theirs:.0?} (right: {is_theirs_right})."
        );
    }
}

fn main() {
    let words = Vec::from_iter(env::args().skip(1).filter(|it| !it.starts_with('-')));
    let number = |index: usize, default: usize| {
        (words.get(index)).map_or(default, |it| it.parse().expect("a number"))
    };
    let (suite, trials, others) = (Suite::new(), number(1, 100), number(2, 19).min(19));
    match words.first().map(String::as_str) {
        Some("gate") => gate(trials, ["diff"], |trial| by_diff(&suite, trial)),
        Some("criterion") => gate(trials, ["By default", "From 10%"], |trial| {
            by_criterion(&suite, trial, others)
        }),
        Some("bisect") => bisect(&suite),
        _ => println!("Name a part: gate, criterion or bisect."),
    }
}
