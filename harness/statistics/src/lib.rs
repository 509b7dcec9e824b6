//! What the times of some rounds show: ratios, their intervals, and a ranking. Measuring stops by
//! the same rules by which a report concludes. Depend on `bakeoff` instead.

mod intervals;
mod paired;
mod rule;
mod standing;
#[cfg(test)]
mod tests;

pub use intervals::{FLOOR, LOOKS, ROUGH, Ratio, median};
pub use paired::{Series, pairs};
pub use rule::Rule;
pub use standing::{Standing, Timing, standings};
