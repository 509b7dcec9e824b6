//! Deciding that a worker has passed its time or memory limit.

use std::time::{Duration, Instant};

use super::epitaph::amount;
use super::usage;
use crate::results::Verdict;
use crate::worker::beacon::Stretch;
use crate::worker::{Allowance, Beacon, Death, Party};

/// Looks further apart than this mean that we were suspended or starved ourselves.
const LONGEST_GAP: Duration = Duration::from_millis(50);

/// What the executable and its stack keep resident, on top of the limit.
const RESIDENT_SLACK: usize = 64 << 20;

/// A call that has taken less memory than this is not running away.
const RUNAWAY_BYTES: usize = 8 << 20;

pub struct Watchdog {
    pid: u32,
    allowance: Allowance,
    last: Option<Look>,
    /// The time that the current stretch of code has to answer for.
    charged: Duration,
    /// The memory that was resident when that stretch was first seen.
    resident_before: usize,
    /// The time that had been charged when the resident memory last rose.
    grew_at: Duration,
}

struct Look {
    stretch: Stretch,
    at: Instant,
    cpu: Duration,
    resident: usize,
}

impl Watchdog {
    pub fn new(pid: u32, allowance: Allowance) -> Self {
        Self {
            pid,
            allowance,
            last: None,
            charged: Duration::ZERO,
            resident_before: 0,
            grew_at: Duration::ZERO,
        }
    }

    /// Looks at the worker, and passes sentence if it is over a limit.
    pub fn look(&mut self, beacon: &Beacon) -> Option<Death> {
        let (stretch, case) = (beacon.stretch(), beacon.case());
        let party = stretch.party;
        let usage = usage::of(self.pid);
        let resident = usage.map_or(0, |usage| usage.resident_bytes);
        let now = Look {
            stretch,
            at: Instant::now(),
            cpu: usage.map_or(Duration::ZERO, |usage| usage.cpu),
            resident,
        };
        match &self.last {
            Some(last) if last.stretch == stretch => {
                let elapsed = (now.at - last.at).min(LONGEST_GAP);
                // A worker that wants a core answers only for the time it had one, so that a busy
                // machine is no timeout. One that sleeps or is deadlocked answers for all of it.
                self.charged += match usage.is_some() && usage::wants_a_core(self.pid) {
                    true => now.cpu.saturating_sub(last.cpu).min(elapsed),
                    false => elapsed,
                };
                if resident > last.resident {
                    self.grew_at = self.charged;
                }
            }
            _ => {
                *self = Self {
                    resident_before: resident,
                    ..Self::new(self.pid, self.allowance)
                }
            }
        }
        self.last = Some(now);

        let Allowance {
            call,
            setup,
            memory_bytes,
        } = self.allowance;
        let limit = if let Party::Contender(_) = party {
            call
        } else {
            setup
        };
        let taken = resident.saturating_sub(self.resident_before);
        let was_growing = taken >= RUNAWAY_BYTES && self.grew_at > limit / 4 * 3;
        let (verdict, detail) = if self.charged > limit {
            let growth = if was_growing {
                format!(", and had taken {} MiB and rising", taken >> 20)
            } else {
                String::new()
            };
            (
                Verdict::Timeout,
                format!("was still running after {limit:?}{growth}"),
            )
        } else if resident > memory_bytes.saturating_add(RESIDENT_SLACK) {
            (
                Verdict::OutOfMemory,
                format!("used more than {} of memory", amount(memory_bytes)),
            )
        } else {
            return None;
        };
        Some(Death {
            verdict,
            detail,
            party,
            case,
            was_growing,
        })
    }
}
