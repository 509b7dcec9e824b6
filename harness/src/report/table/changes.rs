//! What changed since the baseline.

use super::{Cell, Column, Table, Tone};
use crate::analysis::sentence::name;
use crate::analysis::{Comparison, Effect};

/// Every change, the regressions first and the largest of them on top.
pub fn changes(comparison: &Comparison) -> Table {
    let effects = [
        (Effect::Regression, "regression", Tone::Bad),
        (Effect::Inconclusive, "inconclusive", Tone::Doubtful),
        (Effect::Improvement, "improvement", Tone::Good),
    ];
    let lines = effects.into_iter().flat_map(|(effect, word, tone)| {
        let mut changes: Vec<_> = comparison.with(effect).collect();
        let extent =
            |percent: Option<f64>| percent.map_or(f64::INFINITY, |percent| percent.abs().round());
        changes.sort_by(|a, b| extent(b.percent).total_cmp(&extent(a.percent)));
        changes.into_iter().map(move |change| {
            let cells = vec![
                Cell::text(word).tone(tone),
                Cell::text(name(&change.title)),
                Cell::text(name(&change.shape)),
                Cell::count(change.size),
                Cell::text(name(&change.contender)),
                Cell {
                    value: change.percent,
                    ..Cell::text(change.description.as_str())
                },
            ];
            cells.into()
        })
    });
    Table {
        columns: vec![
            Column::text("Effect"),
            Column::text("Problem"),
            Column::text("Shape"),
            Column::number("Size"),
            Column::text("Contender"),
            Column::text("Change"),
        ],
        lines: lines.collect(),
    }
}
