//! One problem across its shapes.

use results::{Limit, ProblemResults, Purpose, Role};

use super::contender::ContenderStatus;
use super::group::grouped;
use super::metric::Metric;
use super::overall::{self, Place};
use super::point::RankedPoint;
use super::setup::Repayment;
use super::shape::ShapeConclusions;

/// Who alone is fastest, if anyone is, and on how many files.
type Wins<'a> = (Option<&'a str>, usize);

/// The conclusions on one problem, from one run.
#[derive(Debug)]
pub struct ProblemConclusions<'a> {
    pub results: &'a ProblemResults,
    /// Its name, and which run this is if the results hold several of it.
    pub title: String,
    /// In the order they were declared.
    pub contenders: Vec<ContenderStatus<'a>>,
    /// The measured shapes, in order of first appearance.
    pub shapes: Vec<ShapeConclusions<'a>>,
    pub overall: Vec<Place<'a>>,
}

impl<'a> ProblemConclusions<'a> {
    /// The conclusions on `results`, which is one of `all` the problems of a report.
    pub fn new(results: &'a ProblemResults, all: &[ProblemResults]) -> Self {
        let name = &results.name;
        let runs: Vec<_> = all.iter().filter(|other| other.name == *name).collect();
        let title = match runs.iter().position(|run| std::ptr::eq(*run, results)) {
            Some(index) if runs.len() > 1 => {
                format!("{name} (run {} of {})", index + 1, runs.len())
            }
            _ => name.clone(),
        };
        let contenders: Vec<_> = (results.checked.contenders.iter())
            .map(|check| ContenderStatus::new(check, results, &runs))
            .collect();
        let declared = (results.points.iter())
            .filter(|point| point.purpose == Purpose::Declared)
            .map(|point| (&point.shape, ()));
        let shapes: Vec<_> = (grouped(declared).into_iter())
            .map(|(shape, _)| ShapeConclusions::new(shape, results, &contenders))
            .collect();
        Self {
            results,
            title,
            overall: overall::places(&contenders, &shapes),
            contenders,
            shapes,
        }
    }

    /// Whether the description is sound and every contender did what its role asks.
    pub fn passed(&self) -> bool {
        self.results.checked.passed() && self.judged().all(|rival| rival.is_ranked)
    }

    /// Whether it did not pass, for more than that two builds could not be compared.
    pub fn has_failed(&self) -> bool {
        let faults = &self.results.checked.faults;
        let is_incomparable = !faults.is_empty() && faults.iter().all(|it| it.is_incomparable);
        !self.passed() && (!is_incomparable || self.judged().any(|it| it.verdict.is_failure()))
    }

    /// The rivals but the twins, of which nothing is asked.
    pub fn judged(&self) -> impl Iterator<Item = &ContenderStatus<'a>> {
        self.rivals().filter(|it| it.check.role != Role::Earlier)
    }

    /// The reference and its rivals: all but the known-wrong.
    pub fn rivals(&self) -> impl Iterator<Item = &ContenderStatus<'a>> {
        self.contenders.iter().filter(|each| !each.is_known_wrong())
    }

    pub fn reference(&self) -> Option<&'a str> {
        let reference = self.rivals().find(|it| it.check.role == Role::Reference);
        Some(reference?.name)
    }

    /// The declared points of every shape.
    pub fn points(&self) -> impl Iterator<Item = &RankedPoint<'a>> {
        self.shapes.iter().flat_map(|shape| &shape.points)
    }

    /// Its point of the same shape and size as one from another run.
    pub fn point_like(&self, other: &RankedPoint) -> Option<&RankedPoint<'a>> {
        self.points()
            .find(|point| point.size == other.size && point.shape == other.shape)
    }

    /// Those who hold this place in the overall ranking.
    pub fn placed(&self, place: usize) -> Vec<&'a str> {
        let holders = self.overall.iter().filter(|each| each.place == place);
        holders.map(|each| each.contender).collect()
    }

    /// Who beats the first at most of its own points and ranks lower for the points it missed, and
    /// at how many it does so.
    pub fn faster_where_timed(&self) -> Option<(&Place<'a>, usize)> {
        let (first, fewest_missed) = (self.placed(1), self.overall.first()?.missed);
        let wins = |rival| {
            self.points()
                .filter(|point| first.iter().all(|leader| point.beats(rival, leader)))
                .count()
        };
        (self.overall.iter().rev())
            .filter(|rival| rival.missed > fewest_missed)
            .map(|rival| (rival, wins(rival.contender)))
            .filter(|(rival, wins)| wins * 2 > rival.timed)
            .max_by_key(|&(_, wins)| wins)
    }

    /// Each corpus, with its measured files grouped by who alone is fastest on them, if anyone is.
    pub fn corpora(&self) -> Vec<(&'a str, Vec<Wins<'a>>)> {
        let winner = |point: &RankedPoint<'a>| match point.fastest()[..] {
            [only] if !point.is_uncontested() => Some(only),
            _ => None,
        };
        let files = self
            .points()
            .filter_map(|it| Some((it.corpus?, (winner(it), ()))));
        let counted = |(corpus, files)| {
            let mut counts = Vec::from_iter(
                grouped::<_, ()>(files)
                    .into_iter()
                    .map(|(who, all)| (who, all.len())),
            );
            counts.sort_by_key(|&(who, count): &(Option<_>, _)| {
                (who.is_none(), std::cmp::Reverse(count))
            });
            (corpus, counts)
        };
        grouped(files).into_iter().map(counted).collect()
    }

    /// For the largest size of each shape that is no file: the best there, and its set-up against its rivals'.
    pub fn repayments(&self) -> Vec<(&'a str, usize, &'a str, Repayment<'a>)> {
        let largest =
            (self.shapes.iter().filter(|it| it.corpus.is_none())).filter_map(|it| it.points.last());
        let of_best = |point: &RankedPoint<'a>| {
            let best = *point.fastest().first()?;
            Some((point.shape, point.size, best, point.repayment(best)?))
        };
        largest.filter_map(of_best).collect()
    }

    /// Those who lead somewhere only on inputs that they have met, each with the shapes and sizes.
    pub fn leaders_by_repeats(&self) -> Vec<(&'a str, Vec<(&'a str, usize)>)> {
        let points = self.points();
        grouped(points.filter_map(|it| Some((it.leader_by_repeats()?, (it.shape, it.size)))))
    }

    /// Those who would lead somewhere if their outputs had been verified, each with the shapes and sizes.
    pub fn unverified(&self) -> Vec<(&'a str, Vec<(&'a str, usize)>)> {
        grouped((self.points()).filter_map(|it| Some((it.unverified()?, (it.shape, it.size)))))
    }

    /// Those whose heap was not seen somewhere, because they use C's allocator.
    pub fn users_of_malloc(&self) -> Vec<&'a str> {
        let bytes = |it: &RankedPoint, name| it.row(name)?.measured()?.malloc_bytes;
        let uses = |name: &&'a str| self.points().any(|it| bytes(it, *name).is_some());
        self.rivals().map(|it| it.name).filter(uses).collect()
    }

    /// The problem's own costs.
    pub fn costs(&self) -> Vec<Metric<'a>> {
        let rows = self.points().flat_map(|point| &point.rows);
        Metric::costs(rows.filter_map(|row| row.measured()))
    }

    /// Who has the lowest of some costs at every point at which they can be compared.
    pub fn cheapest(&self) -> Vec<(&'a str, Vec<Metric<'a>>)> {
        grouped(self.costs().into_iter().filter_map(|cost| {
            let mut winners = self.points().filter_map(|point| {
                let mut rows = point.rows.iter().filter_map(|row| row.measured());
                if rows.any(|row| cost.is_non_finite(row)) {
                    return Some(None);
                }
                let mut values = point.values(cost);
                values.sort_by(|(_, a), (_, b)| a.total_cmp(b));
                let (&(winner, lowest), &(_, second)) = (values.first()?, values.get(1)?);
                Some((lowest < second).then_some(winner))
            });
            let winner = winners.next()??;
            let is_always_so = winners.all(|other| other == Some(winner));
            is_always_so.then_some((winner, cost))
        }))
    }

    /// Each list of limits of one kind, with the ranked contenders that have exactly those.
    pub fn shared_limits(&self) -> Vec<(Vec<Limit>, Vec<&'a str>)> {
        let ranked = self.rivals().filter(|rival| rival.is_ranked);
        grouped(ranked.flat_map(|rival| {
            let limits = self.first_limits(rival).map(|limit| (limit.verdict, limit));
            let by_verdict = grouped(limits).into_iter();
            by_verdict.map(|(_, limits)| (limits, rival.name))
        }))
    }

    /// On each shape, the smallest size at which it ran out, whether while checked or measured.
    fn first_limits(&self, contender: &ContenderStatus) -> impl Iterator<Item = Limit> {
        let measured = self.points().filter_map(|point| {
            Some(Limit {
                shape: point.shape.to_owned(),
                size: point.size,
                verdict: point.row(contender.name)?.ran_out()?,
            })
        });
        let limits = measured.chain(contender.check.limits.iter().cloned());
        let by_shape = grouped(limits.map(|limit| (limit.shape.clone(), limit))).into_iter();
        by_shape.filter_map(|(_, limits)| limits.into_iter().min_by_key(|limit| limit.size))
    }
}
