//! Confidence intervals for the ratio of two lists of times, whose equal indices are pairs.

use std::f64::consts::{FRAC_PI_2, LN_2};

/// A gap below this factor is no gap: the placement of code alone causes as much.
pub const FLOOR: f64 = 1.03;

/// A ratio that is known only to within this factor is not yet worth printing.
pub const ROUGH: f64 = 1.3;

/// How many times longer one contender takes than another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    pub estimate: f64,
    /// There is none if the rounds were too few.
    pub interval: Option<[f64; 2]>,
}

/// The chance that any interval of a family of comparisons misses its true ratio.
const RISK: f64 = 0.05;

/// No uncertainty is wider, and no time less than its inverse, so that every ratio is finite.
pub const WIDEST: f64 = 1e9;

pub fn weighted_mean(samples: &[f64], weights: &[u64]) -> f64 {
    let pairs = samples.iter().zip(weights.iter().map(|&it| it as f64));
    let total: f64 = pairs.clone().map(|(_, weight)| weight).sum();
    pairs.map(|(ns, weight)| ns * weight).sum::<f64>() / total
}

/// The ratio of two weighted means, with Student's interval for its logarithm.
///
/// Each round has inputs and processes of its own, so the spread of the rounds covers both. What
/// slows both sides of a round alike cancels, so only the rounds that both ran count. But one side may
/// have met a slow path after the other left, so the interval covers the ratio of the whole means too.
pub fn of_means(sides: [(&[f64], &[u64]); 2], comparisons: usize) -> Ratio {
    let means = |rounds| {
        let mean =
            |(all, weights): (&[f64], _)| weighted_mean(&all[..all.len().min(rounds)], weights);
        sides.map(|side| mean(side).max(1.0 / WIDEST))
    };
    let rounds = sides[0].0.len().min(sides[1].0.len());
    let (whole, shared) = (means(usize::MAX), means(rounds));
    let totals =
        sides.map(|(_, weights)| weights[..rounds].iter().map(|&it| it as f64).sum::<f64>());
    let (mut variance, mut squares) = (0.0, 0.0);
    for round in 0..rounds {
        let shares = [0, 1].map(|it| sides[it].1[round] as f64 / totals[it]);
        let [a, b] = [0, 1].map(|it| shares[it] * (sides[it].0[round] / shared[it] - 1.0));
        // A heavy round pulls the mean toward itself, and so hides some of its own deviation.
        let share = shares[0].max(shares[1]);
        variance += (a - b).powi(2) / (1.0 - share);
        squares += share * share;
    }
    let freedom = (squares.recip() - 0.5) as usize;
    let [whole, shared] = [whole, shared].map(|[a, b]| a / b);
    let shift = (whole / shared).max(shared / whole);
    let covered = if shift > FLOOR { whole } else { shared };
    let interval = (freedom > 0).then(|| {
        let factor = (student(freedom, RISK / comparisons as f64) * variance.sqrt()).exp();
        [covered.min(shared / factor), covered.max(shared * factor)]
    });
    let estimate = if shift > ROUGH { whole } else { shared };
    Ratio { estimate, interval }
}

/// The distance from 0 that Student's t passes with this chance, on either side.
pub fn student(freedom: usize, chance: f64) -> f64 {
    // With t = √ν·tan θ, the density is that of cos θ to the power ν − 1. This is its integral from 0.
    let integral = |angle: f64| {
        let (sin, cos) = angle.sin_cos();
        let (first, mut sum) = [(3, sin), (2, angle)][freedom % 2];
        for power in (first..freedom).step_by(2) {
            sum = (cos.powi(power as i32 - 1) * sin + (power - 1) as f64 * sum) / power as f64;
        }
        sum
    };
    let (wanted, mut angle) = ((1.0 - chance) * integral(FRAC_PI_2), 0.0);
    for halving in 1..30 {
        let further = angle + FRAC_PI_2 / f64::from(1 << halving);
        angle = if integral(further) < wanted {
            further
        } else {
            angle
        };
    }
    (freedom as f64).sqrt() * angle.tan()
}

/// The median of the rounds' ratios, with the sign test's interval.
pub fn of_medians(a: &[f64], b: &[f64], comparisons: usize) -> Ratio {
    let ratio = |(a, b): (&f64, &f64)| a.max(1.0 / WIDEST) / b.max(1.0 / WIDEST);
    let mut ratios = Vec::from_iter(a.iter().zip(b).map(ratio));
    ratios.sort_by(f64::total_cmp);
    let rounds = ratios.len();
    // So many ratios may lie beyond each end as a fair coin is unlikely to show heads. The chance is
    // in logarithms, because 2^-rounds underflows.
    let (mut log_chance, mut tail) = (-(rounds as f64) * LN_2, 0.0);
    let is_unlikely = |&heads: &usize| {
        tail += log_chance.exp();
        log_chance += ((rounds - heads) as f64 / (heads + 1) as f64).ln();
        tail <= RISK / 2.0 / comparisons as f64
    };
    let beyond = (0..rounds / 2).take_while(is_unlikely).last();
    Ratio {
        estimate: median(&ratios),
        interval: beyond.map(|it| [ratios[it], ratios[rounds - 1 - it]]),
    }
}

/// The times are looked at after every round. One look is much like the last, so all of them together
/// miss the truth no more often than so many independent ones.
pub const LOOKS: u8 = 40;

/// The middle value, or NaN if there are none.
pub fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    match sorted.len() {
        0 => f64::NAN,
        len => sorted[(len - 1) / 2].midpoint(sorted[len / 2]),
    }
}
