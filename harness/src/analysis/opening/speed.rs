//! Who is fastest where, in words.

use crate::analysis::figure::{count, factor, significant};
use crate::analysis::lead::{Crossover, Reign};
use crate::analysis::point::{RankedPoint, Standing};
use crate::analysis::sentence::{Sentence, grouped, list, name, names, say};
use crate::analysis::shape::Shape;
use crate::results::Status;

/// A sentence for each shape, or one for several that tell the same story.
pub fn sentences(shapes: &[Shape]) -> Vec<Sentence> {
    let stories = shapes
        .iter()
        .filter_map(|shape| Some((shape.story()?, shape.name)));
    (grouped(stories).into_iter())
        .map(|(story, on)| {
            if shapes.len() == 1 {
                story.capitalised()
            } else {
                say!("On ", names(&on), ", ", story)
            }
        })
        .collect()
}

impl Shape<'_> {
    /// Who leads at which sizes, if anyone was timed.
    pub fn story(&self) -> Option<Sentence> {
        let mut story = Sentence::default();
        let mut said_fastest = false;
        for (index, reign) in self.reigns.iter().enumerate() {
            let clause = Clause {
                reign,
                points: (self.points.iter())
                    .filter(|point| {
                        reign.sizes.contains(&point.size) && point.timing(reign.leader).is_some()
                    })
                    .collect(),
                won_by: index
                    .checked_sub(1)
                    .and_then(|before| sharp_crossover(&self.reigns[before])),
                lost_by: sharp_crossover(reign),
                is_first: index == 0,
                is_last: index + 1 == self.reigns.len(),
            };
            let (subject, is_fastest) = clause.subject(said_fastest);
            said_fastest = is_fastest;
            story = say!(
                story,
                subject,
                clause.range(),
                clause
                    .margin()
                    .filter(|_| clause.is_last && is_fastest)
                    .unwrap_or_default(),
                clause.caveats(),
                if clause.is_last { "." } else { "; " },
            );
        }
        (!self.reigns.is_empty()).then_some(story)
    }
}

impl Crossover<'_> {
    /// Its size to two digits, which is all that bisection gives.
    pub fn rounded_size(&self) -> String {
        if self.size < 100 {
            count(self.size)
        } else {
            significant(self.size as f64, 2)
        }
    }

    fn explains(&self, size: usize, rival: &str) -> bool {
        [self.before, self.after].contains(&rival)
            && self.between[0] < size
            && size < self.between[1]
    }
}

/// What is said of one reign.
struct Clause<'s, 'a> {
    reign: &'s Reign<'a>,
    points: Vec<&'s RankedPoint<'a>>,
    /// The crossover that began it.
    won_by: Option<&'s Crossover<'a>>,
    /// The crossover that ended it.
    lost_by: Option<&'s Crossover<'a>>,
    is_first: bool,
    is_last: bool,
}

impl<'a> Clause<'_, 'a> {
    /// Those who, like the leader, are not shown to be slower at this point. A near tie on the way
    /// to a crossover is what a crossover is, and needs no mention.
    fn level_at(&self, point: &RankedPoint<'a>) -> Vec<&'a str> {
        let crossovers = || self.won_by.into_iter().chain(self.lost_by);
        let fastest = point.fastest();
        let declared_order = point.rows.iter().map(|row| row.contender);
        declared_order
            .filter(|rival| *rival != self.reign.leader && fastest.contains(rival))
            .filter(|rival| !crossovers().any(|crossover| crossover.explains(point.size, rival)))
            .collect()
    }

    /// Those who are level with the leader at every point.
    fn peers(&self) -> Vec<&'a str> {
        let mut levels = self.points.iter().map(|point| self.level_at(point));
        let first = levels.next().unwrap_or_default();
        levels.fold(first, |peers, level| {
            peers
                .into_iter()
                .filter(|peer| level.contains(peer))
                .collect()
        })
    }

    fn all_tied(&self, point: &RankedPoint, rivals: &[&str]) -> bool {
        (rivals.iter().chain([&self.reign.leader])).all(|who| {
            point
                .timing(who)
                .is_some_and(|timing| timing.standing <= Standing::Tied)
        })
    }

    /// Whether the leader is shown to beat all others at most of the points where it has a rival.
    fn is_mostly_won(&self) -> bool {
        let contested = self.points.iter().filter(|point| !is_alone(point));
        let won = contested
            .clone()
            .filter(|point| self.level_at(point).is_empty());
        won.count() * 2 > contested.count()
    }

    /// Who leads and how clearly, and whether that is a plain "is fastest".
    fn subject(&self, said_fastest: bool) -> (Sentence, bool) {
        let leader = self.reign.leader;
        let peers = self.peers();
        if self.points.iter().all(|point| is_alone(point)) {
            (say!("only ", name(leader), " was timed"), false)
        } else if !peers.is_empty() {
            let who = names(&[&[leader], &peers[..]].concat());
            if self.points.iter().all(|point| self.all_tied(point, &peers)) {
                (say!(who, " tie for fastest"), false)
            } else {
                (say!("the lead is undecided between ", who), false)
            }
        } else if !self.is_mostly_won() {
            (say!("nothing is shown to beat ", name(leader)), false)
        } else {
            (
                say!(name(leader), if said_fastest { "" } else { " is fastest" }),
                true,
            )
        }
    }

    fn range(&self) -> String {
        let (first, last) = (
            count(self.reign.sizes.start()),
            count(self.reign.sizes.end()),
        );
        match (self.won_by, self.lost_by) {
            (Some(_), Some(end)) => format!(" from there to about {}", end.rounded_size()),
            (None, Some(end)) if self.is_first => format!(" up to about {}", end.rounded_size()),
            (None, Some(end)) => format!(" from {first} to about {}", end.rounded_size()),
            (Some(_), None) if self.is_last => " beyond".to_owned(),
            (Some(_), None) => format!(" from there to {last}"),
            (None, None) if first == last => format!(" at size {first}"),
            (None, None) => format!(" from size {first} to {last}"),
        }
    }

    /// The gap to the runner-up at the largest size that has one, if it is a clear gap.
    fn margin(&self) -> Option<Sentence> {
        let point = self.points.iter().rfind(|point| !is_alone(point))?;
        let (_, second) = *point.ranking().get(1)?;
        let named_already = self.points.len() == 1 && self.won_by.is_none();
        let at = if named_already {
            String::new()
        } else {
            format!(" at {}", count(point.size))
        };
        (point.fastest() == [self.reign.leader])
            .then(|| say!(", by ", factor(second.ratio.median), at))
    }

    /// The sizes at which the clause says too much.
    fn caveats(&self) -> Sentence {
        let peers = self.peers();
        let levels = self.points.iter().filter_map(|&point| {
            let mut level = self.level_at(point);
            level.retain(|rival| !peers.contains(rival));
            (!level.is_empty()).then_some((level, point))
        });
        let levels = grouped(levels).into_iter().map(|(rivals, points)| {
            let how = match points
                .iter()
                .filter(|point| self.all_tied(point, &rivals))
                .count()
            {
                0 => "undecided against ",
                tied if tied == points.len() => "tied with ",
                _ => "tied or undecided against ",
            };
            say!(how, names(&rivals), self.at(&points))
        });
        let doubts = self
            .points
            .iter()
            .filter_map(|&point| Some((self.doubt(point)?, point)));
        let doubts = grouped(doubts)
            .into_iter()
            .map(|(doubt, points)| say!(doubt, self.at(&points)));
        let caveats = levels
            .chain(doubts)
            .reduce(|all, next| say!(all, "; ", next));
        caveats
            .map(|caveats| say!(" (", caveats, ")"))
            .unwrap_or_default()
    }

    /// What weakens a lead at this point, besides a rival's time.
    fn doubt(&self, point: &RankedPoint) -> Option<&'static str> {
        let is_unverified = |who| {
            point
                .row(who)
                .is_some_and(|row| row.status == Status::Unverified)
        };
        let alone = is_alone(point) && !self.points.iter().all(|point| is_alone(point));
        match (alone, point.fastest().into_iter().any(is_unverified)) {
            (true, true) => Some("alone and unverified"),
            (true, false) => Some("the only one timed"),
            (false, true) => Some("unverified"),
            (false, false) => None,
        }
    }

    /// Which of the reign's points these are, unless they are all of them.
    fn at(&self, points: &[&RankedPoint]) -> Sentence {
        match (points.len(), self.points.len()) {
            (some, all) if some == all => Sentence::default(),
            (..=2, _) => say!(" at ", list(points.iter().map(|point| count(point.size)))),
            (some, all) => say!(format!(" at {some} of {all} sizes")),
        }
    }
}

/// The crossover that ends a reign, if a sentence may give its size.
fn sharp_crossover<'s, 'a>(reign: &'s Reign<'a>) -> Option<&'s Crossover<'a>> {
    reign
        .crossover
        .as_ref()
        .filter(|crossover| crossover.is_sharp)
}

fn is_alone(point: &RankedPoint) -> bool {
    point.ranking().len() == 1
}
