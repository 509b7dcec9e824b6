//! What changed since the baseline, or the twin.

use analysis::{Change, Comparison, Effect, Revision};

use super::grid::{Cell, Column, Table, Tone};
use crate::sentences::say;

/// Every change, the regressions first and the largest of them on top.
pub fn changes(comparison: &Comparison) -> Table {
    changes_of(&Vec::from_iter(&comparison.figures.changes))
}

/// Those for the worse since the twin that neither the table of times nor a sentence has.
pub fn other_changes(revision: &Revision) -> Table {
    let mut all = Vec::from_iter(&revision.figures.changes);
    all.retain(|it| {
        it.effect != Effect::Improvement && it.metric != "time" && it.metric != "status"
    });
    changes_of(&all)
}

/// The same, of some of the changes.
pub fn changes_of(all: &[&Change]) -> Table {
    let mut columns = Vec::from(["Effect", "Problem", "Shape"].map(Column::text));
    columns.push(Column::number("Size"));
    columns.extend([Column::text("Contender"), Column::long("Change")]);
    let mut table = Table::new(columns, []);
    for (effect, word, tone) in [
        (Effect::Regression, "regression", Tone::Bad),
        (Effect::Inconclusive, "inconclusive", Tone::Doubtful),
        (Effect::Improvement, "improvement", Tone::Good),
    ] {
        let mut changes: Vec<_> = all
            .iter()
            .copied()
            .filter(|it| it.effect == effect)
            .collect();
        let extent = |change: &Change| change.percent.unwrap_or(f64::INFINITY).abs().round();
        changes.sort_by(|a, b| extent(b).total_cmp(&extent(a)));
        for change in changes {
            table.rows.push(vec![
                Cell::text(word).tone(tone),
                Cell::name(&change.title),
                Cell::name(&change.shape),
                Cell::count(change.size as u64),
                Cell::name(&change.contender),
                Cell::number(change.percent, say("baseline.change", change).to_string()),
            ]);
        }
    }
    table
}
