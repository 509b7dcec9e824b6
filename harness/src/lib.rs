//! Check several implementations of one function against each other, and find the fastest.
//!
//! Describe a [`Problem`] once: shapes that generate inputs from a [`Draw`], and the contenders.
//! One line then makes it a test ([`tests!`]), a benchmark with a report (`main!`), or a fuzz
//! target ([`fuzz`]).
//!
//! ```
//! use bakeoff::Problem;
//!
//! pub fn count_spaces() -> Problem<String, usize> {
//!     Problem::new("count-spaces")
//!         .shape("prose", |d, n| d.string(n, "ab \n"))
//!         .reference("chars", |s| s.chars().filter(|&c| c == ' ').count())
//!         .contender("bytes", |s| s.bytes().filter(|&b| b == b' ').count())
//! }
//!
//! bakeoff::tests!(count_spaces);
//! ```
//!
//! | Feature | | Default |
//! |---|---|---|
//! | `measure` | `main!`. Without it, testing and fuzzing build sooner. | on |
//! | `proptest`, `quickcheck` | `Problem::from_strategy`, and `Problem::from_quickcheck` | on |
//! | `criterion` | Criterion's estimates and pages, as a second opinion | off |
//!
//! Three other crates show in the API, each in one method and at version 1: proptest in
//! `Problem::from_strategy`, quickcheck in `Problem::from_quickcheck` and arbitrary in
//! [`Draw::arbitrary`]. A type from another major version does not fit there.

#![warn(missing_docs)]

#[cfg(any(feature = "measure", feature = "serve"))]
mod benching;
mod fuzzing;
#[doc(hidden)]
pub mod internal;
mod testing;

pub use fuzzing::fuzz;
#[doc(inline)]
pub use worker::{
    Approx, Contender, Done, Draw, Drawable, Entry, Float, Int, Len, Prepared, Problem, Run, Timed,
};

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
mod readme {}
