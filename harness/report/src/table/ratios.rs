//! Ratios of times in tables.
//!
//! Stored results may hold medians. A ratio is then the median of the rounds' ratios, and a reader who
//! divides the times beside it may get another number.

use std::cmp::Ordering;

use analysis::{ProblemConclusions, RankedPoint, ShapeConclusions};
use statistics::Timing;
use wording::figure::{factor, interval};

use super::grid::{Cell, Table, Tone};
use super::sizes::{by_size, no_time};

/// Rounding a ratio and two times to three digits can put them this far apart.
const ROUNDING: f64 = 1.015;

/// What follows a ratio that needs the note.
pub(super) const MARK: char = '†';

/// How many times as fast as `rival` each other contender is, at each size.
pub fn speed_ups(problem: &ProblemConclusions, shape: &ShapeConclusions, rival: &str) -> Table {
    by_size(problem, shape, Some(rival), |point, row| {
        let (Some(own), Some(other)) = (row.timing, point.timing(rival)) else {
            return match row.timing {
                Some(_) => Cell::text("rival not timed").tone(Tone::Muted),
                None => no_time(row),
            };
        };
        let cell = speed_up(point, row.contender, rival).unwrap_or_default();
        let (text, note) = marked(cell.value.unwrap_or(1.0), other.ns / own.ns);
        Cell {
            text: text.into(),
            note,
            ..cell
        }
    })
}

/// One such speed-up, with its interval if that shows a gap.
pub fn speed_up(point: &RankedPoint, contender: &str, rival: &str) -> Option<Cell> {
    let ratio = point.shown_ratio(rival, contender)?;
    let (detail, tone) = match ratio.order().zip(ratio.interval) {
        _ if contender == rival => (None, Tone::Plain),
        Some((Ordering::Equal, _)) => (Some("tied".to_owned()), Tone::Plain),
        Some((Ordering::Greater, ends)) => (Some(interval(ends)), Tone::Good),
        Some((Ordering::Less, ends)) => (Some(interval(ends)), Tone::Plain),
        None => (Some("undecided".to_owned()), Tone::Undecided),
    };
    let cell = Cell::number(ratio.estimate, factor(ratio.estimate));
    Some(cell.detail(detail).tone(tone))
}

/// A contender's ratio to the best at a point, and the note that it needs.
pub(super) fn to_best(point: &RankedPoint, timing: Timing) -> (String, Option<&'static str>) {
    let best = point.ranking()[0].1;
    marked(timing.ratio.estimate, timing.ns / best.ns)
}

fn marked(ratio: f64, quotient: f64) -> (String, Option<&'static str>) {
    match (ratio / quotient).max(quotient / ratio) > ROUNDING {
        true => (
            format!("{}{MARK}", factor(ratio)),
            Some("metric.ratio_note"),
        ),
        false => (factor(ratio), None),
    }
}
