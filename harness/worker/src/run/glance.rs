//! Seeing quickly whether anyone is wrong on a case. Who that is, is for a check to judge.

use protocol::{Batch, Case, Failure, Participant, Party, Relation, Stop, Verdict};

use super::InProcess;

pub(super) enum Outcome {
    Passed,
    /// Nobody's answer was held against anything.
    Unjudged,
    /// Only one that is exempt did wrong.
    KnownFailure,
    Failed(Failure),
}

impl InProcess {
    /// Calls those who take the case that is loaded, and leaves their calls in `batch`.
    pub(super) fn call_all(
        &mut self,
        case: &Case,
        participants: &[Participant],
        batch: &mut Batch,
    ) -> Result<(), Stop> {
        batch.calls.clear();
        for it in participants {
            if it.takes(&self.problem, case.size) {
                batch.calls.push(self.call(it.contender)?);
            }
        }
        Ok(())
    }

    /// Looks at those calls, and counts the case unless it is a new failure.
    pub(super) fn glance(
        &mut self,
        case: &Case,
        participants: &[Participant],
        batch: &mut Batch,
    ) -> Result<Outcome, Stop> {
        let problem = self.problem.clone();
        let is_exempt = |contender| {
            participants
                .iter()
                .any(|it| it.is_exempt && it.contender == contender)
        };
        let mut outputs = batch.calls.iter().filter_map(|it| it.output);
        let is_judged =
            outputs.clone().count() > 1 || problem.checker_vouches() || problem.marks.is_some();
        // A reference that panics on some inputs is still the standard on the others.
        let standard =
            outputs.find(|it| problem.is_reference(it.contender) || !is_exempt(it.contender));
        let mut outcome = if is_judged {
            Outcome::Passed
        } else {
            Outcome::Unjudged
        };
        for call in &batch.calls {
            let (verdict, detail) = match (&call.panic, &call.objection, standard.zip(call.output))
            {
                (Some(message), ..) => (Verdict::Panic, &**message),
                (_, Some(reason), _) => (Verdict::WrongAnswer, &**reason),
                (.., Some((standard, own))) if standard != own && problem.compares() => {
                    match self.relate(standard, own)? {
                        Relation::Different => {
                            (Verdict::WrongAnswer, "gave an output that differed")
                        }
                        Relation::Same(None) => continue,
                        relation => {
                            batch.deviations.add(call.contender, relation, case);
                            continue;
                        }
                    }
                }
                _ => continue,
            };
            if !is_exempt(call.contender) {
                return Ok(Outcome::Failed(Failure::new(
                    Party::Contender(call.contender),
                    verdict,
                    detail,
                )));
            }
            outcome = Outcome::KnownFailure;
        }
        batch.pass(&problem, case.size, participants);
        Ok(outcome)
    }
}
