//! Timing the executables that a baseline keeps, beside today's.

use std::fs;
use std::rc::Rc;

use results::ProblemResults;

use super::Host;
use super::executables::folder;
use super::folders::Baseline;
use super::problem_run::ProblemRun;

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
