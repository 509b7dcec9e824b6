//! One shape across its sizes.

use super::field::Field;
use super::growth::Growth;
use super::lead::{self, Crossover, Reign};
use super::point::RankedPoint;
use crate::results::{ProblemResults, Purpose};

/// The conclusions on one shape.
#[derive(Debug)]
pub struct Shape<'a> {
    pub name: &'a str,
    /// The declared points, smallest first. Bisections time only two contenders, so they rank nobody.
    pub points: Vec<RankedPoint<'a>>,
    /// Who leads, from the smallest size to the largest.
    pub reigns: Vec<Reign<'a>>,
}

impl<'a> Shape<'a> {
    /// Every measured shape of a problem, in order of first appearance.
    pub fn all(problem: &'a ProblemResults, field: &Field<'a>) -> Vec<Self> {
        let mut shapes: Vec<Self> = Vec::new();
        for point in problem
            .points
            .iter()
            .filter(|point| point.purpose == Purpose::Declared)
        {
            if !shapes.iter().any(|shape| shape.name == point.shape) {
                shapes.push(Self::new(&point.shape, problem, field));
            }
        }
        shapes
    }

    fn new(name: &'a str, problem: &'a ProblemResults, field: &Field<'a>) -> Self {
        let own = problem.points.iter().filter(|point| point.shape == name);
        let mut points: Vec<_> = own.map(|point| RankedPoint::new(point, field)).collect();
        points.sort_by_key(|point| point.size);
        let reigns = lead::reigns(&points);
        points.retain(|point| point.point.purpose == Purpose::Declared);
        Self {
            name,
            points,
            reigns,
        }
    }

    pub fn crossovers(&self) -> impl Iterator<Item = &Crossover<'a>> {
        self.reigns
            .iter()
            .filter_map(|reign| reign.crossover.as_ref())
    }

    /// How a contender's work grows with size.
    pub fn growth(&self, contender: &str) -> Growth {
        let (mut instructions, mut times) = (Vec::new(), Vec::new());
        for point in &self.points {
            let Some(row) = point.row(contender) else {
                continue;
            };
            let counted = row.measured().and_then(|row| row.instructions);
            instructions.extend(counted.map(|count| (point.size, count as f64)));
            times.extend(row.timing.map(|timing| (point.size, timing.ns)));
        }
        Growth::new(&instructions, &times)
    }
}
