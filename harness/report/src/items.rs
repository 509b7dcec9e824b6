//! Naming the items and files of a library.

use std::collections::BTreeSet;

use results::{Diff, Results, SourceFile};

const MOST_NAMES: usize = 6;

pub fn list(names: Vec<String>) -> String {
    let more = names
        .len()
        .checked_sub(MOST_NAMES + 1)
        .map(|it| format!(" and {} more", it + 1));
    names[..names.len().min(MOST_NAMES)].join(", ") + &more.unwrap_or_default()
}

/// With the name of its package, where there are several.
pub fn name(diff: &Diff, package: &str, path: &str) -> String {
    match packages(diff).all(|it| it == package) {
        true => path.to_owned(),
        false => format!("{package}: {path}"),
    }
}

/// Names a file with its package, where the run has another, even one with no line to show.
pub fn file_names(results: &Results) -> impl Fn(&SourceFile) -> String {
    let files = results.coverage.iter().flat_map(|it| &it.files);
    let all = (files.map(|it| &it.package)).chain(results.diff.iter().flat_map(packages));
    let all = BTreeSet::from_iter(all);
    move |file| match all.iter().all(|it| **it == file.package) {
        true => file.path.clone(),
        false => format!("{}/{}", file.package, file.path),
    }
}

fn packages(diff: &Diff) -> impl Iterator<Item = &String> {
    let items = diff.items.iter().map(|it| &it.package);
    items.chain(diff.timings.iter().map(|it| &it.package))
}
