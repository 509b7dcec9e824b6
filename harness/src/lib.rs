//! Check several implementations of one function against each other.

#[cfg(feature = "report")]
mod analysis;
mod atomic;
mod check;
mod draw;
#[cfg(feature = "bench")]
mod driver;
mod fuzzing;
#[doc(hidden)]
pub mod internal;
#[cfg(feature = "bench")]
mod measure;
mod problem;
#[cfg(feature = "report")]
mod report;
mod results;
mod testing;
mod worker;

pub use draw::{Draw, Drawable, Float, Int, Len};
pub use fuzzing::fuzz;
pub use problem::{Approx, Contender, Done, Entry, Prepared, Problem, Run, Timed};
