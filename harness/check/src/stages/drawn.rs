//! The cases that a shape draws: all of the smallest, and random ones by bands of sizes.

use protocol::{Case, Stop, catch};
use results::Exhaustive;

use crate::cases;
use crate::check::Check;
use crate::origin::Origin;
use crate::plan::{self, CHEAP_SIZE, Plan};
use crate::stages::{apart, placements, warnings};

/// The share of a shape's cases that may go to counting through the small ones.
const COUNTED_SHARE: f64 = 0.25;

/// Tries every case of the smallest sizes, and takes those sizes off the plan.
pub(crate) fn count_through(check: &mut Check, plan: &mut Plan) -> Result<(), Stop> {
    let shape = plan.shape;
    let (&smallest, &largest) = (plan.sizes.start(), plan.sizes.end());
    let small = smallest..=largest.min(smallest.saturating_add(15));
    if !check.problem.shapes[shape].is_drawn()
        || warnings::warn_if_it_varies(check, shape, small.clone())?
    {
        return Ok(());
    }
    let mut budget = (plan.cases * COUNTED_SHARE).ceil() as usize;
    let mut participants = (check.state).participants(shape, check.settings.time_for_a_band());
    let mut covered = None;
    for size in plan.sizes.clone() {
        check.runner.set_limits(check.problem.limits);
        // A generator that fails here is blamed when a random case makes it fail again.
        let cases = catch(
            check
                .runner
                .enumerate(shape, size, budget / plan::cost(size)),
        )?;
        let Some(cases) = cases.ok().filter(|cases| !cases.is_empty()) else {
            break;
        };
        budget -= cases.len() * plan::cost(size);
        let done = cases::run_cases(check, &cases, &mut participants, &Origin::Generated)?;
        if small.contains(&size) {
            // No random case will have this size, and the first and last here are the dullest.
            for case in cases.iter().skip(1).step_by(cases.len().div_ceil(4)) {
                apart::try_apart(check, case, &done.compared_throughout())?;
            }
            placements::try_placements(check, &cases[cases.len() / 2], &Origin::Generated)?;
        }
        if done.passed < cases.len() || done.tallies.iter().any(|tally| tally.sat_out > 0) {
            break;
        }
        covered = cases.last().cloned();
    }
    if let Some(last) = covered
        && let up_to = last.size
        && !warnings::warn_if_outputs_vary(check, last)?
        && (small.contains(&up_to) || !warnings::warn_if_it_varies(check, shape, smallest..=up_to)?)
    {
        plan.sizes = up_to + 1..=*plan.sizes.end();
        let shape = &check.problem.shapes[shape];
        let cases = shape.listed;
        check.state.exhaustive.retain(|it| it.shape != shape.name);
        let shape = shape.name.clone();
        check.state.exhaustive.push(Exhaustive {
            shape,
            up_to,
            cases,
        });
    }
    Ok(())
}

/// Tries the random cases of one band of sizes, and gives one of them if they are small.
pub(crate) fn sample(check: &mut Check, plan: &mut Plan, band: u32) -> Result<Option<Case>, Stop> {
    let cases = plan.band(band);
    let (Some(&Case { size, .. }), Some(last)) = (cases.first(), cases.last()) else {
        return Ok(None);
    };
    if plan.outgrows(band) && check.problem.check_up_to.is_none() {
        plan.sizes = size..=size - 1;
        check.state.note(format!(
            "Shape `{}` was checked below size {size} only, because its inputs grow faster than the size. `check_up_to` takes it further.",
            check.problem.shapes[plan.shape].name ));
        return Ok(None);
    }
    let done = cases::run_for(
        check,
        check.settings.time_for_a_band(),
        &cases,
        &Origin::Generated,
    )?;
    plan.record(&cases, done.draws);
    plan.record_calls(&done.tallies);
    for (status, tally) in check.state.contenders.iter_mut().zip(&done.tallies) {
        status.slow_from = status.slow_from.or((tally.sat_out > 0).then_some(size));
    }
    apart::try_apart(check, last, &done.compared_throughout())?;
    let is_cheap = last.size <= CHEAP_SIZE;
    Ok(Some(last.clone()).filter(|_| is_cheap || size == *plan.sizes.start()))
}
