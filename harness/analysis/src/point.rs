//! The ranking at one point.

use std::cmp::Ordering;

use results::{Example, Point, Purpose, Row, Status, Verdict};
use statistics::{Ratio, Series, Standing, Timing, pairs, standings};

use super::contender::ContenderStatus;
use super::metric::Metric;

/// A point with its rows ranked.
#[derive(Debug)]
pub struct RankedPoint<'a> {
    pub shape: &'a str,
    pub size: usize,
    /// False if it was timed to place a crossover.
    pub is_declared: bool,
    pub call_limit_ns: Option<f64>,
    pub corpus: Option<&'a str>,
    pub work: Option<f64>,
    pub examples: &'a [Example],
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
    pub fn new(point: &'a Point, contenders: &[ContenderStatus<'a>]) -> Self {
        let mut rows: Vec<_> = (contenders.iter().filter(|each| !each.is_known_wrong()))
            .filter_map(|rival| {
                let row = point.rows.iter().find(|row| row.contender == rival.name)?;
                Some(RankedRow {
                    contender: rival.name,
                    status: match rival.is_ranked {
                        true => row.status,
                        false => Status::Failed,
                    },
                    figures: rival.is_ranked.then_some(row),
                    timing: None,
                })
            })
            .collect();
        let series: Vec<_> = rows.iter().filter_map(RankedRow::series).collect();
        let timed = rows.iter_mut().filter(|row| row.series().is_some());
        for (row, timing) in timed.zip(standings(&series)) {
            row.timing = Some(timing);
        }
        Self {
            shape: &point.shape,
            size: point.size,
            is_declared: point.purpose == Purpose::Declared,
            call_limit_ns: point.call_limit_ns,
            corpus: point.corpus.as_deref(),
            work: point.work,
            examples: &point.examples,
            rows,
        }
    }

    pub fn row(&self, contender: &str) -> Option<&RankedRow<'a>> {
        self.rows.iter().find(|row| row.contender == contender)
    }

    pub fn timing(&self, contender: &str) -> Option<Timing> {
        self.row(contender)?.timing
    }

    /// The work that a contender does in a second, if the problem has a throughput.
    pub fn per_second(&self, contender: &str) -> Option<f64> {
        Some(self.work? / self.timing(contender)?.ns * 1e9)
    }

    pub fn value(&self, contender: &str, metric: Metric) -> Option<f64> {
        metric.of(self.row(contender)?.measured()?)
    }

    /// Every contender that has this metric here, with its value.
    pub fn values(&self, metric: Metric) -> Vec<(&'a str, f64)> {
        let value = |row: &RankedRow<'a>| Some((row.contender, metric.of(row.measured()?)?));
        self.rows.iter().filter_map(value).collect()
    }

    /// The timed rows, the best first and then by ratio.
    pub fn ranking(&self) -> Vec<(&'a str, Timing)> {
        let timed = |row: &RankedRow<'a>| Some((row.contender, row.timing?));
        let mut ranking: Vec<_> = self.rows.iter().filter_map(timed).collect();
        ranking.sort_by(|(_, a), (_, b)| a.ratio.estimate.total_cmp(&b.ratio.estimate));
        ranking.sort_by_key(|(_, timing)| timing.standing != Standing::Best);
        ranking
    }

    /// One that would be among the fastest here, had there been anything to compare its output with.
    pub fn unverified(&self) -> Option<&'a str> {
        let is_unbeaten =
            |row: &RankedRow| row.timing.is_some_and(|it| it.standing != Standing::Slower);
        let mut rows = self.rows.iter();
        Some(
            rows.find(|it| it.status == Status::Unverified && is_unbeaten(it))?
                .contender,
        )
    }

    /// All the timed contenders but those shown to be slower, the best first. There are none if one of
    /// them is unverified, since it may be fast only because it is wrong.
    pub fn fastest(&self) -> Vec<&'a str> {
        let ranking = self
            .ranking()
            .into_iter()
            .filter(|_| self.unverified().is_none());
        ranking
            .filter(|(_, timing)| timing.standing != Standing::Slower)
            .map(|(name, _)| name)
            .collect()
    }

    /// What can be claimed for a standing. The best keeps its own only if all others are slower,
    /// and else takes the least clear of theirs.
    pub fn shown(&self, standing: Standing) -> Standing {
        let all = self.rows.iter().filter_map(|row| row.timing);
        let unbeaten = all
            .map(|it| it.standing)
            .filter(|&it| it != Standing::Slower);
        match standing {
            Standing::Best => unbeaten.fold(standing, Standing::max),
            _ => standing,
        }
    }

    /// Whether only one contender was timed here.
    pub fn is_uncontested(&self) -> bool {
        self.rows.iter().filter_map(|row| row.timing).count() == 1
    }

    /// The ratio of `a` to `b`, if both were timed here.
    pub fn ratio(&self, a: &str, b: &str) -> Option<Ratio> {
        let timed = self.rows.iter().filter(|row| row.timing.is_some()).count();
        let (a, b) = (self.row(a)?.series()?, self.row(b)?.series()?);
        Some(Ratio::of_rivals(a, b, pairs(timed)))
    }

    /// The same, as the quotient of the two times that are shown. Those rest on all rounds with the best, and not
    /// on the few that two slow ones may share. Stored medians keep the ratio that they were given.
    pub fn shown_ratio(&self, a: &str, b: &str) -> Option<Ratio> {
        let ratio = self.ratio(a, b)?;
        if self.row(a)?.measured()?.rounds.weights.is_empty() {
            return Some(ratio);
        }
        let estimate = self.timing(a)?.ns / self.timing(b)?.ns;
        let interval = (ratio.interval).map(|[low, high]| [low.min(estimate), high.max(estimate)]);
        Some(Ratio { estimate, interval })
    }

    /// The best, if it lacks a lead over somebody only because it gains by meeting an input again.
    pub fn leader_by_repeats(&self) -> Option<&'a str> {
        let ranking = self.ranking();
        let (best, _) = *ranking.first()?;
        let series = |name| self.row(name)?.series();
        let is_behind_later = |&(rival, timing): &(&'a str, Timing)| {
            let later = Ratio::between(series(rival)?, series(best)?, pairs(ranking.len()));
            (later.order()? == Ordering::Greater && timing.standing != Standing::Slower)
                .then_some(best)
        };
        ranking.iter().find_map(is_behind_later)
    }

    /// Whether `a` is shown to be faster than `b` here.
    pub fn beats(&self, a: &str, b: &str) -> bool {
        self.ratio(a, b).and_then(Ratio::order) == Some(Ordering::Less)
    }
}

impl<'a> RankedRow<'a> {
    /// Its figures, if its calls ran to their end.
    pub fn measured(&self) -> Option<&'a Row> {
        self.figures.filter(|_| self.status.is_timed())
    }

    /// What it ran out of, at a size where it may.
    pub fn ran_out(&self) -> Option<Verdict> {
        self.figures?
            .ran_out
            .filter(|_| self.status == Status::RanOut)
    }

    /// Its status in a word: for one that ran out, of what.
    pub fn status_word(&self) -> String {
        match self.ran_out() {
            Some(verdict) => verdict.to_string(),
            None => self.status.to_string(),
        }
    }

    /// Its times, if it may be ranked and has any.
    pub fn series(&self) -> Option<Series<'a>> {
        Some(Series::of(&self.measured()?.rounds)).filter(|it| !it.samples.is_empty())
    }

    /// The time of a call on an input that it has not met, if that was timed by itself.
    pub fn first_ns(&self) -> Option<f64> {
        let is_timed = !self.measured()?.rounds.first.is_empty();
        Some(self.series().filter(|_| is_timed)?.first().ns())
    }
}
