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

#![cfg_attr(
    not(all(feature = "measure", feature = "proptest")),
    allow(dead_code, reason = "only a build with every caller can tell")
)]

#[cfg(feature = "report")]
mod analysis;
#[cfg(feature = "measure")]
mod builds;
mod cases_bar;
mod check;
mod draw;
#[cfg(feature = "measure")]
mod driver;
mod files;
mod fuzzing;
#[doc(hidden)]
pub mod internal;
#[cfg(feature = "measure")]
mod measure;
mod problem;
#[cfg(feature = "report")]
mod report;
mod results;
mod run;

mod sys;
mod testing;

mod workspace;

pub use draw::{Draw, Drawable, Float, Int, Len};
pub use fuzzing::fuzz;
pub use problem::{Approx, Contender, Done, Entry, Prepared, Problem, Run, Timed};

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
mod readme {}
