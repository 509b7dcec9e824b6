//! Tables of what a call does: its rate, its set-up, its functions, and its inputs.

use analysis::{ProblemConclusions, RankedPoint, RankedRow, Repayment, ShapeConclusions};
use wording::figure::{bytes, count, rate, time};

use super::grid::{Cell, Column, Table, Tone};
use super::points::{by_row, timed_with_ratio, times};
use super::sizes::{by_size, no_time, not_measured};
use crate::text::Text;

/// The work that a contender does in a second, in words.
pub(super) fn rate_of(
    problem: &ProblemConclusions,
    point: &RankedPoint,
    contender: &str,
) -> Option<Cell> {
    let (unit, value) = (
        problem.results.words.throughput_unit.as_ref()?,
        point.per_second(contender).filter(|&it| it > 0.0)?,
    );
    Some(Cell::number(value, rate(value, unit)))
}

/// The throughput of each contender at each size, if the problem has one.
pub fn rates(problem: &ProblemConclusions, shape: &ShapeConclusions) -> Option<Table> {
    shape.points.iter().find_map(|it| it.work)?;
    Some(by_size(problem, shape, None, |point, row| {
        rate_of(problem, point, row.contender).unwrap_or_else(|| no_time(row))
    }))
}

/// The time of each contender on each file of a corpus, with its rate if the problem has one.
pub fn files(problem: &ProblemConclusions, corpus: &str) -> Table {
    let mut columns = vec![Column::text("File"), Column::number("Bytes")];
    columns.extend(
        problem
            .overall
            .iter()
            .map(|it| Column::number(Text::name(it.contender))),
    );
    let rows = problem
        .points()
        .filter(|it| it.corpus == Some(corpus))
        .map(|point| {
            let name = point
                .shape
                .strip_prefix(corpus)
                .and_then(|it| it.strip_prefix('/'));
            let mut cells = vec![
                Cell::name(name.unwrap_or(point.shape)),
                Cell::count(point.size as u64),
            ];
            cells.extend(problem.overall.iter().map(|own| {
                let row = point.row(own.contender);
                let cell = row.map_or_else(not_measured, |row| timed_with_ratio(point, row));
                match rate_of(problem, point, own.contender) {
                    Some(rate) => Cell {
                        text: rate.text,
                        value: rate.value,
                        brief: None,
                        ..cell
                    },
                    None => cell,
                }
            }));
            cells
        });
    Table::new(columns, rows)
}

/// The tables that a text has of each shape and of each corpus, under its name.
pub fn of_times<'a>(problem: &'a ProblemConclusions) -> Vec<(&'a str, Vec<Table>)> {
    let mut groups = Vec::new();
    for shape in problem.shapes.iter().filter(|it| it.corpus.is_none()) {
        let more = [first_meetings, rates, setups, programs].map(|table| table(problem, shape));
        let tables = [times(problem, shape)]
            .into_iter()
            .chain(more.into_iter().flatten());
        groups.push((shape.name, tables.collect()));
    }
    for (name, _) in problem.corpora() {
        groups.push((name, vec![files(problem, name)]));
        let own = problem.shapes.iter().filter(|it| it.corpus == Some(name));
        let meetings =
            |it: &'a ShapeConclusions| Some((it.name, vec![first_meetings(problem, it)?]));
        groups.extend(own.clone().filter_map(meetings));
        let largest = own.max_by_key(|it| it.points.first().map(|it| it.size));
        groups.extend(largest.and_then(|it| Some((it.name, vec![programs(problem, it)?]))));
    }
    groups
}

/// Each row's time on inputs that it has met and on those that it has not, if that changes the ranking
/// or halves a time.
pub fn first_meetings(problem: &ProblemConclusions, shape: &ShapeConclusions) -> Option<Table> {
    let gains_much = |row: &RankedRow| {
        let gains = row.measured().is_some_and(|it| it.rounds.gains);
        gains && (row.first_ns().zip(row.timing)).is_some_and(|(first, it)| first > 2.0 * it.ns)
    };
    let mut points = shape.points.iter();
    points.find(|it| it.leader_by_repeats().is_some() || it.rows.iter().any(gains_much))?;
    let columns = ["First meeting", "Met again"].map(Column::number);
    Some(by_row(problem, shape, columns.into(), |_, row| {
        let cell = |ns: f64| Cell::number(ns, time(ns));
        match (row.timing, row.first_ns()) {
            (Some(later), Some(first)) => vec![cell(first), cell(later.ns)],
            (Some(only), None) => vec![cell(only.ns), Cell::default()],
            (None, _) => vec![no_time(row), Cell::default()],
        }
    }))
}

/// Each row's time beside its start-up and its peak memory, if anybody is a program.
pub fn programs(problem: &ProblemConclusions, shape: &ShapeConclusions) -> Option<Table> {
    let mut rows = shape.points.iter().flat_map(|it| &it.rows);
    rows.find_map(|row| row.measured()?.program)?;
    let columns = ["Time", "Start-up", "Peak memory"].map(Column::number);
    Some(by_row(problem, shape, columns.into(), |_, row| {
        let program = row.measured().and_then(|it| it.program);
        let startup = program.and_then(|it| it.startup_ns);
        let peak = program.and_then(|it| Some(it.peak_bytes? as f64));
        vec![
            row.timing.map_or_else(
                || Cell::text(row.status_word()),
                |it| Cell::number(it.ns, time(it.ns)),
            ),
            startup.map_or_else(Cell::default, |it| Cell::number(it, time(it))),
            peak.map_or_else(Cell::default, |it| Cell::number(it, bytes(it))),
        ]
    }))
}

/// Each row's set-up beside its call, if anybody has one.
pub fn setups(problem: &ProblemConclusions, shape: &ShapeConclusions) -> Option<Table> {
    let mut rows = shape.points.iter().flat_map(|it| &it.rows);
    rows.find_map(|row| row.measured()?.setup)?;
    let mut columns = Vec::from(["Call", "Set-up", "Keeps"].map(Column::number));
    columns.push(Column::text("Repaid"));
    Some(by_row(problem, shape, columns, |point, row| {
        let setup = row.measured().and_then(|it| it.setup);
        let none = || Cell::text("none").tone(Tone::Muted);
        let sentence = |words: String, rival: &str| Text(vec![words, rival.to_owned()]);
        vec![
            row.timing.map_or_else(
                || Cell::text(row.status_word()),
                |it| Cell::number(it.ns, time(it.ns)),
            ),
            setup.map_or_else(none, |it| Cell::number(it.ns, time(it.ns))),
            match setup.map(|it| it.heap_bytes) {
                Some(Some(kept)) => Cell::number(kept as f64, bytes(kept as f64)),
                Some(None) if row.figures.is_some_and(|it| it.malloc_bytes.is_some()) => {
                    Cell::text("not seen").tone(Tone::Doubtful)
                }
                Some(None) => not_measured(),
                None => Cell::default(),
            },
            match point.repayment(row.contender) {
                Some(Repayment::After { calls: 1, rival }) => {
                    Cell::text(sentence("by 1 call, against ".into(), rival))
                }
                Some(Repayment::After { calls, rival }) => Cell::text(sentence(
                    format!("by {} calls, against ", count(calls)),
                    rival,
                )),
                Some(Repayment::Never { rival }) => {
                    Cell::text(sentence("never, against ".into(), rival)).tone(Tone::Muted)
                }
                Some(Repayment::Cheapest) | None => Cell::default(),
            },
        ]
    }))
}

/// Up to `most` of the functions that run each contender's instructions at some points, if any were counted.
pub fn hot(problem: &ProblemConclusions, points: &[RankedPoint], most: usize) -> Option<Table> {
    let columns = vec![
        Column::text("Contender"),
        Column::number("Size"),
        Column::number("Share"),
        Column::long("Function"),
    ];
    let mut table = Table::new(columns, []);
    for point in points {
        for (name, _) in point.ranking() {
            for hot in point.row(name)?.measured()?.hot.iter().take(most) {
                table.sizes.push(point.size);
                table.rows.push(vec![
                    Cell::contender(problem, name),
                    Cell::count(point.size as u64),
                    Cell::number(hot.share, format!("{:.0}%", hot.share * 100.0)),
                    Cell::name(&hot.function),
                ]);
            }
        }
    }
    Some(table).filter(|it| !it.rows.is_empty())
}

/// The first few inputs of each point, with their outputs.
pub fn examples(points: &[RankedPoint]) -> Option<Table> {
    let mut table = Table::new(
        vec![
            Column::number("Size"),
            Column::long("Input"),
            Column::long("Output"),
        ],
        [],
    );
    for point in points {
        for example in point.examples {
            table.sizes.push(point.size);
            table.rows.push(vec![
                Cell::count(point.size as u64),
                Cell::name(&example.input),
                Cell::name(&example.output),
            ]);
        }
    }
    Some(table).filter(|it| !it.rows.is_empty())
}

/// What each kind of a data structure's operations takes.
pub fn steps(problem: &ProblemConclusions, points: &[RankedPoint]) -> Option<Table> {
    let mut columns = vec![
        Column::text("Contender"),
        Column::number("Size"),
        Column::text("Operation"),
    ];
    columns.extend(["Mean", "99th percentile", "Slowest step"].map(Column::number));
    let mut table = Table::new(columns, []);
    for point in points {
        for (name, _) in point.ranking() {
            for step in &point.row(name)?.measured()?.steps {
                let mut row = vec![
                    Cell::contender(problem, name),
                    Cell::count(point.size as u64),
                    Cell::name(&step.kind),
                ];
                row.extend(
                    [step.ns, step.p99_ns, step.max_ns]
                        .map(|it| Cell::number(it, wording::figure::time(it))),
                );
                table.sizes.push(point.size);
                table.rows.push(row);
            }
        }
    }
    Some(table).filter(|it| !it.rows.is_empty())
}
