//! Reading and writing `results.json`. A baseline is such a file too.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use serde::Deserialize;

use crate::results::{FORMAT, ProblemResults, Results};

/// No call takes 30 years, and ratios of times up to this stay finite.
const LONGEST_NS: f64 = 1e18;

/// Why a results file could not be read.
#[derive(Debug)]
pub struct LoadError {
    path: PathBuf,
    cause: Cause,
}

#[derive(Debug)]
enum Cause {
    Unreadable(io::Error),
    Empty,
    Damaged(String),
    Newer(u64),
    Summary,
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path.display();
        match &self.cause {
            Cause::Unreadable(error) => write!(f, "cannot read {path}: {error}"),
            Cause::Empty => write!(f, "{path} is empty"),
            Cause::Damaged(why) => write!(f, "{path} is damaged or is not a results file: {why}"),
            Cause::Newer(format) => write!(
                f,
                "{path} has format {format}, and this bakeoff reads only up to format {FORMAT}: use a newer release"
            ),
            Cause::Summary => write!(f, "{path} is a summary: use the results.json beside it"),
        }
    }
}

impl std::error::Error for LoadError {}

/// Reads a results file.
pub fn load(path: &Path) -> Result<Results, LoadError> {
    let results = fs::read(path)
        .map_err(Cause::Unreadable)
        .and_then(|bytes| parse(&decode(bytes)?));
    results.map_err(|cause| LoadError {
        path: path.to_owned(),
        cause,
    })
}

/// Replaces a results file atomically.
pub fn save(path: &Path, results: &Results) -> io::Result<()> {
    // JSON has no NaN or infinity. A cost that gave one is saved as not measured.
    let mut results = results.clone();
    for row in results.rows_mut() {
        row.costs.retain(|_, cost| cost.is_finite());
    }
    let json = serde_json::to_string(&results)? + "\n";
    crate::files::replace(path, json.as_bytes())
}

/// UTF-8, or the UTF-16 that PowerShell's redirection makes of it.
fn decode(bytes: Vec<u8>) -> Result<String, Cause> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<_> = rest.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16(&units).ok()
    };
    let text = match &bytes[..] {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => String::from_utf8(bytes).ok(),
    };
    text.ok_or_else(|| Cause::Damaged("it is not UTF-8 text".to_owned()))
}

fn parse(text: &str) -> Result<Results, Cause> {
    /// Read on its own first: of a newer file, nothing else need make sense.
    #[derive(Deserialize)]
    #[serde(expecting = "an object with a `format` number")]
    struct Header {
        format: u64,
        regressions: Option<serde::de::IgnoredAny>,
    }

    let text = text.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        return Err(Cause::Empty);
    }
    let damaged = |error: serde_json::Error| Cause::Damaged(error.to_string());
    match serde_json::from_str(text).map_err(damaged)? {
        Header { format, .. } if format > FORMAT.into() => return Err(Cause::Newer(format)),
        Header { format: 0, .. } => return Err(Cause::Damaged("there is no format 0".to_owned())),
        Header {
            regressions: Some(_),
            ..
        } => return Err(Cause::Summary),
        Header { .. } => {}
    }
    let results: Results = serde_json::from_str(text).map_err(damaged)?;
    results
        .problems
        .iter()
        .try_for_each(check_consistency)
        .map_err(Cause::Damaged)?;
    Ok(results)
}

/// Refuses what no run writes, and what a report would have to drop or guess at.
fn check_consistency(problem: &ProblemResults) -> Result<(), String> {
    let mut points = HashSet::new();
    for point in &problem.points {
        let fault = |what: String| {
            Err(format!(
                "problem {:?}, shape {:?}, size {}: {what}",
                problem.name, point.shape, point.size
            ))
        };
        if !points.insert((&point.shape, point.size)) {
            return fault("the point appears twice".to_owned());
        }
        let mut rows = HashSet::new();
        for row in &point.rows {
            let name = &row.contender;
            if !problem
                .checked
                .contenders
                .iter()
                .any(|check| check.name == *name)
            {
                return fault(format!("{name:?} has a row but was never checked"));
            }
            if !rows.insert(name) {
                return fault(format!("{name:?} has two rows"));
            }
            if let Some(ns) = row
                .samples
                .iter()
                .find(|ns| !(0.0..LONGEST_NS).contains(*ns))
            {
                return fault(format!("{name:?} has a time of {ns:?} ns"));
            }
        }
    }
    Ok(())
}
