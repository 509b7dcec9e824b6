//! Conclusions as text, JSON, Markdown and a web page.

mod coverage;
mod criterion_pages;
mod diff;
mod facts;
mod file;
mod html;
mod items;
mod markdown;
mod sentences;
mod summary;
mod table;
mod templates;
mod terminal;
#[cfg(test)]
mod tests;
mod text;
mod timings;

pub use criterion_pages::gather_criterion_pages;
pub use file::{load, read, save};
pub use terminal::{brief, brief_after, terminal};

use std::io;
use std::path::{Path, PathBuf};

use analysis::Conclusions;
use sys::files;

/// The name of a report's raw results.
pub const RESULTS: &str = "results.json";

/// The names of all that [`write()`] writes.
pub const FILES: [&str; 4] = [RESULTS, "summary.json", "summary.md", "index.html"];

/// Writes every file of the report into `folder`, and returns the path of the one to open.
pub fn write(folder: &Path, conclusions: &Conclusions) -> io::Result<PathBuf> {
    let [results, json, markdown, index] = FILES.map(|name| folder.join(name));
    // First, because all the rest can be rebuilt from it.
    save(&results, conclusions.results)?;
    (conclusions.results.diff.iter()).try_for_each(|it| diff::write_tests(folder, it))?;
    files::replace(&json, summary::json(conclusions)?)?;
    files::replace(&markdown, markdown::summary(conclusions))?;
    let root = folder.to_owned();
    let page = html::page(conclusions, move |page| root.join(page).is_file())?;
    files::replace(&index, page)?;
    Ok(index)
}
