//! What the macros, the `bakeoff` command and this project's own tests need.
//!
//! Nothing here is covered by the promise of compatibility.

use std::fmt::Debug;

use crate::Problem;
use crate::check::fuzzed_case;
use crate::problem::Value;
use crate::results::Role;

pub use pastey::paste;

pub use crate::check::{DEFAULT_CASES, Settings};
pub use crate::problem::transfer;
pub use crate::run::timing::allocator::Counting;
pub use crate::testing::{check, erase, serve_if_worker, test, test_arguments};

/// The macros bring this into scope, so that `use bakeoff::…` needs no `extern crate` in edition 2015.
pub mod root {
    pub extern crate self as bakeoff;
}

/// What a run found, as plain data.
pub mod results {
    pub use crate::results::*;
}

/// Conclusions drawn from results.
#[cfg(feature = "report")]
pub mod analysis {
    pub use crate::analysis::{
        DEFAULT_FAIL_ABOVE, Gate, analyse, merge, missing, missing_from_baseline, parse_percent,
    };

    // Only the driver calls this, and a build without it would take it for dead code.
    pub use crate::analysis::next_bisection;
}

/// What `main!` expands to.
#[cfg(feature = "measure")]
pub mod driver {
    pub use crate::driver::{Chosen, Listed, Target, choose_allocator, main};
}

#[cfg(feature = "measure")]
pub mod stress;

/// Reading results and writing reports.
#[cfg(feature = "report")]
pub mod report {
    pub use crate::report::*;
}

/// A contender as its problem lists it.
#[derive(Clone, Debug)]
pub struct Listing {
    /// Its name.
    pub name: String,
    /// Why it is in the problem.
    pub role: Role,
    /// The largest size it takes; `usize::MAX` if it names none.
    pub max_size: usize,
    /// The size above which it may run out; `usize::MAX` if it names none.
    pub may_run_out_above: usize,
}

/// A problem's name.
pub fn name<I, O>(problem: &Problem<I, O>) -> &str {
    &problem.erased.name
}

/// A problem's contenders, the reference first.
pub fn contenders<I, O>(problem: &Problem<I, O>) -> Vec<Listing> {
    let contenders = problem.erased.contenders.iter();
    contenders
        .map(|contender| Listing {
            name: contender.name.clone(),
            role: contender.role,
            max_size: contender.max_size,
            may_run_out_above: contender.may_run_out_above,
        })
        .collect()
}

/// The names of the shapes that a fuzzer can steer, and which of them `bytes` make a case of.
pub fn fuzzed_shapes<'a, I, O>(
    problem: &'a Problem<I, O>,
    bytes: &[u8],
) -> (Vec<&'a str>, &'a str) {
    let shapes = &problem.erased.shapes;
    let drawn = shapes.iter().filter(|shape| shape.is_drawn());
    (
        drawn.map(|shape| shape.name.as_str()).collect(),
        &shapes[fuzzed_case(&problem.erased, bytes).shape].name,
    )
}

/// Input number `place` of the pool on which a run with `seed` measures `shape` at `size`.
pub fn measured_input<I: 'static, O>(
    problem: &Problem<I, O>,
    shape: &str,
    size: usize,
    seed: u64,
    place: u64,
) -> Option<I> {
    let shape = &problem.erased.shapes[problem.erased.shape_named(shape)?];
    let recipe = crate::problem::Recipe::Uniform(crate::draw::derive_seed(seed, place));
    let (input, _) = shape.input(size, &recipe)?;
    Some(input.into_inner())
}

/// Calls a contender on this thread. There is no output if it does not exist or accept the input.
pub fn call<I: Debug + 'static, O: 'static>(
    problem: &Problem<I, O>,
    name: &str,
    input: I,
) -> Option<O> {
    let input = Value::new(input);
    let contender = (problem.erased.contenders.iter()).find(|it| it.name == name)?;
    (contender.accepts(&input)).then(|| contender.call(&input).into_inner())
}
