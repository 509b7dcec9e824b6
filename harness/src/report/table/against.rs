//! Each point's figures against the twin's.

use super::grid::{Cell, Column, Table, Tone};
use crate::analysis::figure::{Unit, time};
use crate::analysis::{Revision, Speed, Times};

/// The regressions first, then what is slower, then what is faster, and within those as measured.
pub fn against(revision: &Revision) -> Table {
    let mut columns = Vec::from(["Problem", "Shape"].map(Column::text));
    columns.push(Column::number("Size"));
    columns.extend(["Contender", "Speed"].map(Column::text));
    columns.extend(["Change", "Time"].map(Column::number));
    let has =
        |of: fn(&Times) -> [Option<f64>; 2]| revision.times.iter().any(|it| of(it) != [None; 2]);
    let (has_instructions, has_heap) = (has(|it| it.instructions), has(|it| it.heap_bytes));
    columns.extend(has_instructions.then(|| Column::number("Instructions")));
    columns.extend(has_heap.then(|| Column::number("Peak heap")));
    let has_setup = has(|it| it.setup_ns);
    columns.extend(has_setup.then(|| Column::number("Set-up")));

    let mut all = Vec::from_iter(&revision.times);
    all.sort_by_key(|it| {
        (
            !it.is_regression,
            it.speed != Speed::Slower,
            it.speed != Speed::Faster,
        )
    });
    let rows = all.into_iter().map(|it| {
        let (word, tone) = match it.speed {
            Speed::Slower if it.is_regression => ("slower", Tone::Bad),
            Speed::Slower => ("slower", Tone::Doubtful),
            Speed::Faster => ("faster", Tone::Good),
            Speed::Same => ("the same", Tone::Plain),
            Speed::Undecided => ("undecided", Tone::Muted),
        };
        let interval = it.interval.map(|ends| ends.map(percent).join(" to "));
        let mut cells = vec![
            Cell::name(&it.title),
            Cell::name(it.shape),
            Cell::count(it.size as u64),
            Cell::name(it.contender),
            (Cell::text(word).tone(tone)).detail(it.is_regression.then(|| "regression".to_owned())),
            Cell::number(it.ratio, percent(it.ratio) + "%")
                .detail(interval.unwrap_or("too few samples".into())),
            Cell::number(it.ns[1], it.ns.map(time).join(" → ")),
        ];
        cells.extend(has_instructions.then(|| both(it.instructions, Unit::Plain)));
        cells.extend(has_heap.then(|| both(it.heap_bytes, Unit::Bytes)));
        cells.extend(has_setup.then(|| both(it.setup_ns, Unit::Nanoseconds)));
        cells
    });
    Table::new(columns, rows)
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
