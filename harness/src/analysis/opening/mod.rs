//! The sentences that open a problem's report.

mod agreement;
mod limits;
mod speed;

use super::figure::counted;
use super::sentence::{Sentence, by_number, grouped, name, names, say};
use super::{Metric, ProblemConclusions};

impl ProblemConclusions<'_> {
    /// Whether they agree, who is fastest where, who is cheapest, and who ran out.
    pub fn sentences(&self) -> Vec<Sentence> {
        let mut sentences = agreement::sentences(self);
        // With several shapes there are several stories, and these sum them up.
        if self.shapes.len() > 1 && self.overall.len() > 1 {
            sentences.push(self.first_overall());
            sentences.extend(self.faster_where_timed());
        }
        sentences.extend(speed::sentences(&self.shapes));
        sentences.extend(self.cheapest());
        sentences.extend(limits::sentences(self));
        sentences
    }

    /// The names of the problem's own costs.
    pub fn costs(&self) -> Vec<&str> {
        let rows = self
            .points()
            .flat_map(|point| &point.rows)
            .filter_map(|row| row.measured());
        let mut costs: Vec<_> = rows
            .flat_map(|row| row.costs.keys())
            .map(String::as_str)
            .collect();
        costs.sort_unstable();
        costs.dedup();
        costs
    }

    fn first_overall(&self) -> Sentence {
        let first = self.placed(1);
        let rank = by_number(first.len(), " ranks first.", " share first place.");
        say!("Over all shapes and sizes, ", names(&first), rank)
    }

    /// Who beats the first at most of its own points, and ranks lower for the points it missed.
    pub fn faster_where_timed(&self) -> Option<Sentence> {
        let (first, fewest_missed) = (self.placed(1), self.overall.first()?.missed);
        let wins = |rival| {
            let points = self.points();
            points
                .filter(|point| first.iter().all(|leader| point.beats(rival, leader)))
                .count()
        };
        let (rival, wins) = (self.overall.iter().rev())
            .filter(|rival| rival.missed > fewest_missed)
            .map(|rival| (rival, wins(rival.contender)))
            .filter(|(rival, wins)| wins * 2 > rival.timed)
            .max_by_key(|&(_, wins)| wins)?;
        let points = counted(rival.timed + rival.missed, "point");
        Some(say!(
            name(rival.contender),
            " beats ",
            names(&first),
            format!(
                " at {wins} of {points}, but was not timed at {}.",
                rival.missed
            )
        ))
    }

    /// Who has the lowest of a cost at every point at which it can be compared.
    pub fn cheapest(&self) -> Vec<Sentence> {
        let winners = self.costs().into_iter().filter_map(|cost| {
            let mut contests = self.points().filter_map(|point| {
                let mut values: Vec<_> = (point.rows.iter())
                    .filter_map(|row| {
                        Some((Metric::Cost(cost).of(row.measured()?)?, row.contender))
                    })
                    .collect();
                values.sort_by(|(a, _), (b, _)| a.total_cmp(b));
                let (&(lowest, winner), &(second, _)) = (values.first()?, values.get(1)?);
                Some((lowest < second).then_some(winner))
            });
            let winner = contests.next()??;
            contests
                .all(|other| other == Some(winner))
                .then_some((winner, cost))
        });
        (grouped(winners).into_iter())
            .map(|(winner, costs)| {
                let which = by_number(
                    costs.len(),
                    " has the lowest cost in ",
                    " has the lowest costs in ",
                );
                say!(
                    name(winner),
                    which,
                    names(&costs),
                    " at every point compared."
                )
            })
            .collect()
    }
}
