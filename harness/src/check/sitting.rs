//! Putting cases to the contenders, and dealing with whatever goes wrong.

use std::path::PathBuf;

use super::inquest::{Evidence, Inquest, Ruling};
use super::judge::Care;
use super::judging::{Hearing, Seat, Tally};
use super::{Check, Interrupted};
use crate::problem::{Case, Source};
use crate::results::{Role, Verdict};
use crate::worker::Party;

/// The most cases in one request. After a crash they are all run again.
const BATCH: usize = 2_048;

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
            // Measuring has a fixed input verified again, which makes it no second case.
            let is_new = !self.docket.is_finished
                || !matches!(
                    self.problem.shapes[first.shape].source,
                    Source::Fixed { .. }
                );
            let allowance = self.worker.allowance();
            let mut hearing = self
                .worker
                .hear(batch, &sitting.seats, Care::Full, allowance)?;
            if self.wants_company(&hearing, &sitting.seats)
                && self.seat_jurors(first.shape, &mut sitting.seats)
            {
                continue;
            }
            for (seat, &tally) in sitting.seats.iter_mut().zip(&hearing.tallies) {
                seat.time = seat.time.saturating_sub(tally.took);
                sitting.tallies[seat.contender] += tally;
                if is_new {
                    self.docket.count(seat.contender, tally);
                }
            }
            sitting.passed += hearing.passed;
            sitting.draws += hearing.draws;
            if is_new {
                self.docket.cases += hearing.passed as u64;
            }
            if hearing.is_bloated {
                self.worker.restart();
                self.docket.note("The worker's memory kept growing from case to case, so it was replaced. Something may leak.".to_owned());
            } else if hearing.findings.is_empty() && hearing.passed < batch.len() {
                break;
            }
            if hearing.findings.iter().any(|finding| finding.is_by_vote) {
                self.widen_vote(&batch[hearing.stopped_at], &mut hearing, &mut sitting.seats);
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
        let mut outcome = Ok(());
        for finding in hearing.findings {
            let found = Evidence {
                finding,
                case: case.clone(),
                input: hearing.input.clone(),
            };
            outcome = outcome.and_then(|()| self.deal_with(found.clone(), origin, sitting));
            if outcome.is_err() {
                self.record_as_found(found, origin);
            }
        }
        self.docket.dismiss_failed(&mut sitting.seats);
        outcome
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
        let may_run_out = self.problem.contenders[contender].may_run_out(verdict, *size);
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
            Ruling::Guilty(shrunk) => match shrunk.finding.party {
                Party::Contender(guilty) if !self.docket.has_failed(guilty) => {
                    self.convict(guilty, found, *shrunk, origin)?;
                }
                // A reference that stayed on as a witness, or that another rival's case has felled.
                guilty => sitting
                    .seats
                    .retain(|seat| Party::Contender(seat.contender) != guilty),
            },
        }
        Ok(())
    }

    pub(super) fn investigate(&mut self, found: &Evidence) -> Result<Ruling, Interrupted> {
        Inquest::new(&self.problem, &mut self.worker, &found.finding)
            .run(found, &self.docket.bystanders())
    }
}
