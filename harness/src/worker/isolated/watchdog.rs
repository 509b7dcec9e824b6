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

pub struct Watchdog {
    pid: u32,
    allowance: Allowance,
    last: Option<Look>,
    /// The time that the current stretch of code has to answer for.
    charged: Duration,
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
        }
    }

    /// Looks at the worker, and passes sentence if it is over a limit.
    pub fn look(&mut self, beacon: &Beacon) -> Option<Death> {
        let (step, party, case) = (beacon.step(), beacon.party(), beacon.case());
        let usage = usage::of(self.pid);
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
            _ => self.charged = Duration::ZERO,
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
        let (verdict, detail) = if self.charged > limit {
            (
                Verdict::Timeout,
                format!("was still running after {limit:?}"),
            )
        } else if usage?.resident_bytes > memory_bytes.saturating_add(RESIDENT_SLACK) {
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
