//! A row together with the same row of the baseline, or with its twin's.

use results::Verdict;
use wording::figure::Unit;

use super::change::{Change, Effect};
use crate::point::{RankedPoint, RankedRow};
use crate::problem::ProblemConclusions;

/// A row with its point and problem. A pair holds the earlier side first.
#[derive(Clone, Copy)]
pub struct Side<'a, 'b> {
    pub problem: &'b ProblemConclusions<'a>,
    pub point: &'b RankedPoint<'a>,
    pub row: &'b RankedRow<'a>,
}

impl<'a, 'b> Side<'a, 'b> {
    /// Each row of a problem.
    pub fn all(problem: &'b ProblemConclusions<'a>) -> impl Iterator<Item = Self> {
        let rows = (problem.points()).flat_map(|it| it.rows.iter().map(move |row| (it, row)));
        rows.map(move |(point, row)| Self {
            problem,
            point,
            row,
        })
    }

    /// False if a later release said something of its contender that this one cannot read. Any
    /// figure would count as an improvement on such a row.
    pub fn is_understood(self) -> bool {
        let mut contenders = self.problem.contenders.iter();
        !contenders.any(|it| it.name == self.row.contender && it.verdict == Verdict::Unknown)
    }
}

/// Each row of `problem`, after its counterpart in the first of `earlier` that has one.
pub fn rows<'a>(
    problem: &'a ProblemConclusions,
    earlier: &[&'a ProblemConclusions],
) -> Vec<(Option<Side<'a, 'a>>, Side<'a, 'a>)> {
    let old = |new: Side| {
        earlier.iter().find_map(|&problem| {
            let point = problem.point_like(new.point)?;
            let row = point.row(new.row.contender)?;
            Some(Side {
                problem,
                point,
                row,
            })
        })
    };
    Side::all(problem).map(|new| (old(new), new)).collect()
}

/// A change in one figure of this pair, as yet without its values.
pub fn change([old, new]: [Side; 2], metric: &str, effect: Effect) -> Change {
    Change {
        problem: new.problem.results.name.clone(),
        title: new.problem.title.clone(),
        shape: new.point.shape.to_owned(),
        size: new.point.size,
        contender: new.row.contender.to_owned(),
        effect,
        metric: metric.to_owned(),
        unit: Unit::Plain,
        before: None,
        after: None,
        percent: None,
        is_non_finite: false,
        statuses: [old, new].map(|side| match side.is_understood() {
            true => side.row.status_word(),
            false => Verdict::Unknown.to_string(),
        }),
        doubt: None,
    }
}
