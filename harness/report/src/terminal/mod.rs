//! The conclusions as plain text: in full here, and as what fits a screen in `brief`.

mod brief;

pub use brief::{brief, brief_after};

use analysis::{Conclusions, ProblemConclusions, RankedPoint, Speed, grouped};
use comfy_table::{CellAlignment, presets};

use wording::Account;

use super::facts;
use super::sentences::{run_notes, say, sentences};
use super::table::{self, Cell, Column, Table};
use super::text::{self, Text, printable};

/// The columns that a terminal can be expected to have.
const WIDEST: usize = 100;

/// So many characters of an input are shown, and so many inputs of a shape or functions of a contender.
const LONGEST_CELL: usize = 44;
const SHOWN_EACH: usize = 3;

/// So many of the lines that never ran are listed.
const MOST_UNREACHED: usize = 30;

/// So many times are listed that differ between two builds.
const MOST_TIMES: usize = 15;

/// With every table and note.
pub fn terminal(conclusions: &Conclusions) -> String {
    let report = facts::report(conclusions, facts::problem);
    let mut blocks = vec![printable(say("run.headline", &report))];
    blocks.extend(conclusions.results.diff.iter().flat_map(diff));
    blocks.extend(conclusions.problems.iter().flat_map(problem));
    if let Some(comparison) = &conclusions.comparison {
        blocks.extend([
            say("baseline.headline", comparison).to_string(),
            draw(&table::changes(comparison), in_full),
            lines("  ", sentences("baseline.notes", &report)),
        ]);
    }
    if let Some(revision) = &conclusions.revision {
        let (name, commit) = (&revision.against.revision, &revision.against.commit);
        let title = match commit.as_ref().filter(|it| !it.starts_with(name)) {
            Some(commit) => format!("Against {name} ({commit:.12})"),
            None => format!("Against {name}"),
        };
        blocks.extend([
            printable(title) + "\n" + &lines("  ", sentences("against.details", revision)),
            draw(&table::against(revision), in_full),
            draw(&table::other_changes(revision), in_full),
        ]);
    }
    blocks.push(unreached(conclusions.results));
    let notes = run_notes(&conclusions.results.problems);
    let mut last: Vec<Text> = notes.iter().map(|note| note.to_note().into()).collect();
    let codes = grouped(
        conclusions
            .results
            .problems
            .iter()
            .map(|it| (say("run.code", &it.run).to_string(), ())),
    );
    last.extend(
        codes
            .iter()
            .filter(|it| !it.0.is_empty())
            .map(|(code, _)| format!("Code: {code}").into()),
    );
    last.extend((conclusions.revision.iter()).flat_map(|it| it.notes.iter().map(Text::from)));
    last.extend(sentences("run.caveats", &report));
    blocks.push(lines("", last));
    joined(blocks)
}

/// The changes that a comparison of two builds has found, and the times that have moved.
fn diff(diff: &results::Diff) -> Vec<String> {
    let mut table = super::timings::table(diff, |it| {
        [Speed::Slower, Speed::Faster].contains(&it.speed)
    });
    table.rows.truncate(MOST_TIMES);
    [
        super::diff::terminal(diff),
        super::timings::terminal(diff),
        vec![draw(&table, in_full)],
    ]
    .concat()
}

fn unreached(results: &results::Results) -> String {
    let all = Vec::from_iter(super::coverage::unreached(results));
    let shown = &all[..all.len().min(MOST_UNREACHED)];
    let width = shown
        .iter()
        .map(|it| it.0.chars().count())
        .max()
        .unwrap_or(0);
    let rows = shown
        .iter()
        .map(|(place, line)| text::abridged(&format!("{place:width$}  {line}"), WIDEST - 3));
    let more = (all.len() > shown.len()).then(|| {
        format!(
            "and {} more, which the report shows",
            all.len() - shown.len()
        )
    });
    match all.is_empty() {
        true => String::new(),
        false => format!("These lines never ran:\n{}", lines("  ", rows.chain(more))),
    }
}

fn joined(mut blocks: Vec<String>) -> String {
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn sentences_on(problem: &ProblemConclusions) -> Vec<Text> {
    let checked = &problem.results.checked;
    let facts = facts::problem(problem);
    let mut conclusions = Vec::from_iter(problem.results.words.description.iter().map(Text::from));
    conclusions.extend(
        ["problem.sizes", "problem.conclusions"]
            .into_iter()
            .flat_map(|it| sentences(it, &facts)),
    );
    conclusions.extend(checked.notes.iter().map(Text::from));
    let warning = |warning| Text::of_note(&format!("Warning: {warning}"));
    conclusions.extend(checked.warnings.iter().map(warning));
    conclusions
}

fn problem(problem: &ProblemConclusions) -> Vec<String> {
    let mut blocks = vec![
        printable(&problem.title) + "\n" + &lines("  ", sentences_on(problem)),
        lines("", problem.results.checked.account(&problem.title).lines()),
    ];
    let deviations = [
        table::allowed(problem),
        table::accuracy(problem),
        table::worst_inputs(problem),
        table::slowest_inputs(problem),
    ];
    blocks.extend(deviations.iter().flatten().map(|it| draw(it, abridged)));
    // The table of changes has all that there is to say of one contender and its twin.
    if problem.results.run.against.is_some() && problem.judged().count() == 1 {
        return blocks;
    }
    blocks.extend(times(problem));
    if problem.points().nth(1).is_some() {
        blocks.push(draw(&table::overall(problem), in_full));
    }
    let steps = problem
        .shapes
        .iter()
        .filter_map(|it| table::steps(problem, it.points.last_chunk::<1>()?));
    blocks.extend(steps.map(|it| draw(&it, in_full)));
    blocks.push(inputs(problem));
    blocks.extend(hot(problem));
    blocks
}

/// The table of each shape, and the notes on them.
fn times(problem: &ProblemConclusions) -> Vec<String> {
    let tables = shapes(problem);
    let drawn = |cell| Vec::from_iter(tables.iter().map(|table| draw(table, cell)));
    let mut blocks = drawn(in_full);
    let is_too_wide = |line: &str| line.chars().count() > WIDEST;
    let is_brief = blocks.iter().any(|table| table.lines().any(is_too_wide));
    if is_brief {
        blocks = drawn(in_brief);
        let has_marks = tables
            .iter()
            .flat_map(Table::cells)
            .any(|it| it.brief.is_some());
        blocks.extend(has_marks.then(|| format!("  {}", table::BRIEF_KEY)));
    }
    let cells = tables.iter().flat_map(Table::cells);
    blocks.push(lines(
        "  ",
        table::notes(cells.filter(|cell| !is_brief || cell.brief.is_none())),
    ));
    blocks
}

fn shapes(problem: &ProblemConclusions) -> Vec<Table> {
    let mut all = Vec::new();
    for (name, tables) in table::of_times(problem) {
        all.extend(tables.into_iter().map(|mut table| {
            table.columns[0].title = name.into();
            table
        }));
    }
    all
}

/// A few of those that the page has for every point.
fn inputs(problem: &ProblemConclusions) -> String {
    let mut inputs = Table::new(
        ["Measured on", "Input", "Output"].map(Column::text).into(),
        [],
    );
    for shape in problem.shapes.iter().filter(|it| it.corpus.is_none()) {
        let examples = shape
            .points
            .first()
            .map_or(&[][..], |it| it.examples)
            .iter()
            .take(SHOWN_EACH);
        (inputs.rows)
            .extend(examples.map(|it| [shape.name, &it.input, &it.output].map(Cell::name).into()));
    }
    draw(&inputs, abridged)
}

/// Where the instructions go, at one point.
fn hot(problem: &ProblemConclusions) -> Option<String> {
    let counted = |it: &&RankedPoint| {
        it.rows
            .iter()
            .any(|row| row.measured().is_some_and(|it| it.hot.len() > 1))
    };
    let point = problem
        .shapes
        .iter()
        .find_map(|it| it.points.iter().rfind(counted));
    point.and_then(|point| {
        let mut hot = table::hot(problem, std::slice::from_ref(point), SHOWN_EACH)?;
        hot.columns[0].title = format!("Instructions on {}", point.shape).into();
        Some(draw(&hot, in_full))
    })
}

fn draw(table: &Table, cell: fn(&Cell) -> String) -> String {
    if table.rows.is_empty() {
        return String::new();
    }
    let mut drawn = comfy_table::Table::new();
    drawn.load_preset(presets::NOTHING);
    drawn.set_header(table.columns.iter().map(|column| printable(&column.title)));
    drawn.add_rows(table.rows.iter().map(|row| row.iter().map(cell)));
    for (drawn, column) in drawn.column_iter_mut().zip(&table.columns) {
        drawn.set_padding((2, 0));
        if column.is_numeric {
            drawn.set_cell_alignment(CellAlignment::Right);
        }
    }
    drawn.trim_fmt()
}

/// The page and `summary.json` have the whole of a long input or output.
fn abridged(cell: &Cell) -> String {
    text::abridged(&in_full(cell), LONGEST_CELL)
}

fn in_brief(cell: &Cell) -> String {
    cell.brief.clone().unwrap_or_else(|| in_full(cell))
}

fn in_full(cell: &Cell) -> String {
    match &cell.detail {
        Some(detail) => printable(format!("{} ({detail})", cell.text)),
        None => printable(&cell.text),
    }
}

fn lines(indent: &str, lines: impl IntoIterator<Item = impl ToString>) -> String {
    let indented = |line| indent.to_owned() + &printable(line);
    Vec::from_iter(lines.into_iter().map(indented)).join("\n")
}
