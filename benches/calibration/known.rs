//! Crossovers, growth classes, heaps and times that are known in advance.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::hint::black_box;
use std::thread;

use bakeoff::Problem;
use serde_json::Value;

use crate::kernels::spin;
use crate::lab::{Lab, beside_busy_loops, items};

const MIB: usize = 1 << 20;

/// The sizes at which `n * n` steps overtake `size * n`.
const CROSSOVERS: [usize; 5] = [40, 100, 380, 700, 3_000];

pub fn crossover() -> Problem<(usize, usize), ()> {
    let add_shape = |problem: Problem<(usize, usize), ()>, at: usize| {
        problem.shape(at.to_string(), move |_, n| (at, n))
    };
    (CROSSOVERS.into_iter())
        .fold(Problem::new("crossover"), add_shape)
        .sizes([10, 150, 1_000, 10_000])
        .check_up_to(16)
        .reference("quadratic", |&(_, n)| spin(n * n / 4))
        .contender("linear", |&(at, n)| spin(at * n / 4))
}

pub fn calibrate_crossovers(lab: &mut Lab) {
    let summary = beside_busy_loops(1, || lab.summary("crossover", &["--no-instructions"]));
    for known in CROSSOVERS {
        let is_it = |crossover: &&Value| crossover["shape"] == *known.to_string();
        let found = items(&summary["crossovers"]).iter().find(is_it);
        let size = found.map_or(&Value::Null, |crossover| &crossover["size"]);
        let is_close = (size.as_f64()).is_some_and(|size| (size / known as f64 - 1.0).abs() <= 0.2);
        lab.score(
            &format!("crossover at {known}"),
            size,
            "within 20%",
            is_close,
        );
    }
}

type Algorithm = fn(&[u32]) -> usize;

/// A name, the class if it is one that the harness knows, the largest size, and the code.
const ALGORITHMS: [(&str, Option<&str>, usize, Algorithm); 12] = [
    ("length", Some("1"), usize::MAX, <[u32]>::len),
    ("binary-search", Some("log n"), usize::MAX, |v| {
        v.partition_point(|&x| x < 1 << 31)
    }),
    ("square-root", None, usize::MAX, |v| {
        odd(v.iter().step_by(v.len().isqrt().max(1)))
    }),
    ("count", Some("n"), usize::MAX, |v| odd(v.iter())),
    ("hash-set", Some("n"), usize::MAX, |v| {
        v.iter().collect::<std::collections::HashSet<_>>().len()
    }),
    // Its work depends more on the input than on the size.
    ("linear-search", Some("n"), usize::MAX, |v| {
        let key = v.first().map(|&pick| v[pick as usize % v.len()]);
        v.iter().position(|&x| Some(x) == key).unwrap_or(0)
    }),
    ("sort", Some("n log n"), usize::MAX, |v| {
        let mut sorted = v.to_vec();
        sorted.sort_unstable();
        black_box(sorted).len()
    }),
    ("heap-sort", Some("n log n"), usize::MAX, |v| {
        let heap: BinaryHeap<_> = v.iter().map(Reverse).collect();
        black_box(heap.into_sorted_vec()).len()
    }),
    ("b-tree", Some("n log n"), usize::MAX, |v| {
        let mut set = BTreeSet::new();
        v.iter().filter(|&&x| set.insert(x)).count()
    }),
    ("n-root-n", None, 16_384, |v| {
        (0..v.len().isqrt()).map(|_| odd(black_box(v).iter())).sum()
    }),
    ("pairs", Some("n^2"), 4_096, pairs),
    ("triples", Some("n^3"), 256, |v| {
        (0..v.len()).map(|from| pairs(&v[from..])).sum()
    }),
];

fn odd<'a>(words: impl Iterator<Item = &'a u32>) -> usize {
    words.filter(|&&word| word % 2 == 1).count()
}

fn pairs(words: &[u32]) -> usize {
    let later = |at: usize| words[at..].iter().filter(|&&x| x < words[at]).count();
    (0..words.len()).map(later).sum()
}

pub fn growth() -> Problem<Vec<u32>, ()> {
    let mut problem = Problem::new("growth")
        .shape("random", |d, n| d.vec(n, |d| d.any::<u32>()))
        .sizes([16, 64, 256, 1_024, 4_096, 16_384, 65_536])
        .check_up_to(16);
    for (name, _, largest, algorithm) in ALGORITHMS {
        problem = problem.contender_with(name, |entry| {
            entry
                .call(move |words| _ = black_box(algorithm(words)))
                .max_size(largest)
        });
    }
    problem
}

pub fn calibrate_growth(lab: &mut Lab) {
    const SEEDS: usize = 5;
    let (mut right, mut wrong) = (0, 0);
    for seed in 1..=SEEDS {
        let summary = lab.summary("growth", &["--seed", &seed.to_string()]);
        for ((name, class, ..), found) in ALGORITHMS.iter().zip(items(&summary["contenders"])) {
            match found["growth"]["random"].as_str() {
                None if class.is_some() => println!("  seed {seed}: {name} is not named"),
                None => {}
                named if named == *class => right += 1,
                Some(named) => {
                    println!("  seed {seed}: {name} is named {named}");
                    wrong += 1;
                }
            }
        }
    }
    let nameable = SEEDS * ALGORITHMS.iter().filter(|a| a.1.is_some()).count();
    println!("  classes named rightly: {right} of {nameable}");
    let what = format!("named wrongly in {}", SEEDS * ALGORITHMS.len());
    // Without instruction counts nothing is named, and that proves nothing.
    lab.score(&what, wrong, "0", wrong == 0 && right > 0);
}

pub fn memory() -> Problem<Vec<u8>, Vec<u8>> {
    let buffer = || drop(black_box(vec![1_u8; MIB]));
    Problem::new("memory")
        .input("zeros", 1_000, || vec![0; 1_000])
        .reference_with("in-place", |c| c.in_place(|v| v.reverse()))
        .contender_with("buffer", |c| c.in_place(move |_| buffer()))
        .contender_with("thread", |c| {
            c.in_place(move |_| thread::spawn(buffer).join().expect("it cannot panic"))
        })
}

pub fn calibrate_memory(lab: &mut Lab) {
    let summary = lab.summary("memory", &["--no-instructions"]);
    let targets = [
        ("in place", "0", 0..=0),
        ("a 1 MiB buffer", "1048576", MIB..=MIB),
        (
            "the same on a new thread",
            "within 4 KiB",
            MIB..=MIB + 4_096,
        ),
    ];
    for ((what, target, range), row) in targets.into_iter().zip(rows(&summary)) {
        let bytes = &row["heap_bytes"];
        let is_met = (bytes.as_u64()).is_some_and(|bytes| range.contains(&(bytes as usize)));
        lab.score(&format!("peak heap, {what}"), bytes, target, is_met);
    }
}

pub fn overhead() -> Problem<u64, u64> {
    Problem::new("overhead")
        .shape("scalar", |d, _| d.any::<u64>())
        .reference("call", |&n| n)
        .contender_with("in-place", |c| c.in_place(|_| {}))
}

pub fn huge() -> Problem<Vec<u8>, Vec<u8>> {
    const BYTES: usize = 100_000_000;
    Problem::new("huge")
        .input("ones", BYTES, || vec![1; BYTES])
        .reference_with("borrowed", |c| {
            c.staged(|run| run.time(|v| v).finish(Vec::clone))
        })
        .contender_with("in-place", |c| c.in_place(|_| {}))
}

pub fn calibrate_overhead(lab: &mut Lab) {
    for (problem, input, limit) in [("overhead", "a u64", 2.0), ("huge", "100 MB", 1_000.0)] {
        let summary = lab.summary(problem, &["--no-instructions"]);
        for row in rows(&summary) {
            let what = format!("a no-op on {input}, {}", row["contender"]);
            let ns = row["ns"].as_f64().unwrap_or(f64::NAN);
            let target = format!("under {limit} ns");
            lab.score(&what, format!("{ns:.2} ns"), &target, ns < limit);
        }
    }
}

fn rows(summary: &Value) -> &[Value] {
    items(&summary["points"][0]["rows"])
}
