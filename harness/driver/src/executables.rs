//! The executables that a baseline keeps, in a folder beside its results.

use std::hash::Hasher;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{env, fs, io};

use results::{Executable, ProblemResults, Results};
use sys::files;

use super::Host;
use super::folders::Baseline;
use super::problem_run::ProblemRun;

/// What a baseline keeps of today's build.
pub(super) struct Kept<'a> {
    pub executable: PathBuf,
    /// The hash of its worker's side.
    pub source: &'a str,
    /// Each problem's name, and its place in `main!`.
    pub places: Vec<(String, usize)>,
}

fn folder(baseline: &Path) -> PathBuf {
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

/// Has a run time the baseline's executables beside its own, or says why it cannot.
pub(super) fn join(host: &Host, baseline: &Baseline, run: &mut ProblemRun, in_process: bool) {
    let mut all = Vec::from_iter(&baseline.results.problems);
    all.retain(|it| it.name == run.problem.name);
    all.sort_by_key(|it| it.run.order_as_baseline(&run.info));
    for results in all {
        match runnable(host, baseline, results, run, in_process) {
            Ok(baseline) => run.measured.baselines.push(baseline),
            Err(why) => run.measured.note(format!(
                "The baseline's times cannot be taken again: {why}."
            )),
        }
    }
}

fn runnable(
    host: &Host,
    baseline: &Baseline,
    results: &ProblemResults,
    run: &ProblemRun,
    in_process: bool,
) -> Result<measure::Baseline, String> {
    let kept = (results.run.executable.as_ref())
        .ok_or("it keeps no executable, as `--save-baseline` does")?;
    let name = kept.file.trim_end_matches(".exe");
    let path = folder(&baseline.path).join(&kept.file);
    // Results may come from anywhere, and may not name a program elsewhere.
    if !name.bytes().all(|it| it.is_ascii_hexdigit()) || !path.is_file() {
        return Err(format!(
            "its executable is not in {}",
            folder(&baseline.path).display()
        ));
    } else if kept.harness != host.compiled.source {
        return Err("it was saved by another version of bakeoff, so save it again".into());
    } else if in_process || !sys::HAS_WORKERS {
        return Err("that takes worker processes, and this run has none".into());
    }
    // An archive, as CI keeps between jobs, may have lost them. If this fails, so will starting it.
    let _ = (sys::executable().and_then(fs::metadata))
        .and_then(|it| fs::set_permissions(&path, it.permissions()));
    let worker = host.worker(Rc::clone(&run.problem), kept.problem);
    let mut worker = worker.of_twins("@baseline".to_owned());
    worker.restart_from(&path, 0);
    Ok(measure::Baseline {
        points: results.points.clone(),
        file: kept.file.clone(),
        runner: Box::new(worker),
    })
}
