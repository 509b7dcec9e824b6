//! What generated calls found: for templates, for scripts, for the terminal, and as files of tests.

use std::io;
use std::path::{Component, Path};

use minijinja::{Value, context};
use results::{Change, Diff, Item, ItemStatus, Results, SourceFile};
use serde_json::json;

use super::items::{file_names, list, name};
use super::text::{abridged, printable};

/// The terminal shows so many changes in full, so many names in a list, and so much of a line of code.
const MOST_CHANGES: usize = 12;

const LONGEST_LINE: usize = 300;

fn with_status(diff: &Diff, status: ItemStatus) -> impl Iterator<Item = &Item> {
    diff.items.iter().filter(move |it| it.status == status)
}

pub fn facts(results: &Results, diff: &Diff) -> Value {
    let count = |is_it: fn(&Change) -> bool| diff.changes.iter().filter(|it| is_it(it)).count();
    let item = |it: &Item| context! { name => name(diff, &it.package, &it.path), reason => it.reason, signatures => it.signatures };
    let items = |status| with_status(diff, status).map(item).collect::<Value>();
    let file_name = file_names(results);
    let file = |it: &SourceFile| context! { name => file_name(it), lines => it.lines };
    let change = |it: &Change| {
        context! {
            name => name(diff, &it.package, &it.item),
            also => it.also,
            code => it.code,
            expression => it.expression,
            old => it.old,
            new => it.new,
            minor => it.minor,
            allowed => it.allowed,
            fails => it.fails(),
            test => it.test,
            ran => it.ran.iter().map(file).collect::<Value>(),
        }
    };
    context! {
        old => diff.old,
        new => diff.new,
        seed => diff.seed,
        times => super::timings::facts(diff),
        bisect => diff.bisect,
        cases => diff.cases,
        same_source => diff.same_source,
        failing => count(Change::fails),
        allowed => count(|it| it.allowed && !it.minor),
        minor => count(|it| it.minor),
        compared => diff.compared(),
        changes => diff.changes.iter().map(change).collect::<Value>(),
        skipped => items(ItemStatus::Skipped),
        added => items(ItemStatus::Added),
        removed => items(ItemStatus::Removed),
        signatures => diff.items.iter().filter(|it| it.signatures.is_some()).map(item).collect::<Value>(),
    }
}

pub fn json(diff: &Diff, conclusions: &analysis::Conclusions) -> serde_json::Value {
    let change = |it: &Change| {
        json!({
            "package": it.package,
            "item": it.item,
            "also": it.also,
            "calls": it.calls,
            "code": it.code.iter().chain([&it.expression]).collect::<Vec<_>>(),
            "old": it.old,
            "new": it.new,
            "minor": it.minor,
            "allowed": it.allowed,
            "test": it.test.as_ref().map(|it| &it.path),
        })
    };
    json!({
        "old": diff.old,
        "new": diff.new,
        "seed": diff.seed,
        "cases": diff.cases,
        "items": diff.items,
        "changes": Vec::from_iter(diff.changes.iter().map(change)),
        "times": super::timings::json(diff, conclusions),
        "untimed": diff.untimed,
    })
}

/// Results may come from anywhere, so no test is written outside the folder for them.
pub fn write_tests(folder: &Path, diff: &Diff) -> io::Result<()> {
    for test in diff.changes.iter().filter_map(|it| it.test.as_ref()) {
        let path = Path::new(&test.path);
        if path.starts_with("tests")
            && path
                .components()
                .all(|it| matches!(it, Component::Normal(_)))
        {
            sys::files::replace(&folder.join(path), &test.source)?;
        }
    }
    Ok(())
}

/// A block for each change, and one on the items.
pub fn terminal(diff: &Diff) -> Vec<String> {
    let block = |it: &Change| {
        let mut lines =
            vec![name(diff, &it.package, &it.item) + if it.allowed { " (allowed)" } else { "" }];
        lines.extend(
            it.code
                .iter()
                .chain([&it.expression])
                .map(|it| format!("    {}", abridged(it, LONGEST_LINE))),
        );
        lines.extend([
            format!("        before: {}", it.old),
            format!("        after:  {}", it.new),
        ]);
        lines.extend(
            (!it.also.is_empty())
                .then(|| format!("    For the same cause: {}", list(it.also.clone()))),
        );
        Vec::from_iter(lines.into_iter().map(printable)).join("\n")
    };
    let (major, minor): (Vec<_>, Vec<_>) = diff.changes.iter().partition(|it| !it.minor);
    let mut blocks = Vec::from_iter(major.iter().copied().take(MOST_CHANGES).map(block));
    let of_changes =
        |all: &[&Change]| Vec::from_iter(all.iter().map(|it| name(diff, &it.package, &it.item)));
    let of_items = |all: &mut dyn Iterator<Item = &Item>| {
        Vec::from_iter(all.map(|it| name(diff, &it.package, &it.path)))
    };
    let lists = [
        (
            "Also changed, as the report shows",
            of_changes(major.get(MOST_CHANGES..).unwrap_or_default()),
        ),
        ("Minor differences, which fail nothing", of_changes(&minor)),
        (
            "Changed in signature",
            of_items(&mut diff.items.iter().filter(|it| it.signatures.is_some())),
        ),
        (
            "Removed",
            of_items(&mut with_status(diff, ItemStatus::Removed)),
        ),
        ("Added", of_items(&mut with_status(diff, ItemStatus::Added))),
        (
            "Skipped, for reasons that the report gives",
            of_items(&mut with_status(diff, ItemStatus::Skipped)),
        ),
    ];
    let lines = lists
        .into_iter()
        .filter(|it| !it.1.is_empty())
        .map(|(label, names)| printable(format!("{label}: {}", list(names))));
    blocks.push(Vec::from_iter(lines).join("\n"));
    blocks
}
