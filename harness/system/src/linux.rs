//! Linux, where most is read from `/proc`.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs, io, mem};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::time::{ClockId, clock_gettime};

use super::{Channel, ThreadUsage};

pub const HAS_WORKERS: bool = !cfg!(miri);
/// Whether executables are ELF files, whose sections lld can shuffle.
pub const LINKS_ELF: bool = true;
pub const OPENER: &str = "xdg-open";

/// This very executable, even if a build has replaced its file since we started.
pub fn executable() -> io::Result<PathBuf> {
    let path = env::current_exe()?;
    let by_id = format!("/proc/{}/exe", std::process::id());
    Ok(if path.exists() { path } else { by_id.into() })
}

/// Returns when the other end of `channel` is gone. It never wakes before, so it adds nothing to
/// a time or to a count of instructions.
pub fn wait_for_parent_to_end(channel: &Channel) {
    let mut hangup = [PollFd::new(channel, PollFlags::empty())];
    while poll(&mut hangup, None) == Err(rustix::io::Errno::INTR) {}
}

/// The CPU time of all of a process's threads, and its resident bytes.
pub fn usage(pid: u32) -> Option<(Duration, usize)> {
    let mut clock = 0;
    // SAFETY: a timespec is plain integers, and both pointers are to live values.
    let time = unsafe {
        let mut time: libc::timespec = mem::zeroed();
        let is_read = libc::clock_getcpuclockid(pid as libc::pid_t, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0;
        is_read.then_some(time)?
    };
    let cpu = Duration::new(time.tv_sec as u64, time.tv_nsec as u32);
    Some((cpu, statm_bytes(pid, 1)?))
}

/// Whether any thread is running, ready to run, or waiting for the disk.
pub fn is_runnable(pid: u32) -> bool {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter();
    (threads.flatten().flatten())
        .filter_map(|thread| fs::read_to_string(thread.path().join("stat")).ok())
        .any(|stat| (stat.rsplit_once(") ")).is_some_and(|(_, rest)| rest.starts_with(['R', 'D'])))
}

/// A process, and all that it has started, as far as their parents live.
pub fn with_descendants(pid: u32) -> Vec<u32> {
    let (mut all, mut next) = (vec![pid], 0);
    while let Some(pid) = all.get(next) {
        let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter();
        for thread in threads.flatten().flatten() {
            let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            all.extend(children.split_whitespace().flat_map(str::parse::<u32>));
        }
        next += 1;
    }
    all
}

/// The CPU time of the children that a process has waited for.
pub fn cpu_of_reaped_children(pid: u32) -> Duration {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    // They are `cutime` and `cstime`, the 16th and 17th fields. The name is the second.
    let fields = stat.rsplit(") ").next().unwrap_or_default().split(' ');
    let ticks: u64 = fields.skip(13).take(2).flat_map(str::parse::<u64>).sum();
    Duration::from_secs(ticks) / rustix::param::clock_ticks_per_second() as u32
}

/// The most that a living process has had resident.
pub fn peak_resident(pid: u32) -> Option<usize> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let line = status.lines().find_map(|it| it.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<usize>().ok()? << 10)
}

/// The writable memory that this process has mapped.
pub fn own_data_bytes() -> Option<usize> {
    statm_bytes(std::process::id(), 5)
}

fn statm_bytes(pid: u32, field: usize) -> Option<usize> {
    let statm = fs::read_to_string(format!("/proc/{pid}/statm")).ok()?;
    let pages: usize = statm.split_whitespace().nth(field)?.parse().ok()?;
    Some(pages * rustix::param::page_size())
}

pub fn thread_usage() -> Option<ThreadUsage> {
    // SAFETY: an rusage is plain integers, and the pointer is to a live value.
    let usage = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        (libc::getrusage(libc::RUSAGE_THREAD, &mut usage) == 0).then_some(usage)?
    };
    Some(ThreadUsage {
        thread_cpu: clock_gettime(ClockId::ThreadCPUTime).try_into().ok()?,
        process_cpu: clock_gettime(ClockId::ProcessCPUTime).try_into().ok()?,
        waits: usage.ru_nvcsw as u64,
    })
}

/// Linux gives a busy thread a fast core unasked.
pub fn prefer_fast_cores() {}

pub fn cpu_name() -> Option<String> {
    cpu_in(&fs::read_to_string("/proc/cpuinfo").ok()?)
}

/// With the model's numbers, because a virtual machine may give many generations one name.
fn cpu_in(cpuinfo: &str) -> Option<String> {
    let field = |key: &str| {
        let mut fields = cpuinfo.lines().filter_map(|line| line.split_once(':'));
        Some(fields.find(|(name, _)| name.trim() == key)?.1.trim())
    };
    match (field("model name"), field("cpu family").zip(field("model"))) {
        (Some(name), Some((family, model))) => {
            Some(format!("{name} (family {family}, model {model})"))
        }
        (Some(name), None) => Some(name.to_owned()),
        (None, _) => {
            let (maker, part) = field("CPU implementer").zip(field("CPU part"))?;
            Some(format!("Arm (implementer {maker}, part {part})"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn processors_are_told_apart_by_their_numbers() {
        let x86 = "cpu family\t: 26\nmodel\t\t: 2\nmodel name\t: AMD EPYC\n";
        assert_eq!(cpu_in(x86).unwrap(), "AMD EPYC (family 26, model 2)");
        let arm = "CPU implementer\t: 0x41\nCPU part\t: 0xd49\n";
        assert_eq!(cpu_in(arm).unwrap(), "Arm (implementer 0x41, part 0xd49)");
    }
}
