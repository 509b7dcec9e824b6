//! Tables of what was measured on one shape.

use super::grid::{Cell, Column, Table, Tone};
use crate::analysis::figure::{bytes, count, factor, interval, time};
use crate::analysis::{
    Metric, ProblemConclusions, RankedPoint, RankedRow, ShapeConclusions, Standing, Timing,
};
use crate::report::sentences::say;
use crate::results::{CriterionEstimate, Status};

/// What the brief form of a time means.
pub const BRIEF_KEY: &str = "* fastest, = tied, ? undecided; the slower as a ratio to the best";

/// The time of each contender at each size, in the overall order.
pub fn times(problem: &ProblemConclusions, shape: &ShapeConclusions) -> Table {
    let mut contenders: Vec<_> = (problem.rivals().map(|rival| rival.name))
        .filter(|name| shape.points.iter().any(|point| point.row(name).is_some()))
        .collect();
    let place = |name: &str| problem.overall.iter().position(|it| it.contender == name);
    contenders.sort_by_key(|name| place(name).unwrap_or(usize::MAX));

    let grows = shape.points.len() > 1;
    let mut columns = vec![Column::text("Contender")];
    columns.extend(shape.points.iter().map(|it| Column::number(count(it.size))));
    columns.extend(grows.then(|| Column::number("Growth")));
    let rows = contenders.into_iter().map(|name| {
        let mut cells = vec![Cell::contender(problem, name)];
        cells.extend(shape.points.iter().map(|point| match point.row(name) {
            Some(row) => timed(point, row, |timing| factor(timing.ratio.median)),
            None => not_measured(),
        }));
        cells.extend(grows.then(|| growth(shape, name)));
        cells
    });
    Table::new(columns, rows)
}

/// Every built-in figure of every row.
pub fn figures(problem: &ProblemConclusions, shape: &ShapeConclusions) -> Table {
    let mut columns = Vec::from(["Time", "Ratio to best", "Criterion"].map(Column::number));
    columns.extend(Metric::BUILT_IN.map(metric_column));
    by_row(problem, shape, columns, |point, row| {
        let criterion = row.measured().and_then(|row| row.criterion.as_ref());
        let mut cells = vec![
            timed(point, row, |_| "slower".to_owned()),
            row.timing.map_or_else(not_measured, ratio),
            criterion.map_or_else(not_measured, estimate),
        ];
        cells.extend(Metric::BUILT_IN.map(|metric| counted(metric, row)));
        if row.measured().is_none() {
            cells[1..].fill_with(Cell::default);
        }
        cells
    })
}

/// The problem's own costs of every row, if it has any.
pub fn costs(problem: &ProblemConclusions, shape: &ShapeConclusions) -> Option<Table> {
    let costs = problem.costs();
    let columns = costs.iter().copied().map(metric_column).collect();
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

fn metric_column(metric: Metric) -> Column {
    Column::number(say("metric.label", metric).capitalised())
}

pub(super) fn not_measured() -> Cell {
    Cell::text("not measured").tone(Tone::Muted)
}

/// A time and what it shows, or why there is none. `slower` says what goes with a slower time.
pub(super) fn timed(point: &RankedPoint, row: &RankedRow, slower: fn(Timing) -> String) -> Cell {
    let Some(timing) = row.timing else {
        return Cell::text(row.status_word()).tone(match row.status {
            Status::Measured | Status::Unverified => return not_measured(),
            Status::Failed | Status::Unknown => Tone::Bad,
            Status::RanOut => Tone::Doubtful,
            Status::TooSlow | Status::Skipped => Tone::Muted,
        });
    };
    let (time, slower) = (time(timing.ns), slower(timing));
    let (detail, brief, tone) = match point.shown(timing.standing) {
        _ if point.is_uncontested() => ("alone", time.clone(), Tone::Plain),
        Standing::Best => ("fastest", format!("* {time}"), Tone::Fastest),
        Standing::Tied => ("tied", format!("= {time}"), Tone::Tied),
        Standing::Undecided => ("undecided", format!("? {time}"), Tone::Undecided),
        Standing::Slower => (slower.as_str(), slower.clone(), Tone::Plain),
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

fn ratio(timing: Timing) -> Cell {
    let detail = match timing.ratio.interval {
        Some([1.0, 1.0]) => None,
        Some(ends) => Some(interval(ends)),
        None => Some("too few rounds".to_owned()),
    };
    Cell::number(timing.ratio.median, factor(timing.ratio.median)).detail(detail)
}

fn estimate(estimate: &CriterionEstimate) -> Cell {
    Cell {
        link: estimate.page.clone(),
        detail: Some(estimate.interval.map(time).join(" to ")),
        ..Cell::number(estimate.ns, time(estimate.ns))
    }
}

fn counted(metric: Metric, row: &RankedRow) -> Cell {
    match row.measured().and_then(|row| metric.of(row)) {
        Some(value) => Cell::number(value, metric.unit().show(value)),
        None if row.measured().is_some_and(|row| metric.is_non_finite(row)) => {
            Cell::text("not finite").tone(Tone::Bad)
        }
        None if row.measured().is_some_and(|row| row.program.is_some()) => Cell::default(),
        None => match row.measured().and_then(|row| row.malloc_bytes) {
            Some(asked) if metric == Metric::PeakHeap => (Cell::text("not seen")
                .tone(Tone::Doubtful))
            .detail(format!("{} from malloc", bytes(asked as f64))),
            Some(_) if matches!(metric, Metric::Allocated | Metric::Allocations) => {
                Cell::text("not seen").tone(Tone::Muted)
            }
            _ => not_measured(),
        },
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
