//! How figures and verdicts read, for a test's output and for a report. Depend on `bakeoff` instead.

mod account;
pub mod figure;
#[cfg(test)]
mod tests;

pub use account::{Account, cases, exhaustive};
