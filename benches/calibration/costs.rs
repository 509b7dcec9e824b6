//! Costs that a caller pays and a benchmark can miss, and gains that only a benchmark gives.
//!
//! In each problem `suspect` looks the faster to a harness that gets that wrong.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::hint::black_box;
use std::sync::Mutex;

use bakeoff::Problem;
use serde_json::Value;

use crate::kernels::spin;
use crate::lab::{Lab, items};

const SEEDS: usize = 5;

/// What is right for a problem.
#[derive(Clone, Copy)]
enum Right {
    /// The reference is named fastest, by about this much.
    LosesBy(f64),
    Loses,
    NobodyIsNamed,
    Wins,
}

const PROBLEMS: [(&str, Right); 18] = [
    ("early-exit", Right::NobodyIsNamed),
    ("rare-input", Right::LosesBy(3.0)),
    ("rarer-input", Right::LosesBy(3.0)),
    ("slow-input-of-long-calls", Right::LosesBy(3.0)),
    ("slow-query", Right::LosesBy(3.0)),
    ("rare-rebuild", Right::LosesBy(3.0)),
    ("rarer-rebuild", Right::LosesBy(3.0)),
    ("random-pause", Right::LosesBy(3.0)),
    ("many-pages", Right::Loses),
    ("plain-drop", Right::LosesBy(1.5)),
    ("staged-drop", Right::LosesBy(1.5)),
    ("cache-of-all", Right::Loses),
    ("cache-of-one", Right::NobodyIsNamed),
    ("static-cache-of-few", Right::NobodyIsNamed),
    ("cache-in-state", Right::NobodyIsNamed),
    ("index", Right::Wins),
    ("short-calls-on-one", Right::Wins),
    ("untimed-stages", Right::Wins),
];

/// A number, and the steps that dropping it takes.
#[derive(Debug)]
pub struct Answer(u64, usize);

impl Drop for Answer {
    fn drop(&mut self) {
        spin(self.1);
    }
}

type Numbers = Problem<Vec<u64>, Answer>;

fn after(steps: usize, words: &[u64]) -> Answer {
    spin(steps);
    Answer(words.first().copied().unwrap_or(0), 0)
}

/// It takes half of `steps`, and so long where it `is_slow`, once in `period` calls, that its mean is thrice them.
fn with_slow_path(
    problem: Numbers,
    steps: usize,
    period: u64,
    is_slow: impl Fn(u64, u64) -> bool + 'static,
) -> Numbers {
    let suspect = move |it: &Vec<u64>| {
        let is_slow = is_slow(it.first().copied().unwrap_or(1), period);
        after(
            steps / 2 + usize::from(is_slow) * steps * period as usize * 5 / 2,
            it,
        )
    };
    (problem.reference("honest", move |it| after(steps, it))).contender("suspect", suspect)
}

/// Two searches from either end, which cost the same on average.
fn early_exit(problem: Numbers) -> Numbers {
    let found = |is_found: bool| Answer(is_found.into(), 0);
    let is_rare = |&word: &u64| (spin(4), word % 500 == 0).1;
    (problem.sizes([8_192]))
        .reference("honest", move |it| found(it.iter().any(is_rare)))
        .contender("suspect", move |it| found(it.iter().rev().any(is_rare)))
}

fn index(problem: Numbers) -> Numbers {
    let hits = |has: &dyn Fn(&u64) -> bool, words: &[u64]| {
        Answer(
            words.iter().rev().take(16).filter(|it| has(it)).count() as u64,
            0,
        )
    };
    (problem.sizes([2_000]))
        .reference("honest", move |it| hits(&|word| it.contains(word), it))
        .contender_with("suspect", |c| {
            c.with_setup(
                |it| HashSet::<u64>::from_iter(it.iter().copied()),
                move |set, it| hits(&|word| set.contains(word), it),
            )
        })
}

pub fn problem<const PLACE: usize>() -> Numbers {
    static SEEN: Mutex<Vec<u64>> = Mutex::new(Vec::new());
    let name = PROBLEMS[PLACE].0;
    let empty = Problem::with_compare(name, |a: &Answer, b| a.0 == b.0)
        .sizes([1])
        .check_up_to(2);
    let problem: Numbers = match name {
        "cache-of-one" | "short-calls-on-one" => empty.input("one", 1, || vec![7]),
        "static-cache-of-few" => empty.shape("few", |d, _| vec![d.int(0..50)]),
        _ => empty.shape("any", |d, n| d.vec(n, |d| d.any())),
    };
    let by_input = |word: u64, period| word % period == 3;
    let calls = Cell::new(0_u64);
    let by_count = move |_, period| calls.replace(calls.get() + 1) % period == period - 1;
    let honest = |problem: Numbers, steps| problem.reference("honest", move |it| after(steps, it));
    let (seen, first) = (RefCell::new(HashMap::new()), OnceCell::new());
    match name {
        "early-exit" => early_exit(problem),
        "rare-input" => with_slow_path(problem, 2_000, 1_000, by_input),
        "rarer-input" => with_slow_path(problem, 400, 20_000, by_input),
        "slow-input-of-long-calls" => with_slow_path(problem, 50_000, 200, by_input),
        "rare-rebuild" => with_slow_path(problem, 200, 10_000, by_count),
        "rarer-rebuild" => with_slow_path(problem, 200, 100_000, by_count),
        "random-pause" => with_slow_path(problem, 2_000, 1_000, |_, period| {
            RandomState::new().hash_one(0).is_multiple_of(period)
        }),
        "slow-query" => honest(problem, 2_000).contender_with("suspect", |c| {
            let steps = move |it: &[u64]| {
                if it.first().is_some_and(|&it| by_input(it, 200)) {
                    1_001_000
                } else {
                    1_000
                }
            };
            c.with_setup(|_| (), move |(), it| after(steps(it), it))
        }),
        "many-pages" => honest(problem, 1_000_000).contender("suspect", |it| {
            black_box(Vec::from_iter((0..4_000).map(|_| vec![1_u8; 4_000])));
            after(0, it)
        }),
        "plain-drop" => {
            honest(problem, 2_000).contender("suspect", |it| Answer(after(1_000, it).0, 2_000))
        }
        "staged-drop" => honest(problem, 2_000).contender_with("suspect", |c| {
            c.staged(|run| {
                run.prepare(Vec::clone)
                    .time(|it| Answer(after(1_000, &it).0, 2_000))
                    .finish(|it| it)
            })
        }),
        "cache-of-all" => honest(problem, 100).contender("suspect", move |it| {
            Answer(
                *seen
                    .borrow_mut()
                    .entry(it.clone())
                    .or_insert_with(|| after(100, it).0),
                0,
            )
        }),
        "cache-of-one" => honest(problem, 3_000).contender("suspect", move |it| {
            Answer(*first.get_or_init(|| after(3_000, it).0), 0)
        }),
        "static-cache-of-few" => honest(problem, 500).contender("suspect", |it| {
            let mut seen = SEEN.lock().expect("nobody panics");
            let is_new = !seen.contains(&it[0]);
            seen.extend(is_new.then_some(it[0]));
            after(500 * usize::from(is_new), it)
        }),
        "cache-in-state" => honest(problem, 200).contender_with("suspect", |c| {
            c.with_setup(
                |_| None,
                |known, it| Answer(*known.get_or_insert_with(|| after(200, it).0), 0),
            )
        }),
        "index" => index(problem),
        "short-calls-on-one" => honest(problem, 60).contender("suspect", |it| after(30, it)),
        _ => honest(problem, 2_000).contender_with("suspect", |c| {
            let prepare = |it: &Vec<u64>| (it.clone(), Answer(after(9_000, it).0, 9_000));
            c.staged(move |run| {
                run.prepare(prepare)
                    .time(|it| (after(1_000, &it.0), it))
                    .finish(|it| (spin(9_000), it.0).1)
            })
        }),
    }
}

fn is_right(point: &Value, right: Right) -> bool {
    let ratio = point["rows"][1]["ratio"].as_f64().unwrap_or(f64::NAN);
    match (right, items(&point["fastest"])) {
        (Right::LosesBy(by), [only]) => only == "honest" && (0.7..1.3).contains(&(ratio / by)),
        (Right::Loses, [only]) => only == "honest",
        (Right::Wins, [only]) => only == "suspect",
        (Right::NobodyIsNamed, [_, _]) => true,
        _ => false,
    }
}

pub fn calibrate(lab: &mut Lab) {
    for (name, right) in PROBLEMS {
        let trial = |seed: &usize| {
            let flags = [
                "--no-instructions",
                "--no-worst-case",
                "--seed",
                &seed.to_string(),
            ];
            let point = &lab.summary(name, &flags)["points"][0];
            is_right(point, right)
                || (
                    println!("  {name} with seed {seed}: {}", point["rows"]),
                    false,
                )
                    .1
        };
        let count = (1..=SEEDS).filter(trial).count();
        lab.score(
            &format!("{name} is right, of {SEEDS} seeds"),
            count,
            "all",
            count == SEEDS,
        );
    }
}
