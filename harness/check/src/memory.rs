//! Telling code that needs too much memory from code that the others' outputs left no room for, and
//! from code that only reserves it.

use protocol::{Case, Failure, Participant, Party, Stop, catch, text};
use results::Verdict;

use super::counterexample::Counterexample;
use super::{Check, Origin, judge};

/// So often a failure has to go and come with the limit on reserving, since a flaky one may by chance.
const ALTERNATIONS: usize = 5;

fn has_run_out(found: &Counterexample) -> bool {
    found.failure.verdict == Verdict::OutOfMemory
}

impl Check {
    /// Lifts the limit on reserved memory, and says so, if that limit caused one of `all_found`.
    /// Threads and programs such as Java's reserve far more than they use, and fail in ways of their own.
    pub(super) fn allow_reserving_for(
        &mut self,
        all_found: &[Counterexample],
    ) -> Result<bool, Stop> {
        for found in all_found {
            if let Party::Contender(contender) = found.failure.party
                && self.problem.is_real(contender)
                && !(found.failure.verdict.ran_out() || self.state.allows_reserving)
                && self.runner.count_reserved_memory(true)
            {
                self.state.allows_reserving = self.fails_for_reserving(found)?;
                self.runner
                    .count_reserved_memory(!self.state.allows_reserving);
                self.runner.restart();
                if self.state.allows_reserving {
                    self.state.note(format!(
                        "`{}` reserves more memory than `memory_limit`, so only the memory in use was held to that limit.",
                        self.problem.contenders[contender].name
                    ));
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn fails_for_reserving(&mut self, found: &Counterexample) -> Result<bool, Stop> {
        let participants: Vec<_> = found
            .contenders
            .iter()
            .map(|&it| Participant::new(it))
            .collect();
        let cases = std::slice::from_ref(&found.case);
        for counts in [[false, true]; ALTERNATIONS].concat() {
            self.runner.restart();
            self.runner.count_reserved_memory(counts);
            let (_, again) =
                judge::try_cases(&mut *self.runner, cases, [&participants, &[]], false)?;
            if again.is_empty() == counts {
                return Ok(false);
            }
        }
        Ok(true)
    }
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
