//! False winners and missed gaps on a busy machine: ours, and plain criterion's in the same time.

use std::env;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use bakeoff::Problem;
use criterion::Criterion;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::kernels::kernels;
use crate::lab::{Lab, beside_busy_loops, cores, items, json, succeed};

/// The role in which this executable is a plain criterion benchmark.
pub const RIVAL: &str = "criterion";

/// The variable that gives it the milliseconds for each contender of a trial.
const MILLISECONDS: &str = "BAKEOFF_CALIBRATION_MS";

const TRIALS: usize = 100;
const SIZE: usize = 1_300;

/// The last contender does this many parts of the work where the first does twenty. Those after the
/// pairs have an equal of the first between them.
const PROBLEMS: [(&str, usize); 5] = [
    ("twins", 20),
    ("gap", 22),
    ("narrow", 21),
    ("gap-of-three", 22),
    ("narrow-of-three", 21),
];
const PAIRS: usize = 3;
const PART: usize = 50;

/// A gap below this is no gap to the harness. Criterion is judged with it and without.
const FLOOR: f64 = 1.03;

/// Which kernel to run, and on what.
type Trial = (usize, Vec<u32>);

/// A shape for each trial.
pub fn trials<const PLACE: usize>() -> Problem<Trial, ()> {
    let (name, parts) = PROBLEMS[PLACE];
    let add_trial = |problem: Problem<Trial, ()>, trial: usize| {
        problem.shape(trial.to_string(), move |d, n| {
            (trial % 4, d.vec(n, |d| d.any()))
        })
    };
    let mut problem = (0..TRIALS)
        .fold(Problem::new(name), add_trial)
        .sizes([SIZE])
        .check_up_to(4)
        .reference("first", |trial| run::<0>(trial, 20));
    if PLACE >= PAIRS {
        problem = problem.contender("equal", |trial| run::<2>(trial, 20));
    }
    problem.contender("last", move |trial| run_last(trial, parts))
}

/// Equals are copies at different addresses, which must not be told apart. A gap is made with the first's
/// own code, since a copy has been 2% faster, and the gap then is not the one that is claimed.
fn run_last(trial: &Trial, parts: usize) {
    match parts {
        20 => run::<1>(trial, parts),
        _ => run::<0>(trial, parts),
    }
}

#[inline(never)]
fn run<const COPY: u32>((kernel, words): &Trial, parts: usize) {
    for part in words.chunks(PART).take(parts) {
        black_box(kernels::<COPY>()[*kernel](part));
    }
}

/// The same trials one after the other, on as many inputs.
pub fn run_criterion() -> ExitCode {
    let milliseconds = env::var(MILLISECONDS).ok().and_then(|ms| ms.parse().ok());
    let time = Duration::from_millis(milliseconds.expect("a number of milliseconds"));
    let mut criterion = Criterion::default()
        .without_plots()
        .warm_up_time(time / 5)
        .measurement_time(time * 4 / 5)
        .sample_size(20)
        .nresamples(2_000);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for &(name, parts) in &PROBLEMS[..PAIRS] {
        for trial in 0..TRIALS {
            let mut input = || (trial % 4, (0..SIZE).map(|_| random.next_u32()).collect());
            let pool: Vec<Trial> = (0..262_144 / SIZE).map(|_| input()).collect();
            let mut inputs = pool.iter().cycle();
            let mut next = || inputs.next().expect("a cycle has no end");
            criterion.bench_function(&format!("{name}-{trial}-first"), |bencher| {
                bencher.iter(|| run::<0>(next(), 20));
            });
            criterion.bench_function(&format!("{name}-{trial}-second"), |bencher| {
                bencher.iter(|| run_last(next(), parts));
            });
        }
    }
    ExitCode::SUCCESS
}

pub fn calibrate(lab: &mut Lab, loops: usize) {
    println!(" with a busy loop on {loops} of {} cores", cores());
    beside_busy_loops(loops, || under_load(lab, loops));
}

fn under_load(lab: &mut Lab, loops: usize) {
    // For each trial, whether one of the equals is shown to be slower, and whether the last is.
    let mut times = Vec::new();
    let [twins, gap, narrow, gap_of_three, narrow_of_three] = PROBLEMS.map(|(name, _)| {
        let start = Instant::now();
        let summary = lab.summary(name, &["--no-instructions", "--no-worst-case"]);
        times.push(start.elapsed());
        let losers = items(&summary["points"]).iter().map(|point| {
            let mut slower = Vec::from_iter(
                items(&point["rows"])
                    .iter()
                    .map(|it| it["standing"] == "slower"),
            );
            let last = slower.pop() == Some(true);
            (slower.contains(&true), last)
        });
        let losers = Vec::from_iter(losers);
        assert_eq!(losers.len(), TRIALS);
        losers
    });
    // Criterion also gets all that we spend around the rounds.
    let milliseconds =
        times[..PAIRS].iter().sum::<Duration>().as_millis() / (2 * PAIRS * TRIALS) as u128;
    println!("  time for each contender, with checking and setting up: {milliseconds} ms");
    let of_three = gap_of_three
        .iter()
        .chain(&narrow_of_three)
        .filter(|it| it.0)
        .count();
    let of_two = twins.iter().filter(|it| it.0 || it.1).count();
    lab.score("false winners in 100 pairs", of_two, "0", of_two == 0);
    lab.score("false winners in 200 threes", of_three, "0", of_three == 0);
    for (what, trials, least) in [
        ("10% gaps found in 100 pairs", gap, 100),
        ("10% gaps found in 100 threes", gap_of_three, 100),
        ("5% gaps found in 100 pairs", narrow, 95),
        ("5% gaps found in 100 threes", narrow_of_three, 95),
    ] {
        let found = trials.iter().filter(|it| it.1).count();
        lab.score(what, found, &format!("at least {least}"), found >= least);
    }

    let home = lab.folder().join(format!("criterion-{loops}"));
    let mut rival = lab.command(RIVAL);
    rival.env(MILLISECONDS, milliseconds.to_string());
    succeed(rival.env("CRITERION_HOME", &home));
    let interval = |name: &str, trial: usize, contender: &str| {
        let estimates = json(&home.join(format!("{name}-{trial}-{contender}/new/estimates.json")));
        let has_slope = !estimates["slope"].is_null();
        let interval = &estimates[if has_slope { "slope" } else { "mean" }]["confidence_interval"];
        ["lower_bound", "upper_bound"].map(|end| interval[end].as_f64().expect("a number"))
    };
    for (rule, floor) in [("apart", 1.0), ("3% apart", FLOOR)] {
        let [twins, gap, narrow] = [0, 1, 2].map(|place| {
            let name = PROBLEMS[place].0;
            let winner = |trial| {
                let [first, second] = ["first", "second"].map(|c| interval(name, trial, c));
                let (wins, loses) = (first[1] * floor < second[0], second[1] * floor < first[0]);
                (wins || loses).then_some(wins)
            };
            (0..TRIALS).map(winner).collect::<Vec<_>>()
        });
        let (wrong, gap, narrow) = (twins.iter().flatten().count(), found(&gap), found(&narrow));
        println!(
            "  criterion, intervals {rule}: {wrong} false winners, {gap} gaps of 10% found, {narrow} of 5%"
        );
    }
}

/// A trial is whether the first won, if either did.
fn found(trials: &[Option<bool>]) -> usize {
    trials
        .iter()
        .filter(|&&winner| winner == Some(true))
        .count()
}
