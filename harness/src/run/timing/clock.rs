//! The time that a piece of work takes, without the clock's own.
//!
//! On Linux, a short call's block is dropped if another process took its core, and a long call is
//! charged its thread's CPU time. That is not done for a contender that sleeps or has other threads
//! work for it. A reading may be off by one step of the clock, and by two if it is under eight
//! steps.

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::sorting::Sort;
use crate::sys::{self, ThreadUsage};

/// No reading is shorter, so that every ratio exists.
const SHORTEST: Duration = Duration::from_nanos(1);

/// The CPU time that a process may seem to have beyond its only thread's, as they are read apart.
const SKEW: Duration = Duration::from_micros(100);

/// What the clock reads for no work at all.
static OVERHEAD: LazyLock<Duration> = LazyLock::new(|| {
    let mut readings = [(); 255].map(|()| read(&mut || {}));
    readings.order();
    readings[readings.len() / 2]
});

/// The shortest time that the clock is seen to move on by.
static STEP: LazyLock<Duration> = LazyLock::new(|| {
    let step = |_| {
        let start = Instant::now();
        std::iter::repeat_with(|| start.elapsed()).find(|step| !step.is_zero())
    };
    (0..15).filter_map(step).min().unwrap_or(SHORTEST)
});

/// How many nanoseconds the mean of so many `readings` may be off by.
pub(super) fn error_ns(mean: Duration, readings: usize) -> f64 {
    error_of(*STEP, mean, readings)
}

fn error_of(step: Duration, mean: Duration, readings: usize) -> f64 {
    // Rounding evens out. But a processor hides short work behind the clock's own, every time.
    let hidden = f64::from(u8::from(mean < 8 * step));
    step.as_nanos() as f64 * (hidden + (readings as f64).sqrt().recip())
}

/// The time that passes during `work`.
pub(super) fn wall(work: &mut dyn FnMut()) -> Duration {
    let overhead = *OVERHEAD;
    read(work).saturating_sub(overhead).max(SHORTEST)
}

/// As [`wall`], less any time for which another process had this thread's core. It costs system
/// calls, so it is for work that is too long to fit between two preemptions.
pub(super) fn steady(work: &mut dyn FnMut()) -> Duration {
    let before = sys::thread_usage();
    let wall = wall(work);
    cpu_if_preempted(before).map_or(wall, |cpu| cpu.clamp(SHORTEST, wall))
}

/// The thread's CPU time since `before`, if it has been preempted. Only Linux can tell.
pub(super) fn cpu_if_preempted(before: Option<ThreadUsage>) -> Option<Duration> {
    cpu_if_only_preempted(before?, sys::thread_usage()?)
}

/// A thread that slept, or had other threads work for it, answers for the wall time.
fn cpu_if_only_preempted(before: ThreadUsage, after: ThreadUsage) -> Option<Duration> {
    let own = after.thread_cpu.checked_sub(before.thread_cpu)?;
    let all = after.process_cpu.checked_sub(before.process_cpu)?;
    let worked_alone = after.waits == before.waits && all <= own.mul_f64(1.05) + SKEW;
    (worked_alone && after.preemptions > before.preemptions).then_some(own)
}

#[inline(never)]
fn read(work: &mut dyn FnMut()) -> Duration {
    // A long `prepare` leaves the clock's own code and data out of the cache.
    black_box(Instant::now().elapsed());
    let start = Instant::now();
    black_box(work)();
    start.elapsed()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn usage(thread_ms: u64, process_ms: u64, waits: u64, preemptions: u64) -> ThreadUsage {
        ThreadUsage {
            thread_cpu: Duration::from_millis(thread_ms),
            process_cpu: Duration::from_millis(process_ms),
            waits,
            preemptions,
            page_faults: 0,
        }
    }

    #[test]
    fn more_readings_mend_rounding_but_not_a_time_near_the_step() {
        let error =
            |ns, readings| error_of(Duration::from_nanos(40), Duration::from_nanos(ns), readings);
        assert_eq!([error(1_000, 1), error(1_000, 100)], [40.0, 4.0]);
        assert_eq!(error(100, 100), 44.0);
    }

    #[test]
    fn cpu_time_stands_in_only_for_a_lone_thread_that_was_preempted() {
        let since_start = |after| cpu_if_only_preempted(usage(5, 7, 1, 1), after);
        let lone = since_start(usage(15, 17, 1, 3));
        assert_eq!(lone, Some(Duration::from_millis(10)));
        assert_eq!(since_start(usage(15, 17, 1, 1)), None, "never preempted");
        assert_eq!(since_start(usage(15, 17, 2, 3)), None, "it slept");
        assert_eq!(since_start(usage(15, 27, 1, 3)), None, "it had help");
    }
}
