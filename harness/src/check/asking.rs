//! The parent's end of [`Judging`]: a method for each request.

use super::Interrupted;
use super::judge::{Care, Finding};
use super::judging::{Hearing, Judging, Reply, Request, Seat};
use super::sketch::Sketch;
use crate::draw::Tape;
use crate::problem::Case;
use crate::worker::{Allowance, Stop, Worker};

impl Worker<Judging> {
    /// Has some cases judged. The worker's death is a finding like any other.
    pub(super) fn hear(
        &mut self,
        cases: &[Case],
        seats: &[Seat],
        care: Care,
        allowance: Allowance,
    ) -> Result<Hearing, Interrupted> {
        let request = Request::Hear {
            cases: cases.to_vec(),
            seats: seats.to_vec(),
            care,
        };
        match self.ask(request, allowance) {
            Ok(Reply::Heard(hearing)) => Ok(hearing),
            Ok(_) => unreachable!("a hearing is answered in kind"),
            Err(Stop::Died(death)) => Ok(Hearing {
                findings: vec![Finding {
                    was_growing: death.was_growing,
                    ..Finding::new(death.party, death.verdict, &death.detail)
                }],
                stopped_at: (death.case as usize).min(cases.len() - 1),
                ..Hearing::default()
            }),
            Err(Stop::Interrupted) => Err(Interrupted),
        }
    }

    /// The choices that a case makes, unless the generator fails.
    pub(super) fn tape(&mut self, case: &Case) -> Result<Option<Tape>, Interrupted> {
        Ok(match self.reply(Request::Tape(case.clone()))? {
            Reply::Tape(tape) => Some(tape),
            _ => None,
        })
    }

    /// A case's input, unless the generator fails.
    pub(super) fn sketch(&mut self, case: &Case) -> Result<Option<Sketch>, Interrupted> {
        Ok(match self.reply(Request::Sketch(case.clone()))? {
            Reply::Sketch(sketch) => Some(sketch),
            _ => None,
        })
    }

    /// A contender's output on a case, unless it declines or anything fails.
    pub(super) fn answer(
        &mut self,
        case: &Case,
        contender: usize,
    ) -> Result<Option<Sketch>, Interrupted> {
        Ok(
            match self.reply(Request::Answer(case.clone(), contender))? {
                Reply::Sketch(sketch) => Some(sketch),
                _ => None,
            },
        )
    }

    /// Every case of a shape at a size, unless there are more than `most` or the generator fails.
    pub(super) fn enumerate(
        &mut self,
        shape: usize,
        size: usize,
        most: usize,
    ) -> Result<Option<Vec<Case>>, Interrupted> {
        Ok(
            match self.reply(Request::Enumerate { shape, size, most })? {
                Reply::Cases(cases) => Some(cases),
                _ => None,
            },
        )
    }

    /// A death here is blamed on nobody, because only a hearing can look into one.
    fn reply(&mut self, request: Request) -> Result<Reply, Interrupted> {
        match self.ask(request, self.allowance()) {
            Ok(reply) => Ok(reply),
            Err(Stop::Died(_)) => Ok(Reply::Nothing),
            Err(Stop::Interrupted) => Err(Interrupted),
        }
    }
}
