//! What a run says of set-ups, throughput, files, accuracy, hot functions and C's heap.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fs;
use std::hint::black_box;
use std::process::Command;

use bakeoff::Problem;
use serde_json::json;

use crate::run::{BRIEF, Scratch, Test, column, find, named, row};

pub fn tests() -> Vec<Test> {
    let mut tests = named![
        a_set_up_is_reported_beside_its_calls,
        a_state_that_goes_stale_only_after_many_calls_is_a_wrong_answer,
        a_scratch_state_is_made_off_the_clock_and_its_heap_is_reported,
        a_large_state_narrows_nobody_elses_inputs,
        each_file_is_a_point_up_to_a_limit,
        errors_are_given_for_each_contender_and_each_row,
        a_profile_is_of_one_contender,
    ];
    if cfg!(all(target_os = "linux", target_env = "gnu")) {
        tests.extend(named![heap_from_malloc_is_marked_as_not_seen]);
    }
    if Command::new("valgrind").arg("--version").output().is_ok() {
        tests.extend(named![the_function_that_does_the_work_is_named]);
    }
    tests
}

#[inline(never)]
fn count_by_scanning(values: &[u16]) -> usize {
    let mut count = 0;
    for &wanted in &values[..values.len().min(40)] {
        let mut place = 0;
        while place < values.len() {
            count += usize::from(black_box(values[place]) == wanted);
            place += 1;
        }
    }
    count
}

pub fn indexed() -> Problem<Vec<u16>, usize> {
    let index = |values: &Vec<u16>| {
        let mut counts = vec![0_u32; 1 << 16];
        values.iter().for_each(|&it| counts[usize::from(it)] += 1);
        counts
    };
    Problem::new("indexed")
        .describe("How often the <first> forty come.")
        .shape("any", |d, n| d.vec(n, |d| d.any::<u16>()))
        .sizes([500])
        .size_unit("values")
        .throughput("lookups", |values| values.len().min(40))
        .reference("scan", |values| count_by_scanning(values))
        .contender_with("table", |c| {
            c.with_setup(index, |counts, values| {
                values
                    .iter()
                    .take(40)
                    .map(|&it| counts[usize::from(it)] as usize)
                    .sum()
            })
        })
}

fn a_set_up_is_reported_beside_its_calls() {
    let scratch = Scratch::new();
    let run = scratch
        .bench(&format!("indexed/ {BRIEF} --verbose"))
        .exits(0);
    run.says("How often the <first> forty come.")
        .says("A size is a number of values.")
        .says(" lookups/s")
        .says("256 KiB");
    let problem = scratch.problem();
    assert_eq!(problem["warnings"], json!([]));
    let [scan, table] = ["scan", "table"].map(|it| row(&problem, 0, it));
    assert_eq!(
        [&scan["setup_ns"], &scan["setup_heap_bytes"]],
        [&json!(null); 2]
    );
    assert_eq!(
        [&table["setup_heap_bytes"], &table["heap_bytes"]],
        [4 << 16, 0]
    );
    let [setup, ns, rate] =
        ["setup_ns", "ns", "per_second"].map(|key| table[key].as_f64().unwrap());
    assert!((rate * ns / 40e9 - 1.0).abs() < 1e-9);
    assert_eq!(
        table["setup_repaid_after"],
        (setup / (scan["ns"].as_f64().unwrap() - ns)).ceil() as u64
    );
    let example = &problem["points"][0]["examples"][0];
    assert!(
        example["input"].as_str().unwrap().ends_with('…')
            && example["output"].as_str().unwrap().parse::<u32>().unwrap() >= 40
    );
    let page = fs::read_to_string(scratch.path("out/index.html")).unwrap();
    assert!(page.contains("the &lt;first&gt; forty") && page.contains("What was measured"));
    assert_eq!(
        problem["run"]["dependencies"]["serde"]
            .as_str()
            .map(|it| &it[..2]),
        Some("1.")
    );
}

pub fn wearing_out() -> Problem<usize, usize> {
    let counting = |calls: &mut usize, &n: &usize| (*calls += 1, n + usize::from(*calls > 20)).1;
    (Problem::new("wearing-out")
        .shape("size", |_, n| n)
        .sizes([100_000])
        .check_up_to(8))
    .reference("plain", |&n| n)
    .contender_with("counting", |c| c.with_setup(|_| 0, counting))
}

fn a_state_that_goes_stale_only_after_many_calls_is_a_wrong_answer() {
    let scratch = Scratch::new();
    scratch
        .bench(&format!("wearing-out/ {BRIEF}"))
        .exits(1)
        .says("counting: wrong-answer");
}

/// Its scratch state takes far longer to make than a call does.
pub fn reusing() -> Problem<u32, u32> {
    let make = || {
        (
            std::thread::sleep(std::time::Duration::from_millis(5)),
            Vec::new(),
        )
            .1
    };
    let fill = |buffer: &mut Vec<u32>, &value: &u32| {
        buffer.clear();
        buffer.resize(1_000, value);
        black_box(buffer)[999]
    };
    (Problem::new("reusing")
        .shape("any", |d, _| d.any::<u32>())
        .sizes([1]))
    .reference("allocates", move |value| fill(&mut Vec::new(), value))
    .contender_with("reuses", |c| c.with_scratch(make, fill))
}

fn a_scratch_state_is_made_off_the_clock_and_its_heap_is_reported() {
    let scratch = Scratch::new();
    scratch.bench(&format!("reusing/ {BRIEF}")).exits(0);
    let problem = scratch.problem();
    let figure = |key| column(&problem, "reuses", key)[0].as_f64().unwrap();
    assert!(figure("ns") < 1e6 && figure("setup_ns") >= 5e6, "{problem}");
    assert!(
        figure("allocations") == 0.0 && (4_000.0..4_100.0).contains(&figure("setup_heap_bytes"))
    );
    assert!(figure("inputs") > 10.0 && column(&problem, "reuses", "first_ns") == json!([null]));
}

/// `narrow` fails in any process that has timed it on one input only.
pub fn mixed() -> Problem<u64, u64> {
    let (first, calls, has_varied) = (Cell::new(None), Cell::new(0), Cell::new(false));
    let narrow = move |&value: &u64| {
        has_varied
            .set(has_varied.get() || first.replace(Some(value)).is_some_and(|it| it != value));
        calls.set(calls.get() + 1);
        assert!(has_varied.get() || calls.get() < 9_000);
        value
    };
    (Problem::new("mixed")
        .shape("any", |d, _| d.any::<u64>())
        .sizes([1]))
    .reference("narrow", narrow)
    .contender_with("table", |c| {
        c.with_setup(|_| vec![0_u8; 1 << 20], |_, &value| value)
    })
}

fn a_large_state_narrows_nobody_elses_inputs() {
    let scratch = Scratch::new();
    // The search for slow inputs is meant to time one input at a time.
    (scratch.bench(&format!("mixed/ {BRIEF} --no-worst-case"))).exits(0);
    assert_eq!(
        column(&scratch.problem(), "table", "status"),
        json!(["measured"])
    );
}

pub fn filed() -> Problem<String, usize> {
    Problem::new("filed")
        .corpus("texts", "texts", |bytes| {
            String::from_utf8(bytes.to_vec()).ok()
        })
        .throughput("bytes", String::len)
        .reference("unicode", |text| text.split_whitespace().count())
        .contender("split", |text| text.split(' ').count())
        .allow("doubled", |text, expected, got| {
            text.contains("  ") && got > expected
        })
}

fn each_file_is_a_point_up_to_a_limit() {
    let scratch = Scratch::new();
    scratch
        .bench("filed/")
        .exits(1)
        .says("texts, cannot be read");
    fs::create_dir(scratch.path("texts")).unwrap();
    // The page has to escape these names. Windows allows no angle brackets in them.
    let [open, close] = if cfg!(windows) {
        ["&", ";"]
    } else {
        ["<", ">"]
    };
    let name = |count| format!("texts/{open}{count}{close}");
    for count in 1..=10 {
        fs::write(scratch.path(&name(count)), "a  b".repeat(count)).unwrap();
    }
    fs::write(scratch.path("texts/image"), [0xff; 100]).unwrap();
    let run = scratch.bench(&format!("filed/ {BRIEF} --verbose")).exits(0);
    run.says("Of the 10 files of filed, all were checked, and 8 were measured")
        .says("B/s");
    let problem = scratch.problem();
    let points = problem["points"].as_array().unwrap();
    assert_eq!(
        [&points[0], &points[7]].map(|it| (it["shape"].as_str(), it["size"].as_u64())),
        [(Some(&*name(1)), Some(4)), (Some(&*name(10)), Some(40))]
    );
    assert_eq!(problem["declined_files"], json!(["texts/image"]));
    let split = find(&problem["contenders"], "name", "split");
    // Every file has the difference, and so may their mutants.
    let counts = [&split["allowed"]["doubled"], &split["cases_compared"]];
    let [allowed, compared] = counts.map(|it| it.as_u64().unwrap());
    assert!(
        (10..=compared).contains(&allowed),
        "{allowed} of {compared}"
    );
    assert_eq!(
        split["allowed_examples"]["doubled"],
        json!({"input": "\"  \"", "expected": "0", "got": "3"})
    );
    assert!(
        !fs::read_to_string(scratch.path("out/index.html"))
            .unwrap()
            .contains(&format!("{open}10{close}"))
    );
}

pub fn rounded() -> Problem<usize, f64> {
    (Problem::new("rounded")
        .shape("size", |_, n| n)
        .sizes([50_000, 100_000])
        .check_up_to(8))
    .reference("exact", |&n| n as f64)
    .contender("high", |&n| n as f64 + n as f64 / 200_000.0)
    .tolerance(1e-3, 0.0)
}

fn errors_are_given_for_each_contender_and_each_row() {
    let scratch = Scratch::new();
    scratch
        .bench(&format!("rounded/ {BRIEF} --verbose"))
        .exits(0)
        .says("Absolute error");
    let problem = scratch.problem();
    let largest = &find(&problem["contenders"], "name", "high")["max_error"];
    assert_eq!(
        [&largest["absolute"], &largest["inputs"]["absolute"]],
        [&json!(0.5), &json!("100000")]
    );
    assert_eq!(row(&problem, 0, "high")["max_error"]["absolute"], 0.25);
    assert!(
        fs::read_to_string(scratch.path("out/index.html"))
            .unwrap()
            .contains("Relative error against time")
    );
}

fn the_function_that_does_the_work_is_named() {
    let scratch = Scratch::new();
    scratch.bench("indexed/ --quick --no-criterion").exits(0);
    let problem = scratch.problem();
    let hottest = &row(&problem, 0, "scan")["hot"][0];
    assert_eq!(hottest["function"], "bench::real_work::count_by_scanning");
    assert!(hottest["share"].as_f64().unwrap() > 0.5);
}

fn a_profile_is_of_one_contender() {
    let scratch = Scratch::new();
    scratch
        .bench("indexed/ --profile 0.05")
        .exits(2)
        .says("indexed/any/scan\n  indexed/any/table");
    scratch
        .bench("indexed/any/table --profile 0.05")
        .exits(0)
        .says("table on indexed/any at size 500: ");
    if cfg!(target_os = "linux") {
        let symbol = b"_ZN9contender5tableE\0";
        let copy = fs::read(scratch.path("out/profile/table")).unwrap();
        assert!(
            copy.windows(symbol.len())
                .rev()
                .filter(|it| it == symbol)
                .nth(1)
                .is_some()
        );
    }
    let written = fs::read_dir(scratch.path("out"))
        .into_iter()
        .flatten()
        .map(|it| it.unwrap().file_name());
    assert!(
        BTreeSet::from_iter(written)
            .iter()
            .all(|it| it == "profile")
    );
}

pub fn foreign() -> Problem<usize, usize> {
    unsafe extern "C" {
        fn malloc(bytes: usize) -> *mut u8;
        fn free(block: *mut u8);
    }
    // SAFETY: the block is freed once, and never used.
    let by_c = |&n: &usize| unsafe { (free(black_box(malloc(100))), n).1 };
    (Problem::new("foreign")
        .shape("size", |_, n| n)
        .sizes([100_000])
        .check_up_to(8))
    .reference("rust", |&n| (black_box(Vec::<u8>::with_capacity(100)), n).1)
    .contender("c", by_c)
    .contender_with("c-state", |c| c.with_setup(by_c, |_, &n| n))
}

fn heap_from_malloc_is_marked_as_not_seen() {
    let scratch = Scratch::new();
    scratch
        .bench(&format!("foreign/ {BRIEF}"))
        .exits(0)
        .says("The heap of c and c-state is not seen");
    let problem = scratch.problem();
    assert_eq!(
        column(&problem, "c-state", "setup_heap_bytes"),
        json!([null])
    );
    let figures = |who| ["heap_bytes", "malloc_bytes"].map(|key| column(&problem, who, key));
    assert_eq!(
        [figures("rust"), figures("c")],
        [[json!([100]), json!([null])], [json!([null]), json!([100])]]
    );
}
