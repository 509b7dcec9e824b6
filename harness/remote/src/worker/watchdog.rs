//! Seeing that a worker has passed its time or memory limit.

use std::time::{Duration, Instant};

use protocol::activity::{self, Activity};
use protocol::text::amount;
use protocol::{Failure, Limits, Party, Verdict};

/// Looks further apart than this mean that we were suspended or starved ourselves.
const LONGEST_GAP: Duration = Duration::from_millis(50);

/// What the executable and its stack keep resident, on top of the limit.
const RESIDENT_SLACK: usize = 64 << 20;

/// A call that has taken less memory than this is not running away.
const RUNAWAY_BYTES: usize = 8 << 20;

/// Watches one party's code for as long as it runs without a break.
#[derive(Default)]
pub(super) struct Watchdog {
    /// At the last look: the activity's stamp, the time, the CPU time and the resident bytes.
    last: Option<(u64, Instant, Duration, usize)>,
    /// The time that the code has to answer for.
    charged: Duration,
    /// The memory that was resident when it was first seen.
    resident_before: usize,
    /// The time that had been charged when the resident memory last rose.
    grew_at: Duration,
}

impl Watchdog {
    /// Looks at the worker, and gives its failure if it is over one of `limits`. The memory that
    /// it names is what the problem `declared`.
    pub fn look(
        &mut self,
        pid: u32,
        activity: &Activity,
        limits: Limits,
        declared: Limits,
    ) -> Option<Failure> {
        let (stamp, usage, now) = (activity.stamp(), sys::usage(pid), Instant::now());
        let (cpu, resident) = usage.unwrap_or_default();
        match self.last.replace((stamp, now, cpu, resident)) {
            Some((same, then, cpu_then, resident_then)) if same == stamp => {
                let elapsed = (now - then).min(LONGEST_GAP);
                // A worker that wants a core answers only for the time it had one, so that a busy
                // machine is no timeout. One that sleeps or is deadlocked answers for all of it.
                let on_core = cpu.saturating_sub(cpu_then).min(elapsed);
                // Asking costs enough to disturb a time, on Windows above all.
                let was_busy = on_core > elapsed * 9 / 10;
                self.charged += match was_busy || (usage.is_some() && sys::is_runnable(pid)) {
                    true => on_core,
                    false => elapsed,
                };
                if resident > resident_then {
                    self.grew_at = self.charged;
                }
            }
            _ => {
                (self.charged, self.grew_at) = Default::default();
                self.resident_before = resident;
            }
        }

        let party = activity::party(stamp);
        let limit = match party {
            Party::Contender(_) => limits.time,
            _ => limits.setup_time,
        };
        let taken = resident.saturating_sub(self.resident_before);
        let was_growing = taken >= RUNAWAY_BYTES && self.grew_at > limit / 4 * 3;
        let (verdict, detail) = if self.charged > limit {
            let growth =
                was_growing.then(|| format!(", and had taken {} MiB and rising", taken >> 20));
            let detail = format!(
                "was still running after {limit:?}{}",
                growth.unwrap_or_default()
            );
            (Verdict::Timeout, detail)
        } else if resident > limits.memory_bytes.saturating_add(RESIDENT_SLACK) {
            let detail = format!("used more than {} of memory", amount(declared.memory_bytes));
            (Verdict::OutOfMemory, detail)
        } else {
            return None;
        };
        Some(Failure {
            was_growing,
            ..activity.failure(party, verdict, &detail)
        })
    }
}
