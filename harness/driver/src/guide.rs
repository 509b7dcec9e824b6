//! A search that the command adds to each check.

use std::time::Instant;

use check::{Check, Turn};
use protocol::Stop;
use results::{Coverage, Verdict};

/// What a search has to tell while it runs.
pub enum News<'a> {
    /// It has met a failure, and is about to shrink it. Who is to blame is not settled yet.
    Met(Verdict),
    /// The check may have a new failure.
    Checked(&'a Check),
}

pub trait Guide {
    /// Has a turn in the check of the problem with this `index`. With a budget, it goes on `until` then.
    fn search(
        &self,
        index: usize,
        check: &mut Check,
        turn: Turn,
        until: Option<Instant>,
        tell: &mut dyn FnMut(News),
    ) -> Result<(), Stop>;

    /// The lines that have run so far.
    fn coverage(&self) -> Coverage;

    /// The command that replays a failure of the problem with this `index`.
    fn replay_command(&self, index: usize) -> String;
}
