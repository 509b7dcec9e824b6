//! Instruction counts by iai-callgrind: `cargo bench --bench instructions`.
//!
//! Each benchmark calls a contender's own function on the inputs that `cargo bench` counts at the
//! smallest size, and `.ci/instructions` holds the report's counts against these. It finds the row
//! by name: `queue::rank_tree far_side_50` is `queue/far-side/rank-tree` at size 50.
#![allow(missing_docs, reason = "iai-callgrind's macros make public items")]

use std::hint::black_box;
use std::thread;

use bakeoff::Problem;
use bakeoff::internal::measured_input;
use bakeoff_impls::hilbert::{Cell, Curve, Error};
use bakeoff_impls::robot::Simulator;
use bakeoff_impls::{hilbert as curves, queue as queues, robot as robots};
use iai_callgrind::{library_benchmark, library_benchmark_group};

/// The default seed of `cargo bench`.
const SEED: u64 = 1;

/// The harness's count is the mean over this many inputs, at sizes up to 512.
const CALLS: u64 = 8;

/// A shape and a size.
type Point = (&'static str, usize);

/// The calls to count. All that they hold is leaked, so that freeing it is not counted.
type Calls = &'static mut dyn FnMut();

/// Prepares a call of `work` on each input of a point, and makes one call to warm up.
fn calls<I, O, P: 'static, R>(
    problem: fn() -> Problem<I, O>,
    (shape, size): Point,
    prepare: impl Fn(&'static I) -> P,
    work: impl Fn(&mut P) -> R + 'static,
) -> Calls
where
    I: Send + 'static,
    O: 'static,
{
    // What `malloc` costs depends on what was freed before. Another thread has a heap of its own.
    let generating = thread::spawn(move || {
        let problem = problem();
        let input = |place| measured_input(&problem, shape, size, SEED, place);
        (0..CALLS).map(input).collect::<Option<Vec<I>>>()
    });
    let inputs = generating.join().expect("shapes do not panic");
    let inputs: &[I] = inputs.expect("the shape exists").leak();
    let mut values: Vec<_> = inputs.iter().map(&prepare).collect();
    black_box(work(&mut prepare(&inputs[0])));
    Box::leak(Box::new(move || {
        for value in &mut values {
            black_box(work(black_box(value)));
        }
    }))
}

fn decode_slice(
    point: Point,
    decode: impl Fn(Curve<u32>, &[u32], &mut [Cell<u32>]) -> Result<(), Error> + 'static,
) -> Calls {
    calls(
        curves::problem::hilbert,
        point,
        |batch| (batch, vec![[0; 2]; batch.points().len()]),
        move |(batch, cells)| decode(batch.curve(), batch.points(), cells),
    )
}

fn decode_each(
    point: Point,
    decode: impl Fn(Curve<u32>, u32) -> Result<Cell<u32>, Error> + 'static,
) -> Calls {
    decode_slice(point, move |curve, steps, cells| {
        for (&step, cell) in steps.iter().zip(cells) {
            *cell = decode(curve, step)?;
        }
        Ok(())
    })
}

fn count(
    point: Point,
    count: impl Fn(u64, &[u64]) -> Result<u128, queues::Error> + 'static,
) -> Calls {
    calls(
        queues::problem::queue,
        point,
        |task| task,
        move |task| count(task.ring(), task.targets()),
    )
}

fn clean(point: Point, clean_room: impl Fn(&mut Simulator<'static>) + 'static) -> Calls {
    calls(
        robots::problem::robot,
        point,
        Simulator::new,
        move |simulator| simulator.run(&clean_room),
    )
}

/// A group for a problem, with a benchmark for each contender at each point.
macro_rules! problem {
    ($problem:ident at $points:tt: $($contender:ident = $calls:ident($function:path),)+) => {
        $(problem!(@contender $contender, $calls, $function, $points);)+
        library_benchmark_group!(name = $problem; benchmarks = $($contender),+);
    };
    (@contender $contender:ident, $calls:ident, $function:path, [$($id:ident = $point:expr),+]) => {
        #[library_benchmark]
        $(#[bench::$id($calls($point, $function))])+
        fn $contender(calls: Calls) {
            calls();
        }
    };
}

mod hilbert_problem {
    use super::*;

    problem! {
        hilbert at [order_15_16 = ("order-15", 16)]:
        recursive = decode_each(curves::recursive::decode),
        iterative = decode_each(curves::iterative::decode),
        bit_twiddling = decode_each(curves::bit_twiddling::decode),
        table = decode_each(curves::table::decode),
        simd = decode_slice(curves::simd::decode_slice),
        simd_portable = decode_slice(curves::simd_portable::decode_slice),
    }
}

mod queue_problem {
    use super::*;

    problem! {
        queue at [permutation_50 = ("permutation", 50), far_side_50 = ("far-side", 50)]:
        linked_list = count(queues::linked_list::count_rotations),
        vecdeque = count(queues::vecdeque::count_rotations),
        index_arithmetic = count(queues::index_arithmetic::count_rotations),
        fenwick = count(queues::fenwick::count_rotations),
        rank_tree = count(queues::rank_tree::count_rotations),
    }
}

mod robot_problem {
    use super::*;

    problem! {
        robot at [obstacles_64 = ("obstacles", 64), maze_64 = ("maze", 64)]:
        recursive_hashset = clean(robots::problem::compiled::recursive_hashset),
        recursive = clean(robots::problem::compiled::recursive),
        explicit_stack = clean(robots::problem::compiled::explicit_stack),
        frontier = clean(robots::problem::compiled::frontier),
    }
}

use {hilbert_problem::hilbert, queue_problem::queue, robot_problem::robot};

iai_callgrind::main!(library_benchmark_groups = hilbert, queue, robot);
