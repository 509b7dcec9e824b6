//! Check several implementations of one function against each other.

#[doc(hidden)]
pub mod internal;
mod results;
