//! macOS, where most is asked of libproc.

use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::process::parent_id;
use std::time::Duration;
use std::{mem, ptr, thread};

use super::{Channel, ThreadUsage};

pub use std::env::current_exe as executable;

pub const HAS_WORKERS: bool = !cfg!(miri);
pub const LINKS_ELF: bool = false;
pub const OPENER: &str = "open";

/// Returns when the parent is gone. As a rule it never wakes before, so it adds nothing to a time.
pub fn wait_for_parent_to_end(_: &Channel) {
    // An orphan is adopted by process 1.
    while let parent @ 2.. = parent_id()
        && !wait_for_exit(parent)
    {
        thread::sleep(Duration::from_millis(50));
    }
}

/// Says whether the process was seen to exit. A signal ends the wait too.
fn wait_for_exit(pid: u32) -> bool {
    let exit = libc::kevent {
        ident: pid as usize,
        filter: libc::EVFILT_PROC,
        flags: libc::EV_ADD,
        fflags: libc::NOTE_EXIT,
        data: 0,
        udata: ptr::null_mut(),
    };
    let mut seen = exit;
    // SAFETY: the descriptor is new, and each list is one live event.
    let count = unsafe {
        let queue = match libc::kqueue() {
            ..0 => return false,
            queue => OwnedFd::from_raw_fd(queue),
        };
        libc::kevent(queue.as_raw_fd(), &exit, 1, &mut seen, 1, ptr::null())
    };
    count == 1 && seen.flags & libc::EV_ERROR == 0
}

/// The CPU time of all of a process's threads, and its footprint. Its resident size would leave out
/// the pages that macOS has compressed, and count those that the allocator has given back.
pub fn usage(pid: u32) -> Option<(Duration, usize)> {
    let used = resources(pid)?;
    let cpu = from_ticks(used.ri_user_time + used.ri_system_time);
    Some((cpu, used.ri_phys_footprint as usize))
}

fn resources(pid: u32) -> Option<libc::rusage_info_v4> {
    // SAFETY: the struct is plain integers, and is the one that this version fills in. The call
    // writes to the pointer itself, though its type says that it points to another.
    unsafe {
        let mut used: libc::rusage_info_v4 = mem::zeroed();
        let buffer = (&raw mut used).cast();
        (libc::proc_pid_rusage(pid as libc::c_int, libc::RUSAGE_INFO_V4, buffer) == 0)
            .then_some(used)
    }
}

/// A tick is a nanosecond only on Intel's processors.
#[allow(deprecated, reason = "libc points to another crate for this one call")]
fn from_ticks(ticks: u64) -> Duration {
    let mut base = libc::mach_timebase_info { numer: 1, denom: 1 };
    // SAFETY: the pointer is to a live value.
    unsafe { libc::mach_timebase_info(&mut base) };
    Duration::from_nanos(ticks) * base.numer / base.denom
}

/// Whether any thread is running or ready to run.
pub fn is_runnable(pid: u32) -> bool {
    let size = size_of::<libc::proc_taskinfo>() as libc::c_int;
    // SAFETY: the struct is plain integers, and the call writes at most `size` bytes of it.
    unsafe {
        let mut task: libc::proc_taskinfo = mem::zeroed();
        let buffer = (&raw mut task).cast();
        let written =
            libc::proc_pidinfo(pid as libc::c_int, libc::PROC_PIDTASKINFO, 0, buffer, size);
        written == size && task.pti_numrunning > 0
    }
}

/// None, because a limit on data does not hold macOS's allocator back. Only the watchdog does.
pub fn own_data_bytes() -> Option<usize> {
    None
}

/// A program, and all that it has started, as far as they have stayed in its process group.
pub fn with_descendants(pid: u32) -> Vec<u32> {
    /// From `sys/proc_info.h`.
    const PROC_PGRP_ONLY: u32 = 2;
    let mut ids = [0_u32; 512];
    let size = size_of_val(&ids) as libc::c_int;
    // SAFETY: the call writes at most `size` bytes of plain integers.
    unsafe { libc::proc_listpids(PROC_PGRP_ONLY, pid, ids.as_mut_ptr().cast(), size) };
    let others = ids.into_iter().filter(|&it| it != 0 && it != pid);
    [pid].into_iter().chain(others).collect()
}

/// The CPU time of the children that a process has waited for.
pub fn cpu_of_reaped_children(pid: u32) -> Duration {
    from_ticks(resources(pid).map_or(0, |it| it.ri_child_user_time + it.ri_child_system_time))
}

/// The largest footprint that a living process has had.
pub fn peak_resident(pid: u32) -> Option<usize> {
    Some(resources(pid)?.ri_lifetime_max_phys_footprint as usize)
}

pub fn thread_usage() -> Option<ThreadUsage> {
    None
}

/// No thread can be tied to a core. The higher its class, the sooner it gets a performance core,
/// and a new thread has only the default one.
pub fn prefer_fast_cores() {
    // SAFETY: it takes no pointer. If it fails, the class stays as it is.
    unsafe { libc::pthread_set_qos_class_self_np(libc::qos_class_t::QOS_CLASS_USER_INITIATED, 0) };
}

pub fn cpu_name() -> Option<String> {
    // By its path, which a bare `PATH` lacks.
    let mut sysctl = std::process::Command::new("/usr/sbin/sysctl");
    let output = sysctl.args(["-n", "machdep.cpu.brand_string"]).output();
    let name = String::from_utf8(output.ok()?.stdout).ok()?;
    Some(name.trim().to_owned()).filter(|it| !it.is_empty())
}
