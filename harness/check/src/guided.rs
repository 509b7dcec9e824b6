//! What a search outside the check needs of it: who is still in, and a judge for what it finds.

use std::time::Duration;

use protocol::{Batch, Case, Failure, Participant, Party, Stop, Verdict, catch};

use crate::check::Check;
use crate::counterexample::Counterexample;
use crate::minimize::{IsNew, Minimizer};
use crate::origin::Origin;
use crate::stages::kinds;
use crate::symptom::symptom;
use crate::{cases, judge, log, memory, queries, record};

/// The real contenders that can be called on a shape, at the sizes that they are known to stand.
/// Those that have given a wrong answer or panicked are exempt.
pub fn searchable(check: &Check, shape: usize) -> Vec<Participant> {
    let mut all = check.state.taking_part(shape);
    all.retain_mut(|it| {
        let (own, state) = (
            &check.problem.contenders[it.contender],
            &check.state.contenders[it.contender],
        );
        it.ran_out_at = it.ran_out_at.min(own.may_run_out_above.saturating_add(1));
        it.is_exempt = state.failure.is_some();
        let is_plain = state
            .counterexample
            .iter()
            .all(|it| it.case.earlier.is_empty());
        let is_safe = |it: &(Verdict, _)| [Verdict::WrongAnswer, Verdict::Panic].contains(&it.0);
        own.role.is_real()
            && is_plain
            && state
                .failure
                .iter()
                .chain(&state.other_failures)
                .all(is_safe)
    });
    all.retain(|_| !check.state.abandoned.contains(&shape));
    all
}

/// Whether any of those that have not failed can still be found wrong.
pub fn has_suspects(check: &Check, shape: usize) -> bool {
    let sound = Vec::from_iter(
        searchable(check, shape)
            .into_iter()
            .filter(|it| !it.is_exempt),
    );
    check.has_anyone_to_judge(shape, &sound)
}

/// Counts cases that have passed elsewhere.
pub fn count_searched(
    check: &mut Check,
    shape: usize,
    mut batch: Batch,
    participants: &[Participant],
) {
    let tallies = participants.iter().zip(&mut batch.tallies);
    (tallies.filter(|it| it.0.is_exempt)).for_each(|it| *it.1 = Default::default());
    check.count_passed(shape, &batch, participants);
}

/// Some of the cases that have passed, of all stages and sizes, and no more than about `most`.
pub fn sample_of_cases(check: &Check, most: usize) -> Vec<Case> {
    let mut all = check.state.log.sample.clone();
    all.retain(|it| it.earlier.is_empty());
    // The large ones are few, and each may be the only one past some threshold.
    all.sort_by_key(|it| it.size);
    let (small, large) = all.split_at(all.len().saturating_sub(most / 32));
    let small = log::spread(small, most.min(small.len()).max(1));
    small.chain(large).cloned().collect()
}

/// Judges cases of one shape as it does its own.
pub fn try_searched(check: &mut Check, cases: &[Case]) -> Result<(), Stop> {
    cases::run_for(
        check,
        check.settings.time_for_a_band(),
        cases,
        &Origin::Searched,
    )
    .map(drop)
}

/// Judges, shrinks and saves the last of `cases`, on which a `failure` was seen just after the others.
/// Shrinking can take a while, so a failure that is sure to stand is first passed to `tell`.
pub fn look_into(
    check: &mut Check,
    failure: Failure,
    cases: &[Case],
    tell: impl FnOnce(Verdict),
) -> Result<(), Stop> {
    let shape = cases[0].shape;
    let mut participants = check.state.participants(shape, Duration::MAX);
    participants.retain(|it| check.problem.is_real(it.contender));
    let is_known = matches!(failure.party, Party::Contender(it) if check.state.has_failed(it));
    if !is_known && check.has_anyone_to_judge(shape, &participants) {
        check.runner.set_limits(check.problem.limits);
        let found = match failure.verdict.ran_out() {
            // Shrinking begins by trying it again, and that may take the whole limit.
            true => vec![Counterexample::new(failure, &cases[cases.len() - 1])],
            false => {
                tell(failure.verdict);
                cases::judge_again(check, failure, cases, &participants)?
            }
        };
        if !memory::allow_reserving_for(check, &found)? {
            cases::deal_with_all(
                check,
                found,
                &Origin::Searched,
                [&mut participants, &mut Vec::new()],
            )?;
        }
    }
    Ok(())
}

/// The case of each failure of a contender, unless it has as many as are looked for.
pub fn cases_of_failures(check: &Check, contender: usize) -> Option<&[Case]> {
    let cases = &check.state.contenders[contender].failed_on;
    (cases.len() < check.settings.most_failures).then_some(cases)
}

/// The edges that a contender takes on a case.
pub fn edges(check: &mut Check, contender: usize, case: &Case) -> Result<Vec<u32>, Stop> {
    let trace = queries::trace(&mut *check.runner, case, contender)?;
    Ok(trace.map(|it| it.edges).unwrap_or_default())
}

/// Records a further failure of a contender, if it has one on `case` that stays new as it shrinks.
pub fn try_another_kind(
    check: &mut Check,
    suspect: usize,
    case: &Case,
    is_new: IsNew,
) -> Result<(), Stop> {
    let Some(first) = check.state.contenders[suspect].counterexample.clone() else {
        return Ok(());
    };
    let (participants, cases) = (
        kinds::to_judge(check, suspect, &first),
        std::slice::from_ref(case),
    );
    check.runner.set_limits(check.problem.limits);
    let (_, all) = judge::try_cases(&mut *check.runner, cases, [&participants, &[]], false)?;
    let is_its = |it: &Counterexample| it.failure.party == Party::Contender(suspect);
    let Some(found) = all.into_iter().find(is_its) else {
        return Ok(());
    };
    let Ok(symptom) = catch(symptom(&mut *check.runner, &found))? else {
        return Ok(());
    };
    let minimizer = Minimizer::new(
        &check.problem,
        &mut *check.runner,
        &found,
        kinds::SHRINK_TIME,
    );
    match minimizer
        .keeping(symptom)
        .on_edges(is_new)
        .run(&found, &[])?
        .filter(is_its)
    {
        Some(shrunk) => record::record_failure(check, suspect, &found, shrunk, &Origin::Searched),
        None => Ok(()),
    }
}
