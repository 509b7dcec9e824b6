//! Lookups in a map that a set-up has built, against plain criterion on the same map.

use std::collections::{BTreeMap, HashMap};
use std::hint::black_box;
use std::process::ExitCode;
use std::time::Duration;

use bakeoff::{Draw, Problem, internal};
use criterion::Criterion;

use crate::lab::{Lab, items, json, succeed};

/// The role of plain criterion.
pub const RIVAL: &str = "criterion-on-maps";

const SHAPES: [(&str, usize); 3] = [("one", 1), ("some", 1_000), ("many", 100_000)];
const SIZES: [usize; 3] = [1_000, 20_000, 1_000_000];

/// The two cannot take turns, and a neighbour's load comes and goes. So each has its quickest of so many runs.
const RUNS: usize = 3;

/// Criterion repeats one input, whose branches a predictor learns. We take several small tables in
/// turn, and get the time of a lookup that criterion gets from more queries. These have no target.
const LEARNT: [&str; 2] = ["one-1000-btree", "some-1000-btree"];

/// Keys, and queries that are among them.
type Input = (Vec<u64>, Vec<u64>);

fn map<M: FromIterator<(u64, u64)>>((keys, _): &Input) -> M {
    keys.iter().map(|&key| (key, key)).collect()
}

#[inline(never)]
fn in_btree(map: &mut BTreeMap<u64, u64>, (_, queries): &Input) -> u64 {
    queries.iter().fold(0, |all, key| all ^ map[key])
}

#[inline(never)]
fn in_hash(map: &mut HashMap<u64, u64>, (_, queries): &Input) -> u64 {
    queries.iter().fold(0, |all, key| all ^ map[key])
}

pub fn lookups() -> Problem<Input, u64> {
    let shape = |problem: Problem<_, _>, (name, queries): (&str, usize)| {
        problem.shape(name, move |d: &mut Draw, n| {
            let keys = d.vec(n, |d| d.any::<u64>());
            let queries = d.vec(queries, |d| d.pick(&keys));
            (keys, queries)
        })
    };
    (SHAPES.into_iter().fold(Problem::new("lookups"), shape))
        .sizes(SIZES)
        .min_size(1)
        .check_up_to(16)
        .reference_with("btree", |c| c.with_setup(map, in_btree))
        .contender_with("hash", |c| c.with_setup(map, in_hash))
}

pub fn run_criterion() -> ExitCode {
    let mut criterion = Criterion::default()
        .without_plots()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    for (shape, size) in SHAPES
        .into_iter()
        .flat_map(|(shape, _)| SIZES.map(|size| (shape, size)))
    {
        let input =
            internal::measured_input(&lookups(), shape, size, 1, 0).expect("it has that shape");
        let mut btree = map(&input);
        criterion.bench_function(&format!("{shape}-{size}-btree"), |it| {
            it.iter(|| in_btree(&mut btree, black_box(&input)))
        });
        drop(btree);
        let mut hash = map(&input);
        criterion.bench_function(&format!("{shape}-{size}-hash"), |it| {
            it.iter(|| in_hash(&mut hash, black_box(&input)))
        });
    }
    ExitCode::SUCCESS
}

/// By name, the nanoseconds of one run of ours and of one of criterion's.
fn times(lab: &Lab) -> Vec<(String, [f64; 2])> {
    let summary = lab.summary("lookups", &["--no-instructions", "--no-worst-case"]);
    let (home, mut times) = (lab.folder().join("maps"), Vec::new());
    succeed(lab.command(RIVAL).env("CRITERION_HOME", &home));
    for point in items(&summary["points"]) {
        for row in items(&point["rows"]) {
            let name = format!("{}-{}-{}", point["shape"], point["size"], row["contender"])
                .replace('"', "");
            let theirs = json(&home.join(&name).join("new/estimates.json"));
            let both = [&row["ns"], &theirs["median"]["point_estimate"]];
            times.push((name, both.map(|it| it.as_f64().expect("a number"))));
        }
    }
    times
}

pub fn calibrate(lab: &mut Lab) {
    let runs = Vec::from_iter((0..RUNS).map(|_| times(lab)));
    for (place, (name, _)) in runs[0].iter().enumerate() {
        let quickest = |side: usize| {
            runs.iter()
                .map(|it| it[place].1[side])
                .fold(f64::MAX, f64::min)
        };
        let (ours, theirs) = (quickest(0), quickest(1));
        let figure = format!(
            "{ours:.1} ns against {theirs:.1}, {:.2} times",
            ours / theirs
        );
        if LEARNT.contains(&&**name) {
            println!("  {name}, whose one input criterion's processor learns by heart: {figure}");
        } else {
            lab.score(
                name,
                figure,
                "within 20%",
                (ours / theirs - 1.0).abs() <= 0.2,
            );
        }
    }
}
