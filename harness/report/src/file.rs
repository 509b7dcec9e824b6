//! Reading and writing `results.json`. A baseline is such a file too.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::Path;
use std::{fs, io};

use results::{FORMAT, ProblemResults, Results, Rounds};
use serde::Deserialize;

/// No call takes 30 years, and ratios of times up to this stay finite.
const LONGEST_NS: f64 = 1e18;

/// Read before the rest: of a newer file, nothing else need make sense.
#[derive(Deserialize)]
#[serde(expecting = "an object with a `format` number")]
struct FileKind {
    format: u64,
    /// Only a summary has this key.
    regressions: Option<serde::de::IgnoredAny>,
}

/// Reads a results file. The error is a line that names the file and the cause.
pub fn load(path: &Path) -> Result<Results, String> {
    read(path, fs::read_to_string(path))
}

/// The same, given what came of reading the file's `text`.
pub fn read(path: &Path, text: io::Result<String>) -> Result<Results, String> {
    let file = path.display();
    let text = text.map_err(|error| format!("cannot read {file}: {error}"))?;
    parse(text.trim_start_matches('\u{feff}')).map_err(|cause| format!("{file} {cause}"))
}

/// Replaces a results file atomically.
pub fn save(path: &Path, results: &Results) -> io::Result<()> {
    let json = serde_json::to_string(results)? + "\n";
    sys::files::replace(path, json.as_bytes())
}

fn parse(text: &str) -> Result<Results, String> {
    if text.trim().is_empty() {
        return Err("is empty".to_owned());
    }
    let kind: FileKind = serde_json::from_str(text).map_err(damaged)?;
    if kind.format > FORMAT.into() {
        return Err(format!(
            "has format {}, and this bakeoff reads only up to format {FORMAT}: use a newer release",
            kind.format
        ));
    } else if kind.format == 0 {
        return Err(damaged("there is no format 0"));
    } else if kind.regressions.is_some() {
        return Err("is a summary: use the results.json beside it".to_owned());
    }
    let results: Results = serde_json::from_str(text).map_err(damaged)?;
    for problem in &results.problems {
        check_consistency(problem).map_err(damaged)?;
    }
    Ok(results)
}

fn damaged(why: impl Display) -> String {
    format!("is damaged or is not a results file: {why}")
}

/// Refuses what no run writes, and what a report would have to drop or guess at.
fn check_consistency(problem: &ProblemResults) -> Result<(), String> {
    let checked: HashSet<_> = (problem.checked.contenders.iter().map(|it| &it.name)).collect();
    let mut points = HashSet::new();
    for point in &problem.points {
        let (shape, size) = (&point.shape, point.size);
        let at = format!("problem {:?}, shape {shape:?}, size {size}", problem.name);
        if !points.insert((shape, size)) {
            return Err(format!("{at}: the point appears twice"));
        }
        let mut rows = HashSet::new();
        for row in &point.rows {
            let name = &row.contender;
            if !checked.contains(name) {
                return Err(format!("{at}: {name:?} has a row but was never checked"));
            } else if !rows.insert(name) {
                return Err(format!("{at}: {name:?} has two rows"));
            }
            let of_baseline = row.baseline.iter().map(|it| &it.rounds);
            if let Some(flaw) = of_baseline.chain([&row.rounds]).find_map(flaw_in) {
                return Err(format!("{at}: {name:?} has {flaw}"));
            }
        }
    }
    Ok(())
}

fn flaw_in(rounds: &Rounds) -> Option<String> {
    let mut times = (rounds.samples.iter().chain(&rounds.first)).chain(&rounds.setups);
    let lengths = [
        rounds.weights.len(),
        rounds.first.len(),
        rounds.setups.len(),
    ];
    if let Some(ns) = times.find(|ns| !(0.0..LONGEST_NS).contains(*ns)) {
        Some(format!("a time of {ns:?} ns"))
    } else if lengths
        .iter()
        .any(|&it| it != 0 && it != rounds.samples.len())
    {
        Some("lists of rounds that differ in length".to_owned())
    } else {
        (rounds.weights.contains(&0)).then(|| "a round of no inputs".to_owned())
    }
}
