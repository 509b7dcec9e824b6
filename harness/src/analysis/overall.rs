//! One ranking over all the points of a problem.

use serde::Serialize;

use super::contender::ContenderStatus;
use super::paired::FLOOR;
use super::point::{RankedPoint, Standing};
use super::shape::ShapeConclusions;
use crate::results::Status;
use crate::sorting::Sort;

/// A contender's place over all points.
#[derive(Debug, Serialize)]
pub struct Place<'a> {
    pub contender: &'a str,
    /// Counted from 1. Contenders that the data does not separate share a place.
    pub place: usize,
    /// The geometric mean of its ratios to the best, over the verified points at which it was timed.
    pub mean_ratio: f64,
    /// The points at which it was timed.
    pub timed: usize,
    /// The points at which another was timed and verified, and it was not timed.
    pub missed: usize,
    /// The points at which it was not shown to be slower.
    pub fastest_at: usize,
    /// The points at which it was timed with nothing to compare its output with.
    pub unverified: usize,
}

/// Orders by the points missed, and only then by speed: leaving out a hard size never helps.
pub fn places<'a>(
    contenders: &[ContenderStatus<'a>],
    shapes: &[ShapeConclusions],
) -> Vec<Place<'a>> {
    let points: Vec<_> = (shapes.iter().flat_map(|shape| &shape.points))
        .filter(|point| point.rows.iter().any(|row| row.timing.is_some()))
        .collect();
    let mut places: Vec<_> = (contenders.iter().filter(|each| each.is_ranked))
        .filter_map(|each| record(each.name, &points))
        .collect();
    places.order_by(|a, b| {
        a.missed
            .cmp(&b.missed)
            .then(a.mean_ratio.total_cmp(&b.mean_ratio))
    });
    for index in 1..places.len() {
        let above = places[index - 1].place;
        let (head, own) = (&places[above - 1], &places[index]);
        let behind = own.missed > head.missed
            || (own.mean_ratio > head.mean_ratio * FLOOR
                && points
                    .iter()
                    .any(|point| point.beats(head.contender, own.contender)));
        places[index].place = if behind { index + 1 } else { above };
    }
    places
}

fn record<'a>(contender: &'a str, points: &[&RankedPoint]) -> Option<Place<'a>> {
    let timed = |point: &&&RankedPoint| point.timing(contender).is_some();
    let verified = points.iter().filter(|point| point.unverified().is_none());
    let timings = verified.clone().filter_map(|point| point.timing(contender));
    let count = timings.clone().count();
    let logs: f64 = timings.clone().map(|it| it.ratio.estimate.ln()).sum();
    let rows = points
        .iter()
        .filter(timed)
        .filter_map(|point| point.row(contender));
    (count > 0).then(|| Place {
        contender,
        place: 1,
        mean_ratio: (logs / count as f64).exp(),
        timed: rows.clone().count(),
        missed: verified.count() - count,
        fastest_at: timings.filter(|it| it.standing != Standing::Slower).count(),
        unverified: rows.filter(|row| row.status == Status::Unverified).count(),
    })
}
