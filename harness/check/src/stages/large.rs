//! The few cases above the sizes that are searched, the orders in which sizes jump, and how far that went.

use std::collections::BTreeSet;
use std::time::Duration;

use protocol::{Case, Recipe, Stop, catch};

use crate::cases;
use crate::check::Check;
use crate::origin::Origin;
use crate::plan::{CHEAP_SIZE, Plan};

/// A contender that takes this share of its time limit gets no larger size, where it might run out. Nor does
/// a generator that would take it at the next.
const SLOW_SHARE: u32 = 8;

/// Goes on from the sizes that have been searched to the largest that is checked.
pub(crate) fn try_large_sizes(check: &mut Check, plan: &mut Plan) -> Result<(), Stop> {
    let (problem, limits) = (check.problem.clone(), check.problem.limits);
    let shape = &problem.shapes[plan.shape];
    if plan.sizes.end() < problem.checked_sizes(shape).end() {
        // It has outgrown even those.
        return Ok(());
    }
    let (mut sizes, measured) = (
        plan.ladder(problem.largest_checked(shape)),
        problem.sizes().pop(),
    );
    sizes.reverse();
    let (begun, mut last_making) = (check.runner.now(), Duration::MAX);
    while let Some(size) = sizes.pop() {
        let (cases, start) = (plan.large(size), check.runner.now());
        let mut participants = (check.state).participants(plan.shape, Duration::MAX);
        let setbacks = check.state.setbacks();
        let slow = (participants.iter_mut())
            .filter(|it| plan.calls[it.contender] > limits.time / SLOW_SHARE);
        slow.for_each(|it| it.time = Duration::ZERO);
        let done = cases::run_cases(check, &cases, &mut participants, &Origin::Large)?;
        plan.record_calls(&done.tallies);
        let calls: Duration = done.tallies.iter().map(|it| it.took).sum();
        let making = (check.runner.now() - start).saturating_sub(calls) / cases.len() as u32;
        let growth = making.div_duration_f64(last_making.max(Duration::from_nanos(1)));
        last_making = making;
        let is_slow = making.mul_f64(growth.clamp(2.0, 8.0)) > limits.setup_time / SLOW_SHARE;
        let has_failures = check.state.setbacks() > setbacks;
        if participants.is_empty() {
            // A shape may just reach the largest measured size, as one of distinct `u16`s does.
            sizes = Vec::from_iter(measured.filter(|&it| it < size));
        } else if done.tallies.iter().all(|it| it.compared == 0)
            || check.runner.now() - begun > check.settings.time_for_large_sizes
        {
            break;
        } else if is_slow && !has_failures && !sizes.is_empty() {
            check.state.note(format!(
                "Shape `{}` is slow to make, and was checked up to size {size} only.",
                shape.name
            ));
            break;
        }
    }
    Ok(())
}

/// Has new processes and new scratch states meet sizes in the orders that a buffer may not be ready for.
pub(crate) fn try_large_first(check: &mut Check, plan: &Plan) -> Result<(), Stop> {
    let (shape, time) = (plan.shape, check.settings.time_for_a_band());
    let reach = Vec::from_iter(
        check
            .state
            .contenders
            .iter()
            .map(|it| it.reach.get(&shape).copied()),
    );
    let all = check.state.participants(shape, time);
    let mut sizes = BTreeSet::from_iter(all.iter().filter_map(|it| reach[it.contender]));
    // A saved failure may be of any size.
    let most = check.problem.largest_checked(&check.problem.shapes[shape]);
    sizes = sizes
        .into_iter()
        .map(|it| it.min(most))
        .filter(|&it| it > plan.smallest)
        .collect();
    let leaps = sizes
        .first()
        .map(|&it| plan.leaps(it.min(*plan.sizes.end())));
    for cases in sizes.iter().map(|&it| plan.large_first(it)).chain(leaps) {
        let mut participants = check.state.participants(shape, time);
        for it in &mut participants {
            it.ran_out_at = it
                .ran_out_at
                .min(reach[it.contender].map_or(0, |it| it + 1));
        }
        check.runner.restart();
        let origin = match cases[0].size > *plan.sizes.end() {
            true => Origin::Large,
            false => Origin::Generated,
        };
        cases::run_cases(check, &cases, &mut participants, &origin)?;
    }
    if check.problem.has_scratch() {
        cases::run_for(check, time, &plan.histories(), &Origin::Generated)?;
    }
    Ok(())
}

/// Says up to what size the contenders were compared, on the shapes to which sizes mean anything.
pub(crate) fn note_reach(check: &mut Check, plans: &[Plan]) -> Result<(), Stop> {
    let mut reach = vec![None; check.problem.contenders.len()];
    for plan in plans {
        if check.problem.shapes[plan.shape].listed.is_none() && heeds_size(check, plan)? {
            for (most, it) in reach.iter_mut().zip(&check.state.contenders) {
                *most = it.reach.get(&plan.shape).copied().max(*most);
            }
        }
    }
    let is_passing = |it: usize| check.problem.is_real(it) && !check.state.has_failed(it);
    let all = reach.iter().enumerate().filter(|it| is_passing(it.0));
    let passing = Vec::from_iter(all.filter_map(|(contender, &size)| Some((size?, contender))));
    let has_rival =
        passing.len() > 1 || passing.iter().any(|it| check.problem.is_judged_alone(it.1));
    let Some(&(furthest, _)) = passing.iter().max().filter(|_| has_rival) else {
        return Ok(());
    };
    let mut note = format!(
        "The search for bugs went up to size {}",
        wording::figure::count(furthest)
    );
    for (size, contender) in passing.into_iter().filter(|it| it.0 < furthest) {
        note += &format!(
            ", for `{}` to {}",
            check.problem.contenders[contender].name,
            wording::figure::count(size)
        );
    }
    if check.problem.check_up_to == Some(furthest) && check.problem.sizes().last() > Some(&furthest)
    {
        note += ". `check_up_to` takes it further";
    }
    check.state.note(note + ".");
    Ok(())
}

fn heeds_size(check: &mut Check, plan: &Plan) -> Result<bool, Stop> {
    let (small, end) = (plan.smallest, *plan.sizes.end());
    let mut input = |size: usize, seed| {
        let case = Case::new(plan.shape, size, Recipe::Uniform(seed));
        catch(check.runner.fingerprint(&case)).map(|it| it.ok().flatten())
    };
    for seed in 0..4 {
        let larger = input(end.clamp(small, small.saturating_add(CHEAP_SIZE)), seed)?;
        if end <= small || larger.is_none() || larger != input(small, seed)? {
            return Ok(true);
        }
    }
    Ok(false)
}
