//! The time that a piece of work takes, without the clock's own.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// No reading is shorter, so that every ratio exists.
const SHORTEST: Duration = Duration::from_nanos(1);

/// The CPU time that the worker's other thread may take, when it wakes to look for its parent.
const HOUSEKEEPING: Duration = Duration::from_micros(100);

#[derive(Clone, Copy)]
pub(super) struct Clock {
    /// What it reads for no work at all.
    overhead: Duration,
}

impl Clock {
    pub fn new() -> Self {
        let mut readings: Vec<_> = (0..255).map(|_| read(&mut || {})).collect();
        readings.sort_unstable();
        Self {
            overhead: readings[readings.len() / 2],
        }
    }

    /// The time that passes during `work`.
    pub fn wall(self, work: &mut dyn FnMut()) -> Duration {
        read(work).saturating_sub(self.overhead).max(SHORTEST)
    }

    /// As [`wall`](Self::wall), less any time for which another process had this thread's core.
    /// It costs system calls, so it is for work that is too long to fit between two preemptions.
    pub fn steady(self, work: &mut dyn FnMut()) -> Duration {
        let watch = Watch::start();
        let wall = self.wall(work);
        (watch.cpu_if_preempted()).map_or(wall, |cpu| cpu.clamp(SHORTEST, wall))
    }
}

/// Notices when another process takes this thread's core. It can only on Linux.
pub(super) struct Watch(Option<Usage>);

impl Watch {
    pub fn start() -> Self {
        Self(Usage::now())
    }

    /// The thread's CPU time since the start, if it has been preempted.
    pub fn cpu_if_preempted(&self) -> Option<Duration> {
        Usage::now()?.unhindered_since(self.0?)
    }
}

#[inline(never)]
fn read(work: &mut dyn FnMut()) -> Duration {
    // A long `prepare` leaves the clock's own code and data out of the cache.
    black_box(Instant::now().elapsed());
    let start = Instant::now();
    black_box(work)();
    start.elapsed()
}

/// What the scheduler knows of this thread.
#[derive(Clone, Copy)]
struct Usage {
    thread_cpu: Duration,
    process_cpu: Duration,
    waits: u64,
    preemptions: u64,
}

impl Usage {
    /// The thread's CPU time, if it was preempted and that is all that kept it from running. One
    /// that slept, or had other threads work for it, answers for the wall time.
    fn unhindered_since(self, before: Self) -> Option<Duration> {
        let own = self.thread_cpu.checked_sub(before.thread_cpu)?;
        let all = self.process_cpu.checked_sub(before.process_cpu)?;
        let worked_alone = self.waits == before.waits && all <= own.mul_f64(1.05) + HOUSEKEEPING;
        (worked_alone && self.preemptions > before.preemptions).then_some(own)
    }

    #[cfg(target_os = "linux")]
    fn now() -> Option<Self> {
        let cpu = |clock| {
            // SAFETY: a timespec is plain integers, and the pointer is to a live value.
            let time = unsafe {
                let mut time: libc::timespec = std::mem::zeroed();
                (libc::clock_gettime(clock, &mut time) == 0).then_some(time)?
            };
            Some(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
        };
        // SAFETY: likewise for an rusage.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            (libc::getrusage(libc::RUSAGE_THREAD, &mut usage) == 0).then_some(usage)?
        };
        Some(Self {
            thread_cpu: cpu(libc::CLOCK_THREAD_CPUTIME_ID)?,
            process_cpu: cpu(libc::CLOCK_PROCESS_CPUTIME_ID)?,
            waits: usage.ru_nvcsw as u64,
            preemptions: usage.ru_nivcsw as u64,
        })
    }

    #[cfg(not(target_os = "linux"))]
    fn now() -> Option<Self> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn usage(thread_ms: u64, process_ms: u64, waits: u64, preemptions: u64) -> Usage {
        Usage {
            thread_cpu: Duration::from_millis(thread_ms),
            process_cpu: Duration::from_millis(process_ms),
            waits,
            preemptions,
        }
    }

    #[test]
    fn cpu_time_stands_in_only_for_a_lone_thread_that_was_preempted() {
        let since_start = |after: Usage| after.unhindered_since(usage(5, 7, 1, 1));
        let lone = since_start(usage(15, 17, 1, 3));
        assert_eq!(lone, Some(Duration::from_millis(10)));
        assert_eq!(since_start(usage(15, 17, 1, 1)), None, "never preempted");
        assert_eq!(since_start(usage(15, 17, 2, 3)), None, "it slept");
        assert_eq!(since_start(usage(15, 27, 1, 3)), None, "it had help");
    }
}
