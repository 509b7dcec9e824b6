//! What each form of the report says, and that names stay text in all of them.

mod against;
mod conclusions;
mod figures;
mod files;
mod finding;
mod page;
mod text;
mod unknown_values;

use std::path::{Path, PathBuf};

use results::Results;
use results::simulated::Simulator;

fn data(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../tests/data")
        .join(file)
}

/// A partial, filtered and failed run, with markup in every name.
fn awkward() -> Results {
    super::load(&data("awkward.json")).unwrap()
}

/// `a` leads up to 380 and `b` beyond. `c` is too slow for the largest size.
fn crossing() -> Results {
    let limited = |n| {
        if n > 1_000.0 {
            f64::INFINITY
        } else {
            900.0 * n
        }
    };
    Simulator::new(0).run(
        &[10, 1_000, 100_000],
        &[("a", &|n| n * n), ("b", &|n| 380.0 * n), ("c", &limited)],
    )
}

/// The words of a page from the tag that `start` opens up to `end`, without markup, charts or
/// what is hidden.
fn text_between(page: &str, start: &str, end: &str) -> String {
    let (part, _) = page[page.find(start).unwrap()..].split_once(end).unwrap();
    let part = part.replace("</td>\n", " | ").replace("</th>\n", " | ");
    let mut text = String::new();
    let (mut open_charts, mut hidden_divs) = (0, 0);
    for (tag, words) in part.split('<').filter_map(|rest| rest.split_once('>')) {
        match tag.split(' ').next().unwrap() {
            "svg" => open_charts += 1,
            "/svg" => open_charts -= 1,
            "div" if hidden_divs > 0 || tag.ends_with(" hidden") => hidden_divs += 1,
            "/div" if hidden_divs > 0 => hidden_divs -= 1,
            "dd" => text.push_str(": "),
            _ => {}
        }
        if open_charts == 0 && hidden_divs == 0 {
            text.push_str(words);
        }
    }
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join("\n")
}
