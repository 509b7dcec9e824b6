//! How well the check finds and shrinks bugs, over 20 seeds, and how fast it is.
//!
//! `cargo bench --bench finding -- [FILTER]` prints Markdown tables. FILTER is a substring of
//! `challenge/NAME`, `bug/NAME`, `tool/NAME`, `speed`, `strict` or `every`.

mod challenge;
mod planted;
mod rivals;
mod search;
mod speeds;
mod tools;

use std::ops::RangeInclusive;
use std::time::Instant;

use bakeoff::internal;

use search::search;

const SEEDS: RangeInclusive<u64> = 1..=20;

fn main() {
    let (challenges, bugs, tools) = (challenge::all(), planted::all(), tools::all());
    let (first_bug, first_tool) = (challenges.len(), challenges.len() + bugs.len());
    let first_speed = first_tool + tools.len();
    let build = |index: usize| match index {
        _ if index < first_bug => (challenges[index].problem)(),
        _ if index < first_tool => (bugs[index - first_bug].problem)(),
        _ if index < first_speed => (tools[index - first_tool].problem)(),
        _ => speeds::PROBLEMS[index - first_speed](),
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

    println!("\n| bug | tool | seeds |\n|---|---|--:|");
    for (index, it) in (first_tool..)
        .zip(&tools)
        .filter(|(_, it)| is_wanted("tool", it.name))
    {
        let is_caught = |&seed: &u64| {
            search(build(index), Vec::new(), index, seed)
                .is_some_and(|failure| it.is_shown_by(&failure))
        };
        println!(
            "| {} | {} | {} |",
            it.name,
            it.tool,
            SEEDS.filter(is_caught).count()
        );
    }

    println!();
    let check = |place: usize, settings| {
        let (start, index) = (Instant::now(), first_speed + place);
        let checked = internal::check(build(index), Vec::new(), index, settings);
        (checked, start.elapsed().as_secs_f64())
    };
    for (name, measure) in speeds::PARTS {
        if is_wanted(name, "") {
            measure(&check);
        }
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
