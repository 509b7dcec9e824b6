//! What a process uses, and limits on it: the part of a worker that differs between systems.

use std::time::Duration;

pub use system::{of, own_data_bytes, wants_a_core};

#[derive(Clone, Copy)]
pub struct Usage {
    /// Over all of its threads.
    pub cpu: Duration,
    pub resident_bytes: usize,
}

/// The bytes of this process that count toward its memory limit.
pub fn memory_in_use() -> usize {
    let resident = || Some(of(std::process::id())?.resident_bytes);
    own_data_bytes().or_else(resident).unwrap_or(0)
}

pub fn forbid_core_files() {
    // SAFETY: the pointer is to a live value. If the call fails, core files are merely written.
    unsafe {
        libc::setrlimit(
            libc::RLIMIT_CORE,
            &libc::rlimit {
                rlim_cur: 0,
                rlim_max: 0,
            },
        )
    };
}

/// Makes allocation fail past `bytes`, which stops a runaway sooner than the watchdog can.
pub fn limit_own_data(bytes: Option<usize>) {
    let Some(bytes) = bytes else { return };
    let mut limit = libc::rlimit {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: both pointers are to a live value. If a call fails, the watchdog is still there.
    unsafe {
        if libc::getrlimit(libc::RLIMIT_DATA, &mut limit) == 0 {
            limit.rlim_cur = limit.rlim_max.min(bytes as libc::rlim_t);
            libc::setrlimit(libc::RLIMIT_DATA, &limit);
        }
    }
}

#[cfg(target_os = "linux")]
mod system {
    use std::fs;

    use super::{Duration, Usage};

    pub fn of(pid: u32) -> Option<Usage> {
        let mut clock = 0;
        // SAFETY: a timespec is plain integers, and both pointers are to live values.
        let time = unsafe {
            let mut time: libc::timespec = std::mem::zeroed();
            let is_read = libc::clock_getcpuclockid(pid as libc::pid_t, &mut clock) == 0
                && libc::clock_gettime(clock, &mut time) == 0;
            is_read.then_some(time)?
        };
        let cpu = Duration::new(time.tv_sec as u64, time.tv_nsec as u32);
        Some(Usage {
            cpu,
            resident_bytes: statm_bytes(pid, 1)?,
        })
    }

    /// Whether any thread is running, ready to run, or waiting for the disk.
    pub fn wants_a_core(pid: u32) -> bool {
        let threads = fs::read_dir(format!("/proc/{pid}/task"))
            .into_iter()
            .flatten()
            .flatten();
        threads
            .filter_map(|thread| fs::read_to_string(thread.path().join("stat")).ok())
            .any(|stat| {
                stat.rsplit_once(") ")
                    .is_some_and(|(_, fields)| fields.starts_with(['R', 'D']))
            })
    }

    /// The writable memory that this process has mapped.
    pub fn own_data_bytes() -> Option<usize> {
        statm_bytes(std::process::id(), 5)
    }

    fn statm_bytes(pid: u32, field: usize) -> Option<usize> {
        let statm = fs::read_to_string(format!("/proc/{pid}/statm")).ok()?;
        let pages: usize = statm.split_whitespace().nth(field)?.parse().ok()?;
        // SAFETY: `sysconf` touches no memory of ours.
        Some(pages * unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize)
    }
}

#[cfg(target_os = "macos")]
mod system {
    use super::{Duration, Usage};

    #[allow(deprecated, reason = "libc points to another crate for this one call")]
    pub fn of(pid: u32) -> Option<Usage> {
        let task = task(pid)?;
        let mut base = libc::mach_timebase_info { numer: 1, denom: 1 };
        // SAFETY: the pointer is to a live value.
        unsafe { libc::mach_timebase_info(&mut base) };
        let ticks = task.pti_total_user + task.pti_total_system;
        let cpu = Duration::from_nanos(ticks) * base.numer / base.denom;
        Some(Usage {
            cpu,
            resident_bytes: task.pti_resident_size as usize,
        })
    }

    /// Whether any thread is running or ready to run.
    pub fn wants_a_core(pid: u32) -> bool {
        task(pid).is_some_and(|task| task.pti_numrunning > 0)
    }

    /// None, because macOS does not enforce a limit on data.
    pub fn own_data_bytes() -> Option<usize> {
        None
    }

    fn task(pid: u32) -> Option<libc::proc_taskinfo> {
        let size = size_of::<libc::proc_taskinfo>() as libc::c_int;
        // SAFETY: the struct is plain integers, and the call writes at most `size` bytes of it.
        unsafe {
            let mut task: libc::proc_taskinfo = std::mem::zeroed();
            let buffer = (&raw mut task).cast();
            let written =
                libc::proc_pidinfo(pid as libc::c_int, libc::PROC_PIDTASKINFO, 0, buffer, size);
            (written == size).then_some(task)
        }
    }
}
