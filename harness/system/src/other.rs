//! Systems on which we cannot watch another process, so that contenders run in this one.

use std::time::Duration;

use super::{Channel, ThreadUsage};

pub use std::env::current_exe as executable;

pub const HAS_WORKERS: bool = false;
pub const LINKS_ELF: bool = false;
pub const OPENER: &str = "xdg-open";

pub fn wait_for_parent_to_end(_: &Channel) {}

pub fn usage(_: u32) -> Option<(Duration, usize)> {
    None
}

pub fn is_runnable(_: u32) -> bool {
    false
}

pub fn own_data_bytes() -> Option<usize> {
    None
}

pub fn with_descendants(pid: u32) -> Vec<u32> {
    vec![pid]
}

pub fn cpu_of_reaped_children(_: u32) -> Duration {
    Duration::ZERO
}

pub fn peak_resident(_: u32) -> Option<usize> {
    None
}

pub fn thread_usage() -> Option<ThreadUsage> {
    None
}

pub fn prefer_fast_cores() {}

pub fn cpu_name() -> Option<String> {
    None
}
