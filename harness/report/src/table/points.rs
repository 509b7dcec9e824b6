//! Tables of what was measured on one shape.

use analysis::{
    DEFAULT_STACK_BYTES, Metric, ProblemConclusions, RankedPoint, RankedRow, ShapeConclusions,
};
use results::{CriterionEstimate, Row, Status};
use statistics::{Standing, Timing};
use wording::figure::{bytes, count, interval, time};

use super::grid::{Cell, Column, Table, Tone};
use super::ratios::{MARK, to_best};
use super::sizes::{by_size, in_order, no_time, not_measured};

/// What the brief form of a time means.
pub const BRIEF_KEY: &str = "* fastest, = tied, ? undecided; the slower as a ratio to the best";

/// The time of each contender at each size, in the overall order.
pub fn times(problem: &ProblemConclusions, shape: &ShapeConclusions) -> Table {
    let mut table = by_size(problem, shape, None, timed_with_ratio);
    if shape.points.len() > 1 {
        table.columns.push(Column::number("Growth"));
        for (row, name) in table.rows.iter_mut().zip(in_order(problem, shape)) {
            row.push(growth(shape, name));
        }
    }
    table
}

/// The built-in metrics that anybody has on a shape. Tables and charts show no others.
pub fn metrics(shape: &ShapeConclusions) -> Vec<Metric<'static>> {
    let is_known = |&metric: &Metric| {
        measured(shape).any(|row| metric.of(row).is_some() || unseen(metric, row).is_some())
    };
    Metric::BUILT_IN.into_iter().filter(is_known).collect()
}

/// Every built-in figure of every row.
pub fn figures(problem: &ProblemConclusions, shape: &ShapeConclusions) -> Table {
    let metrics = metrics(shape);
    let has_criterion = measured(shape).any(|row| row.criterion.is_some());
    let mut columns = Vec::from(["Time", "Ratio to best"].map(Column::number));
    let has_calls = measured(shape).any(|row| row.rounds.calls.is_some());
    columns.extend(has_calls.then(|| Column::number("Calls")));
    columns.extend(has_criterion.then(|| Column::number("Criterion")));
    columns.extend(metrics.iter().copied().map(Column::metric));
    by_row(problem, shape, columns, |point, row| {
        let criterion = row.measured().and_then(|row| row.criterion.as_ref());
        let mut cells = vec![
            timed(point, row, "slower"),
            row.timing.map_or_else(not_measured, |it| ratio(point, it)),
        ];
        cells.extend(has_calls.then(|| calls(row).unwrap_or_else(not_measured)));
        cells.extend(has_criterion.then(|| criterion.map_or_else(not_measured, estimate)));
        cells.extend(metrics.iter().map(|&metric| counted(metric, row)));
        if row.measured().is_none() {
            cells[1..].fill_with(Cell::default);
        }
        cells
    })
}

/// The problem's own costs of every row, if it has any.
pub fn costs(problem: &ProblemConclusions, shape: &ShapeConclusions) -> Option<Table> {
    let costs = problem.costs();
    let columns = costs.iter().copied().map(Column::metric).collect();
    (!costs.is_empty()).then(|| {
        by_row(problem, shape, columns, |_, row| {
            costs.iter().map(|&cost| counted(cost, row)).collect()
        })
    })
}

/// Each row of each point, the fastest first.
pub(super) fn by_row(
    problem: &ProblemConclusions,
    shape: &ShapeConclusions,
    own_columns: Vec<Column>,
    own_cells: impl Fn(&RankedPoint, &RankedRow) -> Vec<Cell>,
) -> Table {
    let mut table = Table::new(vec![Column::text("Contender"), Column::number("Size")], []);
    table.columns.extend(own_columns);
    for point in &shape.points {
        let ranking = point.ranking().into_iter();
        let timed = ranking.filter_map(|(name, _)| point.row(name));
        for row in timed.chain(point.rows.iter().filter(|row| row.timing.is_none())) {
            let size = Cell::count(point.size as u64);
            let mut cells = vec![Cell::contender(problem, row.contender), size];
            cells.extend(own_cells(point, row));
            table.rows.push(cells);
            table.sizes.push(point.size);
        }
    }
    table
}

fn measured<'a>(shape: &ShapeConclusions<'a>) -> impl Iterator<Item = &'a Row> {
    let rows = shape.points.iter().flat_map(|point| &point.rows);
    rows.filter_map(RankedRow::measured)
}

/// A time and what it shows, which for a slower one is its ratio to the best.
pub(super) fn timed_with_ratio(point: &RankedPoint, row: &RankedRow) -> Cell {
    let slower = row.timing.filter(|it| it.standing == Standing::Slower);
    let (ratio, note) = slower.map(|it| to_best(point, it)).unwrap_or_default();
    Cell {
        note,
        ..timed(point, row, &ratio)
    }
}

/// A time and what it shows, or why there is none. `slower` goes with a slower time.
fn timed(point: &RankedPoint, row: &RankedRow, slower: &str) -> Cell {
    let Some(timing) = row.timing else {
        return no_time(row);
    };
    let time = time(timing.ns);
    let (detail, brief, tone) = match point.shown(timing.standing) {
        _ if point.is_uncontested() => ("alone", time.clone(), Tone::Plain),
        Standing::Best => ("fastest", format!("* {time}"), Tone::Fastest),
        Standing::Tied => ("tied", format!("= {time}"), Tone::Tied),
        Standing::Undecided => ("undecided", format!("? {time}"), Tone::Undecided),
        Standing::Slower => (slower, slower.replace(MARK, ""), Tone::Plain),
    };
    let doubt = match row.status {
        Status::Unverified => ", unverified",
        _ => "",
    };
    Cell {
        detail: Some(format!("{detail}{doubt}")),
        brief: Some(brief + doubt),
        ..Cell::number(timing.ns, time).tone(tone)
    }
}

fn ratio(point: &RankedPoint, timing: Timing) -> Cell {
    let detail = match timing.ratio.interval {
        Some([1.0, 1.0]) => None,
        Some(ends) => Some(interval(ends)),
        None => Some("too few rounds".to_owned()),
    };
    let (text, note) = to_best(point, timing);
    Cell {
        note,
        ..Cell::number(timing.ratio.estimate, text).detail(detail)
    }
}

/// What a row's time rests on.
fn calls(row: &RankedRow) -> Option<Cell> {
    let rounds = &row.measured()?.rounds;
    let inputs = match rounds.inputs? {
        1 => "on 1 input".to_owned(),
        inputs => format!("on {} inputs", count(inputs as usize)),
    };
    Some(Cell::count(rounds.calls?).detail(inputs))
}

fn estimate(estimate: &CriterionEstimate) -> Cell {
    Cell {
        link: estimate.page.clone(),
        detail: Some(estimate.interval.map(time).join(" to ")),
        ..Cell::number(estimate.ns, time(estimate.ns))
    }
}

fn counted(metric: Metric, row: &RankedRow) -> Cell {
    let Some(row) = row.measured() else {
        return not_measured();
    };
    let Some(value) = metric.of(row) else {
        return match row.program {
            _ if metric.is_non_finite(row) => Cell::text("not finite").tone(Tone::Bad),
            Some(_) => Cell::default(),
            None => unseen(metric, row).unwrap_or_else(not_measured),
        };
    };
    let cell = Cell::number(value, metric.unit().show(value));
    match metric == Metric::Stack && value > DEFAULT_STACK_BYTES {
        true => (cell.tone(Tone::Doubtful)).detail("overflows a default thread".to_owned()),
        false => cell,
    }
}

/// What stands for a figure of the heap, if the contender's comes from C's allocator.
fn unseen(metric: Metric, row: &Row) -> Option<Cell> {
    let (cell, asked) = (Cell::text("not seen"), bytes(row.malloc_bytes? as f64));
    match metric {
        Metric::PeakHeap => Some(cell.tone(Tone::Doubtful).detail(asked + " from malloc")),
        Metric::Allocated | Metric::Allocations => Some(cell.tone(Tone::Muted)),
        _ => None,
    }
}

/// The class where instruction counts name one, and the slope of the times.
fn growth(shape: &ShapeConclusions, contender: &str) -> Cell {
    let value = shape.slope(contender);
    let slope = value.map(|slope| format!("slope {slope:.2}"));
    let Some(class) = shape.growth_class(contender) else {
        return Cell::number(value, slope.unwrap_or_default()).tone(Tone::Muted);
    };
    let class = format!("O({})", class.replace("^2", "²").replace("^3", "³"));
    Cell {
        brief: Some(class.clone()),
        ..Cell::number(value, class).detail(slope)
    }
}
