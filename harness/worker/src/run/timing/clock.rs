//! The time that a piece of work takes, without the clock's own.
//!
//! On Linux, work is charged no more than its thread's CPU time, which leaves out whatever other
//! processes took. That is not done for work that sleeps, or has other threads work for it.

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use sys::ThreadUsage;

/// No reading is shorter, so that every ratio exists.
const SHORTEST: Duration = Duration::from_nanos(1);

/// The CPU time that a process may seem to have beyond its only thread's, as they are read apart.
const SKEW: Duration = Duration::from_micros(100);

/// What the clock reads for no work at all.
pub(super) static OVERHEAD: LazyLock<Duration> = LazyLock::new(|| {
    let mut readings = [(); 255].map(|()| read(&mut || {}));
    readings.sort_unstable();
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

/// How far a reading may be off, in a way that more readings do not even out: a processor hides short
/// work behind the clock's own, every time.
pub(super) fn error(reading: Duration) -> Duration {
    *STEP * u32::from(reading < 8 * *STEP)
}

/// The time that passes during `work`.
pub(super) fn wall(work: &mut dyn FnMut()) -> Duration {
    let overhead = *OVERHEAD;
    read(work).saturating_sub(overhead).max(SHORTEST)
}

/// As [`wall`], less any time for which this thread's core did something else.
pub(super) fn steady(work: &mut dyn FnMut()) -> Duration {
    let (wall, cpu) = wall_and_cpu(work);
    cpu.unwrap_or(wall)
}

/// Both of those. There is no second where the system cannot tell.
pub(super) fn wall_and_cpu(work: &mut dyn FnMut()) -> (Duration, Option<Duration>) {
    LazyLock::force(&OVERHEAD);
    let before = sys::thread_usage();
    let wall = wall(work);
    let cpu = before.and_then(|before| cpu_if_alone(before, sys::thread_usage()?));
    (wall, cpu.map(|cpu| cpu.clamp(SHORTEST, wall)))
}

/// A thread that slept, or had other threads work for it, answers for the wall time.
fn cpu_if_alone(before: ThreadUsage, after: ThreadUsage) -> Option<Duration> {
    let own = after.thread_cpu.checked_sub(before.thread_cpu)?;
    let all = after.process_cpu.checked_sub(before.process_cpu)?;
    (after.waits == before.waits && all <= own.mul_f64(1.05) + SKEW).then_some(own)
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

    fn usage(thread_ms: u64, process_ms: u64, waits: u64) -> ThreadUsage {
        ThreadUsage {
            thread_cpu: Duration::from_millis(thread_ms),
            process_cpu: Duration::from_millis(process_ms),
            waits,
        }
    }

    #[test]
    fn only_a_reading_near_the_step_is_in_doubt() {
        assert_eq!([error(*STEP), error(100 * *STEP)], [*STEP, Duration::ZERO]);
    }

    #[test]
    fn cpu_time_stands_in_only_for_a_lone_thread() {
        let since_start = |after| cpu_if_alone(usage(5, 7, 1), after);
        let lone = since_start(usage(15, 17, 1));
        assert_eq!(lone, Some(Duration::from_millis(10)));
        assert_eq!(since_start(usage(15, 17, 2)), None, "it slept");
        assert_eq!(since_start(usage(15, 27, 1)), None, "it had help");
    }
}
