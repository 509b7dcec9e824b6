//! Whether a change in a contender's time against the reference is the contender's doing.
//!
//! An interval covers the noise within one run. Between runs, a neighbour on the same core moves
//! the ratio of two unlike pieces of code by tens of percent, so a change has to be borne out.

use super::rows::{Pair, Side};
use super::{Change, Effect, same_point};
use crate::analysis::figure::factor;
use crate::analysis::paired::{FLOOR, Ratio, median, most_comparisons};
use crate::analysis::point::RankedPoint;

/// A factor that stands without more evidence, if the load on the machine was the same.
const BEYOND_DRIFT: f64 = 2.0;

/// The same, if it was not. A neighbour has moved the ratio of unchanged code by a little over 2.
const BEYOND_LOAD: f64 = 4.0;

/// A change in a bystander's own time that is more than the processor's clock speed explains.
const OTHER_LOAD: f64 = 1.1;

/// Instruction counts within this factor of each other are the same work.
const SAME_WORK: f64 = 1.01;

impl Pair<'_> {
    /// Its time as a multiple of the reference's, then and now.
    pub fn time_ratios(&self, comparisons: usize) -> Option<[Ratio; 2]> {
        let reference = self.new.problem.field.reference()?;
        let ratio = |side: &Side| {
            let (own, reference) = (side.row.samples()?, side.point.row(reference)?.samples()?);
            // A slow contender has only the rounds that its point needs, and gets their whole range.
            // Two such ranges part by chance far less often than one misses: 1 in 48,620 for 9 rounds.
            let most = most_comparisons(own.len().min(reference.len()));
            let ratio = Ratio::of(own, reference, comparisons.min(most));
            ratio.interval.is_some().then_some(ratio)
        };
        (reference != self.new.row.contender).then_some([ratio(&self.old)?, ratio(&self.new)?])
    }

    /// The change between those ratios, if their intervals lie further apart than the limit.
    pub fn time_change(&self, [before, after]: [Ratio; 2], limit: f64) -> Option<Change> {
        let ([old_low, old_high], [new_low, new_high]) = (before.interval?, after.interval?);
        let past = (1.0 + limit).max(FLOOR);
        let (effect, doubt) = if new_low > old_high * past {
            let doubt = self.doubt(after.median / before.median, past);
            (
                doubt.map_or(Effect::Regression, |_| Effect::Inconclusive),
                doubt,
            )
        } else if new_high * past < old_low
            && self
                .reversed()
                .doubt(before.median / after.median, past)
                .is_none()
        {
            (Effect::Improvement, None)
        } else {
            return None;
        };
        let [was, is] = [before, after].map(|ratio| factor(ratio.median));
        let text = format!("time against the reference {was} → {is}");
        let mut change = self
            .change("time_ratio", effect, text)
            .with_values(before.median, after.median);
        change
            .description
            .extend(doubt.map(|doubt| format!(", but {doubt}")));
        Some(change)
    }

    fn reversed(&self) -> Self {
        Self {
            old: self.new,
            new: self.old,
        }
    }

    /// Why a ratio that grew by the factor `growth` may say nothing about this contender's code.
    fn doubt(&self, growth: f64, past: f64) -> Option<&'static str> {
        let (own, reference) = (self.new.row.contender, self.new.problem.field.reference()?);
        let [old_run, new_run] = [self.old, self.new].map(|side| &side.problem.results.run);
        let here = [self.old.point, self.new.point];
        let work = self.over_shape(|points| work_growth(points, own));
        let times = self.over_shape(|points| time_growth(points, own));

        if old_run.machine.cpu != new_run.machine.cpu {
            Some("on another processor")
        } else if self
            .over_shape(|points| work_growth(points, reference))
            .iter()
            .any(|&work| work * FLOOR < 1.0)
        {
            Some("the reference does less work than before")
        } else if growth >= BEYOND_LOAD || work.iter().any(|&work| work > past) {
            None
        } else if load_differs(here, own) {
            Some("the others' times moved too, as under another load")
        } else if growth >= BEYOND_DRIFT {
            None
        } else if !work.is_empty() && work.iter().all(|&work| work < SAME_WORK) {
            Some("it runs no more instructions")
        } else if time_growth(here, own)? <= past {
            Some("not against every other contender")
        } else if times.iter().filter(|&&growth| growth > past).count() * 2 <= times.len() {
            Some("not at most sizes")
        } else {
            None
        }
    }

    /// What `of` gives for each point of this shape, then and now.
    fn over_shape(&self, of: impl Fn([&RankedPoint; 2]) -> Option<f64>) -> Vec<f64> {
        let points = self
            .new
            .problem
            .points()
            .filter(|new| new.point.shape == self.new.point.point.shape);
        points
            .filter_map(|new| of([same_point(self.old.problem, new)?, new]))
            .collect()
    }
}

fn work_growth(points: [&RankedPoint; 2], contender: &str) -> Option<f64> {
    let [old, new] = points.map(|point| point.row(contender)?.measured()?.instructions);
    Some(new? as f64 / old? as f64)
}

/// Whether all the other contenders' own times moved one way, and one of them far.
fn load_differs([old, new]: [&RankedPoint; 2], contender: &str) -> bool {
    // Not the reported time, which is reckoned from the best contender's.
    let time = |point: &RankedPoint, rival| point.row(rival)?.samples().map(median);
    let growths: Vec<_> = rivals(new, contender)
        .filter_map(|rival| Some(time(new, rival)? / time(old, rival)?))
        .collect();
    [1, -1].into_iter().any(|way| {
        let mut moves = growths.iter().map(|growth| growth.powi(way));
        moves.clone().all(|by| by > FLOOR) && moves.any(|by| by > OTHER_LOAD)
    })
}

/// The least by which a contender fell behind any other.
fn time_growth([old, new]: [&RankedPoint; 2], contender: &str) -> Option<f64> {
    let growth =
        |rival| Some(new.ratio(contender, rival)?.median / old.ratio(contender, rival)?.median);
    rivals(new, contender).filter_map(growth).reduce(f64::min)
}

fn rivals<'a>(point: &'a RankedPoint, contender: &'a str) -> impl Iterator<Item = &'a str> {
    let names = point.rows.iter().map(|row| row.contender);
    names.filter(move |&rival| rival != contender)
}
