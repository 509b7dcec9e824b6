//! `summary.md`: the conclusions, for a pull request.

use analysis::{Conclusions, ProblemConclusions};
use minijinja::value::ViaDeserialize;
use minijinja::{Value, context};

use super::table::{self, Table};
use super::text::{Text, printable};
use super::{facts, sentences, templates};

pub fn summary(conclusions: &Conclusions) -> String {
    let template = ("summary.md", include_str!("summary.md"));
    let mut env = templates::environment(&[template], Some(escape));
    sentences::add_to(&mut env);
    env.add_filter("code", |name: &str| Value::from_safe_string(code(name)));
    // Within an indented block nothing is markup, and nothing can end it but a line break.
    env.add_filter("indented", |line: &str| {
        Value::from_safe_string(format!("    {}", printable(line)))
    });
    env.add_filter("text", |text: ViaDeserialize<Text>| {
        let parts = text.0.0.iter().zip([escape, code].into_iter().cycle());
        Value::from_safe_string(parts.map(|(part, write)| write(part)).collect())
    });
    let summary = context! {
        report => facts::report(conclusions, problem),
        changes => conclusions.comparison.as_ref().map(table::changes),
        other_changes => conclusions.revision.as_ref().map(table::other_changes),
        against => conclusions.revision.as_ref().map(table::against),
        notes => sentences::run_notes(&conclusions.results.problems),
    };
    (env.get_template("summary.md"))
        .and_then(|template| template.render(summary))
        .expect("our templates render")
}

fn problem(problem: &ProblemConclusions) -> Value {
    let times = table::of_times(problem);
    context! {
        ranking => table::overall(problem),
        deviations => Value::from_iter([table::allowed(problem), table::accuracy(problem), table::slowest_inputs(problem)].iter().flatten().map(Value::from_serialize)),
        time_notes => table::notes(times.iter().flat_map(|(_, tables)| tables).flat_map(Table::cells)),
        times,
        ..facts::problem(problem)
    }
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
