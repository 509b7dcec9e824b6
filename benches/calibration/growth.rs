//! Algorithms whose growth classes are known in advance.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashSet};
use std::hint::black_box;

use bakeoff::Problem;

use crate::lab::{Lab, items};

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
        v.iter().collect::<HashSet<_>>().len()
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

pub fn calibrate(lab: &mut Lab) {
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
