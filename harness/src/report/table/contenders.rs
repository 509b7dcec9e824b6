//! Tables with a line for each contender of a problem.

use super::{Cell, Column, Table, Tone};
use crate::analysis::figure::{count, factor};
use crate::analysis::sentence::name;
use crate::analysis::{Entrant, ProblemConclusions};
use crate::results::{Role, Verdict};

/// What checking found of the reference and its rivals.
pub fn verdicts(problem: &ProblemConclusions) -> Table {
    let cases = |cases: u64| Cell::number(cases as f64, count(cases));
    let lines = problem.field.rivals().map(|rival| {
        let role = (rival.check.role == Role::Reference).then(|| Role::Reference.to_string());
        let cells = vec![
            Cell::contender(rival.name, &problem.field).detail(role),
            verdict(rival),
            cases(rival.check.cases_compared),
            cases(rival.check.cases_skipped),
        ];
        cells.into()
    });
    Table {
        columns: vec![
            Column::text("Contender"),
            Column::text("Verdict"),
            Column::number("Cases"),
            Column::number("Skipped"),
        ],
        lines: lines.collect(),
    }
}

fn verdict(rival: &Entrant) -> Cell {
    let cell = Cell::text(rival.verdict.to_string());
    match rival.verdict {
        _ if rival.is_ranked() => cell.tone(Tone::Good),
        Verdict::Agrees => cell
            .tone(Tone::Bad)
            .detail("failed in another run".to_owned()),
        _ => cell.tone(Tone::Bad),
    }
}

/// The planted mistakes, each with the smallest input that caught it.
pub fn known_wrong(problem: &ProblemConclusions) -> Table {
    let lines = problem.field.known_wrong().map(|planted| {
        let caught = if planted.check.passed() {
            Cell::text(planted.verdict.to_string())
        } else {
            Cell::text("not caught").tone(Tone::Bad)
        };
        let failure = planted.check.failure.as_ref();
        let evidence = [
            failure.map(|failure| &failure.case.input),
            failure.and_then(|failure| failure.expected.as_ref()),
            failure.map(|failure| &failure.got),
        ];
        let mut cells = vec![Cell::text(name(planted.name)), caught];
        cells.extend(
            evidence.map(|text| text.map(|text| Cell::text(name(text))).unwrap_or_default()),
        );
        cells.into()
    });
    Table {
        columns: ["Contender", "Verdict", "Smallest input", "Expected", "Got"]
            .map(Column::text)
            .into(),
        lines: lines.collect(),
    }
}

/// The ranking over all points.
pub fn overall(problem: &ProblemConclusions) -> Table {
    let lines = problem.overall.iter().map(|place| {
        let shared = problem
            .overall
            .iter()
            .filter(|other| other.place == place.place)
            .count()
            > 1;
        let points = place.timed + place.missed;
        let of_all = |some: usize| Cell::number(some as f64, format!("{some} of {points}"));
        let unverified = (place.unverified > 0).then(|| format!("{} unverified", place.unverified));
        let cells = vec![
            Cell::number(
                place.place as f64,
                format!("{}{}", if shared { "=" } else { "" }, place.place),
            ),
            Cell::contender(place.contender, &problem.field),
            Cell::number(place.mean_ratio, factor(place.mean_ratio)),
            of_all(place.fastest_at),
            of_all(place.timed).detail(unverified),
        ];
        cells.into()
    });
    Table {
        columns: vec![
            Column::number("Place"),
            Column::text("Contender"),
            Column::number("Mean ratio"),
            Column::number("Unbeaten at"),
            Column::number("Timed at"),
        ],
        lines: lines.collect(),
    }
}
