//! Trying a case with an input of its own for each contender.

use std::time::Duration;

use protocol::{Call, Case, Failure, Party, Stop, Verdict, catch};

use crate::cases;
use crate::check::Check;
use crate::counterexample::Counterexample;
use crate::origin::Origin;

/// Outputs from inputs that were made apart can differ by chance, as those of two `HashMap`s do. So
/// a difference has to show this many times running, or twice and for this long.
const CONFIRMATIONS: usize = 16;

const CONFIRMING_TIME: Duration = Duration::from_secs(2);

/// Tries a case that has passed again, with its input made anew for each of `contenders`. That
/// shows one that does the others' work, even where the change itself cannot be seen.
pub(crate) fn try_apart(check: &mut Check, case: &Case, contenders: &[usize]) -> Result<(), Stop> {
    let is_at_ease = |&it: &usize| {
        let contender = &check.problem.contenders[it];
        check.problem.is_real(it)
            && !check.state.has_failed(it)
            && case.size <= contender.max_size.min(contender.may_run_out_above)
    };
    let mut contenders: Vec<_> = contenders.iter().copied().filter(is_at_ease).collect();
    contenders.sort();
    if contenders.len() < 2 || check.state.abandoned.contains(&case.shape) {
        return Ok(());
    }
    check.runner.set_limits(check.problem.limits);
    let failure = match catch(hidden_change(check, case, &contenders))? {
        Ok(None) => return Ok(()),
        // The case has passed, and only here is an input made beside the outputs.
        Err(failure) if failure.verdict == Verdict::OutOfMemory => return Ok(()),
        Ok(Some(failure)) | Err(failure) => failure,
    };
    let found = vec![Counterexample::new(failure, case)];
    cases::deal_with_all(
        check,
        found,
        &Origin::Generated,
        [&mut Vec::new(), &mut Vec::new()],
    )
}

fn hidden_change(check: &mut Check, case: &Case, all: &[usize]) -> Result<Option<Failure>, Stop> {
    let Some(call) = dissenter(check, case, all, true)? else {
        return Ok(None);
    };
    let (first, suspect, start) = (all[0], call.contender, check.runner.now());
    for round in 0..CONFIRMATIONS {
        if dissenter(check, case, all, false)?.is_some() {
            // It is an ordinary failure, though one that the first call did not show.
            let case = std::slice::from_ref(case);
            return (cases::run_for(check, Duration::MAX, case, &Origin::Generated)).map(|_| None);
        } else if dissenter(check, case, &[first, first], true)?.is_some()
            || (dissenter(check, case, all, true)?).is_none_or(|again| again.contender != suspect)
        {
            // Chance excuses another output, but no panic.
            let panic =
                |message: String| Failure::new(Party::Contender(suspect), Verdict::Panic, &message);
            return Ok(call.panic.map(panic));
        } else if round > 0 && check.runner.now() - start > CONFIRMING_TIME {
            break;
        }
    }
    let mut changer = first;
    for &other in all.iter().filter(|&&other| other != suspect) {
        let mut few = all.to_vec();
        few.retain(|it| [first, other, suspect].contains(it));
        if dissenter(check, case, &few, false)?.is_none() {
            changer = other;
            break;
        }
    }
    let detail = format!(
        "changes its input, and `{}` passes only because of that: on an input of its own it fails",
        check.problem.contenders[suspect].name
    );
    let party = Party::InputChanger(changer);
    Ok(Some(Failure::new(party, Verdict::WrongAnswer, &detail)))
}

/// The first call of `contenders` to go wrong on `case`, when they share its input or have it `apart`.
fn dissenter(
    check: &mut Check,
    case: &Case,
    contenders: &[usize],
    apart: bool,
) -> Result<Option<Call>, Stop> {
    // A fixed input may be a clone of something that its process keeps.
    if apart && check.problem.shapes[case.shape].is_fixed() {
        check.runner.restart();
    }
    check.runner.load(case, 0)?;
    let mut calls: Vec<Call> = Vec::new();
    if apart {
        // Backwards, so that even then the usual order is no help.
        for &contender in contenders.iter().rev() {
            if !calls.is_empty() {
                check.runner.reload(case)?;
            }
            calls.insert(0, check.runner.call(contender)?);
        }
    } else {
        for &contender in contenders {
            calls.push(check.runner.call(contender)?);
        }
    }
    let standard = calls.iter().find_map(|call| call.output);
    let mut dissenter = None;
    for call in calls.into_iter().rev() {
        let pair = standard.zip(call.output).filter(|(a, b)| a != b);
        let disagrees = match pair.filter(|_| check.problem.compares()) {
            Some((standard, output)) => !check.runner.agree(standard, output)?,
            None => false,
        };
        if disagrees || call.panic.is_some() || call.objection.is_some() {
            dissenter = Some(call);
        }
    }
    check.runner.drop_outputs(0).map(|()| dissenter)
}
