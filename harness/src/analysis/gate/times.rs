//! Whether a change in a contender's time against the reference is the contender's doing.
//!
//! An interval covers the noise within one run. Between runs, a neighbour on the same core moves
//! the ratio of two unlike pieces of code by tens of percent, so a change has to be borne out.
//!
//! None is on another processor, or against a reference that now runs fewer instructions.
//! Otherwise a ratio that grew 2.5 times is, and so is one whose contender's instructions on that
//! shape grew past the threshold too.
//!
//! The load differs if every other contender's own time at that point moved the same way by over
//! 3%, and one by over 10%. A lighter load explains a worse ratio unless the contender's own time
//! grew past the threshold. A heavier one does unless its own time grew 2.5 times, and 1.3 times
//! against every other's. A ratio that the load does not explain is borne out if it doubled, or if
//! all of these hold:
//!
//! - Its instructions grew by 1% or more, or were not counted.
//! - It fell behind every other contender at that point, not only the reference.
//! - It did so at more than half of the shape's sizes.
//!
//! Where the load explains it, or one of the last two fails, the driver times the shape again.

use super::change::{Change, Doubt, Effect};
use super::pair::{Side, change};
use crate::analysis::figure::Unit;
use crate::analysis::metric::Metric;
use crate::analysis::paired::{FLOOR, Ratio, median};
use crate::analysis::point::RankedPoint;

/// A factor that stands without more evidence, if the load on the machine was the same.
const BEYOND_DRIFT: f64 = 2.0;

/// The same, if it was not. A neighbour has slowed unchanged code by up to 2.4.
const BEYOND_LOAD: f64 = 2.5;

/// Code whose own time grew by more than that also has to fall this far behind every rival, since
/// the whole machine may be slower.
const BEHIND_ALL: f64 = 1.3;

/// A change in another contender's own time that is more than the processor's clock speed explains.
const OTHER_LOAD: f64 = 1.1;

/// Instruction counts within this factor of each other are the same work.
const SAME_WORK: f64 = 1.01;

/// Its time as a multiple of the reference's, then and now, as one of `comparisons` that must hold
/// together.
pub fn ratios([old, new]: [Side; 2], comparisons: usize) -> Option<[Ratio; 2]> {
    let reference = new.problem.reference()?;
    let ratio = |side: Side| {
        let (own, reference) = (side.row.series()?, side.point.row(reference)?.series()?);
        // A slow contender has only the rounds that its point needs, and gets their whole range.
        // One interruption widens that. Two such ranges part by chance far less often than one
        // misses: 1 in 48,620 for 9 rounds.
        let ratio = Ratio::at_most_its_range(own, reference, comparisons);
        ratio.interval.is_some().then_some(ratio)
    };
    Some([ratio(old)?, ratio(new)?])
}

/// The change between those ratios, if their intervals lie further apart than the limit.
pub fn time_change(
    pair @ [old, new]: [Side; 2],
    [before, after]: [Ratio; 2],
    limit: f64,
) -> Option<Change> {
    let ([old_low, old_high], [new_low, new_high]) = (before.interval?, after.interval?);
    let (before, after, past) = (before.median, after.median, (1.0 + limit).max(FLOOR));
    let (effect, doubt) = if new_low > old_high * past {
        match doubt(pair, after / before, past) {
            None => (Effect::Regression, None),
            doubt => (Effect::Inconclusive, doubt),
        }
    } else if new_high * past < old_low && doubt([new, old], before / after, past).is_none() {
        (Effect::Improvement, None)
    } else {
        return None;
    };
    let change = change(pair, "time_ratio", effect).with_values(Unit::Factor, before, after);
    Some(Change { doubt, ..change })
}

/// Why a ratio that grew by the factor `growth` may say nothing about this contender's code.
fn doubt(pair @ [old, new]: [Side; 2], growth: f64, past: f64) -> Option<Doubt> {
    let (own, reference) = (new.row.contender, new.problem.reference()?);
    let [old_cpu, new_cpu] = pair.map(|side| &side.problem.results.run.machine.cpu);
    let here = [old.point, new.point];
    let work = over_shape(pair, |points| work_growth(points, own));
    let reference_work = over_shape(pair, |points| work_growth(points, reference));
    let times = over_shape(pair, |points| time_growth(points, own));

    if old_cpu != new_cpu {
        Some(Doubt::OtherProcessor)
    } else if reference_work.iter().any(|&work| work * FLOOR < 1.0) {
        Some(Doubt::FasterReference)
    } else if growth >= BEYOND_LOAD || work.iter().any(|&work| work > past) {
        None
    } else if load_explains(here, own, past) {
        Some(Doubt::OtherLoad)
    } else if growth >= BEYOND_DRIFT {
        None
    } else if !work.is_empty() && work.iter().all(|&work| work < SAME_WORK) {
        Some(Doubt::SameInstructions)
    } else if time_growth(here, own)? <= past {
        Some(Doubt::NotAgainstAll)
    } else if times.iter().filter(|&&growth| growth > past).count() * 2 <= times.len() {
        Some(Doubt::NotAtMostSizes)
    } else {
        None
    }
}

/// What `of` gives for each point of the pair's shape, then and now.
fn over_shape([old, new]: [Side; 2], of: impl Fn([&RankedPoint; 2]) -> Option<f64>) -> Vec<f64> {
    (new.problem.points())
        .filter(|point| point.shape == new.point.shape)
        .filter_map(|point| of([old.problem.point_like(point)?, point]))
        .collect()
}

fn work_growth(points: [&RankedPoint; 2], contender: &str) -> Option<f64> {
    let [old, new] = points.map(|point| point.value(contender, Metric::Instructions));
    Some(new? / old?)
}

/// Whether the load differs in a way that could have put a contender behind. It differs if all the
/// others' own times moved one way, and one of them far.
fn load_explains(here @ [old, new]: [&RankedPoint; 2], contender: &str, past: f64) -> bool {
    // Not the reported time, which is reckoned from the best contender's.
    let time = |point: &RankedPoint, who| point.row(who)?.samples().map(median);
    let growth = |who| Some(time(new, who)? / time(old, who)?);
    let growths: Vec<_> = rivals(new, contender).filter_map(growth).collect();
    let [is_heavier, is_lighter] = [1, -1].map(|way| {
        let mut moves = growths.iter().map(|growth| growth.powi(way));
        moves.clone().all(|by| by > FLOOR) && moves.any(|by| by > OTHER_LOAD)
    });
    let own = growth(contender).unwrap_or(1.0);
    let is_behind_all = time_growth(here, contender).is_some_and(|by| by > BEHIND_ALL);
    // A lighter load slows nobody.
    (is_lighter && own <= past) || (is_heavier && !(own >= BEYOND_LOAD && is_behind_all))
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
