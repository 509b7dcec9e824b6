//! A search that the command adds to each check.

use std::time::Instant;

use check::{Check, Turn};
use protocol::Stop;
use results::Coverage;

pub trait Guide {
    /// Has a turn in the check of the problem with this `index`. With a budget, it goes on `until` then.
    /// It calls `tell` whenever the check may have a new failure.
    fn search(
        &self,
        index: usize,
        check: &mut Check,
        turn: Turn,
        until: Option<Instant>,
        tell: &mut dyn FnMut(&Check),
    ) -> Result<(), Stop>;

    /// The lines that have run so far.
    fn coverage(&self) -> Coverage;

    /// The command that replays a failure of the problem with this `index`.
    fn replay_command(&self, index: usize) -> String;
}
