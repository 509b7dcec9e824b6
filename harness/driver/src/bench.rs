//! A whole run of `cargo bench`: the stages in order, then the report and the exit code.

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;

use analysis::{Conclusions, DEFAULT_FAIL_ABOVE, Gate, analyse};
use check::{Settings, problems_with_saved_failures};
use protocol::{Description, Stop};
use results::{LeftOut, Results};
use statistics::Rule;
use wording::Account;

use super::against::Earlier;
use super::executables::Kept;
use super::flags::Flags;
use super::folders::{self, Baseline};
use super::interim::Interim;
use super::problem_run::ProblemRun;
use super::selection::{self, Selection};
use super::stages::Stages;
use super::{BAD_USAGE, Host, baseline_times, environment, print, profile, say, stopping};

/// The exit code for a failed check or a regression.
const FINDING: u8 = 1;

/// A problem, after its place in `main!`.
type Selected = (usize, Rc<Description>, Selection);

pub(super) fn run(host: &Host, flags: &Flags) -> Result<ExitCode, String> {
    let folder = folders::report(flags.out.as_deref(), &host.target);
    let (selected, left_out) = select(host, flags)?;
    if flags.list {
        return print(&list(&selected, flags.quick)).map(|()| ExitCode::SUCCESS);
    } else if flags.libtest.test {
        return super::as_test::smoke(
            host,
            selected
                .iter()
                .map(|it| (it.0, &host.labels[it.0]))
                .collect(),
        );
    }

    let baseline = flags.baseline.as_ref();
    let baseline = (baseline.map(|name| folders::load_baseline(&folder, name))).transpose()?;
    let filter = flags.filter();
    if let (Some(name), Some(_)) = (&flags.save_baseline, &filter) {
        // Now, and not after the run.
        folders::replaced_baseline(&folders::baseline(&folder, name))?;
    }
    let mut settings = Settings::from_env("")?;
    settings.seed = flags.seed.unwrap_or(settings.seed);
    // What fails in another build is not the work tree's to keep.
    settings.saves = host.target.replacement.is_none();
    if let Some(time) = flags.profile {
        let problems = selected
            .into_iter()
            .map(|(index, problem, _)| (index, problem))
            .collect();
        return profile::run(host, problems, flags, time, settings, &folder);
    }
    // Before the signals are ours, so that Ctrl-C just ends the build.
    let earlier = Earlier::build(host, flags, &settings)?;
    let mut info = environment::run_info(host, flags, settings.seed);
    let names = (selected.iter().map(|(_, problem, _)| &problem.name)).chain(left_out.keys());
    info.notes.extend(note_on_other_failures(&settings, names));
    info.notes.extend(
        earlier
            .as_ref()
            .and_then(|it| it.note_on_same_code(&info.code)),
    );
    // It is the command of a `replay:` line, which the report itself may have just supplied.
    let is_replay = settings.replay.is_some() && flags.check_only && flags.out.is_none();
    say(&format!("seed {}", settings.seed));
    let start = |selected: Selected| {
        let mut replay = vec![format!("{}/", selected.1.name), "--check-only".to_owned()];
        replay.extend(earlier.iter().flat_map(Earlier::flags));
        let settings = Settings {
            replay_command: (host.guide)
                .map_or_else(|| host.command(&replay), |it| it.replay_command(selected.0)),
            ..settings.clone()
        };
        ProblemRun::new(
            host,
            selected,
            settings,
            info.clone(),
            flags,
            earlier.as_ref(),
        )
    };
    let kept = Kept {
        executable: host.executable().map_err(|error| error.to_string())?,
        source: &host.compiled.source,
        places: selected
            .iter()
            .map(|it| (it.1.name.clone(), it.0))
            .collect(),
    };
    let mut runs = (selected.into_iter().map(start)).collect::<Result<Vec<_>, _>>()?;
    let rule = (baseline.is_some() || earlier.is_some()).then(|| Rule {
        fail_above: flags.fail_above.unwrap_or(DEFAULT_FAIL_ABOVE),
        comparisons: runs.iter().map(ProblemRun::rows).sum(),
        has_layouts: earlier.iter().any(|it| it.against.shuffled_layouts),
    });
    for run in &mut runs {
        run.measured.rule = rule;
        (baseline.iter()).for_each(|it| baseline_times::join(host, it, run, settings.in_process));
    }

    let results = |runs: &[ProblemRun], complete| Results {
        complete,
        filter: filter.clone(),
        left_out: Some(left_out.clone()),
        coverage: host
            .guide
            .filter(|_| !runs.is_empty())
            .map(|it| it.coverage()),
        ..Results::new(runs.iter().map_while(ProblemRun::results).collect())
    };
    let deadline = stopping::arm(flags.budget);
    let interim = (!is_replay).then(|| Interim::begin(&folder, results(&[], false)));
    let mut interim = interim.transpose().map_err(cannot_write(&folder))?;
    let mut shown = None;
    let stages = Stages {
        flags,
        has_criterion: host.compiled.has_criterion,
        guide: host.guide,
        folder: &folder,
        deadline,
        keep: &mut |runs| (interim.iter_mut()).for_each(|it| it.update(&results(runs, false))),
        show_ranking: &mut |runs| {
            // All that follows only adds to it.
            let results = results(runs, true);
            // If it cannot be printed, neither can the rest, which will say why.
            let printed = print(&report::brief(&analyse(&results, None)));
            shown = printed.ok().map(|()| results);
        },
    };
    let outcome = stages.run(&mut runs);
    let results = results(&runs, outcome.is_ok());
    let code = match interim {
        Some(interim) if results.problems.is_empty() && stopping::was_signalled() => {
            interim.undo().map_err(cannot_write(&folder))?;
            say("The run was stopped before its first result, so it wrote no report.");
            stopping::INTERRUPTED
        }
        Some(interim) => {
            let code = conclude(
                &results,
                shown.as_ref(),
                baseline.as_ref(),
                &kept,
                flags,
                &folder,
            )?;
            // A report of nothing is no reason to lose the last results.
            if !results.problems.is_empty() {
                interim.end();
            }
            code
        }
        None => {
            let conclusions = analyse(&results, None);
            for problem in &results.problems {
                print(&problem.checked.replayed_mistakes(&problem.name))?;
            }
            print(&report::brief(&conclusions))?;
            conclusions.exit_code()
        }
    };

    let unchecked = runs[results.problems.len()..].iter();
    let unchecked: Vec<_> = unchecked.map(|run| &*run.problem.name).collect();
    let cut_short = if stopping::was_signalled() {
        Some(stopping::INTERRUPTED)
    } else if let Err(Stop::Unavailable(cause)) = outcome {
        say(&format!("error: {cause}"));
        Some(BAD_USAGE)
    } else if !unchecked.is_empty() {
        let unchecked = unchecked.join(", ");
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

/// A sentence on the saved failures that are of none of the target's problems, if there are any.
fn note_on_other_failures<'a>(
    settings: &Settings,
    problems: impl Iterator<Item = &'a String>,
) -> Option<String> {
    let mut others = problems_with_saved_failures(settings.regressions.as_ref()?);
    problems.for_each(|name| _ = others.remove(name));
    let others = Vec::from_iter(others).join("`, `");
    (!others.is_empty()).then(|| format!(
        "There are saved failures of `{others}`, which this target does not have. They may be another target's. If a problem was renamed, change `problem` in its files."
    ))
}

fn cannot_write(folder: &Path) -> impl Fn(io::Error) -> String {
    move |error| format!("cannot write to {}: {error}", folder.display())
}

/// The problems that the filter asks for, and the paths that it leaves out of each.
fn select(host: &Host, flags: &Flags) -> Result<(Vec<Selected>, LeftOut), String> {
    let (mut selected, mut names) = (Vec::new(), HashSet::new());
    let mut left_out = LeftOut::new();
    for (index, label) in host.labels.iter().enumerate() {
        let problem = (host.describe)(index)
            .ok_or_else(|| format!("`{label}` panicked while it described its problem"))?;
        if !names.insert(problem.name.clone()) {
            let name = &problem.name;
            return Err(format!("duplicate name: two problems are called `{name}`"));
        }
        let selection =
            Selection::new(&problem, |path| flags.libtest.selects(&flags.filters, path));
        let paths = selection::left_out(&problem, selection.as_ref());
        if selection.is_none() || !paths.is_empty() {
            left_out.insert(problem.name.clone(), paths);
        }
        selected.extend(selection.map(|selection| (index, problem, selection)));
    }
    match flags.filter() {
        Some(filter) if selected.is_empty() => Err(format!(
            "no problem/shape/contender contains `{filter}`: --list shows them"
        )),
        _ => Ok((selected, left_out)),
    }
}

fn list(selected: &[Selected], quick: bool) -> String {
    let mut lines = String::new();
    for (_, problem, selection) in selected {
        for (shape, contenders) in selection.measured(problem, &[], quick) {
            let path = |contender| selection::path(problem, shape, contender) + "\n";
            lines.extend(contenders.into_iter().map(path));
        }
    }
    lines
}

fn gate<'a>(baseline: &'a Baseline, flags: &Flags) -> Gate<'a> {
    Gate {
        baseline: &baseline.results,
        fail_above: flags.fail_above.unwrap_or(DEFAULT_FAIL_ABOVE),
    }
}

/// Writes the report, prints what has not been `shown`, and returns the exit code of the conclusions.
fn conclude(
    results: &Results,
    shown: Option<&Results>,
    baseline: Option<&Baseline>,
    own: &Kept,
    flags: &Flags,
    folder: &Path,
) -> Result<u8, String> {
    let conclusions = analyse(results, baseline.map(|baseline| gate(baseline, flags)));
    let code = conclusions.exit_code();
    let page = report::write(folder, &conclusions);
    // Even if the report could not be written, so that the run is not lost.
    let shown = shown.map(|it| analyse(it, None));
    print(&match shown {
        Some(shown) => report::brief_after(&shown, &conclusions),
        None if flags.verbose => report::terminal(&conclusions),
        None => report::brief(&conclusions),
    })?;
    let page = page.map_err(cannot_write(folder))?;

    if let Some(name) = &flags.save_baseline {
        let path = folders::baseline(folder, name);
        if !results.complete {
            say(&format!(
                "The baseline `{name}` was not saved: the run is partial."
            ));
        } else if !(conclusions.problems.iter().flat_map(|it| it.points()))
            .any(|it| it.rows.iter().any(|it| it.measured().is_some()))
        {
            say(&format!(
                "The baseline `{name}` was not saved: nothing was measured."
            ));
        } else if code != 0 && baseline.is_some_and(|baseline| baseline.is_at(&path)) {
            say(&format!(
                "The baseline `{name}` was not replaced by a run that failed against it."
            ));
        } else if let Some(flaw) = flaw_as_baseline(&conclusions).filter(|_| path.exists()) {
            say(&format!("The baseline `{name}` was not replaced: {flaw}."));
        } else {
            save_baseline(name, &path, results, own, flags)?;
        }
    }
    if flags.open
        && let Err(error) = sys::open_in_browser(&page)
    {
        say(&format!("warning: cannot open the report: {error}"));
    }
    print(&format!("\nReport: {}\n", page.display()))?;
    Ok(code)
}

/// Why later runs could not be held against this one, if they could not.
fn flaw_as_baseline(conclusions: &Conclusions) -> Option<&'static str> {
    let problems = || conclusions.problems.iter();
    let rows = (problems().flat_map(|it| it.points())).flat_map(|point| &point.rows);
    let mut costs = (rows.filter_map(|row| row.measured())).flat_map(|row| row.costs.values());
    if !problems().all(|problem| problem.passed()) {
        Some("the check failed")
    } else {
        (costs.any(|cost| !cost.is_finite())).then_some("a cost is infinite or NaN")
    }
}

fn save_baseline(
    name: &str,
    path: &Path,
    results: &Results,
    own: &Kept,
    flags: &Flags,
) -> Result<(), String> {
    let file = path.display();
    let kept = folders::save_baseline(path, results, own, |row| {
        flags.libtest.selects(&flags.filters, row)
    })?;
    say(&format!("Saved the baseline `{name}` as {file}"));
    if !kept.is_empty() {
        say(&format!(
            "It keeps what the filter left out, of: {}",
            kept.join(", ")
        ));
    }
    Ok(())
}
