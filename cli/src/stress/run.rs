//! A whole run of `bakeoff stress`, once the command has made a problem of its programs.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;

use analysis::analyse;
use check::{Check, Settings, Until};
use driver::{BAD_USAGE, ProblemRun, Progress, Selection, Step, of_this_machine, stopping};
use protocol::Stop;
use remote::Worker;
use results::{FailureReport, Results, Verdict};
use wording::cases;
use worker::{AnyProblem, InProcess, Problem};

use crate::{print, tell};

/// What a run is asked to do.
pub struct Stress {
    /// Run with these, this executable has to reach `serve_if_worker` with the same problem.
    pub worker_arguments: Vec<String>,
    /// The seed of every case.
    pub seed: u64,
    /// When the check ends.
    pub until: Until,
    /// How many cases run at once.
    pub jobs: usize,
    /// Whether the programs that agree are timed.
    pub measures: bool,
    /// The folder of the report, if one is wanted.
    pub out: Option<PathBuf>,
    /// The command that repeats the run.
    pub command: String,
    /// How the programs were built.
    pub compiler: String,
}

/// A failure with its values, which the command can show better than their `Debug` texts do.
pub struct Evidence<'a, I, O> {
    /// The index of the one that failed.
    pub contender: usize,
    /// The smallest input that was found.
    pub input: &'a I,
    /// The reference's output, if there is one and it is not the one that failed.
    pub expected: Option<&'a O>,
    /// The output of one more call, if the failure is a wrong answer.
    pub got: Option<&'a O>,
}

/// Rewrites the report of a failure.
pub type Present<'a, I, O> = &'a dyn Fn(Evidence<I, O>, &mut FailureReport);

/// Checks a problem, times those that agree, and prints what it found.
///
/// # Errors
///
/// A sentence, if that cannot be done.
pub fn stress<I: 'static, O: 'static>(
    problem: Problem<I, O>,
    asked: &Stress,
    present: Present<I, O>,
) -> Result<ExitCode, String> {
    let closures = Rc::new(AnyProblem::from(problem));
    let problem = Rc::clone(&closures.about);
    problem.require_sound()?;
    let worker = Worker::new(Rc::clone(&problem), asked.worker_arguments.clone(), 0);
    let in_process = || Box::new(InProcess::remembering(Rc::clone(&closures))) as _;
    let runner = worker.with_jobs(asked.jobs).unless(false, in_process);
    let settings = Settings {
        seed: asked.seed,
        ..Settings::new("")
    };
    let info = of_this_machine(asked.command.clone(), asked.compiler.clone(), asked.seed);
    let selection = Selection::new(&problem, |_| true).expect("a sound problem has a path");
    let mut run = ProblemRun::on(runner, selection, settings, info, asked.measures);
    run.tells_failures = false;

    tell(format_args!("seed {}", asked.seed));
    stopping::arm(None);
    let mut reports = BTreeMap::new();
    let outcome = check_and_time(&mut run, asked, &mut |check| {
        present_new_failures(check, &closures, present, &mut reports)
    });
    let mut results = Results {
        complete: outcome.is_ok(),
        ..Results::new(Vec::from_iter(run.results()))
    };
    for checked in results.problems.iter_mut().map(|it| &mut it.checked) {
        let faults = checked.faults.iter_mut().filter_map(|it| it.case.as_mut());
        faults.for_each(|it| it.replay.clone_from(&asked.command));
        for it in &mut checked.contenders {
            if let Some(failure) = &mut it.failure {
                failure.case.replay.clone_from(&asked.command);
                *failure = reports.remove(&it.name).unwrap_or(failure.clone());
            }
        }
    }
    conclude(&results, outcome, asked)
}

/// `after_step` gives the names of those that have failed in it.
fn check_and_time(
    run: &mut ProblemRun,
    asked: &Stress,
    after_step: &mut dyn FnMut(&mut Check) -> Vec<String>,
) -> Result<(), Stop> {
    let mut progress = Progress::of_check();
    progress.begin(Step::Check, "checking");
    let mut failed = Vec::new();
    let checked = check::run_in_passes(
        &mut run.check,
        asked.until,
        asked.jobs,
        &mut |check, passed, share| {
            // Only now is it known that the check goes on without them.
            for name in std::mem::replace(&mut failed, after_step(check)) {
                progress.tell(&format!("`{name}` has failed. The others go on."));
            }
            progress.relabel_at(share, &format!("{} passed", cases(passed)));
        },
    );
    drop(progress);
    run.end_check(checked.is_ok());
    checked?;
    let checked = run.check.checked();
    let agree = checked.contenders.iter().filter(|it| it.passed()).count();
    let has_reference = !run.problem.is_reference(0) || checked.contenders[0].passed();
    if checked.passed() || (checked.faults.is_empty() && has_reference && agree > 1) {
        let steps = run.steps(&[]).split_off(1);
        let mut progress = Progress::new(&steps, true, None);
        let measured = run
            .measure(&mut progress)
            .and_then(|()| run.place_crossovers(&mut progress));
        after_step(&mut run.check);
        measured?;
    }
    Ok(())
}

/// Adds to `reports` by name, and gives the names that are new.
fn present_new_failures<I: 'static, O: 'static>(
    check: &mut Check,
    problem: &Rc<AnyProblem>,
    present: Present<I, O>,
    reports: &mut BTreeMap<String, FailureReport>,
) -> Vec<String> {
    let mut names = Vec::new();
    for (contender, case, verdict, mut report) in check.failures() {
        let name = problem.contenders[contender].name.clone();
        if reports.contains_key(&name) {
            continue;
        }
        let mut runner = InProcess::remembering(Rc::clone(problem));
        let wanted = [
            (problem.is_reference(0) && contender != 0).then_some(0),
            (verdict == Verdict::WrongAnswer).then_some(contender),
        ];
        let Some((input, [expected, got])) = runner.values(&case, wanted) else {
            continue;
        };
        present(
            Evidence {
                contender,
                input,
                expected,
                got,
            },
            &mut report,
        );
        reports.insert(name.clone(), report);
        names.push(name);
    }
    names
}

fn conclude(
    results: &Results,
    outcome: Result<(), Stop>,
    asked: &Stress,
) -> Result<ExitCode, String> {
    let conclusions = analyse(results, None);
    let folder = asked.out.as_ref().filter(|_| !results.problems.is_empty());
    let page = folder.map(|folder| {
        let page = report::write(folder, &conclusions);
        page.map_err(|error| format!("cannot write to {}: {error}", folder.display()))
    });
    if !results.problems.is_empty() {
        print(&report::terminal(&conclusions))?;
    }
    if let Some(page) = page.transpose()? {
        print(&format!("\nReport: {}\n", page.display()))?;
    }
    if results.problems.is_empty() && matches!(outcome, Err(Stop::Interrupted)) {
        tell("The run was stopped before any program had failed.");
    } else if let Err(Stop::Unavailable(cause)) = &outcome {
        tell(format_args!("error: {cause}"));
    }
    let mut contenders = results
        .problems
        .iter()
        .flat_map(|it| &it.checked.contenders);
    Ok(ExitCode::from(match outcome {
        // A finding stands, however the run ended.
        _ if contenders.any(|it| it.failure.is_some()) => conclusions.exit_code(),
        Err(Stop::Interrupted) => stopping::INTERRUPTED,
        // A generator or a checker that fails leaves the programs unjudged.
        _ if outcome.is_err() || conclusions.exit_code() != 0 => BAD_USAGE,
        _ => 0,
    }))
}
