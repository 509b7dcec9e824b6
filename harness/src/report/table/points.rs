//! Tables of what was measured on one shape.

use super::{Cell, Column, Line, Table, Tone};
use crate::analysis::figure::{count, factor, interval, time};
use crate::analysis::{Metric, Outcome, ProblemConclusions, RankedPoint, RankedRow, Shape, Timing};
use crate::results::{CriterionEstimate, Status};

/// What the brief form of a time means.
pub const BRIEF_KEY: &str = "* fastest, = tied, ? undecided; the slower as a ratio to the best";

/// The time of each contender at each size, in the overall order.
pub fn times(problem: &ProblemConclusions, shape: &Shape) -> Table {
    let mut contenders: Vec<_> = (problem.field.rivals().map(|rival| rival.name))
        .filter(|name| shape.points.iter().any(|point| point.row(name).is_some()))
        .collect();
    let place = |name: &str| {
        problem
            .overall
            .iter()
            .position(|place| place.contender == name)
    };
    contenders.sort_by_key(|name| place(name).unwrap_or(usize::MAX));

    let grows = shape.points.len() > 1;
    let mut columns = vec![Column::text("Contender")];
    columns.extend(
        shape
            .points
            .iter()
            .map(|point| Column::number(count(point.size))),
    );
    columns.extend(grows.then(|| Column::number("Growth")));
    let lines = contenders.into_iter().map(|name| {
        let mut cells = vec![Cell::contender(name, &problem.field)];
        cells.extend(shape.points.iter().map(|point| {
            point
                .row(name)
                .map_or_else(Cell::not_measured, |row| timed(point, row, SlowerBy::Shown))
        }));
        cells.extend(grows.then(|| growth(shape, name)));
        cells.into()
    });
    Table {
        columns,
        lines: lines.collect(),
    }
}

/// Every built-in figure of every row.
pub fn figures(problem: &ProblemConclusions, shape: &Shape) -> Table {
    let mut columns: Vec<_> = ["Time", "Ratio to best", "Criterion"]
        .map(Column::number)
        .into();
    columns.extend(Metric::BUILT_IN.map(|metric| Column::number(metric.label().capitalised())));
    by_row(problem, shape, columns, |point, row| {
        let criterion = row.measured().and_then(|row| row.criterion.as_ref());
        let mut cells = vec![
            timed(point, row, SlowerBy::LeftOut),
            row.timing.map_or_else(Cell::not_measured, ratio),
            criterion.map_or_else(Cell::not_measured, estimate),
        ];
        cells.extend(Metric::BUILT_IN.map(|metric| counted(metric, row)));
        if row.measured().is_none() {
            cells[1..].fill_with(Cell::default);
        }
        cells
    })
}

/// The problem's own costs of every row, if it has any.
pub fn costs(problem: &ProblemConclusions, shape: &Shape) -> Option<Table> {
    let costs: Vec<_> = problem.costs().into_iter().map(Metric::Cost).collect();
    let columns = costs
        .iter()
        .map(|cost| Column::number(cost.label()))
        .collect();
    (!costs.is_empty()).then(|| {
        by_row(problem, shape, columns, |_, row| {
            costs.iter().map(|&cost| counted(cost, row)).collect()
        })
    })
}

/// A line for each row of each point, the fastest first.
fn by_row(
    problem: &ProblemConclusions,
    shape: &Shape,
    own_columns: Vec<Column>,
    own_cells: impl Fn(&RankedPoint, &RankedRow) -> Vec<Cell>,
) -> Table {
    let mut columns = vec![Column::text("Contender"), Column::number("Size")];
    columns.extend(own_columns);
    let mut lines = Vec::new();
    for point in &shape.points {
        let ranking = point.ranking();
        let mut rows: Vec<_> = point.rows.iter().collect();
        let rank = |row: &RankedRow| ranking.iter().position(|(name, _)| *name == row.contender);
        rows.sort_by_key(|row| rank(row).unwrap_or(usize::MAX));
        for row in rows {
            let mut cells = vec![
                Cell::contender(row.contender, &problem.field),
                Cell::count(point.size),
            ];
            cells.extend(own_cells(point, row));
            lines.push(Line {
                size: Some(point.size),
                cells,
            });
        }
    }
    Table { columns, lines }
}

/// Whether a slower time comes with its ratio, or another column has that.
#[derive(Clone, Copy, PartialEq)]
enum SlowerBy {
    Shown,
    LeftOut,
}

/// A time and what it shows, or why there is none.
fn timed(point: &RankedPoint, row: &RankedRow, slower_by: SlowerBy) -> Cell {
    let Some(timing) = row.timing else {
        return match row.status {
            Status::Measured | Status::Unverified => Cell::not_measured(),
            Status::Failed => Cell::text(row.status_word()).tone(Tone::Bad),
            Status::RanOut => Cell::text(row.status_word()).tone(Tone::Doubtful),
            Status::TooSlow | Status::Skipped => Cell::text(row.status_word()).tone(Tone::Muted),
        };
    };
    let (time, ratio) = (time(timing.ns), factor(timing.ratio.median));
    let (detail, brief, tone) = match point.outcome(timing.standing) {
        Outcome::Fastest => ("fastest", format!("* {time}"), Tone::Fastest),
        Outcome::Tied => ("tied", format!("= {time}"), Tone::Tied),
        Outcome::Undecided => ("undecided", format!("? {time}"), Tone::Undecided),
        Outcome::Alone => ("alone", time.clone(), Tone::Plain),
        Outcome::Slower if slower_by == SlowerBy::LeftOut => ("slower", time.clone(), Tone::Plain),
        Outcome::Slower => (ratio.as_str(), ratio.clone(), Tone::Plain),
    };
    let doubt = if row.status == Status::Unverified {
        ", unverified"
    } else {
        ""
    };
    Cell::number(timing.ns, time)
        .tone(tone)
        .detail(format!("{detail}{doubt}"))
        .brief(brief + doubt)
}

fn ratio(timing: Timing) -> Cell {
    let detail = match timing.ratio.interval {
        Some([1.0, 1.0]) => None,
        Some(ends) => Some(interval(ends)),
        None => Some("too few rounds".to_owned()),
    };
    Cell::number(timing.ratio.median, factor(timing.ratio.median)).detail(detail)
}

fn estimate(estimate: &CriterionEstimate) -> Cell {
    let [low, high] = estimate.interval.map(time);
    Cell {
        link: estimate.page.clone(),
        ..Cell::number(estimate.ns, time(estimate.ns))
    }
    .detail(format!("{low} to {high}"))
}

fn counted(metric: Metric, row: &RankedRow) -> Cell {
    let value = row.measured().and_then(|row| metric.of(row));
    value.map_or_else(Cell::not_measured, |value| {
        Cell::number(value, metric.unit().show(value))
    })
}

/// The class where instruction counts name one, and the slope of the times.
fn growth(shape: &Shape, contender: &str) -> Cell {
    let growth = shape.growth(contender);
    let slope = growth.slope.map(|slope| format!("slope {slope:.2}"));
    let cell = match growth.class {
        Some(class) => {
            let class = format!("O({})", class.replace("^2", "²").replace("^3", "³"));
            Cell::text(class.as_str()).detail(slope).brief(class)
        }
        None => Cell::text(slope.unwrap_or_default()).tone(Tone::Muted),
    };
    Cell {
        value: growth.slope,
        ..cell
    }
}
