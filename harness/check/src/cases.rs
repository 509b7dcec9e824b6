//! Putting cases to the contenders, and dealing with whatever goes wrong.

use std::time::Duration;

use protocol::{Batch, Case, Failure, Participant, Party, Stop, Tally, Verdict};
use results::Role;

use crate::check::Check;
use crate::counterexample::Counterexample;
use crate::origin::Origin;
use crate::{judge, memory, record, strict};

/// The most cases in one batch. After a crash they are all run again.
const BATCH: usize = 2_048;

/// Judges `cases`, which are of one shape. Each contender has `time` for them.
pub(crate) fn run_for(
    check: &mut Check,
    time: Duration,
    cases: &[Case],
    origin: &Origin,
) -> Result<Batch, Stop> {
    let shape = cases.first().map_or(0, |case| case.shape);
    run_cases(
        check,
        cases,
        &mut check.state.participants(shape, time),
        origin,
    )
}

/// The same, for `participants` in the order of their contenders. It leaves those that are still
/// in, with the time that they have left. The result has a tally for each of the problem's contenders.
pub(crate) fn run_cases(
    check: &mut Check,
    cases: &[Case],
    participants: &mut Vec<Participant>,
    origin: &Origin,
) -> Result<Batch, Stop> {
    let mut total = Batch {
        tallies: vec![Tally::default(); check.problem.contenders.len()],
        ..Batch::default()
    };
    check.state.remove_failed(participants);
    let mut reserves = (check.state).reserves(cases.first().map_or(0, |case| case.shape));
    while let rest @ [first, ..] = &cases[total.passed..]
        && check.has_anyone_to_judge(first.shape, participants)
    {
        let cases = &rest[..rest.len().min(BATCH)];
        reserves.retain(|reserve| {
            let has_joined = participants
                .iter()
                .any(|it| it.contender == reserve.contender);
            !has_joined && !check.state.has_failed(reserve.contender)
        });
        check.runner.set_limits(check.problem.limits);
        let (batch, mut found) =
            judge::try_cases(&mut *check.runner, cases, [participants, &reserves], true)?;
        // If that is stopped, so is dealing with them, which keeps what was found.
        if matches!(memory::allow_reserving_for(check, &found), Ok(true))
            || matches!(strict::relax_for(check, &found, participants), Ok(true))
        {
            continue;
        }
        if found.is_empty() && !reserves.is_empty() && lacks_rivals(check, &batch, participants) {
            check.state.uses_reserves = true;
            let time = check.settings.time_for_a_band();
            participants.extend(reserves.drain(..).map(|it| Participant { time, ..it }));
            participants.sort_by_key(|it| it.contender);
            continue;
        }

        // Measuring has a fixed input verified again, which makes it no second case.
        let is_new = !check.state.is_finished || !check.problem.shapes[first.shape].is_fixed();
        for (participant, &tally) in participants.iter_mut().zip(&batch.tallies) {
            participant.time = participant.time.saturating_sub(tally.took);
            total.tallies[participant.contender] += tally;
        }
        if is_new {
            check.count_passed(first.shape, &batch, participants);
        }
        for it in &mut found {
            let place = cases[batch.passed..]
                .iter()
                .position(|case| *case == it.case);
            it.met = (check.state.log).before(&cases[..batch.passed + place.unwrap_or(0)]);
        }
        // Only those that nobody was too slow for, since they will be run again.
        let sat_out = batch.tallies.iter().map(|it| it.sat_out).max();
        (check.state.log).extend(&cases[..batch.passed - sat_out.unwrap_or(0) as usize]);
        for kind in &batch.output_kinds {
            if check.state.output_kinds.len() < 2 && !check.state.output_kinds.contains(kind) {
                check.state.output_kinds.push(kind.clone());
            }
        }
        total.deviations.merge(&batch.deviations);
        total.lacks_input = batch.lacks_input;
        total.passed += batch.passed;
        total.draws += batch.draws;
        if batch.has_kept_memory {
            replace_leaking_worker(check);
        } else if found.is_empty() && batch.passed == 0 {
            // The case lies past the end of a library's shrinking, or its parser declines it.
            break;
        }
        if let [only] = &found[..]
            && memory::is_for_lack_of_room(check, only, participants)?
        {
            found = memory::judge_in_pairs(check, &only.case, participants, origin)?;
        }
        deal_with_all(check, found, origin, [participants, &mut reserves])?;
    }
    Ok(total)
}

pub(crate) fn replace_leaking_worker(check: &mut Check) {
    check.runner.restart();
    check.state.note("The worker's memory kept growing from case to case, so it was replaced. Something may leak.".to_owned());
}

/// Whether a contender's answers had nothing to be compared with, for want of anyone who takes
/// those cases. The sizes that are measured are left alone: a reserve may be far too slow there.
fn lacks_rivals(check: &Check, batch: &Batch, participants: &[Participant]) -> bool {
    let role = |it: &Participant| check.problem.contenders[it.contender].role;
    let mut tallies = participants.iter().zip(&batch.tallies);
    !check.state.is_finished
        && batch.tallies.iter().all(|tally| tally.sat_out == 0)
        && tallies.any(|(it, tally)| role(it) == Role::Contender && tally.alone > 0)
}

/// Records counterexamples. Whoever one is against will not meet its case again in `groups`.
pub(crate) fn deal_with_all(
    check: &mut Check,
    all_found: Vec<Counterexample>,
    origin: &Origin,
    mut groups: [&mut Vec<Participant>; 2],
) -> Result<(), Stop> {
    let mut outcome = Ok(());
    for found in all_found {
        outcome = outcome.and_then(|()| deal_with(check, &found, origin, &mut groups));
        if outcome.is_err() {
            record::record_interrupted(check, found, origin);
        }
    }
    check.state.remove_failed(groups[0]);
    outcome
}

fn deal_with(
    check: &mut Check,
    found: &Counterexample,
    origin: &Origin,
    groups: &mut [&mut Vec<Participant>; 2],
) -> Result<(), Stop> {
    if matches!(origin, Origin::Large) && is_too_large_to_make(check, found) {
        groups[0].clear();
        return Ok(());
    }
    let Party::Contender(contender) = found.failure.party else {
        return record::record_fault(check, found, origin);
    };
    let shrunk = match check.state.has_failed(contender) {
        true => Some(found.clone()),
        false => record::minimize(check, found)?,
    };
    let Some(shrunk) = shrunk else {
        check
            .state
            .limit(contender, &found.case, found.failure.verdict);
        let all = groups.iter_mut().flat_map(|group| group.iter_mut());
        (all.filter(|it| it.contender == contender)).for_each(|it| it.ran_out_at = found.case.size);
        return Ok(());
    };
    match shrunk.failure.party {
        Party::Contender(wrong) if !check.state.has_failed(wrong) => {
            record::record_failure(check, wrong, found, shrunk, origin)?;
        }
        // A reference that stayed on to be compared with, or that failed on another rival's case.
        party => groups[0].retain(|it| Party::Contender(it.contender) != party),
    }
    Ok(())
}

/// Takes note, and says so, if a generator has only been asked for more than it is meant to make.
pub(crate) fn is_too_large_to_make(check: &mut Check, found: &Counterexample) -> bool {
    let (failure, Case { shape, size, .. }) = (&found.failure, &found.case);
    let is_ours = failure.verdict != Verdict::WrongAnswer && !check.problem.declares(*size);
    let is_too_large = failure.party == Party::Generator && (is_ours || failure.verdict.ran_out());
    if is_too_large {
        check.state.note(format!(
            "Shape `{}` was not checked from size {size} on, where its generator {}.",
            check.problem.shapes[*shape].name,
            failure.detail.trim_end_matches('.')
        ));
    }
    is_too_large
}

/// What a judge says of the last of `cases`. If the `failure` does not come again, it still stands.
pub(crate) fn judge_again(
    check: &mut Check,
    failure: Failure,
    cases: &[Case],
    participants: &[Participant],
) -> Result<Vec<Counterexample>, Stop> {
    let (met, last) = cases.split_at(cases.len() - 1);
    let (_, mut found) = judge::try_cases(&mut *check.runner, last, [participants, &[]], true)?;
    if found.is_empty() {
        found.push(Counterexample {
            contenders: participants.iter().map(|it| it.contender).collect(),
            ..Counterexample::new(failure, &last[0])
        });
    }
    found.iter_mut().for_each(|it| it.met = met.to_vec());
    Ok(found)
}
