//! Deciding that a worker has passed its time or memory limit.

use std::time::{Duration, Instant};

use super::epitaph::amount;
use super::usage;
use crate::results::Verdict;
use crate::worker::{Allowance, Beacon, Death, Party};

/// Looks further apart than this mean that we were suspended or starved ourselves.
const LONGEST_GAP: Duration = Duration::from_millis(50);

/// What the executable and its stack keep resident, on top of the limit.
const RESIDENT_SLACK: usize = 64 << 20;

/// How many times its limit a call may take, if it is on course to run out of memory by then.
const GRACE: f64 = 4.0;

pub struct Watchdog {
    pid: u32,
    allowance: Allowance,
    last: Option<Look>,
    /// The time that the current stretch of code has to answer for.
    charged: Duration,
    /// The memory that was resident when that stretch was first seen.
    resident_before: usize,
}

struct Look {
    step: u64,
    at: Instant,
    cpu: Duration,
}

impl Watchdog {
    pub fn new(pid: u32, allowance: Allowance) -> Self {
        Self {
            pid,
            allowance,
            last: None,
            charged: Duration::ZERO,
            resident_before: 0,
        }
    }

    /// Looks at the worker, and passes sentence if it is over a limit.
    pub fn look(&mut self, beacon: &Beacon) -> Option<Death> {
        let (step, party, case) = (beacon.step(), beacon.party(), beacon.case());
        let usage = usage::of(self.pid);
        let resident = usage.map_or(0, |usage| usage.resident_bytes);
        let now = Look {
            step,
            at: Instant::now(),
            cpu: usage.map_or(Duration::ZERO, |usage| usage.cpu),
        };
        match &self.last {
            Some(last) if last.step == step => {
                let elapsed = (now.at - last.at).min(LONGEST_GAP);
                // A worker that wants a core answers only for the time it had one, so that a busy
                // machine is no timeout. One that sleeps or is deadlocked answers for all of it.
                self.charged += match usage.is_some() && usage::wants_a_core(self.pid) {
                    true => now.cpu.saturating_sub(last.cpu).min(elapsed),
                    false => elapsed,
                };
            }
            _ => (self.charged, self.resident_before) = (Duration::ZERO, resident),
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
        // In a debug build, a runaway allocation may need longer than the limit to show what it is.
        // A growing buffer asks for too much when it is half as large as the memory.
        let filled =
            resident.saturating_sub(self.resident_before) as f64 / (memory_bytes / 2) as f64;
        let overtime = self.charged.div_duration_f64(limit);
        let is_filling_up = overtime < GRACE && filled * GRACE > overtime;
        let (verdict, detail) = if self.charged > limit && !is_filling_up {
            (
                Verdict::Timeout,
                format!("was still running after {limit:?}"),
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
        })
    }
}
