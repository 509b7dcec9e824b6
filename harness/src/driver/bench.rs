//! A whole run of `cargo bench`: the stages in order, then the report and the exit code.

use std::collections::HashSet;
use std::io::{self, Write};
use std::panic;
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

use super::contest::{Contest, Plan};
use super::extras::Tool;
use super::flags::Flags;
use super::folders::Baseline;
use super::progress::Progress;
use super::{BAD_USAGE, Listed, Target, circumstances, folders, say, selection, stopping};
use crate::analysis::{DEFAULT_FAIL_ABOVE, Gate, analyse};
use crate::check::{Interrupted, Settings};
use crate::results::{FORMAT, Results, Run};
use crate::{measure, report};

/// The exit code for a failed check or a regression.
const FINDING: u8 = 1;

pub(super) fn run(target: Target, problems: &[Listed]) -> Result<ExitCode, String> {
    let flags = Flags::parse();
    let folder = folders::report(flags.out.as_deref());
    // SAFETY: this is the start of `main`, and no thread has been spawned.
    unsafe { measure::set_criterion_home(&folder) };
    let plans = plans(problems, &flags)?;
    if flags.list {
        return print(&list(&plans)).map(|()| ExitCode::SUCCESS);
    }

    let baseline = flags.baseline.as_ref();
    let baseline = (baseline.map(|name| folders::load_baseline(&folder, name))).transpose()?;
    let filter = flags.filter.clone().filter(|filter| !filter.is_empty());
    if let (Some(name), Some(_)) = (&flags.save_baseline, &filter) {
        // Now, and not after the run.
        folders::replaced_baseline(&folders::baseline(&folder, name))?;
    }
    let mut checks = Vec::new();
    for plan in plans {
        let replay = [format!("{}/", plan.problem.name), "--check-only".to_owned()];
        let mut settings = Settings::from_env(target.command(&replay))?;
        settings.seed = flags.seed.unwrap_or(settings.seed);
        let run = circumstances::run(target, &flags, settings.seed);
        checks.push((plan, settings, run));
    }
    folders::prepare(&folder)?;

    let names: Vec<_> = (checks.iter().map(|(plan, ..)| plan.problem.name.clone())).collect();
    let mut contests = Vec::new();
    let complete = compete(checks, &flags, &folder, &mut contests).is_ok();
    let results = Results {
        format: FORMAT,
        complete,
        filter,
        problems: (contests.into_iter().map(|contest| contest.results)).collect(),
    };
    let code = conclude(&results, baseline.as_ref(), &flags, &folder)?;

    let unchecked = names[results.problems.len()..].join(", ");
    let cut_short = if stopping::was_signalled() {
        Some(stopping::INTERRUPTED)
    } else if !unchecked.is_empty() {
        say(&format!(
            "error: the budget ended before these were checked: {unchecked}"
        ));
        Some(BAD_USAGE)
    } else {
        None
    };
    // A finding stands, however the run ended.
    Ok(cut_short.filter(|_| code != FINDING).unwrap_or(code).into())
}

fn plans(problems: &[Listed], flags: &Flags) -> Result<Vec<Plan>, String> {
    let (mut plans, mut names) = (Vec::new(), HashSet::new());
    for (index, Listed { label, build }) in problems.iter().enumerate() {
        let problem = panic::catch_unwind(|| build().erased)
            .map_err(|_| format!("`{label}` panicked while it described its problem"))?;
        if !names.insert(problem.name.clone()) {
            let name = problem.name;
            return Err(format!("duplicate name: two problems are called `{name}`"));
        }
        plans.extend(Plan::new(problem, index, flags));
    }
    match &flags.filter {
        Some(filter) if plans.is_empty() => Err(format!(
            "no problem/shape/contender contains `{filter}`: --list shows them"
        )),
        _ => Ok(plans),
    }
}

fn list(plans: &[Plan]) -> String {
    let mut lines = String::new();
    for plan in plans {
        for (shape, contenders) in plan.selection.measured(&plan.problem) {
            let path = |contender| selection::path(&plan.problem, shape, contender) + "\n";
            lines.extend(contenders.into_iter().map(path));
        }
    }
    lines
}

/// Runs the stages, the most needed first. What is finished is in `contests`, however it ends.
fn compete(
    checks: Vec<(Plan, Settings, Run)>,
    flags: &Flags,
    folder: &Path,
    contests: &mut Vec<Contest>,
) -> Result<(), Interrupted> {
    let deadline = stopping::arm(flags.budget);
    let wants_counts = !flags.no_instructions && !flags.check_only;
    let missing_tools = wants_counts.then(measure::missing_tools).flatten();
    let tools = [
        (wants_counts && missing_tools.is_none()).then_some(Tool::Callgrind),
        (!flags.no_criterion).then_some(Tool::Criterion(folder)),
    ];
    let tools: Vec<_> = tools.into_iter().flatten().collect();

    let mut steps = Vec::new();
    for (plan, ..) in &checks {
        steps.extend(plan.steps());
        for course in &plan.courses {
            let by_size = tools
                .iter()
                .flat_map(|tool| tool.steps(course, flags.quick));
            steps.extend(by_size.map(|(_, step)| step));
        }
    }
    if let Some((_, settings, _)) = checks.first() {
        say(&format!("seed {}", settings.seed));
    }
    let mut progress = Progress::new(&steps, flags.quick, deadline);

    for (plan, settings, mut run) in checks {
        run.notes.extend(missing_tools.clone());
        plan.check(settings, run, &mut progress, contests)?;
    }
    for contest in contests.iter_mut().filter(|c| !c.courses.is_empty()) {
        contest.time(&mut progress)?;
        contest.collect_pictures(&progress)?;
    }
    for tool in tools {
        for contest in &mut *contests {
            match contest.apply(tool, &mut progress) {
                Err(Interrupted) if !stopping::was_signalled() => contest.note(tool.shortfall()),
                outcome => outcome?,
            }
        }
    }
    Ok(())
}

/// Writes the report, prints the ranking, and returns the exit code of the conclusions.
fn conclude(
    results: &Results,
    baseline: Option<&Baseline>,
    flags: &Flags,
    folder: &Path,
) -> Result<u8, String> {
    let gate = baseline.map(|baseline| Gate {
        baseline: &baseline.results,
        fail_above: flags.fail_above.unwrap_or(DEFAULT_FAIL_ABOVE),
    });
    let conclusions = analyse(results, gate);
    let code = conclusions.exit_code();
    let page = report::write(folder, &conclusions);
    // Even if the report could not be written, so that the run is not lost.
    print(&report::terminal(&conclusions))?;
    let page = page.map_err(|error| format!("cannot write to {}: {error}", folder.display()))?;

    if let Some(name) = &flags.save_baseline {
        let path = folders::baseline(folder, name);
        if !results.complete {
            say(&format!(
                "The baseline `{name}` was not saved: the run is partial."
            ));
        } else if code != 0 && baseline.is_some_and(|baseline| baseline.is_at(&path)) {
            say(&format!(
                "The baseline `{name}` was not replaced by a run that failed against it."
            ));
        } else {
            save_baseline(name, &path, results)?;
        }
    }
    if flags.open
        && let Err(error) = open::that_detached(&page)
    {
        say(&format!("warning: cannot open the report: {error}"));
    }
    print(&format!("\nReport: {}\n", page.display()))?;
    Ok(code)
}

fn save_baseline(name: &str, path: &Path, results: &Results) -> Result<(), String> {
    let file = path.display();
    let kept = folders::save_baseline(path, results)?;
    say(&format!("Saved the baseline `{name}` as {file}"));
    if !kept.is_empty() {
        say(&format!(
            "It keeps what the filter left out, of: {}",
            kept.join(", ")
        ));
    }
    Ok(())
}

/// Writes to stdout. A reader that has left, as `head` does, is no error.
fn print(text: &str) -> Result<(), String> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write to stdout: {error}"))
        }
        _ => Ok(()),
    }
}
