//! Where the report and the baselines are kept.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use analysis::merge;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use results::{ProblemResults, Results};
use sys::workspace;

use super::{executables, selection};

/// A baseline is often named after a branch, such as `feature/simd`.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// The report's folder, as an absolute path.
pub(super) fn report(out: Option<&Path>, target: &builds::Target) -> PathBuf {
    let variable = env::var_os("BAKEOFF_OUT").filter(|value| !value.is_empty());
    let chosen = out.map(Path::to_owned).or(variable.map(PathBuf::from));
    resolved(&chosen.unwrap_or_else(|| target.target_folder().join("bakeoff")))
}

/// Earlier results that a run is compared with.
pub(super) struct Baseline {
    pub path: PathBuf,
    pub results: Results,
}

impl Baseline {
    /// Whether it was read from this file, by whatever name.
    pub fn is_at(&self, path: &Path) -> bool {
        let [own, other] = [&self.path, path].map(|path| fs::canonicalize(path).ok());
        own.is_some() && own == other
    }
}

pub(super) fn baseline(report: &Path, name: &str) -> PathBuf {
    let file = format!("{}.json", utf8_percent_encode(name, ESCAPED));
    report.join("baselines").join(file)
}

/// Reads the baseline with this name, or else the results at this path.
pub(super) fn load_baseline(report: &Path, name: &str) -> Result<Baseline, String> {
    let (saved, path) = (baseline(report, name), resolved(Path::new(name)));
    let path = match (saved.exists(), path.is_file()) {
        (true, _) => saved,
        (false, true) => path,
        (false, false) => {
            return Err(format!(
                "there is no baseline `{name}` ({}): make it with --save-baseline",
                saved.display()
            ));
        }
    };
    let results = report::load(&path)
        .map_err(|error| format!("the baseline `{name}` is of no use: {error}"))?;
    Ok(Baseline { path, results })
}

/// What a run with a filter has to carry over from the baseline that it replaces, if there is one.
pub(super) fn replaced_baseline(path: &Path) -> Result<Option<Results>, String> {
    let loaded = path.exists().then(|| report::load(path)).transpose();
    loaded.map_err(|error| {
        format!("a run with a filter adds to its baseline, and that cannot be read: {error}")
    })
}

/// Replaces a baseline. What a filter left out stays in it, or the gate would pass that from then
/// on. Returns the names of the problems that it is from.
pub(super) fn save_baseline(
    path: &Path,
    results: &Results,
    own: &executables::Kept,
    filter: impl Fn(&str) -> bool,
) -> Result<Vec<String>, String> {
    let cannot_write = |error| format!("cannot write {}: {error}", path.display());
    // Another run must not save between this one's reading and its writing.
    let _lock = fs::create_dir_all(path.with_file_name(""))
        .and_then(|()| sys::lock(&path.with_file_name(".lock")))
        .map_err(cannot_write)?;
    let mut runs = vec![results.clone()];
    executables::keep(path, &mut runs[0], own).map_err(cannot_write)?;
    let mut kept = Vec::new();
    if results.filter.is_some()
        && let Some(mut earlier) = replaced_baseline(path)?
    {
        // Rows are compared only within their own run, so an earlier run stays whole or not at all.
        let mut covered: HashSet<_> = results.problems.iter().flat_map(paths).collect();
        earlier.problems.retain(|old| {
            let was_run = results.problems.iter().any(|new| new.name == old.name);
            let left_out = paths(old).filter(|path| !filter(path));
            let newly_covered = left_out.filter(|path| covered.insert(path.clone())).count();
            newly_covered > 0 || (!was_run && old.points.is_empty())
        });
        kept.extend(earlier.problems.iter().map(|old| old.name.clone()));
        kept.dedup();
        // The gate takes a row from the first run that has it.
        runs.extend((!kept.is_empty()).then_some(earlier));
    }
    let all = merge(runs);
    (report::save(path, &all).and_then(|()| executables::remove_others(path, &all)))
        .map_err(cannot_write)?;
    Ok(kept)
}

/// The path of each row, as a filter sees it.
fn paths(problem: &ProblemResults) -> impl Iterator<Item = String> {
    problem.points.iter().flat_map(move |point| {
        let rows = point.rows.iter();
        rows.map(move |row| selection::path_of(&problem.name, &point.shape, &row.contender))
    })
}

/// Cargo starts a benchmark in its package's folder, which is rarely where the user is. A relative
/// path is then taken from the workspace's root.
fn resolved(path: &Path) -> PathBuf {
    let here = env::current_dir().unwrap_or_default();
    let package = env::var_os("CARGO_MANIFEST_DIR").and_then(|path| fs::canonicalize(path).ok());
    let was_started_by_cargo = package.is_some() && package == fs::canonicalize(&here).ok();
    match was_started_by_cargo && path.is_relative() {
        true => workspace::root().join(path),
        false => here.join(path),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::thread;

    use results::simulated::Simulator;

    use super::*;

    #[test]
    fn saves_at_the_same_time_lose_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = baseline(folder.path(), "main");
        let names = ["p", "q", "r", "s", "t", "u", "v", "w"];
        let start = Barrier::new(names.len());
        let save = |name: &str| {
            let mut results = Simulator::new(0).run(&[10], &[("a", &|n| n)]);
            (results.problems[0].name, results.filter) = (name.into(), Some(name.into()));
            start.wait();
            let own = executables::Kept {
                executable: sys::executable().unwrap(),
                source: "",
                places: Vec::new(),
            };
            save_baseline(&path, &results, &own, |row| row.starts_with(name)).unwrap();
        };
        thread::scope(|scope| names.map(|name| scope.spawn(move || save(name))).map(drop));
        let saved = report::load(&path).unwrap();
        assert_eq!(names.map(|name| saved.has(name)), [true; 8]);
    }
}
