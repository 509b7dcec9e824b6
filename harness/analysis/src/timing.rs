//! What the rounds of a benchmark or a generated call show, by the rule of any other time.

use results::Timing;
use statistics::{Ratio, Rule, Series};

use super::gate::{Effect, Speed, effect};

#[derive(Clone, Copy, Debug)]
pub struct JudgedTiming<'a> {
    pub timing: &'a Timing,
    /// The new build's time as a multiple of the old one's.
    pub ratio: Ratio,
    pub speed: Speed,
    pub ns: [f64; 2],
    /// Whether it is slower by more than it may be, even if that was allowed.
    pub has_regressed: bool,
    /// Whether more rounds could change that.
    pub is_open: bool,
}

impl<'a> JudgedTiming<'a> {
    /// There is none without rounds.
    pub fn of(timing: &'a Timing) -> Option<Self> {
        let is_whole =
            |it: &results::Rounds| !it.samples.is_empty() && it.weights.len() == it.samples.len();
        let series = (timing.rounds.iter().all(is_whole))
            .then(|| timing.rounds.each_ref().map(Series::of))?;
        let rule = Rule {
            fail_above: timing.fail_above,
            comparisons: timing.comparisons.max(1),
            has_layouts: true,
        };
        let (ratio, before) = (rule.ratios(series).0, series[0].ns());
        Some(Self {
            timing,
            ratio,
            speed: Speed::of(ratio),
            ns: [before, before * ratio.estimate],
            has_regressed: effect(rule, ratio) == Some(Effect::Regression),
            is_open: rule.straddles(ratio),
        })
    }

    pub fn fails(&self) -> bool {
        self.has_regressed && !self.timing.allowed
    }

    /// Those of a comparison, the worst first.
    pub fn all(diff: &'a results::Diff) -> Vec<Self> {
        let mut all = Vec::from_iter(diff.timings.iter().filter_map(Self::of));
        all.sort_by(|a, b| b.ratio.estimate.total_cmp(&a.ratio.estimate));
        all.sort_by_key(|it| {
            (
                !it.fails(),
                it.speed != Speed::Slower,
                it.speed != Speed::Faster,
            )
        });
        all
    }
}
