//! Every system call, and all else that differs between operating systems.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "windows.rs")]
mod family;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "macos")), path = "other.rs")]
mod os;

pub(crate) use family::*;
pub(crate) use os::*;

use std::time::Duration;

/// What the scheduler knows of the calling thread.
#[derive(Clone, Copy)]
pub(crate) struct ThreadUsage {
    pub thread_cpu: Duration,
    pub process_cpu: Duration,
    pub waits: u64,
    pub preemptions: u64,
}
