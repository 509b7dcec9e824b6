//! Check several implementations of one function against each other.

#[cfg(feature = "report")]
mod analysis;
mod atomic;
#[doc(hidden)]
pub mod internal;
#[cfg(feature = "report")]
mod report;
mod results;
