//! Who leads at which sizes, and where the lead changes hands.

use std::ops::RangeInclusive;

use super::point::RankedPoint;
use crate::results::Purpose;

/// Bisection stops once a crossover lies between two sizes this close: four steps from a factor of 10.
const CLOSE_ENOUGH: f64 = 1.2;
const MOST_BISECTIONS: usize = 6;

/// A run of declared sizes at none of which one contender is shown to be slower.
#[derive(Debug)]
pub struct Reign<'a> {
    pub leader: &'a str,
    pub sizes: RangeInclusive<usize>,
    /// How it ends, if the next leader is shown to overtake this one.
    pub crossover: Option<Crossover<'a>>,
}

/// A change of the lead between two opposite decisive verdicts.
#[derive(Debug)]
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

/// Splits the points of a shape, sorted by size, into as few reigns as possible.
pub fn reigns<'a>(points: &[RankedPoint<'a>]) -> Vec<Reign<'a>> {
    let fronts: Vec<_> = (points.iter().filter(|point| is_declared(point)))
        .map(|point| (point.size, point.fastest()))
        .filter(|(_, fastest)| !fastest.is_empty())
        .collect();
    let mut reigns: Vec<Reign> = Vec::new();
    let mut rest = &fronts[..];
    while let Some((first, candidates)) = rest.first() {
        // The longest reign wins, then the one with the best time most often, then the faster.
        let record = |name: &&str| {
            let held = rest
                .iter()
                .take_while(|(_, fastest)| fastest.contains(name));
            (
                held.clone().count(),
                held.filter(|(_, fastest)| fastest[0] == *name).count(),
            )
        };
        let Some(leader) = candidates.iter().copied().rev().max_by_key(record) else {
            break;
        };
        let (held, _) = record(&leader);
        let reign = Reign {
            leader,
            sizes: *first..=rest[held - 1].0,
            crossover: None,
        };
        if let Some(previous) = reigns.last_mut() {
            previous.crossover = crossover(points, previous, &reign);
        }
        reigns.push(reign);
        rest = &rest[held..];
    }
    reigns
}

fn is_declared(point: &RankedPoint) -> bool {
    point.point.purpose == Purpose::Declared
}

fn crossover<'a>(
    points: &[RankedPoint<'a>],
    old: &Reign<'a>,
    new: &Reign<'a>,
) -> Option<Crossover<'a>> {
    let (before, after) = (old.leader, new.leader);
    let wins = |point: &RankedPoint, reign: &Reign, rival| {
        is_declared(point) && reign.sizes.contains(&point.size) && point.beats(reign.leader, rival)
    };
    let first = points.iter().rposition(|point| wins(point, old, after))?;
    let last = points.iter().position(|point| wins(point, new, before))?;
    let span = points.get(first..=last)?;

    let high = span.iter().position(|point| point.beats(after, before))?;
    let low = span[..high]
        .iter()
        .rposition(|point| point.beats(before, after))?;
    let undecided = &span[low + 1..high];

    // Near the crossover every verdict is a tie or undecided, so the medians steer from here.
    let gaps: Vec<_> = (span[low..=high].iter())
        .filter_map(|point| {
            Some((
                point.size.max(1) as f64,
                point.ratio(before, after)?.median.ln(),
            ))
        })
        .collect();
    let crossed = gaps.iter().position(|&(_, gap)| gap >= 0.0)?;
    let ((small, behind), (large, ahead)) = (gaps[crossed.checked_sub(1)?], gaps[crossed]);
    let size = small * (large / small).powf(behind / (behind - ahead));

    let middle = (small * large).sqrt().round() as usize;
    let worth_timing = large / small > CLOSE_ENOUGH
        && span.iter().filter(|point| !is_declared(point)).count() < MOST_BISECTIONS
        && points.iter().all(|point| point.size != middle);
    Some(Crossover {
        before,
        after,
        size: size.round() as usize,
        between: [span[low].size, span[high].size],
        is_sharp: undecided.iter().filter(|point| is_declared(point)).count() <= 1,
        next: worth_timing.then(|| Bisection {
            shape: span[low].point.shape.clone(),
            size: middle,
            contenders: [before.to_owned(), after.to_owned()],
        }),
    })
}
