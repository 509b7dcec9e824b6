//! Who leads at which sizes, and how clearly.

use std::ops::RangeInclusive;

use serde::Serialize;
use statistics::Standing;

use super::crossover::Crossover;
use super::point::RankedPoint;

/// A run of declared sizes at none of which one contender is shown to be slower.
#[derive(Debug, Serialize)]
pub struct Lead<'a> {
    pub leader: &'a str,
    pub sizes: RangeInclusive<usize>,
    /// How it ends, if the next leader is shown to overtake this one.
    pub crossover: Option<Crossover<'a>>,
    pub claim: Claim,
    /// Those who are level with the leader at every size.
    pub peers: Vec<&'a str>,
    /// The largest size with a runner-up, that one, and its ratio, if it is shown to be slower.
    pub margin: Option<(usize, &'a str, f64)>,
    pub points: Vec<LeadPoint<'a>>,
}

/// What a lead shows of its leader.
#[derive(Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Claim {
    /// It beats all others at most of the sizes where it has a rival.
    Fastest,
    /// It does so at half of them or fewer.
    Unbeaten,
    /// It ties with its peers at every size.
    Tied,
    /// It has peers, and does not always tie with them.
    Undecided,
    /// Nobody else was timed.
    Alone,
}

/// What weakens a lead at one of its sizes.
#[derive(Debug, Serialize)]
pub struct LeadPoint<'a> {
    size: usize,
    /// Those besides the peers who are level with the leader here.
    level: Vec<&'a str>,
    /// Whether they all tie with it.
    is_tie: bool,
    /// Whether only the leader was timed here, though it has rivals at other sizes.
    is_alone: bool,
}

/// Splits the points of a shape, sorted by size, into as few leads as possible. None spans a point at
/// which the output is unverified.
pub fn leads<'a>(points: &[RankedPoint<'a>]) -> Vec<Lead<'a>> {
    let verified = points.split(|it| it.is_declared && it.unverified().is_some());
    verified.flat_map(leads_over).collect()
}

fn leads_over<'a>(points: &[RankedPoint<'a>]) -> Vec<Lead<'a>> {
    let timed: Vec<_> = (points.iter())
        .filter(|point| point.is_declared && !point.fastest().is_empty())
        .collect();
    let mut leads: Vec<Lead> = Vec::new();
    let mut rest = &timed[..];
    let mut next = longest_lead(rest);
    while let Some((leader, len)) = next {
        let held;
        (held, rest) = rest.split_at(len);
        next = longest_lead(rest);
        let end = next.and_then(|(after, len)| {
            Crossover::find(points, (leader, held), (after, &rest[..len]))
        });
        let start = leads.last().and_then(|lead| lead.crossover.as_ref());
        leads.push(Lead::new(leader, held, start, end));
    }
    leads
}

/// Who is unbeaten for the longest from the first of these points on, and at how many.
fn longest_lead<'a>(points: &[&RankedPoint<'a>]) -> Option<(&'a str, usize)> {
    // Among equals, the one with the best time most often wins, and then the faster.
    let record = |name: &&str| {
        let fastest = points.iter().map(|point| point.fastest());
        let held = fastest.take_while(|fastest| fastest.contains(name));
        let best = held.clone().filter(|fastest| fastest[0] == *name);
        (held.count(), best.count())
    };
    let candidates = points.first()?.fastest().into_iter();
    let leader = candidates.rev().max_by_key(record)?;
    Some((leader, record(&leader).0))
}

impl<'a> Lead<'a> {
    /// The lead over the points that it `held`, between the crossovers at its `start` and `end`.
    fn new(
        leader: &'a str,
        held: &[&RankedPoint<'a>],
        start: Option<&Crossover>,
        end: Option<Crossover<'a>>,
    ) -> Self {
        // Those who, like the leader, are not shown to be slower. A near tie on the way to a
        // crossover is what a crossover is, and does not count.
        let level_at = |point: &RankedPoint<'a>| -> Vec<&'a str> {
            let (fastest, crossovers) = (point.fastest(), start.into_iter().chain(&end));
            (point.rows.iter().map(|row| row.contender))
                .filter(|rival| *rival != leader && fastest.contains(rival))
                .filter(|rival| !crossovers.clone().any(|it| it.explains(point.size, rival)))
                .collect()
        };
        let all_tie = |point: &RankedPoint, rivals: &[&str]| {
            let mut timings = rivals.iter().chain([&leader]).map(|who| point.timing(who));
            timings.all(|timing| timing.is_some_and(|it| it.standing <= Standing::Tied))
        };
        let mut peers = level_at(held[0]);
        peers.retain(|peer| held.iter().all(|point| level_at(point).contains(peer)));
        let contested: Vec<_> = held.iter().filter(|it| !it.is_uncontested()).collect();
        let won = contested.iter().filter(|point| level_at(point).is_empty());
        let claim = match peers[..] {
            _ if contested.is_empty() => Claim::Alone,
            [] if won.count() * 2 > contested.len() => Claim::Fastest,
            [] => Claim::Unbeaten,
            _ if held.iter().all(|point| all_tie(point, &peers)) => Claim::Tied,
            _ => Claim::Undecided,
        };
        let points = held.iter().map(|point| {
            let mut level = level_at(point);
            level.retain(|rival| !peers.contains(rival));
            LeadPoint {
                size: point.size,
                is_tie: all_tie(point, &level),
                level,
                is_alone: point.is_uncontested() && !contested.is_empty(),
            }
        });
        Self {
            leader,
            sizes: held[0].size..=held[held.len() - 1].size,
            claim,
            margin: (contested.last())
                .filter(|point| point.fastest() == [leader])
                .map(|point| {
                    let (runner_up, timing) = point.ranking()[1];
                    (point.size, runner_up, timing.ratio.estimate)
                }),
            points: points.collect(),
            peers,
            crossover: end,
        }
    }
}
