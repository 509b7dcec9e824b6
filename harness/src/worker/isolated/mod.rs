//! The worker process, on Linux and macOS.

mod child;
mod epitaph;
mod parent;
mod roster;
mod usage;
mod watchdog;
mod wire;

pub(crate) use child::serve;
pub(super) use parent::Process;
pub(crate) use usage::memory_in_use;
