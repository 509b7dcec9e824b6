//! macOS.

use std::time::Duration;
use std::{mem, thread};

use super::{Channel, ThreadUsage};

pub(crate) use std::env::current_exe as executable;

pub(crate) const HAS_WORKERS: bool = !cfg!(miri);
#[cfg(feature = "measure")]
pub(crate) const LINKS_ELF: bool = false;
#[cfg(feature = "measure")]
pub(super) const OPENER: &str = "open";

/// An orphan is adopted by process 1.
pub(crate) fn wait_for_parent_to_end(_: &Channel) {
    while std::os::unix::process::parent_id() != 1 {
        thread::sleep(Duration::from_millis(50));
    }
}

/// The CPU time of all of a process's threads, and its resident bytes.
#[allow(deprecated, reason = "libc points to another crate for this one call")]
pub(crate) fn usage(pid: u32) -> Option<(Duration, usize)> {
    let task = task(pid)?;
    let mut base = libc::mach_timebase_info { numer: 1, denom: 1 };
    // SAFETY: the pointer is to a live value.
    unsafe { libc::mach_timebase_info(&mut base) };
    let ticks = task.pti_total_user + task.pti_total_system;
    let cpu = Duration::from_nanos(ticks) * base.numer / base.denom;
    Some((cpu, task.pti_resident_size as usize))
}

/// Whether any thread is running or ready to run.
pub(crate) fn is_runnable(pid: u32) -> bool {
    task(pid).is_some_and(|task| task.pti_numrunning > 0)
}

fn task(pid: u32) -> Option<libc::proc_taskinfo> {
    let size = size_of::<libc::proc_taskinfo>() as libc::c_int;
    // SAFETY: the struct is plain integers, and the call writes at most `size` bytes of it.
    unsafe {
        let mut task: libc::proc_taskinfo = mem::zeroed();
        let buffer = (&raw mut task).cast();
        let written =
            libc::proc_pidinfo(pid as libc::c_int, libc::PROC_PIDTASKINFO, 0, buffer, size);
        (written == size).then_some(task)
    }
}

/// None, because macOS does not enforce a limit on data.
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

pub(crate) fn keep_freed_memory() {}

#[cfg(feature = "measure")]
pub(crate) fn cpu_name() -> Option<String> {
    let mut sysctl = std::process::Command::new("sysctl");
    let output = sysctl.args(["-n", "machdep.cpu.brand_string"]).output();
    String::from_utf8(output.ok()?.stdout).ok()
}
