//! Tables with a column for each size.

use analysis::{ProblemConclusions, RankedPoint, RankedRow, ShapeConclusions};
use results::Status;
use wording::figure::count;

use super::grid::{Cell, Column, Table, Tone};

/// A row for each contender but one that is `left_out`, and a column for each size.
pub(super) fn by_size(
    problem: &ProblemConclusions,
    shape: &ShapeConclusions,
    left_out: Option<&str>,
    cell: impl Fn(&RankedPoint, &RankedRow) -> Cell,
) -> Table {
    let mut columns = vec![Column::text("Contender")];
    columns.extend(shape.points.iter().map(|it| Column::number(count(it.size))));
    let mut contenders = in_order(problem, shape);
    contenders.retain(|&name| Some(name) != left_out);
    let rows = contenders.into_iter().map(|name| {
        let mut cells = vec![Cell::contender(problem, name)];
        cells.extend(shape.points.iter().map(|point| match point.row(name) {
            Some(row) => cell(point, row),
            None => not_measured(),
        }));
        cells
    });
    Table::new(columns, rows)
}

/// Those who have a row on a shape, in the overall order.
pub(super) fn in_order<'a>(
    problem: &ProblemConclusions<'a>,
    shape: &ShapeConclusions,
) -> Vec<&'a str> {
    let mut contenders: Vec<_> = (problem.rivals().map(|rival| rival.name))
        .filter(|name| shape.points.iter().any(|point| point.row(name).is_some()))
        .collect();
    let place = |name: &str| problem.overall.iter().position(|it| it.contender == name);
    contenders.sort_by_key(|name| place(name).unwrap_or(usize::MAX));
    contenders
}

/// Why a row has no time.
pub(super) fn no_time(row: &RankedRow) -> Cell {
    Cell::text(row.status_word()).tone(match row.status {
        Status::Measured | Status::Unverified => return not_measured(),
        Status::Failed | Status::Unknown => Tone::Bad,
        Status::RanOut => Tone::Doubtful,
        Status::TooSlow | Status::Skipped => Tone::Muted,
    })
}

pub(super) fn not_measured() -> Cell {
    Cell::text("not measured").tone(Tone::Muted)
}
