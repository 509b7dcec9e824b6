//! Naming what about its place in memory made a case fail under the strict allocator.

use std::slice;

use protocol::{Case, Guard, LINE, Participant, Party, Placement, Stop, Verdict, text};

use crate::check::Check;
use crate::counterexample::Counterexample;
use crate::{judge, queries};

/// So often an output has to change with the placement, since one may change by chance.
const ALTERNATIONS: usize = 5;

const UNINITIALISED: &str =
    "It takes its answer from uninitialised memory: that changes with what fresh memory holds.";

pub(crate) fn placed(case: &Case, placement: Placement) -> Case {
    Case {
        placement,
        ..case.clone()
    }
}

/// Leaves off the strict allocator, and says so, if only its padding made one of `all_found` run out of memory.
pub(crate) fn relax_for(
    check: &mut Check,
    all_found: &[Counterexample],
    participants: &[Participant],
) -> Result<bool, Stop> {
    let Some(found) = all_found
        .iter()
        .find(|it| check.is_strict && it.is_runaway())
    else {
        return Ok(false);
    };
    check.runner.set_strict(false);
    let cases = slice::from_ref(&found.case);
    let (_, again) = judge::try_cases(&mut *check.runner, cases, [participants, &[]], false)?;
    // Junk for a length runs away too, and on a small input.
    let is_padding = again.is_empty() && {
        check.runner.set_strict(true);
        fails_with(check, found, Placement::default())?
    };
    check.is_strict = check.runner.set_strict(!is_padding);
    if is_padding {
        check.state.note(format!(
            "The strict allocator's padding does not fit in {} at size {}, so it was left off from there on.",
            text::amount(check.problem.limits.memory_bytes),
            found.case.size
        ));
    }
    Ok(is_padding)
}

/// Turns a wrong answer against the reference, if only its own output changes with the placement.
pub(crate) fn blame_the_unsound(
    check: &mut Check,
    found: Counterexample,
) -> Result<Counterexample, Stop> {
    let (Party::Contender(suspect), Some(_), Some(expected)) =
        (found.failure.party, found.fingerprints, &found.expected)
    else {
        return Ok(found);
    };
    let both = [found.case.placement, Placement::default()];
    if !check.is_strict
        || fails_with(check, &found, both[1])?
        || !output_changes(check, &found.case, 0, both)?
        || output_changes(check, &found.case, suspect, both)?
    {
        return Ok(found);
    }
    let mut turned = Counterexample::against(0, Verdict::WrongAnswer, expected, &found.case);
    (turned.input, turned.expected) = (found.input, Some(found.failure.detail));
    (turned.standard, turned.contenders) = (Some(suspect), found.contenders);
    Ok(turned)
}

/// A sentence on what about its placement makes a case fail, if anything does.
pub(crate) fn cause_in_memory(
    check: &mut Check,
    suspect: usize,
    found: &Counterexample,
) -> Result<Option<String>, Stop> {
    let (own, kind) = (found.case.placement, Placement::default());
    let verdict = found.failure.verdict;
    let is_program = check.problem.contenders[suspect].started.is_some();
    if !check.is_strict
        || is_program
        || own == kind
        || matches!(verdict, Verdict::Flaky | Verdict::Timeout)
    {
        return Ok(None);
    }
    let junk = Placement {
        fresh: own.fresh,
        ..kind
    };
    if fails_with(check, found, kind)? {
        let changes = verdict == Verdict::WrongAnswer
            && output_changes(check, &found.case, suspect, [junk, kind])?;
        return Ok(changes.then(|| UNINITIALISED.to_owned()));
    }
    let mut cause = "It depends on where its buffers lie in memory.";
    let offsets = [own.offset].into_iter().chain(1..LINE as u8);
    let shifted = offsets.map(|offset| Placement {
        offset,
        step: own.step,
        ..kind
    });
    let guarded = |guard| vec![Placement { guard, ..kind }];
    for (placements, its) in [
        (
            shifted.collect(),
            "It assumes an alignment that Rust does not promise: it passes where every buffer starts at a multiple of 64.",
        ),
        (
            guarded(Guard::After),
            "It reads or writes past the end of a buffer: it fails where a guard page follows.",
        ),
        (
            guarded(Guard::Before),
            "It reads or writes before the start of a buffer: it fails where a guard page comes first.",
        ),
        (vec![junk], UNINITIALISED),
        (
            vec![Placement {
                freed: own.freed,
                ..kind
            }],
            "It reads memory that has been freed: it fails where that is overwritten.",
        ),
    ] {
        if fails_with_any(check, found, &placements)? {
            cause = its;
            break;
        }
    }
    Ok(Some(format!(
        "{cause} Only the strict allocator may show this."
    )))
}

fn fails_with(
    check: &mut Check,
    found: &Counterexample,
    placement: Placement,
) -> Result<bool, Stop> {
    fails_with_any(check, found, &[placement])
}

fn fails_with_any(
    check: &mut Check,
    found: &Counterexample,
    placements: &[Placement],
) -> Result<bool, Stop> {
    let contenders = check.problem.with_those_needed(&found.contenders);
    let participants = Vec::from_iter(contenders.into_iter().map(Participant::new));
    let cases = Vec::from_iter(placements.iter().map(|&it| placed(&found.case, it)));
    check.runner.restart();
    check.runner.set_limits(check.problem.limits);
    let (_, again) = judge::try_cases(&mut *check.runner, &cases, [&participants, &[]], false)?;
    Ok(!again.is_empty())
}

/// Whether a contender has one output with the first placement, and another with the second.
fn output_changes(
    check: &mut Check,
    case: &Case,
    contender: usize,
    both: [Placement; 2],
) -> Result<bool, Stop> {
    let mut outputs = || {
        let mut output =
            |placement| queries::output(&mut *check.runner, &placed(case, placement), contender);
        Ok::<_, Stop>([output(both[0])?, output(both[1])?].map(|it| it.map(|it| it.fingerprint)))
    };
    let first = outputs()?;
    for _ in 0..ALTERNATIONS {
        if first[0] == first[1] || outputs()? != first {
            return Ok(false);
        }
    }
    Ok(true)
}
