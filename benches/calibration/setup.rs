//! Lookups in a map that a set-up has built, against plain criterion on the same map.

use std::collections::{BTreeMap, HashMap};
use std::env;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::Duration;

use bakeoff::{Draw, Problem, internal};
use criterion::Criterion;

use crate::lab::{Lab, first_rows, json, succeed};

/// The role of plain criterion.
pub const RIVAL: &str = "criterion-on-maps";

const SHAPES: [(&str, usize); 3] = [("one", 1), ("some", 1_000), ("many", 100_000)];
const SIZES: [usize; 3] = [1_000, 20_000, 1_000_000];
const CONTENDERS: [&str; 2] = ["btree", "hash"];

/// The variables that name the one point of a run, and the seed of criterion's input.
const SHAPE: &str = "BAKEOFF_CALIBRATION_SHAPE";
const SIZE: &str = "BAKEOFF_CALIBRATION_SIZE";
const SEED: &str = "BAKEOFF_SEED";

/// A neighbour's load comes and goes, and one lookup's time depends on its key. So the two take turns
/// at each point, with this many seeds, and the median of their ratios counts.
const SEEDS: usize = 9;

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
        .sizes([number(SIZE).unwrap_or(SIZES[0])])
        .min_size(1)
        .check_up_to(16)
        .reference_with("btree", |c| c.with_setup(map, in_btree))
        .contender_with("hash", |c| c.with_setup(map, in_hash))
}

fn number(variable: &str) -> Option<usize> {
    env::var(variable).ok()?.parse().ok()
}

pub fn run_criterion() -> ExitCode {
    let mut criterion = Criterion::default()
        .without_plots()
        .nresamples(1_001)
        .sample_size(10)
        .warm_up_time(Duration::from_millis(30))
        .measurement_time(Duration::from_millis(100));
    let shape = env::var(SHAPE).expect("it is set");
    let [size, seed] = [SIZE, SEED].map(|it| number(it).expect("it is set"));
    let input = internal::measured_input(&lookups(), &shape, size, seed as u64, 0);
    let input = input.expect("it has that shape");
    let mut btree = map(&input);
    criterion.bench_function("btree", |it| {
        it.iter(|| in_btree(&mut btree, black_box(&input)))
    });
    drop(btree);
    let mut hash = map(&input);
    criterion.bench_function("hash", |it| {
        it.iter(|| in_hash(&mut hash, black_box(&input)))
    });
    ExitCode::SUCCESS
}

/// For each contender, our time over criterion's, from a run of each.
fn ratios(lab: &Lab, shape: &str, size: usize, seed: usize) -> [f64; 2] {
    let variables = [
        (SHAPE, shape),
        (SIZE, &size.to_string()),
        (SEED, &seed.to_string()),
    ];
    let mut ours = lab.bench(&format!("lookups/{shape}"));
    succeed((ours.envs(variables)).args(["--no-instructions", "--no-worst-case"]));
    let home = lab.folder().join("maps");
    succeed((lab.command(RIVAL).envs(variables)).env("CRITERION_HOME", &home));
    let summary = json(&lab.folder().join("summary.json"));
    CONTENDERS.map(|name| {
        let mut rows = first_rows(&summary["problems"][0]).iter();
        let row = rows
            .find(|it| it["contender"] == name)
            .expect("it has a row");
        let theirs = json(&home.join(name).join("new/estimates.json"));
        let both = [&row["ns"], &theirs["median"]["point_estimate"]];
        let [ours, theirs] = both.map(|it| it.as_f64().expect("a number"));
        ours / theirs
    })
}

pub fn calibrate(lab: &mut Lab) {
    for (shape, size) in SHAPES.iter().flat_map(|it| SIZES.map(|size| (it.0, size))) {
        let runs = Vec::from_iter((1..=SEEDS).map(|seed| ratios(lab, shape, size, seed)));
        for (place, contender) in CONTENDERS.into_iter().enumerate() {
            let mut ratios = Vec::from_iter(runs.iter().map(|it| it[place]));
            ratios.sort_by(f64::total_cmp);
            let [least, median, most] = [0, SEEDS / 2, SEEDS - 1].map(|it| ratios[it]);
            let name = format!("{shape}-{size}-{contender}");
            let figure = format!("{median:.2} times criterion's ({least:.2} to {most:.2})");
            if LEARNT.contains(&&*name) {
                println!(
                    "  {name}, whose one input criterion's processor learns by heart: {figure}"
                );
            } else {
                lab.score(&name, figure, "within 20%", (median - 1.0).abs() <= 0.2);
            }
        }
    }
}
