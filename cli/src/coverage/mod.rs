//! From the counters of an instrumented build to the lines of its source that ran.

mod excused;
mod linking;
mod mapping;

pub use excused::Processor;
pub use linking::link_all_records;
pub use mapping::{Counts, Lines, Mapping};

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use builds::instrumented::OwnPackages;
use results::{SourceFile, SourceLine};

/// So many lines are shown before and after one that counts.
const CONTEXT: usize = 2;

/// The text of a source file. One that has gone since it was built has none.
pub fn source(file: &Path) -> String {
    fs::read_to_string(file).unwrap_or_default()
}

/// The package that a file is in, and its path from there.
pub fn place_of<'a>(file: &Path, packages: &'a OwnPackages) -> Option<(&'a str, String)> {
    let mut around = packages.iter().rev();
    around.find_map(|(folder, name)| {
        Some((
            &**name,
            file.strip_prefix(folder).ok()?.display().to_string(),
        ))
    })
}

/// The files with these `lines`, but for those lines that cannot be expected to run on this `processor`.
pub fn files(lines: &Lines, packages: &OwnPackages, processor: &Processor) -> Vec<SourceFile> {
    let mut files = Vec::new();
    for (file, lines) in lines {
        let (Some((package, path)), text) = (place_of(file, packages), source(file)) else {
            continue;
        };
        let mut lines = lines.clone();
        if lines.values().any(|ran| !ran) {
            let excused = excused::lines(&text, processor);
            lines.retain(|number, ran| *ran || !excused.contains(number));
        }
        let shown = BTreeSet::from_iter(
            lines
                .keys()
                .flat_map(|it| it.saturating_sub(CONTEXT).max(1)..=it + CONTEXT),
        );
        let texts = Vec::from_iter(text.lines());
        let line = |number: usize| {
            let (text, ran) = (texts.get(number - 1), lines.get(&number).copied());
            let text = text.copied().or(ran.map(|_| ""))?.to_owned();
            Some(SourceLine { number, text, ran })
        };
        files.extend((!lines.is_empty()).then(|| SourceFile {
            package: package.to_owned(),
            path,
            lines: shown.into_iter().filter_map(line).collect(),
        }));
    }
    files.sort_by(|a, b| (&a.package, &a.path).cmp(&(&b.package, &b.path)));
    files
}
