//! Calling in the contenders that a filter left out, where the reference does not answer.

use super::Check;
use super::judge::Care;
use super::judging::{Hearing, Seat};
use crate::problem::Case;
use crate::results::Role;

impl Check {
    /// Whether a rival's answers had nothing to be compared with, for want of anyone who takes
    /// those cases. The sizes that are measured are left alone, since a juror may be far too slow there.
    pub(super) fn wants_company(&self, hearing: &Hearing, seats: &[Seat]) -> bool {
        let is_rival =
            |seat: &Seat| self.problem.contenders[seat.contender].role == Role::Contender;
        let mut tallies = seats.iter().zip(&hearing.tallies);
        !self.docket.is_finished
            && hearing.findings.is_empty()
            && hearing.tallies.iter().all(|tally| tally.sat_out == 0)
            && tallies.any(|(seat, tally)| is_rival(seat) && tally.alone > 0)
    }

    /// Those that a filter picked may be a false majority, so all vote on `case` again. If nobody
    /// is outvoted then, the first findings stand: a wrong answer must not be lost.
    pub(super) fn widen_vote(&mut self, case: &Case, hearing: &mut Hearing, seats: &mut Vec<Seat>) {
        let (case, allowance) = (std::slice::from_ref(case), self.worker.allowance());
        if self.seat_jurors(case[0].shape, seats)
            && let Ok(wider) = self.worker.hear(case, seats, Care::Full, allowance)
        {
            if wider.findings.iter().any(|finding| finding.is_by_vote) {
                hearing.findings.retain(|finding| !finding.is_by_vote);
            }
            hearing.findings.extend(wider.findings);
        }
    }

    pub(super) fn seat_jurors(&mut self, shape: usize, seats: &mut Vec<Seat>) -> bool {
        self.docket
            .seat_jurors(shape, self.settings.patience(), seats)
    }
}
