//! How well the check finds and shrinks bugs, over 20 seeds, and how fast it is.
//!
//! `cargo bench --bench finding -- [FILTER]` prints Markdown tables. FILTER is a substring of
//! `challenge/NAME`, `bug/NAME` or `speed`.

mod challenge;
mod planted;
mod rivals;
mod search;

use std::hint::black_box;
use std::ops::RangeInclusive;
use std::time::Instant;

use bakeoff::Problem;
use bakeoff::internal::{self, Settings, erase};

use search::search;

const SEEDS: RangeInclusive<u64> = 1..=20;

fn trivial() -> Problem<u32, u32> {
    Problem::new("trivial")
        .shape("any", |d, _| d.any::<u32>())
        .reference("x", |&x| x)
        .contender("also-x", |&x| x)
}

fn hang() -> Problem<Vec<u32>, usize> {
    let stuck = |list: &Vec<u32>| {
        while black_box(list.len() > 20 && list.iter().any(|&value| value > 1_000)) {}
        list.len()
    };
    Problem::new("hang")
        .shape("any", |d, n| d.vec(n, |d| d.any::<u32>()))
        .reference("len", Vec::len)
        .contender("fails", stuck)
}

fn main() {
    let (challenges, bugs) = (challenge::all(), planted::all());
    let (first_bug, speeds) = (challenges.len(), challenges.len() + bugs.len());
    let build = |index: usize| match index {
        _ if index < first_bug => (challenges[index].problem)(),
        _ if index < speeds => (bugs[index - first_bug].problem)(),
        _ if index == speeds => erase(trivial()),
        _ => erase(hang()),
    };
    internal::serve_if_worker(build);
    let filter = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'))
        .unwrap_or_default();
    let is_wanted = |table: &str, row: &str| format!("{table}/{row}").contains(&filter);
    let shrunk = |index, seed| {
        search(build(index), Vec::new(), index, seed).map(|failure| failure.case.input)
    };

    println!("| challenge | seeds at the minimum | others |\n|---|--:|---|");
    for (index, challenge) in challenges
        .iter()
        .enumerate()
        .filter(|(_, challenge)| is_wanted("challenge", challenge.name))
    {
        let inputs = SEEDS.map(|seed| shrunk(index, seed).unwrap_or("not found".to_owned()));
        let (minimal, mut others): (Vec<_>, Vec<_>) =
            inputs.partition(|input| challenge.smallest.contains(input));
        others.sort();
        others.dedup();
        println!(
            "| {} | {} | {} |",
            challenge.name,
            minimal.len(),
            others.join("; ")
        );
    }

    println!("\n| bug | bakeoff | proptest | quickcheck |\n|---|--:|--:|--:|");
    for (index, bug) in bugs
        .iter()
        .enumerate()
        .filter(|(_, bug)| is_wanted("bug", bug.name))
    {
        let [proptest, quickcheck] = bug.rivals.each_ref().map(score);
        println!(
            "| {} | {} | {proptest} | {quickcheck} |",
            bug.name,
            score(|seed| shrunk(first_bug + index, seed))
        );
    }

    if is_wanted("speed", "") {
        let start = Instant::now();
        let checked = internal::check(
            build(speeds),
            Vec::new(),
            speeds,
            Settings {
                cases: Some(2_000_000),
                most_failures: 1,
                ..Settings::new("")
            },
        );
        assert!(checked.passed(), "{checked:?}");
        println!(
            "\nTrivial cases a second, in a worker: {:.0}",
            checked.cases as f64 / start.elapsed().as_secs_f64()
        );
        let start = Instant::now();
        let input = shrunk(speeds + 1, 1).expect("the hang is found");
        println!(
            "A hang was found and shrunk in {:.1} s, to {input}",
            start.elapsed().as_secs_f64()
        );
    }
}

/// In how many seeds a bug was found, and the median length of the shrunk input's text.
fn score(search: impl Fn(u64) -> Option<String>) -> String {
    let mut lengths: Vec<_> = SEEDS
        .filter_map(search)
        .map(|input| full_length(&input))
        .collect();
    lengths.sort_unstable();
    lengths
        .get(lengths.len() / 2)
        .map_or("0".to_owned(), |median| {
            format!("{} ({median})", lengths.len())
        })
}

/// The characters of an input, with those that bakeoff leaves out of a long one.
fn full_length(input: &str) -> usize {
    match input.split(" … ").collect::<Vec<_>>()[..] {
        [start, gap, end] => {
            let left_out: usize = gap
                .split(' ')
                .next()
                .and_then(|count| count.parse().ok())
                .expect("a count");
            start.chars().count() + left_out + end.chars().count()
        }
        _ => input.chars().count(),
    }
}
