//! Systems on which we cannot watch another process, so that contenders run in this one.

use std::time::Duration;

use super::{Channel, ThreadUsage};

pub(crate) use std::env::current_exe as executable;

pub(crate) const HAS_WORKERS: bool = false;
#[cfg(feature = "measure")]
pub(crate) const LINKS_ELF: bool = false;
#[cfg(feature = "measure")]
pub(super) const OPENER: &str = "xdg-open";

pub(crate) fn wait_for_parent_to_end(_: &Channel) {}

pub(crate) fn usage(_: u32) -> Option<(Duration, usize)> {
    None
}

pub(crate) fn is_runnable(_: u32) -> bool {
    false
}

pub(crate) fn own_data_bytes() -> Option<usize> {
    None
}

pub(crate) fn with_descendants(pid: u32) -> Vec<u32> {
    vec![pid]
}

pub(crate) fn cpu_of_reaped_children(_: u32) -> Duration {
    Duration::ZERO
}

pub(crate) fn peak_resident(_: u32) -> Option<usize> {
    None
}

pub(crate) fn thread_usage() -> Option<ThreadUsage> {
    None
}

pub(crate) fn prefer_fast_cores() {}

#[cfg(feature = "measure")]
pub(crate) fn cpu_name() -> Option<String> {
    None
}
