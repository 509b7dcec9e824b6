//! Each point's figures against the twin's.

use analysis::{Metric, Revision, Speed, Times};
use wording::figure::{Unit, time};

use super::grid::{Cell, Column, Table, Tone};

/// Reads a figure of the twin's, and today's.
type Figures = fn(&Times) -> [Option<f64>; 2];

/// The regressions first, then what is slower, then what is faster, and within those as measured.
pub fn against(revision: &Revision) -> Table {
    against_of(Vec::from_iter(&revision.figures.times))
}

/// The same, of some of the timings.
pub fn against_of(mut all: Vec<&Times>) -> Table {
    let mut columns = Vec::from(["Problem", "Shape"].map(Column::text));
    columns.push(Column::number("Size"));
    columns.extend(["Contender", "Speed"].map(Column::text));
    columns.extend(["Change", "Time"].map(Column::number));
    let mut figures: Vec<(Column, Unit, Figures)> = vec![
        (Column::metric(Metric::Instructions), Unit::Plain, |it| {
            it.instructions
        }),
        (Column::metric(Metric::PeakHeap), Unit::Bytes, |it| {
            it.heap_bytes
        }),
        (Column::number("Set-up"), Unit::Nanoseconds, |it| {
            it.setup_ns
        }),
    ];
    figures.retain(|(.., of)| all.iter().any(|it| of(it) != [None; 2]));

    all.sort_by_key(|it| {
        (
            !it.is_regression,
            it.speed != Speed::Slower,
            it.speed != Speed::Faster,
        )
    });
    let rows = all.into_iter().map(|it| {
        let mut cells = vec![
            Cell::name(&it.title),
            Cell::name(&it.shape),
            Cell::count(it.size as u64),
            Cell::name(&it.contender),
        ];
        cells.extend(speed(
            it.speed,
            it.is_regression,
            (it.ratio, it.interval),
            it.ns,
        ));
        cells.extend(figures.iter().map(|(_, unit, of)| both(of(it), *unit)));
        cells
    });
    let rows = Vec::from_iter(rows);
    columns.extend(figures.into_iter().map(|(column, ..)| column));
    Table::new(columns, rows)
}

/// What is said of a time in two builds: a word, the change with its interval, and both times.
pub fn speed(
    speed: Speed,
    is_regression: bool,
    (ratio, interval): (f64, Option<[f64; 2]>),
    ns: [f64; 2],
) -> [Cell; 3] {
    let (word, tone) = match speed {
        Speed::Slower if is_regression => ("slower", Tone::Bad),
        Speed::Slower => ("slower", Tone::Doubtful),
        Speed::Faster => ("faster", Tone::Good),
        Speed::Same => ("the same", Tone::Plain),
        Speed::Undecided => ("undecided", Tone::Muted),
    };
    let interval = interval.map(|ends| ends.map(percent).join(" to "));
    [
        (Cell::text(word).tone(tone)).detail(is_regression.then(|| "regression".to_owned())),
        Cell::number(ratio, percent(ratio) + "%")
            .detail(interval.unwrap_or("too few samples".into())),
        Cell::number(ns[1], ns.map(time).join(" → ")),
    ]
}

fn percent(ratio: f64) -> String {
    match (ratio - 1.0) * 100.0 {
        small if small.abs() < 0.05 => "0.0".to_owned(),
        large @ 100.0.. => format!("{large:+.0}"),
        growth => format!("{growth:+.1}"),
    }
}

fn both(figures: [Option<f64>; 2], unit: Unit) -> Cell {
    let shown = figures.map(|it| it.map_or("not measured".to_owned(), |it| unit.show(it)));
    match figures {
        [None, None] => Cell::text("not measured").tone(Tone::Muted),
        _ => Cell::number(figures[1], shown.join(" → ")),
    }
}
