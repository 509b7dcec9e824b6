//! In place of the search by coverage, in a build that is not instrumented.

use protocol::search::{Explored, Round, Trace};
use protocol::{Case, Participant, Stop};

use super::InProcess;

fn refuse<T>() -> Result<T, Stop> {
    Err(Stop::Unavailable(
        "this build cannot search by coverage".to_owned(),
    ))
}

impl InProcess {
    pub(super) fn explore(&mut self, _: &Round) -> Result<Vec<Explored>, Stop> {
        refuse()
    }

    pub(super) fn trace(&mut self, _: &[Case], _: &[Participant]) -> Result<Trace, Stop> {
        refuse()
    }
}
