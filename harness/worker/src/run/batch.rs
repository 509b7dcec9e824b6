//! Running many cases for one request.

use protocol::{
    Batch, Case, Participant, Placement, Recipe, Relation, Stop, Tally, catch, derive_seed,
};

use super::InProcess;
use crate::problem::AnyProblem;

/// A batch ends when the runner has kept this share of the memory limit. It looks after 1, 2, 4,
/// 8… cases, so a steady leak gets at most twice as far.
const MOST_KEPT: usize = 4;

/// So much of an output's text tells its kind.
const KIND_BYTES: usize = 4 << 10;

pub(super) fn has_kept_memory(runner: &InProcess) -> bool {
    runner.kept_bytes() > runner.problem.limits.memory_bytes / MOST_KEPT
}

/// The participants are in the order of their contenders.
pub(super) fn run(
    runner: &mut InProcess,
    cases: &[Case],
    participants: &[Participant],
    watches: bool,
) -> Result<Batch, Stop> {
    let problem = runner.problem.clone();
    let mut batch = Batch {
        tallies: vec![Tally::default(); participants.len()],
        ..Batch::default()
    };
    for (position, case) in cases.iter().enumerate() {
        let Some(draws) = runner.load(case, position)? else {
            batch.lacks_input = true;
            break;
        };
        batch.draws += draws;
        // Looking at the input or the memory costs more than most calls.
        let is_last = position + 1 == cases.len();
        let is_sampled = watches && (is_last || (position + 1).is_power_of_two());
        if watches && is_last {
            runner.watch_whole_input(case)?;
        }
        let before = is_sampled.then(|| runner.input_hash()).transpose()?;
        let mut is_plain = true;
        for (participant, tally) in participants.iter().zip(&batch.tallies) {
            if participant.takes(&problem, case.size) && tally.took < participant.time {
                let call = runner.call(participant.contender)?;
                is_plain &= participant.is_exempt || call.panic.is_none();
                is_plain &= call.objection.is_none();
                batch.calls.push(call);
            }
        }
        if let Some(before) = before {
            let after = runner.input_hash()?;
            // A `Debug` that differs from call to call shows nothing.
            batch.has_input_changed = after != before && after == runner.input_hash()?;
        }
        if !is_plain || batch.has_input_changed || !all_agree(runner, &problem, case, &mut batch)? {
            break;
        }
        if watches && case.size > 0 && batch.output_kinds.len() < 2 {
            note_output_kind(runner, &mut batch)?;
        }
        runner.drop_outputs(0)?;
        batch.pass(&problem, case.size, participants);
        if is_sampled && has_kept_memory(runner) {
            batch.has_kept_memory = true;
            break;
        }
    }
    Ok(batch)
}

/// Whether every output of the batch's calls agrees with the first that is not from a planted
/// mistake. If so, it adds their deviations.
fn all_agree(
    runner: &mut InProcess,
    problem: &AnyProblem,
    case: &Case,
    batch: &mut Batch,
) -> Result<bool, Stop> {
    let outputs = || batch.calls.iter().filter_map(|call| call.output);
    let first = outputs().find(|first| problem.is_real(first.contender));
    let mut deviations = Vec::new();
    if let Some(first) = first.filter(|_| problem.compares()) {
        for other in outputs().filter(|&other| other != first) {
            match runner.relate(first, other)? {
                Relation::Different => return Ok(false),
                Relation::Same(None) => {}
                relation => deviations.push((other.contender, relation)),
            }
        }
    }
    for (contender, relation) in deviations.into_iter().filter(|it| problem.is_real(it.0)) {
        batch.deviations.add(contender, relation, case);
    }
    Ok(true)
}

/// It gives no cases if there are too many.
pub(super) fn enumerate(
    runner: &mut InProcess,
    shape: usize,
    size: usize,
    most: usize,
) -> Result<Vec<Case>, Stop> {
    let (mut cases, mut values) = (Vec::new(), Vec::new());
    while cases.len() < most {
        let case = Case {
            placement: Placement::of(derive_seed(size as u64, cases.len() as u64)),
            ..Case::new(shape, size, Recipe::Counting(values))
        };
        let tape = runner.tape(&case)?.unwrap_or_default();
        cases.push(case);
        // Each other value of a choice is at least one more case.
        let mut spans = tape.choices.iter().map(|choice| choice.domain.span());
        if spans.try_fold(most as u128, u128::checked_sub).is_none() {
            break;
        }
        // Like an odometer: the last choice that can go up does, and all after it start again.
        let mut choices = tape.choices.iter();
        let Some(last) = choices.rposition(|choice| choice.value < choice.domain.hi) else {
            return Ok(cases);
        };
        values = tape.values();
        values.truncate(last + 1);
        values[last] += 1;
    }
    Ok(Vec::new())
}

fn note_output_kind(runner: &mut InProcess, batch: &mut Batch) -> Result<(), Stop> {
    let Some(output) = batch.calls.iter().find_map(|call| call.output) else {
        return Ok(());
    };
    let kind = match catch(runner.output_text(output, KIND_BYTES))? {
        Ok(text) if text.starts_with("Err(") => "Err".to_owned(),
        Ok(text) => text,
        // A `Debug` that panics is a fault only where the output has to be shown.
        Err(_) => return Ok(()),
    };
    if !batch.output_kinds.contains(&kind) {
        batch.output_kinds.push(kind);
    }
    Ok(())
}
