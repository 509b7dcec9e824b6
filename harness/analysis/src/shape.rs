//! One shape across its sizes.

use results::{ProblemResults, Purpose};
use serde::Serialize;

use super::contender::ContenderStatus;
use super::crossover::Crossover;
use super::growth;
use super::lead::{self, Lead};
use super::metric::Metric;
use super::point::RankedPoint;

/// The conclusions on one shape.
#[derive(Debug, Serialize)]
pub struct ShapeConclusions<'a> {
    pub name: &'a str,
    /// The corpus that it is a file of, if any.
    pub corpus: Option<&'a str>,
    /// The declared points, smallest first. Bisections time only two contenders, so they rank nobody.
    #[serde(skip)]
    pub points: Vec<RankedPoint<'a>>,
    /// Who leads, from the smallest size to the largest.
    pub leads: Vec<Lead<'a>>,
}

impl<'a> ShapeConclusions<'a> {
    pub fn new(
        name: &'a str,
        problem: &'a ProblemResults,
        contenders: &[ContenderStatus<'a>],
    ) -> Self {
        let own = problem
            .points
            .iter()
            .filter(|point| point.shape == name && point.purpose != Purpose::Unknown);
        let mut points: Vec<_> = own
            .map(|point| RankedPoint::new(point, contenders))
            .collect();
        points.sort_by_key(|point| point.size);
        let leads = lead::leads(&points);
        points.retain(|point| point.is_declared);
        Self {
            name,
            corpus: points.first().and_then(|it| it.corpus),
            points,
            leads,
        }
    }

    pub fn crossovers(&self) -> impl Iterator<Item = &Crossover<'a>> {
        self.leads.iter().filter_map(|lead| lead.crossover.as_ref())
    }

    /// The class of a contender's instruction counts, if one fits and no other comes close.
    pub fn growth_class(&self, contender: &str) -> Option<&'static str> {
        growth::class(&self.by_size(|point| point.value(contender, Metric::Instructions)))
    }

    /// The slope of a contender's time on log-log axes. Caches bend it, so it names no class.
    pub fn slope(&self, contender: &str) -> Option<f64> {
        growth::slope(&self.by_size(|point| Some(point.timing(contender)?.ns)))
    }

    fn by_size(&self, of: impl Fn(&RankedPoint) -> Option<f64>) -> Vec<(usize, f64)> {
        let points = self.points.iter();
        points
            .filter_map(|point| Some((point.size, of(point)?)))
            .collect()
    }
}
