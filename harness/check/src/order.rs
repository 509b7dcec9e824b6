//! The usual check, stage by stage.
//!
//! Cases come in this order: saved failures, every small case, random cases from small to large,
//! some more from large to small, a few of the largest sizes, fixed inputs and their mutants. Some are then
//! put to each contender alone, and the comparison is tested. A contender leaves at its first failure,
//! which is then shrunk and saved. At the end it meets the cases again, for failures of other kinds.

use protocol::Stop;

use crate::cases;
use crate::cases_bar::Reached;
use crate::check::Check;
use crate::origin::Origin;
use crate::plan::{self, Plan};
use crate::settings::DEFAULT_CASES;
use crate::stages::replay::Replay;
use crate::stages::{
    deviations, drawn, every, files, kinds, large, lax, mutation, share, warnings,
};

/// When in a check a search of the caller's has a turn.
#[derive(Clone, Copy, PartialEq)]
pub enum Turn {
    /// Only the saved failures have been tried.
    First,
    /// All of the check's own cases have.
    Last,
}

type Search<'a> = &'a mut dyn FnMut(&mut Check, Turn) -> Result<(), Stop>;

/// Does the whole check.
pub fn run(check: &mut Check, progress: &mut dyn FnMut(Reached)) -> Result<(), Stop> {
    run_with(check, progress, &mut |_, _| Ok(()))
}

/// The same, with two turns for a `search` of the caller's.
pub fn run_with(
    check: &mut Check,
    progress: &mut dyn FnMut(Reached),
    search: Search,
) -> Result<(), Stop> {
    let mistakes = check.problem.mistakes();
    check.state.is_alone = check.settings.will_measure
        && !mistakes.is_empty()
        && check.problem.require_runnable().is_ok();
    if !mistakes.is_empty() && !check.state.is_alone {
        (mistakes.into_iter()).for_each(|mistake| check.state.fault(mistake, None));
        return Ok(());
    }
    check.is_strict = check.runner.set_strict(check.settings.is_strict);
    let outcome = try_all_cases(check, progress, search);
    // Measuring comes next, and should have the memory.
    check.is_strict = check.runner.set_strict(false);
    check.runner.restart();
    outcome
}

fn try_all_cases(
    check: &mut Check,
    progress: &mut dyn FnMut(Reached),
    search: Search,
) -> Result<(), Stop> {
    let shapes = check.settings.shapes_of(&check.problem);
    // Even before the saved failures, which need not be the first of their shapes.
    if check.settings.tries_all {
        every::try_every_case(check, &shapes, progress)?;
    }
    Replay::new(check).run()?;
    search(check, Turn::First)?;
    let cases = check.settings.cases.unwrap_or(DEFAULT_CASES);
    let mut plans = plan::plans(&check.problem, &shapes, check.settings.seed, cases);
    for plan in &mut plans {
        drawn::count_through(check, plan)?;
    }
    let bands = plans.iter().map(Plan::bands).max().unwrap_or(0);
    let mut samples = Vec::new();
    for band in 0..bands {
        progress(Reached::Share(f64::from(band + 1) / f64::from(bands + 1)));
        for plan in &mut plans {
            samples.extend(drawn::sample(check, plan, band)?);
        }
    }
    for cases in plans.iter().flat_map(Plan::descents) {
        cases::run_for(
            check,
            check.settings.time_for_a_band(),
            &cases,
            &Origin::Generated,
        )?;
    }
    for plan in &mut plans {
        large::try_large_sizes(check, plan)?;
        large::try_large_first(check, plan)?;
        warnings::warn_if_it_varies_when_large(check, plan)?;
    }
    large::note_reach(check, &plans)?;
    samples.extend(files::try_fixed(check, &shapes)?);
    mutation::try_mutants(check, &shapes)?;
    share::try_a_share_alone(check)?;
    lax::test_the_comparison(check, &shapes)?;
    kinds::find_other_kinds(check, &shapes, cases, bands)?;
    search(check, Turn::Last)?;
    deviations::illustrate_deviations(check)?;
    // A failure may have ended the check just where the outputs began to vary.
    let has_failed = |it| check.problem.is_real(it) && check.state.has_failed(it);
    let has_failures = (0..check.problem.contenders.len()).any(has_failed);
    if !shapes.is_empty() && check.state.abandoned.is_empty() && !has_failures {
        warnings::warn_if_vacuous(check, &samples)?;
    }
    check.state.is_finished = true;
    progress(Reached::Share(1.0));
    Ok(())
}
