//! The sentences that open a problem's report.

mod agreement;
mod limits;
mod speed;

use super::ProblemConclusions;
use super::sentence::{Sentence, by_number, grouped, name, names, say};

impl ProblemConclusions<'_> {
    /// Whether they agree, who is fastest where, who is cheapest, and who ran out.
    pub fn sentences(&self) -> Vec<Sentence> {
        let mut sentences = agreement::sentences(self);
        sentences.extend(self.first_overall());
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

    /// With several shapes there are several stories, and this sums them up.
    fn first_overall(&self) -> Option<Sentence> {
        let first = self.overall.iter().filter(|place| place.place == 1);
        let first: Vec<_> = first.map(|place| place.contender).collect();
        let rank = by_number(first.len(), " ranks first.", " share first place.");
        (self.shapes.len() > 1 && self.overall.len() > 1)
            .then(|| say!("Over all shapes and sizes, ", names(&first), rank))
    }

    /// Who has the lowest of a cost at every point at which it can be compared.
    pub fn cheapest(&self) -> Vec<Sentence> {
        let winners = self.costs().into_iter().filter_map(|cost| {
            let mut contests = self.points().filter_map(|point| {
                let mut values: Vec<_> = (point.rows.iter())
                    .filter_map(|row| Some((*row.measured()?.costs.get(cost)?, row.contender)))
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
