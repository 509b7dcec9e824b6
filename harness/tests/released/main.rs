//! What was written for release 0.1.0, or by it, still works.
//!
//! The files in the folders here are copies from that release. If one fails, mend the library and
//! leave the copy alone.

#[path = "readme/tests/problems.rs"]
mod readme;
#[rustfmt::skip]
#[expect(clippy::from_str_radix_10, reason = "it is a copy")]
mod recipes;
mod replay;
mod results;
#[expect(clippy::redundant_closure, reason = "a closure is what has to compile")]
mod signatures;
