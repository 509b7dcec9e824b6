//! Tables of what the check let pass.

use analysis::ProblemConclusions;
use wording::figure::{error, factor, ulps};

use super::grid::{Cell, Column, Table, Tone};

/// Each known difference of each contender, with an example.
pub fn allowed(problem: &ProblemConclusions) -> Option<Table> {
    let mut columns = vec![
        Column::text("Contender"),
        Column::text("Known difference"),
        Column::number("Cases"),
    ];
    columns.extend(["Example", "Expected", "Got"].map(Column::long));
    let all = problem
        .rivals()
        .flat_map(|rival| rival.check.allowed.iter().map(move |it| (rival.name, it)));
    let rows = all.map(|(name, allowed)| {
        let mut cells = vec![
            Cell::contender(problem, name),
            Cell::name(&allowed.name),
            Cell::count(allowed.cases),
        ];
        cells.extend(match &allowed.example {
            Some(it) => [&it.input, &it.expected, &it.got].map(|it| Cell::name(it)),
            None => Default::default(),
        });
        cells
    });
    Some(Table::new(columns, rows)).filter(|it| !it.rows.is_empty())
}

/// Each contender's largest errors against the reference, beside its time.
pub fn accuracy(problem: &ProblemConclusions) -> Option<Table> {
    problem
        .judged()
        .find_map(|it| it.check.max_error.as_ref())?;
    let mut columns = vec![Column::text("Contender")];
    columns.extend(["Absolute error", "Relative error", "Ulps", "Up to size"].map(Column::number));
    columns.extend((!problem.overall.is_empty()).then(|| Column::number("Mean time ratio")));
    let place = |name: &str| problem.overall.iter().position(|it| it.contender == name);
    let mut rivals = Vec::from_iter(problem.judged().filter(|it| it.is_ranked));
    rivals.sort_by_key(|it| place(it.name).unwrap_or(usize::MAX));
    let rows = rivals.into_iter().map(|rival| {
        let mut cells = vec![Cell::contender(problem, rival.name)];
        let absent = if problem.reference() == Some(rival.name) {
            "the reference"
        } else {
            "not measured"
        };
        cells.extend(match &rival.check.max_error {
            Some(it) => [
                Cell::number(it.absolute, error(it.absolute)),
                Cell::number(it.relative, error(it.relative)),
                Cell::number(it.ulps, ulps(it.ulps)),
                Cell::count(it.up_to as u64),
            ],
            None => [
                Cell::text(absent).tone(Tone::Muted),
                Cell::default(),
                Cell::default(),
                Cell::default(),
            ],
        });
        let ratio = place(rival.name).map(|it| problem.overall[it].mean_ratio);
        cells.extend((!problem.overall.is_empty()).then(|| {
            ratio
                .map(|it| Cell::number(it, factor(it)))
                .unwrap_or_default()
        }));
        cells
    });
    Some(Table::new(columns, rows))
}

/// The input of each of those errors.
pub fn worst_inputs(problem: &ProblemConclusions) -> Option<Table> {
    let mut columns = Vec::from(["Contender", "Largest error"].map(Column::text));
    columns.push(Column::long("Input"));
    let mut table = Table::new(columns, []);
    for rival in problem.judged().filter(|it| it.is_ranked) {
        let inputs = rival.check.max_error.iter().flat_map(|it| &it.inputs);
        let kinds = inputs
            .zip(["absolute", "relative", "ulps"])
            .filter_map(|(input, kind)| Some((input.as_ref()?, kind)));
        for (input, kinds) in analysis::grouped(kinds) {
            table.rows.push(vec![
                Cell::contender(problem, rival.name),
                Cell::text(kinds.join(", ")),
                Cell::name(input),
            ]);
        }
    }
    Some(table).filter(|it| !it.rows.is_empty())
}
