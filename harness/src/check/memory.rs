//! Telling code that needs too much memory from code that the others' outputs left no room for.

use super::counterexample::Counterexample;
use super::{Check, Origin, judge};
use crate::problem::Case;
use crate::results::Verdict;
use crate::run::{Failure, Participant, Party, Stop, catch, text};

fn has_run_out(found: &Counterexample) -> bool {
    found.failure.verdict == Verdict::OutOfMemory
}

impl Check {
    /// Whether `found` ran out of memory only because all of `participants` share a process. It is
    /// charged to whoever asked last.
    pub(super) fn is_for_lack_of_room(
        &mut self,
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
            && self.problem.contenders[contender]
                .may_run_out(Verdict::OutOfMemory, found.case.size);
        Ok(!is_allowed
            && catch(self.run_alone(found, contender))?.is_ok()
            && (self.try_afresh(&found.case, participants)?.iter()).any(has_run_out))
    }

    /// What the reference and one rival at a time show on a case that has no room for them all. If
    /// they all agree, it is a fault that the rest of the shape cannot be checked.
    pub(super) fn judge_in_pairs(
        &mut self,
        case: &Case,
        participants: &[Participant],
        origin: &Origin,
    ) -> Result<Vec<Counterexample>, Stop> {
        if let [reference, rivals @ ..] = participants
            && self.problem.is_reference(reference.contender)
        {
            for rival in rivals {
                let found = self.try_afresh(case, &[reference.clone(), rival.clone()])?;
                if !found.is_empty() && !found.iter().any(has_run_out) {
                    return Ok(found);
                }
            }
        }
        let message = format!(
            "the input and the contenders' outputs, which are held together to be compared, need more than {} of memory. Raise `memory_limit`, or use smaller sizes.",
            text::amount(self.problem.limits.memory_bytes)
        );
        let failure = Failure::new(Party::Harness, Verdict::OutOfMemory, "");
        self.abandon(Counterexample::new(failure, case), case, message, origin)?;
        Ok(Vec::new())
    }

    /// Runs the code that ran out, in a new process that holds only `contender`'s output.
    fn run_alone(&mut self, found: &Counterexample, contender: usize) -> Result<(), Stop> {
        let (runner, party) = (&mut self.runner, found.failure.party);
        runner.restart();
        runner.set_limits(self.problem.limits);
        if runner.load(&found.case, 0)?.is_none() || party == Party::Generator {
            return Ok(());
        }
        match (party, runner.call(contender)?.output) {
            (Party::Comparison, Some(output)) => runner.agree(output, output).map(drop),
            (Party::Describer, Some(output)) => {
                runner.input_hash()?;
                let longest = text::longest(self.problem.limits);
                runner.output_text(output, longest).map(drop)
            }
            _ => Ok(()),
        }
    }

    fn try_afresh(
        &mut self,
        case: &Case,
        participants: &[Participant],
    ) -> Result<Vec<Counterexample>, Stop> {
        self.runner.restart();
        let cases = std::slice::from_ref(case);
        Ok(judge::try_cases(&mut *self.runner, cases, [participants, &[]], true)?.1)
    }
}
