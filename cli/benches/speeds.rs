//! Speeds that are no contest between contenders, each as a ratio of two jobs timed in turn:
//! `cargo bench --bench speeds`.

use std::fmt::Write;
use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use bakeoff_impls::hilbert::{Curve, Step};
use bakeoff_impls::queue::{MAX_RING, MAX_TARGETS};
use bakeoff_impls::robot::Room;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use tempfile::NamedTempFile;

/// How often the command is run for each figure.
const RUNS: usize = 9;

fn main() {
    println!(
        "{:<62}{:>10}{:>10}{:>8}",
        "ns an element", "first", "second", "ratio"
    );
    fill::<u32>();
    fill::<u64>();
    solve_queue("N = M", |count| count as u64);
    solve_queue("N = 10^18", |_| MAX_RING);
    solve_robot("empty", 0.0);
    solve_robot("obstacles", 0.2);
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
    let [large, small] = [MAX_TARGETS, MAX_TARGETS / 10].map(|count| list(ring(count), count));
    // A word after the list is refused once all the rest has been read and parsed.
    let (unsolved, large, small) = (file(&format!("{large} end")), file(&large), file(&small));
    compare(
        &format!("queue, {shape}: parsing, then the whole command"),
        RUNS,
        (MAX_TARGETS, &mut || solve("queue", &unsolved, 2)),
        (MAX_TARGETS, &mut || solve("queue", &large, 0)),
    );
    compare(
        &format!("queue, {shape}: M = 10^7, then 10^6"),
        RUNS,
        (MAX_TARGETS, &mut || solve("queue", &large, 0)),
        (MAX_TARGETS / 10, &mut || solve("queue", &small, 0)),
    );
}

fn solve_robot(shape: &str, walls: f64) {
    let [(large_cells, large), (small_cells, small)] = [1, 10].map(|part| {
        let side = (Room::MAX_SIDE.pow(2) / part).isqrt();
        (side * side, file(&map(side, walls)))
    });
    compare(
        &format!("robot, {shape}: the largest room, then a tenth of it"),
        RUNS,
        (large_cells, &mut || solve("robot", &large, 0)),
        (small_cells, &mut || solve("robot", &small, 0)),
    );
}

fn file(text: &str) -> NamedTempFile {
    let file = NamedTempFile::new().expect("there is a temporary folder");
    std::fs::write(&file, text).expect("the temporary folder has room");
    file
}

fn solve(problem: &str, input: &NamedTempFile, exit_code: i32) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bakeoff"));
    let output = command.args(["solve", problem]).arg(input.path()).output();
    let output = output.expect("the command starts");
    assert_eq!(output.status.code(), Some(exit_code), "{output:?}");
}

/// A MovingAI map with this share of walls. Its first row is open, so the start is not shut in.
fn map(side: usize, walls: f64) -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut text = format!("height {side}\nwidth {side}\nmap\n");
    for row in 0..side {
        let is_wall = (0..side).map(|_| row > 0 && random.random_bool(walls));
        text.extend(is_wall.map(|is_wall| if is_wall { '@' } else { '.' }));
        text.push('\n');
    }
    text
}

/// The judge's text for `count` targets spread over the ring, in a random order.
fn list(ring: u64, count: usize) -> String {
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
