//! What `bakeoff stress` describes its problems with, and runs them by.

use std::fmt::Debug;

pub use crate::check::Until;
pub use crate::driver::{Evidence, Stress, stress};
pub use crate::run::program::{Program, ProgramError, Running, scratch_folder};

use crate::problem::{Shape, Source, Value};
use crate::{Contender, Entry, Problem};

/// The stack that `ulimit -s` gives a program, where there is such a limit to set.
pub fn stack_bytes() -> Option<u64> {
    crate::sys::program_stack_bytes()
}

/// Marks a problem as the command's. With `has_hard_time_limit`, being slow is a failure.
pub fn of_command<I, O>(mut problem: Problem<I, O>, has_hard_time_limit: bool) -> Problem<I, O> {
    (
        problem.erased.is_of_stress,
        problem.erased.has_hard_time_limit,
    ) = (true, has_hard_time_limit);
    problem
}

/// A contender whose `call` starts a [`Program`].
pub fn starting<I: 'static, O: Debug + 'static>(
    entry: Entry<I, O>,
    call: impl Fn(&I) -> Result<O, ProgramError> + 'static,
) -> Contender<I, O> {
    let mut contender = entry.call(move |input| call(input).unwrap_or_else(|error| error.raise()));
    contender.erased.program = Some(Default::default());
    contender
}

/// Adds a shape that is given a seed and a size.
pub fn with_generator<I: Debug + 'static, O>(
    mut problem: Problem<I, O>,
    name: String,
    generate: impl Fn(u64, usize) -> I + 'static,
) -> Problem<I, O> {
    let source = Source::Seeded(Box::new(move |seed, size| Value::new(generate(seed, size))));
    problem.erased.shapes.push(Shape::new(name, false, source));
    problem
}

/// Adds a fixed input called `CORPUS/NAME`, which is neither mutated nor shrunk.
pub fn with_file<I: Debug + 'static, O>(
    mut problem: Problem<I, O>,
    [corpus, name]: [&str; 2],
    size: usize,
    load: impl Fn() -> I + 'static,
) -> Problem<I, O> {
    let (name, corpus) = (format!("{corpus}/{name}"), Some(corpus.to_owned()));
    let load = Box::new(move || Value::new(load()));
    let source = Source::Fixed { size, corpus, load };
    problem.erased.shapes.push(Shape::new(name, false, source));
    problem
}
