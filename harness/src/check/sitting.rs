//! Putting cases to the contenders, and dealing with whatever goes wrong.

use std::path::PathBuf;

use super::inquest::{Evidence, Inquest, Ruling};
use super::judge::{Care, Finding};
use super::judging::{self, Hearing, Seat, Tally};
use super::ticket::Ticket;
use super::{Check, Interrupted, saved};
use crate::problem::{Case, Recipe, Source};
use crate::results::{Counterexample, Failure, Role, Verdict};
use crate::worker::Party;

/// The most cases in one request. After a crash they are all run again.
const BATCH: usize = 2_048;

/// A longer ticket gives way to that of the case as it was found, which is a seed.
const LONGEST_TICKET: usize = 4_000;

/// Where some cases came from.
pub(super) enum Origin {
    /// Their recipes say.
    Generated,
    Saved(PathBuf),
    Replayed,
}

/// What came of some cases.
pub(super) struct Sitting {
    /// How many were judged to the end.
    pub passed: usize,
    pub draws: usize,
    /// For each of the problem's contenders.
    pub tallies: Vec<Tally>,
    /// For each of the problem's contenders, what it ran out of.
    pub ran_out: Vec<Option<Verdict>>,
    /// The seats that are still taken, with the time they have left.
    pub seats: Vec<Seat>,
}

impl Sitting {
    pub fn new(contenders: usize, seats: Vec<Seat>) -> Self {
        Self {
            passed: 0,
            draws: 0,
            tallies: vec![Tally::default(); contenders],
            ran_out: vec![None; contenders],
            seats,
        }
    }
}

impl Check {
    /// Judges `cases`, which are of one shape. `seats` are in the order of their contenders.
    pub(super) fn sit(
        &mut self,
        cases: &[Case],
        seats: Vec<Seat>,
        origin: &Origin,
    ) -> Result<Sitting, Interrupted> {
        let mut sitting = Sitting::new(self.problem.contenders.len(), seats);
        self.docket.dismiss_failed(&mut sitting.seats);
        while let [first, ..] = &cases[sitting.passed..]
            && !self.docket.is_abandoned(first.shape)
            && self.has_use(&sitting.seats)
        {
            let batch = &cases[sitting.passed..cases.len().min(sitting.passed + BATCH)];
            let allowance = self.problem.limits.into();
            let hearing = judging::hear(
                &mut self.worker,
                batch,
                &sitting.seats,
                Care::Full,
                allowance,
            )?;
            for (seat, &tally) in sitting.seats.iter_mut().zip(&hearing.tallies) {
                seat.time = seat.time.saturating_sub(tally.took);
                sitting.tallies[seat.contender] += tally;
                self.docket.count(seat.contender, tally);
            }
            sitting.passed += hearing.passed;
            sitting.draws += hearing.draws;
            self.docket.cases += hearing.passed as u64;
            if hearing.findings.is_empty() && hearing.passed < batch.len() {
                break;
            }
            self.deal_with_all(&batch[hearing.stopped_at], hearing, origin, &mut sitting)?;
        }
        Ok(sitting)
    }

    /// Records the findings of a hearing, which are about `case`.
    pub(super) fn deal_with_all(
        &mut self,
        case: &Case,
        hearing: Hearing,
        origin: &Origin,
        sitting: &mut Sitting,
    ) -> Result<(), Interrupted> {
        for finding in hearing.findings {
            self.deal_with(
                Evidence {
                    finding,
                    case: case.clone(),
                    input: hearing.input.clone(),
                },
                origin,
                sitting,
            )?;
        }
        self.docket.dismiss_failed(&mut sitting.seats);
        Ok(())
    }

    /// Whether anyone is left to judge. A reference by itself has nothing to be wrong against.
    fn has_use(&self, seats: &[Seat]) -> bool {
        let can_be_judged = |seat: &Seat| {
            self.problem.checker.is_some()
                || self.problem.contenders[seat.contender].role != Role::Reference
        };
        seats
            .iter()
            .any(|seat| !seat.is_witness && can_be_judged(seat))
    }

    /// Records a finding. Whoever it is against will not meet its case again.
    fn deal_with(
        &mut self,
        found: Evidence,
        origin: &Origin,
        sitting: &mut Sitting,
    ) -> Result<(), Interrupted> {
        let Party::Contender(contender) = found.finding.party else {
            return self.record_fault(found, origin);
        };
        let (Case { shape, size, .. }, verdict) = (&found.case, found.finding.verdict);
        if self.docket.has_failed(contender) {
            sitting.seats.retain(|seat| seat.contender != contender);
            return Ok(());
        }
        // A fixed input cannot be scaled down to tell slow from stuck, but other shapes have been.
        let is_known_slow = verdict == Verdict::Timeout
            && matches!(self.problem.shapes[*shape].source, Source::Fixed { .. })
            && self.docket.has_limit_by(contender, *size);
        let may_run_out =
            verdict.ran_out() && *size > self.problem.contenders[contender].may_run_out_above;
        let ruling = match may_run_out || is_known_slow {
            true => Ruling::Limit,
            false => self.investigate(&found)?,
        };
        match ruling {
            Ruling::Limit => {
                self.docket.limit(contender, *shape, *size, verdict);
                sitting.ran_out[contender] = Some(verdict);
                sitting
                    .seats
                    .iter_mut()
                    .filter(|seat| seat.contender == contender)
                    .for_each(|seat| seat.ran_out_at = *size);
            }
            Ruling::Guilty(shrunk) => self.convict(contender, found, *shrunk, origin)?,
        }
        Ok(())
    }

    fn investigate(&mut self, found: &Evidence) -> Result<Ruling, Interrupted> {
        Inquest::new(&self.problem, &mut self.worker, &found.finding)
            .run(found, &self.docket.bystanders())
    }

    fn convict(
        &mut self,
        contender: usize,
        mut found: Evidence,
        mut shrunk: Evidence,
        origin: &Origin,
    ) -> Result<(), Interrupted> {
        let is_repeatable = self.fill_in_input(&mut shrunk)?;
        let mut notes = shrunk.finding.notes.clone();
        if !is_repeatable {
            notes.push("The shape gives different inputs for the same choices, so this case cannot be replayed. It should take all of its randomness from `Draw`.".to_owned());
        }
        let mut ticket = self.ticket(&shrunk);
        if ticket.to_string().len() > LONGEST_TICKET
            && self.ticket(&found).to_string().len() <= LONGEST_TICKET
        {
            self.fill_in_input(&mut found)?;
            ticket = self.ticket(&found);
        }
        let (verdict, entrant) = (shrunk.finding.verdict, &self.problem.contenders[contender]);
        let saved = match (origin, &self.settings.regressions) {
            _ if entrant.role == Role::KnownWrong || !is_repeatable => None,
            (Origin::Saved(path), _) => Some(path.clone()),
            (_, Some(folder)) => saved::save(folder, &ticket, &entrant.name, verdict)
                .map_err(|note| notes.push(note))
                .ok(),
            (_, None) => None,
        };
        let failure = Failure {
            case: self.counterexample(&shrunk, &found.case, &ticket, origin),
            expected: shrunk.finding.expected,
            got: shrunk.finding.got,
            notes,
            saved: saved.map(|path| path.display().to_string()),
        };
        self.docket.convict(contender, verdict, failure);
        // It was the standard that a rival fell short of, even if that is all it ever gets to be.
        if contender != 0 && self.problem.contenders[0].role == Role::Reference {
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

    fn record_fault(&mut self, found: Evidence, origin: &Origin) -> Result<(), Interrupted> {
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

    fn fault_message(&self, finding: &Finding, case: &Case) -> String {
        let culprit = match finding.party {
            Party::Generator => format!(
                "the generator of shape `{}`, at size {},",
                self.problem.shapes[case.shape].name, case.size
            ),
            Party::Checker if self.problem.checker.is_some() => "the checker".to_owned(),
            Party::Checker => "the comparison of outputs".to_owned(),
            Party::Describer => "a `Debug` implementation".to_owned(),
            Party::Condition(index) => format!(
                "the `accepts` condition of `{}`",
                self.problem.contenders[index].name
            ),
            Party::Harness | Party::Contender(_) => "the worker, outside any call,".to_owned(),
        };
        let advice = match finding.party {
            Party::Generator if finding.verdict.ran_out() => {
                Some("If that size is too large for it, set `sizes` or `check_up_to`.")
            }
            Party::Generator if case.size <= 1 => {
                Some("If that size is too small for it, set `min_size`.")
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
        let again = self.sketch(&evidence.case)?;
        let is_repeatable = evidence
            .input
            .as_ref()
            .zip(again.as_ref())
            .is_none_or(|(a, b)| a.fingerprint == b.fingerprint);
        evidence.input = evidence.input.take().or(again);
        Ok(is_repeatable)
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
