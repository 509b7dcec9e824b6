//! `summary.md`: the conclusions, for a pull request.

use super::caveats;
use super::table::{self, Cell, Table, Tone};
use super::terminal::printable;
use crate::analysis::figure::count;
use crate::analysis::sentence::{marked, name, say};
use crate::analysis::{Comparison, Conclusions, ProblemConclusions, Sentence};
use crate::results::CaseReport;

/// GitHub refuses a comment of more than 65,536 characters.
const MOST_CHANGES: usize = 50;

pub fn summary(conclusions: &Conclusions) -> String {
    let headline = format!("**{}**", inline(&caveats::headline(conclusions)));
    let mut blocks = vec!["# bakeoff".to_owned(), headline];
    let caveats = caveats::of_results(conclusions.results);
    blocks.extend(caveats.iter().map(|caveat| format!("> {}", inline(caveat))));
    blocks.extend(conclusions.comparison.iter().flat_map(baseline));
    blocks.extend(conclusions.problems.iter().flat_map(problem));
    let notes = caveats::of_runs(conclusions.results);
    if !notes.is_empty() {
        blocks.extend([
            "## Notes".to_owned(),
            bullets(notes.into_iter().map(marked)),
        ]);
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn baseline(comparison: &Comparison) -> Vec<String> {
    let mut changes = table::changes(comparison);
    let left_out = changes.lines.len().saturating_sub(MOST_CHANGES);
    changes.lines.truncate(MOST_CHANGES);
    let mut blocks = vec![
        "## Against the baseline".to_owned(),
        escape(&comparison.headline()),
        draw(&changes),
    ];
    blocks
        .extend((left_out > 0).then(|| format!("The full report lists {} more.", count(left_out))));
    blocks.push(bullets(comparison.notes.iter().cloned()));
    blocks
}

fn problem(problem: &ProblemConclusions) -> Vec<String> {
    let (checked, run) = (&problem.results.checked, &problem.results.run);
    let notes = checked.notes.iter().map(|note| marked(note));
    let mut blocks = vec![
        format!("## {}", escape(&problem.title)),
        bullets(problem.sentences().into_iter().chain(notes)),
    ];
    for fault in &checked.faults {
        blocks.push(format!("**Fault:** {}", inline(&marked(&fault.message))));
        blocks.push(bullets(fault.case.iter().flat_map(case)));
    }
    for rival in problem.field.rivals() {
        if let Some(failure) = &rival.check.failure {
            let [input, replay] = case(&failure.case);
            let mut evidence = vec![input];
            evidence.extend(
                failure
                    .expected
                    .iter()
                    .map(|text| say!("expected: ", name(text))),
            );
            evidence.extend([say!("got: ", name(&failure.got)), replay]);
            evidence.extend(failure.notes.iter().map(|note| marked(note)));
            blocks.push(format!("{}: **{}**", code(rival.name), rival.verdict));
            blocks.push(bullets(evidence));
        }
    }
    blocks.push(draw(&table::overall(problem)));
    if !problem.shapes.is_empty() {
        blocks.push("<details><summary>Time of a call, by size</summary>".to_owned());
        for shape in &problem.shapes {
            blocks.extend([code(shape.name), draw(&table::times(problem, shape))]);
        }
        blocks.push("</details>".to_owned());
    }
    blocks.push(inline(&say!(
        format!(
            "Run on {} with {}, seed {}: ",
            caveats::machine(&run.machine),
            run.compiler,
            run.seed
        ),
        name(&run.command),
    )));
    blocks
}

fn case(case: &CaseReport) -> [Sentence; 2] {
    [
        say!("input: ", name(&case.input)),
        say!("replay: ", name(&case.replay)),
    ]
}

fn bullets(items: impl IntoIterator<Item = Sentence>) -> String {
    let lines: Vec<_> = items
        .into_iter()
        .map(|item| format!("- {}", inline(&item)))
        .collect();
    lines.join("\n")
}

fn draw(table: &Table) -> String {
    if table.lines.is_empty() {
        return String::new();
    }
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let titles = table.columns.iter().map(|column| inline(&column.title));
    let rules =
        (table.columns.iter()).map(|column| if column.numeric { "--:" } else { "---" }.to_owned());
    let mut lines = vec![line(titles.collect()), line(rules.collect())];
    lines.extend(
        table
            .lines
            .iter()
            .map(|each| line(each.cells.iter().map(cell).collect())),
    );
    lines.join("\n")
}

fn cell(cell: &Cell) -> String {
    let text = match cell.tone {
        Tone::Fastest | Tone::Bad => format!("**{}**", inline(&cell.text)),
        _ => inline(&cell.text),
    };
    match &cell.detail {
        Some(detail) => format!("{text} ({})", escape(detail)),
        None => text,
    }
}

fn inline(sentence: &Sentence) -> String {
    let spans = sentence.spans.iter();
    spans
        .map(|span| {
            if span.is_name {
                code(&span.text)
            } else {
                escape(&span.text)
            }
        })
        .collect()
}

/// Backticks where every renderer shows their content as it is, even in a table, and else HTML.
fn code(text: &str) -> String {
    let awkward = |character: char| character.is_control() || "`|<\\".contains(character);
    if text.is_empty() || text.trim() != text || text.contains(awkward) {
        format!("<code>{}</code>", escape(text))
    } else {
        format!("`{text}`")
    }
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => {
                escaped.extend(['\\', character])
            }
            _ => escaped.push(character),
        }
    }
    escaped
}
