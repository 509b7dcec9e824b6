//! What the macros and this project's own tests need.
//!
//! Nothing here is covered by the promise of compatibility.

pub use ::check::{DEFAULT_CASES, Settings};
pub use pastey::paste;
pub use protocol::{Listing, Role};
pub use worker::{
    __transferable as transferable, Chosen, Counting, call, choose_allocator, measured_input,
};

#[cfg(feature = "serve")]
pub use crate::benching::registry;
#[cfg(any(feature = "measure", feature = "serve"))]
pub use crate::benching::{Listed, Target, main};
pub use crate::testing::{check, serve_if_worker, test, test_arguments};

use worker::{AnyProblem, Problem};

/// The macros bring this into scope, so that `use bakeoff::…` needs no `extern crate` in edition 2015.
pub mod root {
    pub extern crate self as bakeoff;

    #[cfg(feature = "serve")]
    pub use crate::benching::registry::main;
}

/// Forgets a problem's types, so that problems of different types fit in one list.
pub fn erase<I, O>(problem: Problem<I, O>) -> Problem<(), ()> {
    AnyProblem::from(problem).untyped()
}

/// A problem's name.
pub fn name<I, O>(problem: &Problem<I, O>) -> &str {
    &AnyProblem::about(problem).name
}

/// A problem's contenders, the reference first.
pub fn contenders<I, O>(problem: &Problem<I, O>) -> Vec<Listing> {
    AnyProblem::about(problem).contenders.clone()
}

/// The names of the shapes that a fuzzer can steer, and which of them `bytes` make a case of.
pub fn fuzzed_shapes<'a, I, O>(
    problem: &'a Problem<I, O>,
    bytes: &[u8],
) -> (Vec<&'a str>, &'a str) {
    let shapes = &AnyProblem::about(problem).shapes;
    let drawn = shapes.iter().filter(|shape| shape.is_drawn());
    (
        drawn.map(|shape| shape.name.as_str()).collect(),
        &shapes[protocol::fuzzed::case(AnyProblem::about(problem), bytes).shape].name,
    )
}
