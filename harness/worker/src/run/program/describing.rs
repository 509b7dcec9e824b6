//! What `bakeoff stress` describes its problems with.

use std::fmt::Debug;

use protocol::{Shape, Source, Started};

use super::{Link, ProgramError};
use crate::problem::{Generator, Value};
use crate::{Contender, Entry, Problem};

/// Marks a problem as the command's, whose programs have these `links`. With `has_hard_time_limit`, being slow is a failure.
pub fn of_command<I, O>(
    mut problem: Problem<I, O>,
    has_hard_time_limit: bool,
    links: Vec<Link>,
) -> Problem<I, O> {
    problem.erased.links.extend(links);
    let about = &mut *problem.erased;
    (
        about.has_flags,
        about.doubts_reference,
        about.checker_only_refuses,
    ) = (true, true, true);
    about.has_hard_time_limit = has_hard_time_limit;
    problem
}

/// A contender whose `call` starts a `Program`.
pub fn starting<I: 'static, O: Debug + 'static>(
    entry: Entry<I, O>,
    call: impl Fn(&I) -> Result<O, ProgramError> + 'static,
) -> Contender<I, O> {
    let mut contender = entry.call(move |input| call(input).unwrap_or_else(|error| error.raise()));
    contender.listing.started = Some(Started::ForEachCase);
    contender.erased.program = Some(Default::default());
    contender
}

/// Adds a shape that is given a seed and a size.
pub fn with_generator<I: Debug + 'static, O: Debug + 'static>(
    problem: Problem<I, O>,
    name: String,
    generate: impl Fn(u64, usize) -> I + 'static,
) -> Problem<I, O> {
    let generator = Generator::Seeded(Box::new(move |seed, size| Value::new(generate(seed, size))));
    problem.add_shape(Shape::new(name, false, Source::Seeded), generator)
}

/// Adds a fixed input called `CORPUS/NAME`, which is neither mutated nor shrunk.
pub fn with_file<I: Debug + 'static, O: Debug + 'static>(
    problem: Problem<I, O>,
    [corpus, name]: [&str; 2],
    size: usize,
    load: impl Fn() -> I + 'static,
) -> Problem<I, O> {
    let (name, corpus) = (format!("{corpus}/{name}"), Some(corpus.to_owned()));
    let load = Box::new(move || Value::new(load()));
    problem.add_shape(
        Shape::new(name, false, Source::Fixed { size, corpus }),
        Generator::Fixed(load),
    )
}
