//! Speeds of the built-in libraries that are no contest between contenders, each as a ratio of two
//! jobs timed in turn: `cargo bench --bench library`.

use std::fmt::Write;
use std::hint::black_box;
use std::time::Instant;

use bakeoff_impls::hilbert::{Curve, Step};
use bakeoff_impls::queue::{self, MAX_RING, MAX_TARGETS};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

fn main() {
    println!(
        "{:<62}{:>10}{:>10}{:>8}",
        "ns an element", "first", "second", "ratio"
    );
    fill::<u32>();
    fill::<u64>();
    solve_queue("N = M", |count| count as u64);
    solve_queue("N = 10^18", |_| MAX_RING);
}

fn fill<S: Step>() {
    const CELLS: usize = 65_536;
    const REPEATS: usize = 20;

    let curve = Curve::<S>::new(S::MAX_ORDER).expect("the largest order is valid");
    let (first, cell) = (S::from(12_345), [1.into(), 2.into()]);
    let (mut consecutive, mut plain) = (vec![cell; CELLS], vec![cell; CELLS]);
    compare(
        &format!("order {}: `Curve::fill`, then a plain fill", S::MAX_ORDER),
        201,
        (REPEATS * CELLS, &mut || {
            for _ in 0..REPEATS {
                let filled = curve.fill(black_box(first), black_box(&mut consecutive));
                filled.expect("the run is on the curve");
            }
        }),
        (REPEATS * CELLS, &mut || {
            for _ in 0..REPEATS {
                black_box(&mut plain).fill(black_box(cell));
            }
        }),
    );
}

fn solve_queue(shape: &str, ring: fn(usize) -> u64) {
    const ROUNDS: usize = 7;

    let [large, small] = [MAX_TARGETS, MAX_TARGETS / 10].map(|count| text(ring(count), count));
    let parse = |text: &str| black_box(queue::text::parse(text).expect("the text is valid"));
    let solve = |task: &queue::Task| {
        black_box(queue::count_rotations(task.ring(), task.targets())).expect("the task is valid");
    };
    let task = parse(&large);
    compare(
        &format!("{shape}, M = 10^7: parsing, then solving"),
        ROUNDS,
        (MAX_TARGETS, &mut || drop(parse(&large))),
        (MAX_TARGETS, &mut || solve(&task)),
    );
    // Parsing checks the targets too, and this is how much of its time that takes.
    let mut copies = vec![task.targets().to_vec(); ROUNDS];
    let mut checked = Vec::new();
    compare(
        &format!("{shape}, M = 10^7: checking alone, then parsing"),
        ROUNDS,
        (MAX_TARGETS, &mut || {
            checked.extend(copies.pop().map(|copy| queue::Task::new(task.ring(), copy)))
        }),
        (MAX_TARGETS, &mut || drop(parse(&large))),
    );
    compare(
        &format!("{shape}, both: at M = 10^7, then at 10^6"),
        ROUNDS,
        (MAX_TARGETS, &mut || solve(&parse(&large))),
        (MAX_TARGETS / 10, &mut || solve(&parse(&small))),
    );
}

/// The judge's text for `count` targets spread over the ring, in a random order.
fn text(ring: u64, count: usize) -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut text = format!("{ring} {count}\n");
    let width = ring / count as u64;
    let mut ranges: Vec<u64> = (0..count as u64).collect();
    ranges.shuffle(&mut random);
    for range in ranges {
        let target = range * width + random.random_range(1..=width);
        write!(text, "{target} ").expect("a string takes any text");
    }
    text
}

/// A job, and the number of elements that it handles.
type Job<'a> = (usize, &'a mut dyn FnMut());

/// Prints the median time of each job, and the median of the rounds' ratios.
fn compare(title: &str, rounds: usize, mut first: Job<'_>, mut second: Job<'_>) {
    let time = |(elements, job): &mut Job<'_>| {
        let start = Instant::now();
        job();
        start.elapsed().as_secs_f64() * 1e9 / *elements as f64
    };
    let round = |_| {
        let (first, second) = (time(&mut first), time(&mut second));
        [first, second, first / second]
    };
    let mut rounds: Vec<_> = (0..rounds).map(round).collect();
    let [first, second, ratio] = [0, 1, 2].map(|column| {
        rounds.sort_by(|a, b| a[column].total_cmp(&b[column]));
        rounds[rounds.len() / 2][column]
    });
    println!("{title:<62}{first:>10.3}{second:>10.3}{ratio:>8.2}");
}
