//! Windows: what a process has used, and how it is scheduled.

use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::time::Duration;

use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::*;

use super::family::job::Job;
use super::family::owned;
use super::{Channel, ThreadUsage};

pub use std::env::current_exe as executable;

pub const HAS_WORKERS: bool = !cfg!(miri);
pub const LINKS_ELF: bool = false;
pub const OPENER: &str = "explorer";

/// It never returns: the parent's end closes the job, which kills this process.
pub fn wait_for_parent_to_end(_: &Channel) {
    loop {
        std::thread::park();
    }
}

/// The CPU time of all of a process's threads, and its resident bytes.
pub fn usage(pid: u32) -> Option<(Duration, usize)> {
    let process = open(pid)?;
    Some((cpu(&process)?, memory(&process)?.WorkingSetSize))
}

fn open(pid: u32) -> Option<OwnedHandle> {
    // SAFETY: it takes no pointer, and the handle is new.
    let open = || unsafe { owned(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid)) };
    (!cfg!(miri)).then(open)?.ok()
}

/// It moves on in steps of the scheduler's clock, which are usually 16 ms.
fn cpu(process: &OwnedHandle) -> Option<Duration> {
    let mut times = [FILETIME::default(); 4];
    let [start, end, kernel, user] = &mut times;
    // SAFETY: the handle is open, and the pointers are to live values.
    let outcome = unsafe { GetProcessTimes(process.as_raw_handle(), start, end, kernel, user) };
    let units = |it: &FILETIME| u64::from(it.dwHighDateTime) << 32 | u64::from(it.dwLowDateTime);
    (outcome != 0).then(|| Duration::from_nanos(units(kernel) + units(user)) * 100)
}

fn memory(process: &OwnedHandle) -> Option<PROCESS_MEMORY_COUNTERS> {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and the call writes at most `size` bytes of plain integers.
    let outcome = unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    (outcome != 0).then_some(counters)
}

/// The memory that this process has committed, which is what a job limits.
pub fn own_data_bytes() -> Option<usize> {
    Some(memory(&open(std::process::id())?)?.PagefileUsage)
}

/// A program, and all that it has started.
pub fn with_descendants(pid: u32) -> Vec<u32> {
    let others = Job::of(pid).map(|job| job.processes()).unwrap_or_default();
    let others = others.into_iter().filter(|&it| it != pid);
    [pid].into_iter().chain(others).collect()
}

/// The CPU time of those that a program has started, and that have ended.
pub fn cpu_of_reaped_children(pid: u32) -> Duration {
    let Some(all) = Job::of(pid).map(|job| job.cpu()) else {
        return Duration::ZERO;
    };
    let living = with_descendants(pid).into_iter();
    all.saturating_sub(living.filter_map(|it| cpu(&open(it)?)).sum())
}

/// The most that a process has had resident. One that has ended is known while its handle is held.
pub fn peak_resident(pid: u32) -> Option<usize> {
    Some(memory(&open(pid)?)?.PeakWorkingSetSize).filter(|&bytes| bytes > 0)
}

pub fn thread_usage() -> Option<ThreadUsage> {
    None
}

/// Windows may move a process whose window is not in front to the efficiency cores, unless it objects.
pub fn prefer_fast_cores() {
    let never = PROCESS_POWER_THROTTLING_STATE {
        Version: PROCESS_POWER_THROTTLING_CURRENT_VERSION,
        ControlMask: PROCESS_POWER_THROTTLING_EXECUTION_SPEED,
        StateMask: 0,
    };
    let (state, size) = ((&raw const never).cast(), size_of_val(&never) as u32);
    // SAFETY: the pointer is to a live value of that class and size. A Windows that refuses is too
    // old to throttle.
    unsafe { SetProcessInformation(GetCurrentProcess(), ProcessPowerThrottling, state, size) };
}

pub fn cpu_name() -> Option<String> {
    std::env::var("PROCESSOR_IDENTIFIER").ok()
}
