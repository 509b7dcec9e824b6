//! `cargo bakeoff diff` on a project's own criterion and divan benchmarks.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::repository::{Ended, Repository, package};

const LIBRARY: &str = "#[inline(never)]
    fn spin(count: u64) -> u64 { (0..count).fold(1, |a, b| std::hint::black_box(a ^ b)) }
    #[doc(hidden)] pub fn work(count: u64) -> u64 { spin(count * 1) }
    #[doc(hidden)] pub fn steady(count: u64) -> u64 { spin(count) }
    #[doc(hidden)] pub fn fragile() { assert!(true, \"broken\") }
    #[doc(hidden)] pub fn stuck() { while false {} }";

fn project(dependency: &str, bench: &str) -> Repository {
    let it = Repository::new("");
    let rest =
        format!("[[bench]]\nname = 'own'\nharness = false\n[dev-dependencies]\n{dependency}");
    it.write("Cargo.toml", &package("it", &rest))
        .write("src/lib.rs", LIBRARY)
        .write("benches/own.rs", bench)
        .commit();
    it
}

fn regressed(ended: &Ended) -> Vec<String> {
    let summary = ended.summary();
    let all = summary["diff"]["times"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["regressed"] == true);
    let mut names = Vec::from_iter(
        all.map(|it: &Value| format!("{} {}", it["source"], it["name"]).replace('"', "")),
    );
    names.sort();
    names
}

/// Code for a bench, which notes in `log` each core that a side asks to be moved to.
fn noting_cores(log: &Path) -> String {
    format!(
        r#"#[unsafe(no_mangle)] extern "C" fn sched_setaffinity(_: i32, _: usize, cores: &[u8; 128]) -> i32 {{
            let side = if env!("CARGO_MANIFEST_DIR").contains("old-benches") {{ "old" }} else {{ "new" }};
            let mut log = std::fs::File::options().append(true).open({log:?}).unwrap();
            std::io::Write::write_all(&mut log, format!("{{side}} {{cores:?}}\n").as_bytes()).map_or(-1, |()| 0)
        }}"#
    )
}

fn assert_both_sides_share_their_cores(log: &Path) {
    let log = fs::read_to_string(log).unwrap();
    let [old, new] = ["old", "new"]
        .map(|side| Vec::from_iter(log.lines().filter_map(|it| it.strip_prefix(side))));
    assert!(!old.is_empty() && old == new);
}

fn worsen(it: &Repository) -> Ended {
    it.edit("src/lib.rs", "count * 1", "count * 3")
        .edit("src/lib.rs", "assert!(true", "assert!(false")
        .edit("src/lib.rs", "while false", "while true");
    it.edit("benches/own.rs", "older", "newer");
    let ended = it
        .bakeoff("diff --fail-above 50")
        .exits(1)
        .says("fragile, since at `.` it panics (broken)")
        .says("stuck, since at `.` it hangs");
    ended
        .says("each of older/0, older/1,")
        .says("older/5 and 3 more, since only `HEAD` has it")
        .says("newer/5 and 3 more, since only `.` has it")
        .says("own source has changed too")
        .says("instructions in it::spin")
}

#[test]
fn those_of_the_oldest_and_the_newest_criterion_are_timed_whatever_their_groups_ask_for() {
    let bench = r#"use criterion::*;
        fn all(c: &mut Criterion) {
            c.bench_function("fragile", |b| b.iter(it::fragile));
            c.bench_function("stuck", |b| b.iter(it::stuck));
            let mut group = c.benchmark_group("work");
            group.measurement_time(std::time::Duration::from_secs(600)).throughput(Throughput::Elements(9));
            group.bench_with_input(BenchmarkId::new("plain", 900), &900, |b, &n| b.iter(|| it::work(n)));
            group.bench_function("batched", |b| b.iter_batched(|| 500, it::work, BatchSize::SmallInput));
            group.bench_function("custom", |b| b.iter_custom(|n| { let start = std::time::Instant::now(); it::work(100 * n); start.elapsed() }));
            group.finish();
            c.bench_function("steady", |b| b.iter(|| it::steady(900)));
            (0..9).for_each(|it| _ = c.bench_function(&format!("older/{it}"), |b| b.iter(|| 1)));
        }
        criterion_group!(benches, all);
        criterion_main!(benches);"#;
    for version in ["0.3", "0.8"] {
        let log = tempfile::NamedTempFile::new().unwrap();
        let it = project(
            &format!("criterion = '{version}'"),
            &(noting_cores(log.path()) + bench),
        );
        assert_eq!(
            regressed(&worsen(&it)),
            [
                "criterion work/batched",
                "criterion work/custom",
                "criterion work/plain/900"
            ]
        );
        assert_both_sides_share_their_cores(log.path());
        assert!(!crate::repository::target().join("criterion").exists());
    }
}

#[test]
fn so_are_divans_and_bisect_finds_the_commit_that_slowed_one() {
    let bench = "fn main() { divan::main() }
        #[divan::bench(args = [500, 900], sample_count = 100_000)] fn work(count: u64) -> u64 { it::work(count) }
        #[divan::bench(threads = [1, 2])] fn steady() -> u64 { it::steady(900) }
        #[divan::bench] fn fragile() { it::fragile() }
        #[divan::bench] fn older() {}
        #[divan::bench] #[ignore] fn ignored() { panic!() }";
    let log = tempfile::NamedTempFile::new().unwrap();
    let it = project("divan = '0.1'", &(noting_cores(log.path()) + bench));
    it.git("tag good");
    it.write("notes", "1").commit();
    it.edit("src/lib.rs", "count * 1", "count * 3").commit();
    let culprit = it.git("rev-parse HEAD");
    it.write("notes", "2").commit();
    let ended = it.bakeoff("bisect good --fail-above 50").exits(1);
    assert_eq!(ended.summary()["bisect"]["commit"], culprit.trim());
    it.edit("src/lib.rs", "assert!(true", "assert!(false")
        .edit("benches/own.rs", "older", "newer");
    let ended = it
        .bakeoff("diff good --fail-above 50")
        .exits(1)
        .never_says("Compiling divan")
        .says("own::fragile, since at `.` it panics (broken)")
        .says("instructions in it::spin");
    assert_both_sides_share_their_cores(log.path());
    assert_eq!(
        regressed(
            &ended
                .says("own::newer, since only `.` has it")
                .never_says("ignored")
        ),
        ["divan own::work::500", "divan own::work::900"]
    );
}
