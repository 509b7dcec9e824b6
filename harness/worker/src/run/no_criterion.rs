//! In place of criterion, in a build that lacks it.

use std::path::Path;

use protocol::{CriterionJob, Stop};

use super::InProcess;

pub(super) fn run(_: &mut InProcess, _: &[CriterionJob], _: &Path, _: &str) -> Result<(), Stop> {
    Ok(())
}
