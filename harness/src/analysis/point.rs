//! The ranking at one point.

use serde::Serialize;

use super::field::Field;
use super::paired::{Pace, Ratio, median, pairs};
use crate::results::{Point, Row, Status};

/// Below this ratio to the best, a contender's time is the best's multiplied by that ratio.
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

/// What a reader is told of a standing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Fastest,
    Tied,
    Undecided,
    Slower,
    /// Nobody else was timed.
    Alone,
}

/// One contender's time at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// The time of a call: its own median, unless it is close to the best.
    pub ns: f64,
    /// Its ratio to the best.
    pub ratio: Ratio,
    /// What that ratio shows.
    pub standing: Standing,
}

/// Ranks the sample series of one point, none of them empty. The answer is in the same order.
pub fn standings(series: &[&[f64]]) -> Vec<Timing> {
    let ratio = |a, b| Ratio::of(a, b, pairs(series.len()));
    // Medians of paired ratios need not be transitive, so the best is whoever loses by least.
    let worst_loss = |own| {
        series
            .iter()
            .map(|other| ratio(own, other).median)
            .fold(0.0, f64::max)
    };
    let losses = series.iter().map(|own| worst_loss(own)).enumerate();
    let Some((best, _)) = losses.min_by(|(_, a), (_, b)| a.total_cmp(b)) else {
        return Vec::new();
    };
    let timing = |(index, own): (usize, &&[f64])| {
        let ns = median(own);
        if index == best {
            return Timing {
                ns,
                ratio: Ratio::ONE,
                standing: Standing::Best,
            };
        }
        let ratio = Ratio::of(own, series[best], pairs(series.len()));
        let standing = match ratio.pace() {
            Pace::Slower => Standing::Slower,
            Pace::Tied => Standing::Tied,
            Pace::Undecided | Pace::Faster => Standing::Undecided,
        };
        // On a machine whose speed wanders, close rivals' own medians can fall in the wrong order.
        let ns = match ratio.median < CLOSE {
            true => ratio.median * median(series[best]),
            false => ns,
        };
        Timing {
            ns,
            ratio,
            standing,
        }
    };
    series.iter().enumerate().map(timing).collect()
}

/// A point with its rows ranked.
#[derive(Debug)]
pub struct RankedPoint<'a> {
    pub point: &'a Point,
    pub size: usize,
    /// In the order that the contenders were declared, without the known-wrong.
    pub rows: Vec<RankedRow<'a>>,
}

/// A row as it may be reported.
#[derive(Debug)]
pub struct RankedRow<'a> {
    pub contender: &'a str,
    /// `Failed` if the contender failed anywhere.
    pub status: Status,
    /// What was recorded, unless the contender failed: a wrong answer's speed means nothing.
    pub figures: Option<&'a Row>,
    pub timing: Option<Timing>,
}

impl<'a> RankedPoint<'a> {
    pub fn new(point: &'a Point, field: &Field<'a>) -> Self {
        let mut rows: Vec<_> = (field.rivals())
            .filter_map(|rival| {
                let row = point.rows.iter().find(|row| row.contender == rival.name)?;
                Some(RankedRow {
                    contender: rival.name,
                    status: if rival.is_ranked() {
                        row.status
                    } else {
                        Status::Failed
                    },
                    figures: rival.is_ranked().then_some(row),
                    timing: None,
                })
            })
            .collect();
        let series: Vec<_> = rows.iter().filter_map(RankedRow::samples).collect();
        let timed = rows.iter_mut().filter(|row| row.samples().is_some());
        for (row, timing) in timed.zip(standings(&series)) {
            row.timing = Some(timing);
        }
        Self {
            point,
            size: point.size,
            rows,
        }
    }

    pub fn row(&self, contender: &str) -> Option<&RankedRow<'a>> {
        self.rows.iter().find(|row| row.contender == contender)
    }

    pub fn timing(&self, contender: &str) -> Option<Timing> {
        self.row(contender)?.timing
    }

    /// The timed rows, the best first and then by ratio.
    pub fn ranking(&self) -> Vec<(&'a str, Timing)> {
        let timed = self
            .rows
            .iter()
            .filter_map(|row| Some((row.contender, row.timing?)));
        let mut ranking: Vec<_> = timed.collect();
        ranking.sort_by(|(_, a), (_, b)| {
            let behind = |timing: &Timing| timing.standing != Standing::Best;
            behind(a)
                .cmp(&behind(b))
                .then(a.ratio.median.total_cmp(&b.ratio.median))
        });
        ranking
    }

    /// All the timed contenders but those shown to be slower, the best first.
    pub fn fastest(&self) -> Vec<&'a str> {
        let ranking = self.ranking().into_iter();
        ranking
            .filter(|(_, timing)| timing.standing != Standing::Slower)
            .map(|(name, _)| name)
            .collect()
    }

    /// Its standing in a word. Having the lowest times is "fastest" only if all others are slower.
    pub fn outcome(&self, standing: Standing) -> Outcome {
        let timed = self.rows.iter().filter_map(|row| row.timing);
        let others = timed
            .map(|timing| timing.standing)
            .filter(|&other| other != Standing::Best);
        let level = others
            .clone()
            .filter(|&other| other != Standing::Slower)
            .max();
        match (standing, level) {
            (Standing::Slower, _) => Outcome::Slower,
            (Standing::Best, None) if others.count() == 0 => Outcome::Alone,
            (Standing::Best, None) => Outcome::Fastest,
            (Standing::Tied, _) | (Standing::Best, Some(Standing::Tied)) => Outcome::Tied,
            (Standing::Undecided | Standing::Best, _) => Outcome::Undecided,
        }
    }

    /// The ratio of `a` to `b`, if both were timed here.
    pub fn ratio(&self, a: &str, b: &str) -> Option<Ratio> {
        let timed = self.rows.iter().filter(|row| row.timing.is_some()).count();
        Some(Ratio::of(
            self.row(a)?.samples()?,
            self.row(b)?.samples()?,
            pairs(timed),
        ))
    }

    /// Whether `a` is shown to be faster than `b` here.
    pub fn beats(&self, a: &str, b: &str) -> bool {
        self.ratio(a, b)
            .is_some_and(|ratio| ratio.pace() == Pace::Faster)
    }
}

impl<'a> RankedRow<'a> {
    /// Its figures, if its calls ran to their end.
    pub fn measured(&self) -> Option<&'a Row> {
        self.figures
            .filter(|_| matches!(self.status, Status::Measured | Status::Unverified))
    }

    /// Its status in a word: for one that ran out, of what.
    pub fn status_word(&self) -> String {
        let ran_out = self.figures.and_then(|row| row.ran_out);
        match ran_out.filter(|_| self.status == Status::RanOut) {
            Some(verdict) => verdict.to_string(),
            None => self.status.to_string(),
        }
    }

    /// Its rounds, if it may be ranked and has any.
    pub fn samples(&self) -> Option<&'a [f64]> {
        self.measured()
            .map(|row| &row.samples[..])
            .filter(|samples| !samples.is_empty())
    }
}
