//! Tables with a row for each contender of a problem.

use analysis::{ContenderStatus, ProblemConclusions};
use results::{Role, Verdict};
use wording::figure::factor;

use super::grid::{Cell, Column, Table, Tone};
use crate::text::abridged;

/// So many characters of a slow input show its pattern. `summary.json` has more.
const LONGEST_INPUT: usize = 160;

/// What checking found of the reference and its rivals.
pub fn verdicts(problem: &ProblemConclusions) -> Table {
    let mut columns = Vec::from(["Contender", "Verdict"].map(Column::text));
    columns.extend(["Cases", "Skipped"].map(Column::number));
    let rows = problem.rivals().map(|rival| {
        let role = match rival.check.role {
            Role::Reference => Some("reference"),
            Role::Earlier => Some("twin"),
            _ => None,
        };
        vec![
            Cell::contender(problem, rival.name).detail(role.map(str::to_owned)),
            verdict(rival),
            Cell::count(rival.check.cases_compared),
            Cell::count(rival.check.cases_skipped),
        ]
    });
    Table::new(columns, rows)
}

fn verdict(rival: &ContenderStatus) -> Cell {
    let cell = Cell::text(rival.verdict.to_string()).tone(Tone::Bad);
    match rival.verdict {
        verdict if rival.is_ranked && verdict != Verdict::Agrees => cell.tone(Tone::Muted),
        _ if rival.is_ranked => cell.tone(Tone::Good),
        _ if rival.has_changed => Cell::text("changed").tone(Tone::Bad),
        Verdict::Agrees => cell.detail("failed in another run".to_owned()),
        _ => cell,
    }
}

/// For each contender that has one, the input on which it is much slower than usual.
pub fn slowest_inputs(problem: &ProblemConclusions) -> Option<Table> {
    let columns = vec![
        Column::text("Contender"),
        Column::number("Slowdown"),
        Column::text("Shape"),
        Column::number("Size"),
        Column::long("Slowest input found"),
    ];
    let rows = problem.rivals().filter_map(|rival| {
        let worst = rival.check.worst.as_ref()?;
        let bound = if worst.was_stopped { "over " } else { "" };
        Some(vec![
            Cell::contender(problem, rival.name),
            Cell::number(worst.slowdown, format!("{bound}{}", factor(worst.slowdown))),
            Cell::name(&worst.shape),
            Cell::count(worst.size as u64),
            Cell::name(&abridged(&worst.input, LONGEST_INPUT)),
        ])
    });
    Some(Table::new(columns, rows)).filter(|table| !table.rows.is_empty())
}

/// The ranking over all points.
pub fn overall(problem: &ProblemConclusions) -> Table {
    let mut columns = vec![Column::number("Place"), Column::text("Contender")];
    columns.extend(["Mean ratio", "Unbeaten at", "Timed at"].map(Column::number));
    let rows = problem.overall.iter().map(|own| {
        let is_shared = problem.placed(own.place).len() > 1;
        let place = format!("{}{}", if is_shared { "=" } else { "" }, own.place);
        let points = own.timed + own.missed;
        let of_all = |some: usize| Cell::number(some as f64, format!("{some} of {points}"));
        let unverified = (own.unverified > 0).then(|| format!("{} unverified", own.unverified));
        vec![
            Cell::number(own.place as f64, place),
            Cell::contender(problem, own.contender),
            Cell::number(own.mean_ratio, factor(own.mean_ratio)),
            of_all(own.fastest_at),
            of_all(own.timed).detail(unverified),
        ]
    });
    Table::new(columns, rows)
}
