//! One ranking over all the points of a problem.

use results::{Role, Status};
use serde::Serialize;
use statistics::FLOOR;

use super::contender::ContenderStatus;
use super::point::RankedPoint;
use super::shape::ShapeConclusions;

/// A contender's place over all points.
#[derive(Debug, Serialize)]
pub struct Place<'a> {
    pub contender: &'a str,
    /// Counted from 1. Contenders that the data does not separate share a place.
    pub place: usize,
    /// The geometric mean of its ratios to the best, over the points at which it was timed and that count.
    pub mean_ratio: f64,
    /// The points at which it was timed.
    pub timed: usize,
    /// The points at which another was timed and it was not.
    pub missed: usize,
    /// The points at which it was not shown to be slower.
    pub fastest_at: usize,
    /// The points at which it was timed with nothing to compare its output with.
    pub unverified: usize,
}

/// Orders by the points missed, and only then by speed: leaving out a hard size never helps. But a point
/// at which the output is unverified, and not the reference's own, sets nobody apart.
pub fn places<'a>(
    contenders: &[ContenderStatus<'a>],
    shapes: &[ShapeConclusions],
) -> Vec<Place<'a>> {
    let points: Vec<_> = (shapes.iter().flat_map(|shape| &shape.points))
        .filter(|point| point.rows.iter().any(|row| row.timing.is_some()))
        .collect();
    let is_trusted =
        |name| (contenders.iter()).any(|it| it.name == name && it.check.role == Role::Reference);
    let mut counted = points.clone();
    counted.retain(|point| point.unverified().is_none_or(is_trusted));
    let timed = |place: &Place| {
        counted
            .iter()
            .filter_map(|it| it.timing(place.contender))
            .count()
    };
    let mut places: Vec<_> = (contenders.iter().filter(|each| each.is_ranked))
        .filter_map(|each| record(each.name, &points, &counted))
        .collect();
    places.sort_by(|a, b| {
        a.missed
            .cmp(&b.missed)
            .then(a.mean_ratio.total_cmp(&b.mean_ratio))
    });
    for index in 1..places.len() {
        let above = places[index - 1].place;
        let (head, own) = (&places[above - 1], &places[index]);
        let behind = timed(own) < timed(head)
            || (own.mean_ratio > head.mean_ratio * FLOOR
                && points
                    .iter()
                    .any(|point| point.beats(head.contender, own.contender)));
        places[index].place = if behind { index + 1 } else { above };
    }
    places
}

fn record<'a>(
    contender: &'a str,
    all: &[&RankedPoint],
    counted: &[&RankedPoint],
) -> Option<Place<'a>> {
    let rows = all.iter().filter_map(|point| point.row(contender));
    let timed = rows.filter(|row| row.timing.is_some());
    let timings = counted.iter().filter_map(|point| point.timing(contender));
    let count = timings.clone().count();
    let logs: f64 = timings.map(|it| it.ratio.estimate.ln()).sum();
    (count > 0).then(|| Place {
        contender,
        place: 1,
        mean_ratio: (logs / count as f64).exp(),
        timed: timed.clone().count(),
        missed: all.len() - timed.clone().count(),
        fastest_at: all
            .iter()
            .filter(|it| it.fastest().contains(&contender))
            .count(),
        unverified: timed.filter(|row| row.status == Status::Unverified).count(),
    })
}
