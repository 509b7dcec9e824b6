//! What the analysis concludes, as it reads.

mod crossovers;
mod gate;
mod non_finite;
mod ranking;

use analysis::analyse;
use results::Results;

use crate::terminal;

/// The conclusions on the first problem, as the terminal prints them under its name.
pub fn conclusions(results: &Results) -> String {
    let text = terminal(&analyse(results, None));
    let lines = text
        .lines()
        .skip(3)
        .map_while(|line| line.strip_prefix("  "));
    lines.collect::<Vec<_>>().join("\n")
}
