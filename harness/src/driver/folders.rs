//! Where the report and the baselines are kept.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::analysis::merge;
use crate::check::workspace_root;
use crate::report;
use crate::results::Results;

/// A baseline is often named after a branch, such as `feature/simd`.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// The report's folder, as an absolute path.
pub(super) fn report(out: Option<&Path>) -> PathBuf {
    let variable = env::var_os("BAKEOFF_OUT").filter(|value| !value.is_empty());
    let chosen = out.map(Path::to_owned).or(variable.map(PathBuf::from));
    resolved(&chosen.unwrap_or_else(|| target().join("bakeoff")))
}

/// Finds out now, and not after the run, that a folder cannot be written to.
pub(super) fn prepare(folder: &Path) -> Result<(), String> {
    let probe = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    probe
        .map(drop)
        .map_err(|error| format!("cannot write to {}: {error}", folder.display()))
}

/// Earlier results that a run is compared with.
pub(super) struct Baseline {
    path: PathBuf,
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

/// Replaces a baseline. The problems that a filter left out stay in it, or the gate would pass
/// them from then on. Returns their names.
pub(super) fn save_baseline(path: &Path, results: &Results) -> io::Result<Vec<String>> {
    let mut runs = Vec::new();
    let mut kept = Vec::new();
    if results.filter.is_some()
        && let Ok(mut earlier) = report::load(path)
    {
        let was_run = |name: &str| results.problems.iter().any(|new| new.name == name);
        earlier.problems.retain(|old| !was_run(&old.name));
        kept.extend(earlier.problems.iter().map(|old| old.name.clone()));
        runs.extend((!kept.is_empty()).then_some(earlier));
    }
    runs.push(results.clone());
    report::save(path, &merge(runs))?;
    Ok(kept)
}

/// Cargo starts a benchmark in its package's folder, which is rarely where the user is. A relative
/// path is then taken from the workspace's root.
fn resolved(path: &Path) -> PathBuf {
    let here = env::current_dir().unwrap_or_default();
    let package = env::var_os("CARGO_MANIFEST_DIR").and_then(|path| fs::canonicalize(path).ok());
    let was_started_by_cargo = package.is_some() && package == fs::canonicalize(&here).ok();
    match was_started_by_cargo && path.is_relative() {
        true => workspace_root().join(path),
        false => here.join(path),
    }
}

/// Cargo's target folder: the one that holds this executable, if it has not been moved.
fn target() -> PathBuf {
    let executable = env::current_exe().unwrap_or_default();
    let tagged = |folder: &&Path| folder.join("CACHEDIR.TAG").is_file();
    // At most `target/TRIPLE/PROFILE/deps/NAME`, in which the triple's folder is tagged too.
    let outermost = executable.ancestors().take(5).filter(tagged).last();
    let variable = env::var_os("CARGO_TARGET_DIR").map(PathBuf::from);
    (outermost.map(Path::to_owned).or(variable)).unwrap_or_else(|| "target".into())
}
