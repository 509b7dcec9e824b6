//! The lines that ran and those that did not, as templates and scripts see them.

use minijinja::{Value, context};
use results::{Coverage, Results, SourceFile};
use serde_json::json;

use super::items::file_names;

pub fn facts(results: &Results, coverage: &Coverage) -> Value {
    let count = |file: &SourceFile, ran| file.lines.iter().filter(|it| it.ran == Some(ran)).count();
    let file_name = file_names(results);
    let file = |it: &SourceFile| {
        context! { name => file_name(it), lines => it.lines, reached => count(it, true), unreached => count(it, false) }
    };
    let unreached = unreached(results).map(|(place, text)| context! { place, text });
    context! {
        lines => coverage.lines().count(),
        unreached => unreached.collect::<Value>(),
        fails => coverage.fails(),
        files => coverage.files.iter().map(file).collect::<Value>(),
    }
}

/// Each line that never ran: its place, as editors follow it, and its text.
pub fn unreached(results: &Results) -> impl Iterator<Item = (String, &str)> {
    let lines = results.coverage.iter().flat_map(Coverage::unreached);
    let file_name = file_names(results);
    lines.map(move |(file, line)| {
        (
            format!("{}:{}", file_name(file), line.number),
            line.text.trim(),
        )
    })
}

pub fn json(coverage: &Coverage) -> serde_json::Value {
    let unreached = (coverage.unreached()).map(
        |(file, line)| json!({ "package": file.package, "file": file.path, "line": line.number }),
    );
    json!({
        "lines": coverage.lines().count(),
        "reached": coverage.lines().count() - coverage.unreached().count(),
        "unreached": Vec::from_iter(unreached),
    })
}
