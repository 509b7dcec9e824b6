//! What a time is held to, against an earlier build's.

use super::intervals::{FLOOR, Ratio};
use super::paired::Series;

/// A set-up that does nothing reads as up to so many nanoseconds.
const IDLE_SETUP_NS: f64 = 100.0;

/// How far a figure may grow, and what a time is judged by.
#[derive(Clone, Copy)]
pub struct Rule {
    /// A percentage.
    pub fail_above: f64,
    /// How many times are compared. Their intervals have to hold together.
    pub comparisons: usize,
    /// Whether each round had both builds' code in another order.
    pub has_layouts: bool,
}

impl Rule {
    /// The factor by which a time may grow.
    pub fn limit(self) -> f64 {
        (1.0 + self.fail_above / 100.0).max(FLOOR)
    }

    /// Whether more rounds could still decide if a ratio is past the limit.
    pub fn straddles(self, ratio: Ratio) -> bool {
        (ratio.interval).is_none_or(|[low, high]| (low..=high).contains(&self.limit()))
    }

    /// The ratio of the calls, and that of the set-ups unless those differ by too little to tell.
    pub fn ratios(self, [then, now]: [Series; 2]) -> (Ratio, Option<Ratio>) {
        // Medians of too few rounds for so many comparisons get their whole range.
        let rounds = then.samples.len().min(now.samples.len()) as f64;
        let most = if now.has_means() {
            f64::MAX
        } else {
            rounds.exp2() / 40.0
        };
        let ratio = |then, now| Ratio::between(now, then, self.comparisons.min(most as usize));
        let setups = then.setups().zip(now.setups());
        let setups = setups.filter(|(then, now)| (now.ns() - then.ns()).abs() > IDLE_SETUP_NS);
        (ratio(then, now), setups.map(|(then, now)| ratio(then, now)))
    }
}
