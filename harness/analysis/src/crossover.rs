//! Where the lead changes hands. Dropping out, or being caught up with, is no such change.
//!
//! The run times the two leaders at the geometric middle of the sizes on either side, again and
//! again, and the estimate is interpolated between the last two.

use serde::Serialize;

use super::point::RankedPoint;

/// Bisection stops once a crossover lies between two sizes this close: four steps from a factor of 10.
const CLOSE_ENOUGH: f64 = 1.2;
const MOST_BISECTIONS: usize = 6;

/// A change of the lead between two opposite decisive verdicts.
#[derive(Debug, Serialize)]
pub struct Crossover<'a> {
    pub before: &'a str,
    pub after: &'a str,
    /// The estimated size at which they are equally fast.
    pub size: usize,
    /// The closest sizes at which `before`, and then `after`, is shown to be the faster.
    pub between: [usize; 2],
    /// Whether at most one declared size lies between those. With more, the two are level over a
    /// stretch of sizes, and where in it `size` falls is noise.
    pub is_sharp: bool,
    /// The point that would place it more closely.
    #[serde(skip)]
    pub next: Option<Bisection>,
}

/// A point to time in order to narrow down a crossover.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bisection {
    /// The shape.
    pub shape: String,
    /// The size.
    pub size: usize,
    /// The leaders below and above the crossover.
    pub contenders: [String; 2],
}

impl<'a> Crossover<'a> {
    /// The crossover between two leaders, each with the points of its lead. `points` holds the
    /// bisections too.
    pub fn find(
        points: &[RankedPoint],
        (before, below): (&'a str, &[&RankedPoint]),
        (after, above): (&'a str, &[&RankedPoint]),
    ) -> Option<Self> {
        let first = below.iter().rfind(|point| point.beats(before, after))?;
        let last = above.iter().find(|point| point.beats(after, before))?;
        let span: Vec<_> = (points.iter())
            .filter(|point| (first.size..=last.size).contains(&point.size))
            .collect();

        let high = span.iter().position(|point| point.beats(after, before))?;
        let low = span[..high]
            .iter()
            .rposition(|it| it.beats(before, after))?;
        let undecided = &span[low + 1..high];

        // Near the crossover every verdict is a tie or undecided, so the estimates steer from here.
        let gap = |point: &&RankedPoint| {
            let ratio = point.ratio(before, after)?;
            Some((point.size.max(1) as f64, ratio.estimate.ln()))
        };
        let gaps: Vec<_> = span[low..=high].iter().filter_map(gap).collect();
        let crossed = gaps.iter().position(|&(_, gap)| gap >= 0.0)?;
        let ((small, behind), (large, ahead)) = (gaps[crossed.checked_sub(1)?], gaps[crossed]);
        let size = small * (large / small).powf(behind / (behind - ahead));

        let middle = (small * large).sqrt().round() as usize;
        let worth_timing = large / small > CLOSE_ENOUGH
            && span.iter().filter(|point| !point.is_declared).count() < MOST_BISECTIONS
            && points.iter().all(|point| point.size != middle);
        Some(Self {
            before,
            after,
            size: size.round() as usize,
            between: [span[low].size, span[high].size],
            is_sharp: undecided.iter().filter(|point| point.is_declared).count() <= 1,
            next: worth_timing.then(|| Bisection {
                shape: first.shape.to_owned(),
                size: middle,
                contenders: [before.to_owned(), after.to_owned()],
            }),
        })
    }

    /// Whether it is sharp, and the reason why `rival` is level with the leader at `size`.
    pub fn explains(&self, size: usize, rival: &str) -> bool {
        let [low, high] = self.between;
        self.is_sharp && [self.before, self.after].contains(&rival) && low < size && size < high
    }
}
