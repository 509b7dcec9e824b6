//! The executables that a baseline keeps, in a folder beside its results.

use std::hash::Hasher;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use results::{Executable, Results};
use sys::files;

/// What a baseline keeps of today's build.
pub(super) struct Kept<'a> {
    pub executable: PathBuf,
    /// The hash of its worker's side.
    pub source: &'a str,
    /// Each problem's name, and its place in `main!`.
    pub places: Vec<(String, usize)>,
}

pub(super) fn folder(baseline: &Path) -> PathBuf {
    baseline.with_extension("executables")
}

/// Copies an executable to the side of a baseline, and names it in `results`.
pub(super) fn keep(baseline: &Path, results: &mut Results, kept: &Kept) -> io::Result<()> {
    let own = &kept.executable;
    let (bytes, mut hasher) = (fs::read(own)?, rustc_hash::FxHasher::default());
    hasher.write(&bytes);
    let file = format!("{:016x}{}", hasher.finish(), env::consts::EXE_SUFFIX);
    let copy = folder(baseline).join(&file);
    // Another run may be timing it, and Windows replaces no file that is running.
    if fs::read(&copy).ok().as_ref() != Some(&bytes) {
        files::replace(&copy, bytes)?;
    }
    fs::set_permissions(&copy, fs::metadata(own)?.permissions())?;
    for results in &mut results.problems {
        let place = kept.places.iter().find(|it| it.0 == results.name);
        results.run.executable = place.map(|&(_, problem)| Executable {
            file: file.clone(),
            problem,
            harness: kept.source.to_owned(),
        });
    }
    results.rows_mut().for_each(|row| row.baseline = None);
    Ok(())
}

/// Removes those that a baseline with these `results` has no run of.
pub(super) fn remove_others(baseline: &Path, results: &Results) -> io::Result<()> {
    let kept = results
        .problems
        .iter()
        .filter_map(|it| it.run.executable.as_ref());
    for entry in fs::read_dir(folder(baseline))? {
        let entry = entry?;
        if kept.clone().all(|it| entry.file_name() != *it.file) {
            // One that is running may have to wait for the next time.
            let _ = fs::remove_file(entry.path());
        }
    }
    Ok(())
}
