//! Scripts on which one build crashes, hangs or is slow: at which step, and whether that is a change.

use std::time::Duration;

use calls::{Restraint, Script, Step, Token};
use protocol::{Case, Failure, Stop};

use super::causes::{Causes, Finding};
use super::changed::{NEW, OLD};
use super::pair::Pair;

/// A crash or a hang is a change only if the old build needs under the first of these, and the new one over the second.
const TIMES: [Duration; 2] = [Duration::from_millis(30), Duration::from_secs(2)];
const MEMORIES: [usize; 2] = [32 << 20, 1 << 30];

/// The steps of a script up to the first at which a side ends, if it does so again.
pub fn crashing(
    pair: &mut Pair,
    side: usize,
    mut script: Script,
    time: Duration,
) -> Result<Option<(Script, Failure)>, Stop> {
    let memory = pair.problem.limits.memory_bytes;
    // So many steps are known to pass. The whole is tried first, and then it is halved.
    let (mut passing, mut steps, mut found) = (0, script.steps.len(), None);
    while steps > passing {
        let case = pair.case(&script, steps);
        match pair.failure(side, &case, time, memory)? {
            Some(failure) => {
                script.steps.truncate(steps);
                found = Some(failure);
            }
            None => passing = steps,
        }
        steps = (passing + script.steps.len()) / 2;
    }
    Ok(found.map(|it| (script, it)))
}

/// The last step of a script that takes too long, without whose large numbers it would not. An exponent makes a
/// value on which any later step is slow.
pub fn amplifier<'s>(
    pair: &mut Pair,
    side: usize,
    script: &'s Script,
    time: Duration,
) -> Result<Option<&'s Step>, Stop> {
    let has_numbers = |it: &(usize, &Step)| {
        [Restraint::LargeNumbers, Restraint::MediumNumbers].contains(&it.1.restraint())
    };
    for (place, step) in script
        .steps
        .iter()
        .enumerate()
        .rev()
        .filter(has_numbers)
        .take(4)
    {
        let mut tame = script.clone();
        for token in &mut tame.steps[place].tokens {
            if let Token::Int(number) = token {
                *number = (*number).clamp(-2, 2);
            }
        }
        let (case, memory) = (
            pair.case(&tame, usize::MAX),
            pair.problem.limits.memory_bytes,
        );
        if pair.failure(side, &case, time, memory)?.is_none() {
            return Ok(Some(step));
        }
    }
    Ok(None)
}

/// Says whether it is a change that the new build ends at the last step of causes `script` of a `case`. That the old one did is none.
pub fn look_into(causes: &mut Causes, case: &Case, script: Script) -> Result<bool, Stop> {
    let is_change = |causes: &mut Causes, script: &Script| {
        let (before, whole) = (
            causes.pair.case(script, script.steps.len() - 1),
            causes.pair.case(script, usize::MAX),
        );
        let agrees = causes
            .pair
            .marks(&before, 1)?
            .is_some_and(|[old, new]| old == new);
        if !agrees
            || causes
                .pair
                .failure(OLD, &whole, TIMES[OLD], MEMORIES[OLD])?
                .is_some()
        {
            return Ok(None);
        }
        causes.pair.failure(NEW, &whole, TIMES[NEW], MEMORIES[NEW])
    };
    let (call, item) = (
        script.steps.last().map(|it| it.call),
        causes.judge.by_calls(&script).item,
    );
    let is_known = causes
        .findings
        .iter()
        .any(|it| it.new.is_err() && it.blame.item == item);
    if is_known || is_change(causes, &script)?.is_none() {
        return Ok(is_known);
    }
    let time = causes.pair.problem.limits.time / 2;
    let small = causes.shrink(case, &mut |causes, script| {
        let found = crashing(&mut causes.pair, NEW, script, time)?
            .map(|it| it.0)
            .filter(|it| it.steps.last().map(|it| it.call) == call);
        Ok(found.and_then(|it| it.up_to(&causes.pair.plan, it.steps.len() - 1)))
    })?;
    for script in small.into_iter().chain([script]) {
        if let Some((failure, old)) =
            is_change(causes, &script)?.zip(causes.pair.answer(OLD, &script)?)
        {
            // The new side leaves no trace of a crash.
            let blame = causes.judge.by_calls(&script);
            causes.findings.push(Finding::new(
                &script,
                old,
                Err(failure.detail),
                false,
                blame,
            ));
            return Ok(true);
        }
    }
    Ok(false)
}
