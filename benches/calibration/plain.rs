//! Our times against a plain program's: a loop over new inputs, with one clock around it.

use std::collections::{BTreeSet, BinaryHeap, HashSet};
use std::env;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use bakeoff::Problem;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use serde_json::Value;

use crate::kernels::kernels;
use crate::lab::{Lab, items, median};

/// The role of that program. Its arguments are a function's place, a size and a number of inputs.
pub const RIVAL: &str = "plain";

const SIZES: [usize; 2] = [32, 32_768];

/// A neighbour on the core slows unlike code unequally. So the two programs take so many turns, and of each
/// ratio the median counts.
const PASSES: usize = 15;

/// A loop takes about this long, unless its inputs would hold more words than this.
const LOOP_NS: f64 = 3e7;
const MOST_WORDS: usize = 1 << 23;

/// An input's length, and whatever was made of it, which the caller has to drop.
#[derive(Debug, Default)]
pub struct Made(usize, Vec<u32>, Vec<String>);

type Function = fn(&[u32]) -> Made;

fn after<T>(words: &[u32], result: T) -> Made {
    black_box(result);
    Made(words.len(), Vec::new(), Vec::new())
}

fn changed(words: &[u32], change: fn(&mut Vec<u32>)) -> Made {
    let mut copy = words.to_vec();
    change(&mut copy);
    Made(words.len(), copy, Vec::new())
}

const FUNCTIONS: [(&str, Function); 12] = [
    ("hash", |it| after(it, kernels::<0>()[0](it))),
    ("branches", |it| after(it, kernels::<0>()[1](it))),
    ("boxes", |it| after(it, kernels::<0>()[3](it))),
    ("divisions", |it| {
        after(
            it,
            it.iter()
                .fold(u64::MAX, |all, &n| u64::MAX - all / u64::from(n | 1)),
        )
    }),
    ("hash-set", |it| after(it, HashSet::<&u32>::from_iter(it))),
    ("tree", |it| {
        let mut tree = BTreeSet::new();
        it.iter().for_each(|&n| _ = tree.insert(n));
        after(it, tree)
    }),
    ("sort", |it| changed(it, |all| all.sort())),
    ("heap", |it| {
        changed(it, |all| {
            *all = BinaryHeap::from(std::mem::take(all)).into_sorted_vec()
        })
    }),
    ("filter", |it| {
        Made(
            it.len(),
            it.iter().copied().filter(|n| n % 3 == 0).collect(),
            Vec::new(),
        )
    }),
    ("texts", |it| {
        Made(
            it.len(),
            Vec::new(),
            it.iter().map(u32::to_string).collect(),
        )
    }),
    // At the large size, this is 16 MB of new pages.
    ("rows", |it| {
        after(
            it,
            Vec::from_iter(it.iter().map(|&n| vec![n as u8 | 1; 500])),
        )
    }),
    ("slow-path", |it| {
        let rounds = if it.first().is_some_and(|n| n % 16 == 0) {
            30
        } else {
            1
        };
        after(
            it,
            (0..rounds)
                .map(|_| kernels::<1>()[0](black_box(it)))
                .fold(0, u64::wrapping_add),
        )
    }),
];

pub fn functions() -> Problem<Vec<u32>, Made> {
    let problem = Problem::with_compare("functions", |a: &Made, b| a.0 == b.0);
    let problem = problem.shape("random", |d, n| d.vec(n, |d| d.any::<u32>()));
    let add = |problem: Problem<Vec<u32>, _>, (name, function): (&str, Function)| {
        problem.contender(name, move |it| function(it))
    };
    FUNCTIONS
        .into_iter()
        .fold(problem.sizes(SIZES).check_up_to(8), add)
}

/// Prints the nanoseconds of a call.
pub fn run_plain() -> ExitCode {
    let numbers = Vec::from_iter(env::args().skip(1).filter_map(|it| it.parse().ok()));
    let [place, size, count]: [usize; 3] = numbers.try_into().expect("three numbers");
    let mut random = Xoshiro256PlusPlus::seed_from_u64(std::process::id().into());
    let mut input = |_| Vec::from_iter((0..size).map(|_| random.next_u32()));
    let (inputs, function) = (
        Vec::from_iter((0..=count).map(&mut input)),
        black_box(FUNCTIONS[place].1),
    );
    function(&inputs[0]);
    let start = Instant::now();
    for input in &inputs[1..] {
        let Made(_, words, texts) = black_box(function(black_box(input)));
        drop((words, texts));
    }
    println!("{}", start.elapsed().as_nanos() as f64 / count as f64);
    ExitCode::SUCCESS
}

/// At each size, our time for each function and then the plain program's.
fn pass(lab: &Lab, seed: usize) -> Vec<[Vec<f64>; 2]> {
    let flags = [
        "--no-instructions",
        "--no-worst-case",
        "--seed",
        &seed.to_string(),
    ];
    let summary = lab.summary("functions", &flags);
    let both = |(size, point): (usize, &Value)| {
        let ours = items(&point["rows"])
            .iter()
            .map(|it| it["ns"].as_f64().expect("a time"));
        let plain = |(place, ns): (usize, f64)| {
            let count = ((LOOP_NS / ns) as usize).clamp(8, MOST_WORDS / size);
            let output = lab
                .command(RIVAL)
                .args([place, size, count].map(|it| it.to_string()))
                .output();
            let text = String::from_utf8(output.expect("it starts").stdout).expect("it is text");
            text.trim().parse::<f64>().expect("a time")
        };
        [
            ours.clone().collect(),
            ours.enumerate().map(plain).collect(),
        ]
    };
    SIZES
        .into_iter()
        .zip(items(&summary["points"]))
        .map(both)
        .collect()
}

pub fn calibrate(lab: &mut Lab) {
    let passes = Vec::from_iter((1..=PASSES).map(|seed| pass(lab, seed)));
    let (mut agree, mut all) = (0, 0);
    for (point, size) in SIZES.into_iter().enumerate() {
        let medians = |of: &dyn Fn(&[f64]) -> f64| {
            [0, 1].map(|side| median(passes.iter().map(|it| of(&it[point][side]))))
        };
        for (a, (name, _)) in FUNCTIONS.into_iter().enumerate() {
            let [ours, theirs] = medians(&|times| times[a]);
            println!("  {name} at {size}: {ours:.0} ns, and {theirs:.0} in the plain program");
            for b in 0..a {
                let [ours, theirs] = medians(&|times| times[a] / times[b]);
                agree += usize::from((ours / theirs).max(theirs / ours) <= 1.15);
                all += 1;
            }
        }
    }
    let what = format!("ratios within 15% of the plain program's, of {all}");
    lab.score(&what, agree, "nine in ten", 10 * agree >= 9 * all);
}
