//! The least that shows a problem to be in working order.

use super::culprit;
use super::judge::{Care, Judge, Outcome};
use crate::problem::AnyProblem;
use crate::results::Role;
use crate::worker::{Beacon, Party};

const SMALL: usize = 8;

/// Judges each contender on one small case, in this process.
pub(crate) fn smoke(problem: &AnyProblem) -> Result<(), String> {
    let name = &problem.name;
    problem.require_sound()?;
    let size_of = |shape| {
        let sizes = problem.checked_sizes(shape);
        SMALL.clamp(*sizes.start(), *sizes.end())
    };
    let shape = problem
        .shapes
        .iter()
        .min_by_key(|shape| size_of(shape))
        .expect("no shapes is a mistake");
    let (size, beacon) = (size_of(shape), Beacon::private());
    let input = beacon.guard(Party::Generator, || shape.uniform(size, 0));
    let input = input
        .map_err(|message| format!("{name}: the generator of shape `{}` {message}", shape.name))?;

    let takes_part = |&index: &usize| {
        let contender = &problem.contenders[index];
        contender.role != Role::KnownWrong
            && size <= contender.max_size.min(contender.may_run_out_above)
    };
    let panel: Vec<_> = (0..problem.contenders.len()).filter(takes_part).collect();
    let judge = Judge {
        problem,
        beacon: &beacon,
        input: &input,
        care: Care::Full,
    };
    let turns = judge
        .hear(&panel)
        .map_err(|fault| format!("{name}: {} {}", culprit(problem, fault.party), fault.got))?;
    for turn in turns {
        if let Outcome::Failed(finding) = turn.outcome {
            let (contender, verdict) = (&problem.contenders[turn.contender].name, finding.verdict);
            let input = judge.sketch().map(|sketch| sketch.text).unwrap_or_default();
            let expected = finding
                .expected
                .map(|text| format!("expected: {text}\n"))
                .unwrap_or_default();
            return Err(format!(
                "{name}: {contender}: {verdict}\ninput: {input}\n{expected}got: {}",
                finding.got
            ));
        }
    }
    Ok(())
}
