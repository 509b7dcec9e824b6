//! One ranking over all the points of a problem.

use serde::Serialize;

use super::field::Field;
use super::paired::FLOOR;
use super::point::{RankedPoint, Standing};
use super::shape::Shape;
use crate::results::Status;

/// A contender's place over all points.
#[derive(Debug, Serialize)]
pub struct Place<'a> {
    pub contender: &'a str,
    /// Counted from 1. Contenders that the data does not separate share a place.
    pub place: usize,
    /// The geometric mean of its ratios to the best, over the points at which it was timed.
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

/// Orders by the points missed, and only then by speed: leaving out a hard size never helps.
pub fn places<'a>(field: &Field<'a>, shapes: &[Shape<'a>]) -> Vec<Place<'a>> {
    let points: Vec<_> = (shapes.iter().flat_map(|shape| &shape.points))
        .filter(|point| point.rows.iter().any(|row| row.timing.is_some()))
        .collect();
    let mut places: Vec<_> = field
        .ranked()
        .filter_map(|name| record(name, &points))
        .collect();
    places.sort_by(|a, b| {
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
    let rows = points.iter().filter_map(|point| point.row(contender));
    let timed: Vec<_> = rows
        .filter_map(|row| Some((row.status, row.timing?)))
        .collect();
    let logs: f64 = timed
        .iter()
        .map(|(_, timing)| timing.ratio.median.ln())
        .sum();
    (!timed.is_empty()).then(|| Place {
        contender,
        place: 1,
        mean_ratio: (logs / timed.len() as f64).exp(),
        timed: timed.len(),
        missed: points.len() - timed.len(),
        fastest_at: timed
            .iter()
            .filter(|(_, timing)| timing.standing != Standing::Slower)
            .count(),
        unverified: timed
            .iter()
            .filter(|(status, _)| *status == Status::Unverified)
            .count(),
    })
}
