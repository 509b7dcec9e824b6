//! A problem's inputs and outputs with their own types, for this project's tests and its command.

use std::fmt::Debug;

use protocol::{Recipe, derive_seed};

use crate::Problem;
use crate::problem::Value;

/// Input number `place` of the pool on which a run with `seed` measures `shape` at `size`.
pub fn measured_input<I: 'static, O>(
    problem: &Problem<I, O>,
    shape: &str,
    size: usize,
    seed: u64,
    place: u64,
) -> Option<I> {
    let shape = &problem.erased.generators[problem.erased.shape_named(shape)?];
    let recipe = Recipe::Uniform(derive_seed(seed, place));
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
    let index = (problem.erased.contenders.iter()).position(|it| it.name == name)?;
    let contender = &problem.erased.functions[index];
    (contender.accepts(&input)).then(|| contender.call(&input).into_inner())
}
