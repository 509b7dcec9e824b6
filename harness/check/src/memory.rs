//! Telling code that needs too much memory from code that the others' outputs left no room for, and
//! from code that only reserves it.

use protocol::{Case, Failure, Participant, Party, Stop, Verdict, catch, text};

use crate::check::Check;
use crate::counterexample::Counterexample;
use crate::origin::Origin;
use crate::{judge, record};

/// So often a failure has to go and come with the limit on reserving, since a flaky one may by chance.
const ALTERNATIONS: usize = 5;

fn has_run_out(found: &Counterexample) -> bool {
    found.failure.verdict == Verdict::OutOfMemory
}

/// Lifts the limit on reserved memory, and says so, if that limit caused one of `all_found`.
/// Threads and programs such as Java's reserve far more than they use, and fail in ways of their own.
pub(crate) fn allow_reserving_for(
    check: &mut Check,
    all_found: &[Counterexample],
) -> Result<bool, Stop> {
    for found in all_found {
        if let Party::Contender(contender) = found.failure.party
            && check.problem.is_real(contender)
            && !(found.failure.verdict.ran_out() || check.state.allows_reserving)
            && check.runner.count_reserved_memory(true)
        {
            check.state.allows_reserving = fails_for_reserving(check, found)?;
            check
                .runner
                .count_reserved_memory(!check.state.allows_reserving);
            check.runner.restart();
            if check.state.allows_reserving {
                check.state.note(format!(
                    "`{}` reserves more memory than `memory_limit`, so only the memory in use was held to that limit.",
                    check.problem.contenders[contender].name
                ));
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn fails_for_reserving(check: &mut Check, found: &Counterexample) -> Result<bool, Stop> {
    let participants: Vec<_> = found
        .contenders
        .iter()
        .map(|&it| Participant::new(it))
        .collect();
    let cases = std::slice::from_ref(&found.case);
    for counts in [[false, true]; ALTERNATIONS].concat() {
        check.runner.restart();
        check.runner.count_reserved_memory(counts);
        let (_, again) = judge::try_cases(&mut *check.runner, cases, [&participants, &[]], false)?;
        if again.is_empty() == counts {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether `found` ran out of memory only because all of `participants` share a process. It is
/// charged to whoever asked last.
pub(crate) fn is_for_lack_of_room(
    check: &mut Check,
    found: &Counterexample,
    participants: &[Participant],
) -> Result<bool, Stop> {
    let contender = match (found.failure.party, participants) {
        _ if !has_run_out(found) => return Ok(false),
        (Party::Contender(it) | Party::Checker(it) | Party::Condition(it), _) => it,
        (_, [first, ..]) => first.contender,
        (_, []) => return Ok(false),
    };
    let is_allowed = found.failure.party == Party::Contender(contender)
        && check.problem.contenders[contender].may_run_out(Verdict::OutOfMemory, found.case.size);
    Ok(!is_allowed
        && catch(run_alone(check, found, contender))?.is_ok()
        && (try_afresh(check, &found.case, participants)?.iter()).any(has_run_out))
}

/// What the reference and one rival at a time show on a case that has no room for them all. If
/// they all agree, it is a fault that the rest of the shape cannot be checked.
pub(crate) fn judge_in_pairs(
    check: &mut Check,
    case: &Case,
    participants: &[Participant],
    origin: &Origin,
) -> Result<Vec<Counterexample>, Stop> {
    if let [reference, rivals @ ..] = participants
        && check.problem.is_reference(reference.contender)
    {
        for rival in rivals {
            let found = try_afresh(check, case, &[reference.clone(), rival.clone()])?;
            if !found.is_empty() && !found.iter().any(has_run_out) {
                return Ok(found);
            }
        }
    }
    let message = format!(
        "the input and the contenders' outputs, which are held together to be compared, need more than {} of memory. Raise `memory_limit`, or use smaller sizes.",
        text::amount(check.problem.limits.memory_bytes)
    );
    let failure = Failure::new(Party::Harness, Verdict::OutOfMemory, "");
    record::abandon(
        check,
        Counterexample::new(failure, case),
        case,
        message,
        origin,
    )?;
    Ok(Vec::new())
}

/// Runs the code that ran out, in a new process that holds only `contender`'s output.
fn run_alone(check: &mut Check, found: &Counterexample, contender: usize) -> Result<(), Stop> {
    let (runner, party) = (&mut check.runner, found.failure.party);
    runner.restart();
    runner.set_limits(check.problem.limits);
    if runner.load(&found.case, 0)?.is_none() || party == Party::Generator {
        return Ok(());
    }
    match (party, runner.call(contender)?.output) {
        (Party::Comparison, Some(output)) => runner.agree(output, output).map(drop),
        (Party::Describer, Some(output)) => {
            runner.input_hash()?;
            let longest = text::longest(check.problem.limits);
            runner.output_text(output, longest).map(drop)
        }
        _ => Ok(()),
    }
}

fn try_afresh(
    check: &mut Check,
    case: &Case,
    participants: &[Participant],
) -> Result<Vec<Counterexample>, Stop> {
    check.runner.restart();
    let cases = std::slice::from_ref(case);
    Ok(judge::try_cases(&mut *check.runner, cases, [participants, &[]], true)?.1)
}
