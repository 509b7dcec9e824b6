//! The lines that ran and those that did not, as templates and scripts see them.

use minijinja::{Value, context};
use results::{Coverage, SourceFile};
use serde_json::json;

/// With the name of its package, where the files are of several.
fn name(coverage: &Coverage, file: &SourceFile) -> String {
    match coverage.files.iter().all(|it| it.package == file.package) {
        true => file.path.clone(),
        false => format!("{}/{}", file.package, file.path),
    }
}

pub fn facts(coverage: &Coverage) -> Value {
    let count = |file: &SourceFile, ran| file.lines.iter().filter(|it| it.ran == Some(ran)).count();
    let file = |it: &SourceFile| {
        context! { name => name(coverage, it), lines => it.lines, reached => count(it, true), unreached => count(it, false) }
    };
    let unreached = unreached(coverage).map(|(place, text)| context! { place, text });
    context! {
        lines => coverage.lines().count(),
        unreached => unreached.collect::<Value>(),
        fails => coverage.fails(),
        files => coverage.files.iter().map(file).collect::<Value>(),
    }
}

/// Each line that never ran: its place, as editors follow it, and its text.
pub fn unreached(coverage: &Coverage) -> impl Iterator<Item = (String, &str)> {
    (coverage.unreached()).map(|(file, line)| {
        (
            format!("{}:{}", name(coverage, file), line.number),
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
