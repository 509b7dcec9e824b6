//! Comparing two series of times, round by round.

use std::cmp::Ordering;
use std::f64::consts::LN_2;

use crate::results::Row;

/// A gap below this factor is no gap: the placement of code alone causes as much.
pub const FLOOR: f64 = 1.03;

/// The chance that any interval of a family of comparisons misses its true ratio.
const RISK: f64 = 0.05;

/// No uncertainty is wider, so that every interval is finite.
const WIDEST: f64 = 1e9;

/// Stands in for a time of 0, so that every ratio is finite.
const SHORTEST_NS: f64 = 1e-3;

/// A contender's times at a point.
#[derive(Clone, Copy)]
pub struct Series<'a> {
    pub samples: &'a [f64],
    /// At how many lengths they could have ended by what they showed. An interval holds at all of
    /// those at once, and so wherever they did end.
    pub looks: usize,
    /// The least and the most that the true times may be, as factors of these.
    pub uncertainty: [f64; 2],
}

impl<'a> Series<'a> {
    pub fn of(row: &'a Row) -> Self {
        // A file may hold any numbers, and none may narrow an interval.
        let [least, most] = row.uncertainty.unwrap_or([1.0; 2]);
        Self {
            samples: &row.samples,
            looks: row.looks.map_or(1, usize::from).max(1),
            uncertainty: [least.clamp(WIDEST.recip(), 1.0), most.clamp(1.0, WIDEST)],
        }
    }
}

/// How many times longer one contender takes than another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    /// The median of the rounds' ratios.
    pub median: f64,
    /// Its sign-test interval, if there were enough rounds for one.
    pub interval: Option<[f64; 2]>,
}

impl Ratio {
    /// A contender against itself.
    pub(super) const ONE: Self = Self {
        median: 1.0,
        interval: Some([1.0, 1.0]),
    };

    /// The ratio of `a` to `b` over the rounds that both ran, as one of `comparisons` that must
    /// hold together.
    pub fn of(a: &[f64], b: &[f64], comparisons: usize) -> Self {
        let rounds = a.iter().zip(b);
        let mut ratios: Vec<_> = rounds
            .map(|(a, b)| a.max(SHORTEST_NS) / b.max(SHORTEST_NS))
            .collect();
        ratios.sort_by(f64::total_cmp);
        let interval = outliers_allowed(ratios.len(), comparisons)
            .map(|outliers| [ratios[outliers], ratios[ratios.len() - 1 - outliers]]);
        Self {
            median: median(&ratios),
            interval,
        }
    }

    /// The same, with an interval that takes in the uncertainty of both.
    pub fn between(a: Series, b: Series, comparisons: usize) -> Self {
        Self::widened(a, b, comparisons * a.looks.min(b.looks))
    }

    /// The same, but where the rounds are too few for so many comparisons, it has their whole range.
    pub(super) fn at_most_its_range(a: Series, b: Series, comparisons: usize) -> Self {
        let most = most_comparisons(a.samples.len().min(b.samples.len()));
        Self::widened(a, b, most.min(comparisons * a.looks.min(b.looks)))
    }

    fn widened(a: Series, b: Series, comparisons: usize) -> Self {
        let ratio = Self::of(a.samples, b.samples, comparisons);
        let ([a_least, a_most], [b_least, b_most]) = (a.uncertainty, b.uncertainty);
        let widen = |[low, high]: [f64; 2]| [low * a_least / b_most, high * a_most / b_least];
        Self {
            interval: ratio.interval.map(widen),
            ..ratio
        }
    }

    /// Whether the first time is shown to be less, equal or greater: the whole interval lies
    /// below, within or above the floor. If it straddles the floor, or there is none, nothing is.
    pub fn order(self) -> Option<Ordering> {
        match self.interval? {
            [low, _] if low > FLOOR => Some(Ordering::Greater),
            [_, high] if high < FLOOR.recip() => Some(Ordering::Less),
            [low, high] if low >= FLOOR.recip() && high <= FLOOR => Some(Ordering::Equal),
            _ => None,
        }
    }
}

/// The middle value, or NaN if there are none.
pub fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    match sorted.len() {
        0 => f64::NAN,
        len => sorted[(len - 1) / 2].midpoint(sorted[len / 2]),
    }
}

/// The fewest rounds that give an interval at a point with this many timed contenders.
pub fn rounds_needed(contenders: usize, looks: usize) -> usize {
    (2.0 * (pairs(contenders) * looks) as f64 / RISK)
        .log2()
        .ceil() as usize
}

/// The most comparisons that this many rounds give an interval for. It is then their whole range.
fn most_comparisons(rounds: usize) -> usize {
    (RISK / 2.0 * (rounds as f64).exp2()) as usize
}

/// The comparisons to correct for. The best is picked after seeing the data, so any pair could
/// have been the one reported.
pub(super) fn pairs(contenders: usize) -> usize {
    (contenders * contenders.saturating_sub(1) / 2).max(1)
}

/// How many ratios may lie beyond each end of the interval: the largest k at which a fair coin's
/// chance of k heads or fewer is within this comparison's share of the risk.
fn outliers_allowed(rounds: usize, comparisons: usize) -> Option<usize> {
    let share = RISK / 2.0 / comparisons.max(1) as f64;
    // In logarithms, because 2^-rounds underflows.
    let mut log_chance = -(rounds as f64) * LN_2;
    let mut tail = 0.0;
    let within_share = |&heads: &usize| {
        tail += log_chance.exp();
        log_chance += ((rounds - heads) as f64 / (heads + 1) as f64).ln();
        tail <= share
    };
    (0..rounds / 2).take_while(within_share).last()
}
