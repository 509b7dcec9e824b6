//! Naming the items of a library.

use results::Diff;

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
    let (items, timings) = (
        diff.items.iter().map(|it| &it.package),
        diff.timings.iter().map(|it| &it.package),
    );
    match items.chain(timings).all(|it| it == package) {
        true => path.to_owned(),
        false => format!("{package}: {path}"),
    }
}
