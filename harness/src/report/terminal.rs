//! The ranking that closes a run.

use comfy_table::{CellAlignment, presets};

use super::caveats;
use super::table::{self, Cell, Table};
use crate::analysis::{Comparison, Conclusions, ProblemConclusions};

/// The columns that a terminal can be expected to have.
const WIDEST: usize = 100;

/// The conclusions as plain text.
pub fn terminal(conclusions: &Conclusions) -> String {
    let mut blocks: Vec<_> = conclusions.problems.iter().flat_map(problem).collect();
    blocks.extend(conclusions.comparison.iter().flat_map(baseline));
    // Last, where they stay on the screen.
    let notes = caveats::of_runs(conclusions.results)
        .into_iter()
        .map(printable);
    let caveats = caveats::of_results(conclusions.results)
        .into_iter()
        .map(printable);
    let headline = printable(caveats::headline(conclusions));
    blocks.push(
        notes
            .chain(caveats)
            .chain([headline])
            .collect::<Vec<_>>()
            .join("\n"),
    );
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn problem(problem: &ProblemConclusions) -> Vec<String> {
    let checked = &problem.results.checked;
    let sentences = problem.sentences().into_iter().map(printable);
    let sentences = sentences.chain(checked.notes.iter().map(printable));
    let mut blocks = vec![format!(
        "{}\n{}",
        printable(&problem.title),
        indented(sentences)
    )];
    let account = checked.account(&problem.title);
    blocks.push(
        account
            .lines()
            .map(printable)
            .collect::<Vec<_>>()
            .join("\n"),
    );
    let mut times = shapes(problem, in_full);
    let mut lines = times.iter().flat_map(|table| table.lines());
    if lines.any(|line| line.chars().count() > WIDEST) {
        times = shapes(problem, in_brief);
        times.push(format!("  {}", table::BRIEF_KEY));
    }
    blocks.extend(times);
    if problem.points().nth(1).is_some() {
        blocks.push(draw(&table::overall(problem), in_full));
    }
    blocks
}

fn shapes(problem: &ProblemConclusions, cell: fn(&Cell) -> String) -> Vec<String> {
    let tables = problem.shapes.iter().map(|shape| {
        let mut times = table::times(problem, shape);
        times.columns[0].title = shape.name.into();
        draw(&times, cell)
    });
    tables.collect()
}

fn baseline(comparison: &Comparison) -> [String; 3] {
    [
        comparison.headline(),
        draw(&table::changes(comparison), in_full),
        indented(comparison.notes.iter().map(printable)),
    ]
}

fn draw(table: &Table, cell: fn(&Cell) -> String) -> String {
    if table.lines.is_empty() {
        return String::new();
    }
    let mut drawn = comfy_table::Table::new();
    drawn.load_preset(presets::NOTHING);
    drawn.set_header(table.columns.iter().map(|column| printable(&column.title)));
    drawn.add_rows(table.lines.iter().map(|line| line.cells.iter().map(cell)));
    for (drawn, column) in drawn.column_iter_mut().zip(&table.columns) {
        drawn.set_padding((2, 0));
        if column.numeric {
            drawn.set_cell_alignment(CellAlignment::Right);
        }
    }
    drawn.trim_fmt()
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

fn indented(lines: impl Iterator<Item = String>) -> String {
    let lines: Vec<_> = lines.map(|line| format!("  {line}")).collect();
    lines.join("\n")
}

/// With control characters spelled out, so that a name cannot break a line or move the cursor.
pub fn printable(text: impl ToString) -> String {
    let mut printable = String::new();
    for character in text.to_string().chars() {
        if character.is_control() {
            printable.extend(character.escape_debug());
        } else {
            printable.push(character);
        }
    }
    printable
}
