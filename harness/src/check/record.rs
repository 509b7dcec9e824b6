//! Writing a failure or a fault down, with what it takes to replay it.

use super::inquest::{Evidence, Ruling};
use super::judge::Finding;
use super::judging::Tally;
use super::sitting::Origin;
use super::ticket::Ticket;
use super::{Check, Interrupted, culprit, saved};
use crate::problem::{AnyContender, Case, Recipe, Source};
use crate::results::{Counterexample, Failure, Role, Verdict};
use crate::worker::Party;

/// In a replay command, a longer ticket gives way to that of the case as it was found, which is a seed.
const LONGEST_TICKET: usize = 4_000;

impl Check {
    pub(super) fn convict(
        &mut self,
        contender: usize,
        mut found: Evidence,
        mut shrunk: Evidence,
        origin: &Origin,
    ) -> Result<(), Interrupted> {
        let is_repeatable = self.fill_in_input(&mut shrunk)?;
        let mut notes = shrunk.finding.notes.clone();
        if !is_repeatable {
            notes.push("The shape gives different inputs for the same choices, so this case cannot be replayed. It should take all of its randomness from `Draw`, and no contender should change its input.".to_owned());
        }
        let spelled_out = self.spelled_out(&shrunk.case)?;
        let kept = Ticket::new(&self.problem, &spelled_out, shrunk.input.as_ref());
        let mut printed = self.ticket(&shrunk);
        if printed.to_string().len() > LONGEST_TICKET
            && self.ticket(&found).to_string().len() <= LONGEST_TICKET
        {
            self.fill_in_input(&mut found)?;
            printed = self.ticket(&found);
        }
        let AnyContender { name, role, .. } = &self.problem.contenders[contender];
        let verdict = shrunk.finding.verdict;
        let saved = match (origin, &self.settings.regressions) {
            _ if *role == Role::KnownWrong || !is_repeatable => None,
            (Origin::Saved(path), _) => Some(path.clone()),
            (_, Some(folder)) => saved::save(folder, &kept, name, verdict)
                .map_err(|note| notes.push(note))
                .ok(),
            (_, None) => None,
        };
        let failure = Failure {
            case: self.counterexample(&shrunk, &found.case, &printed, origin),
            expected: shrunk.finding.expected,
            got: shrunk.finding.got,
            notes,
            saved: saved.map(|path| path.display().to_string()),
        };
        self.docket.convict(contender, verdict, failure);
        self.vouch_for_the_reference(&shrunk.case)
    }

    /// A reference whose rivals all fail at once is compared on no case. It was still the standard
    /// that one fell short of, if it has an answer to that rival's `case`.
    fn vouch_for_the_reference(&mut self, case: &Case) -> Result<(), Interrupted> {
        let reference = &self.problem.contenders[0];
        if reference.role == Role::Reference
            && self.docket.is_unjudged(0)
            && case.size <= reference.max_size.min(reference.may_run_out_above)
            && self.worker.answer(case, 0)?.is_some()
        {
            self.docket.count(
                0,
                Tally {
                    compared: 1,
                    ..Tally::default()
                },
            );
        }
        Ok(())
    }

    pub(super) fn record_fault(
        &mut self,
        found: Evidence,
        origin: &Origin,
    ) -> Result<(), Interrupted> {
        let Ruling::Guilty(mut shrunk) = self.investigate(&found)? else {
            unreachable!("only a contender has limits")
        };
        if shrunk.finding.party != Party::Generator {
            self.fill_in_input(&mut shrunk)?;
        }
        let case = self.counterexample(&shrunk, &found.case, &self.ticket(&shrunk), origin);
        self.docket.fault(
            self.fault_message(&shrunk.finding, &shrunk.case),
            Some(case),
        );
        self.docket.abandon(found.case.shape);
        Ok(())
    }

    /// Records a finding that the run was stopped from looking into. It asks the worker nothing.
    pub(super) fn record_as_found(&mut self, found: Evidence, origin: &Origin) {
        let case = self.counterexample(&found, &found.case, &self.ticket(&found), origin);
        let Party::Contender(contender) = found.finding.party else {
            let message = self.fault_message(&found.finding, &found.case);
            return self.docket.fault(message, Some(case));
        };
        let Finding {
            verdict,
            expected,
            got,
            mut notes,
            ..
        } = found.finding;
        // It takes an inquest to tell slow from stuck.
        if verdict == Verdict::Timeout
            || self.problem.contenders[contender].may_run_out(verdict, found.case.size)
        {
            return;
        }
        notes.push(
            "The run was stopped before this case was confirmed, shrunk or saved.".to_owned(),
        );
        let failure = Failure {
            case,
            expected,
            got,
            notes,
            saved: None,
        };
        self.docket.convict(contender, verdict, failure);
    }

    fn fault_message(&self, finding: &Finding, case: &Case) -> String {
        let mut culprit = culprit(&self.problem, finding.party);
        if finding.party == Party::Generator {
            let shape = &self.problem.shapes[case.shape].name;
            culprit += &format!(" of shape `{shape}`, at size {},", case.size);
        }
        let advice = match finding.party {
            Party::Generator if finding.verdict.ran_out() => {
                Some("If that size is too large for it, set `sizes` or `check_up_to`.")
            }
            Party::Generator if finding.verdict == Verdict::WrongAnswer => {
                Some("Contenders share each input. Give that one a deep copy, in `prepare`.")
            }
            Party::Generator if case.size <= 1 => {
                Some("If that size is too small for it, set `min_size`.")
            }
            Party::Meddler(_) => {
                Some("Contenders share each input. Give this one a deep copy, in `prepare`.")
            }
            Party::Harness => {
                Some("A contender may have corrupted memory, or left a thread running.")
            }
            _ => None,
        };
        let remarks = finding.notes.iter().map(String::as_str).chain(advice);
        remarks.fold(
            format!("{culprit} {}.", finding.got.trim_end_matches('.')),
            |message, remark| format!("{message} {remark}"),
        )
    }

    /// Gives evidence its input if a crash lost it, and says whether the case gives that input again.
    fn fill_in_input(&mut self, evidence: &mut Evidence) -> Result<bool, Interrupted> {
        let again = self.worker.sketch(&evidence.case)?;
        let is_repeatable = evidence
            .input
            .as_ref()
            .zip(again.as_ref())
            .is_none_or(|(a, b)| a.fingerprint == b.fingerprint);
        evidence.input = evidence.input.take().or(again);
        Ok(is_repeatable)
    }

    /// The same case as the choices that it makes, which no later release will draw differently.
    pub(super) fn spelled_out(&mut self, case: &Case) -> Result<Case, Interrupted> {
        let tape = match self.problem.shapes[case.shape].source {
            Source::Drawn(_) => self.worker.tape(case)?,
            Source::Native(_) | Source::Fixed { .. } => None,
        };
        let recipe = tape.map_or_else(|| case.recipe.clone(), |tape| Recipe::Tape(tape.values()));
        Ok(Case { recipe, ..*case })
    }

    fn ticket(&self, evidence: &Evidence) -> Ticket {
        Ticket::new(&self.problem, &evidence.case, evidence.input.as_ref())
    }

    fn counterexample(
        &self,
        shrunk: &Evidence,
        found: &Case,
        ticket: &Ticket,
        origin: &Origin,
    ) -> Counterexample {
        let shape = &self.problem.shapes[found.shape];
        let found_by = match (origin, &shape.source, &found.recipe) {
            (Origin::Saved(_), ..) => "a saved failure",
            (Origin::Replayed, ..) => "BAKEOFF_REPLAY",
            (_, Source::Fixed { .. }, _) => "a fixed input",
            (_, _, Recipe::Bytes(_)) => "libFuzzer",
            (_, Source::Native(native), _) => native.library,
            (_, _, Recipe::Proptest(_)) => "proptest",
            (_, _, Recipe::Quickcheck(_)) => "quickcheck",
            (_, _, Recipe::Counting(_)) => "exhaustive search",
            (_, _, Recipe::Uniform(_) | Recipe::Tape(_) | Recipe::Native(..)) => "a measured input",
        };
        Counterexample {
            shape: shape.name.clone(),
            size: shrunk.case.size,
            input: shrunk
                .input
                .as_ref()
                .map_or("(none could be shown)".to_owned(), |input| {
                    input.text.clone()
                }),
            found_by: found_by.to_owned(),
            replay: format!("BAKEOFF_REPLAY='{ticket}' {}", self.settings.replay_command),
        }
    }
}
