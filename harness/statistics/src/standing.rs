//! Who is the best at a point, and where the others stand.

use std::cmp::Ordering;

use serde::Serialize;

use super::intervals::Ratio;
use super::paired::{Series, pairs};

/// Below this ratio to the best, a median time is the best's multiplied by that ratio.
const CLOSE: f64 = 2.0;

/// Where a contender stands against the best at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// It had the lowest times, which is a win only if all the others are slower.
    Best,
    /// It is shown to be within 3% of the best.
    Tied,
    /// The rounds show neither a tie nor a gap.
    Undecided,
    /// It is shown to be more than 3% slower.
    Slower,
}

/// One contender's time at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// The time of a call.
    pub ns: f64,
    /// Its ratio to the best.
    pub ratio: Ratio,
    /// What that ratio shows.
    pub standing: Standing,
}

/// Ranks the sample series of one point, none of them empty. The answer is in the same order.
pub fn standings(series: &[Series]) -> Vec<Timing> {
    let ratio = |a: Series, b: Series| Ratio::of_rivals(a, b, pairs(series.len()));
    // Medians of paired ratios need not be transitive, so the best is whoever loses by least.
    let worst_loss = |own| {
        series
            .iter()
            .map(|&other| ratio(own, other).estimate)
            .fold(0.0, f64::max)
    };
    let losses = series.iter().map(|&own| worst_loss(own)).enumerate();
    let Some((best, _)) = losses.min_by(|(_, a), (_, b)| a.total_cmp(b)) else {
        return Vec::new();
    };
    let timing = |(index, &own): (usize, &Series)| {
        let ratio = match index == best {
            true => Ratio::ONE,
            false => ratio(own, series[best]),
        };
        Timing {
            // On a machine whose speed wanders, times from different rounds can fall in the wrong order.
            ns: match ratio.estimate < CLOSE || own.has_means() {
                true => ratio.estimate * series[best].ns(),
                false => own.ns(),
            },
            ratio,
            standing: match ratio.order() {
                _ if index == best => Standing::Best,
                Some(Ordering::Greater) => Standing::Slower,
                Some(Ordering::Equal) => Standing::Tied,
                Some(Ordering::Less) | None => Standing::Undecided,
            },
        }
    };
    series.iter().enumerate().map(timing).collect()
}
