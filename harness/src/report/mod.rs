//! Conclusions as text, JSON, Markdown and a web page.

mod file;
mod summary;
mod terminal;

pub use file::{LoadError, load, save};
pub use terminal::terminal;

use std::io;
use std::path::{Path, PathBuf};

use crate::analysis::Conclusions;

/// Writes every file of the report into `folder`, and returns the path of the one to open.
pub fn write(folder: &Path, conclusions: &Conclusions) -> io::Result<PathBuf> {
    // First, because all the rest can be rebuilt from it.
    save(&folder.join("results.json"), conclusions.results)?;
    let summary = folder.join("summary.json");
    crate::atomic::write(&summary, summary::json(conclusions)?.as_bytes())?;
    Ok(summary)
}

/// Why the results are less than a whole run, a sentence each.
fn caveats(conclusions: &Conclusions) -> Vec<String> {
    let results = conclusions.results;
    let partial = "Partial results: the run was stopped before it had done everything.";
    let filtered = |filter| format!("Filtered run: only what matches “{filter}” was run.");
    let caveats = [
        (!results.complete).then(|| partial.to_owned()),
        results.filter.as_ref().map(filtered),
    ];
    caveats.into_iter().flatten().collect()
}
