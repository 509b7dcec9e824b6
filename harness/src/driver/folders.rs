//! Where the report and the baselines are kept.

use std::path::{Path, PathBuf};
use std::{env, fs};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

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

pub(super) fn baseline(report: &Path, name: &str) -> PathBuf {
    let file = format!("{}.json", utf8_percent_encode(name, ESCAPED));
    report.join("baselines").join(file)
}

/// Reads the baseline with this name, or else the results at this path.
pub(super) fn load_baseline(report: &Path, name: &str) -> Result<Results, String> {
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
    report::load(&path).map_err(|error| format!("the baseline `{name}` is of no use: {error}"))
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
