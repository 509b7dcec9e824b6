//! The time that a program has to answer for, and the memory that it has.

use std::time::{Duration, Instant};

/// Looks further apart than this mean that we were suspended or starved ourselves.
const LONGEST_GAP: Duration = Duration::from_millis(50);

/// However busy the machine, a program answers for this share of the time that passes.
const LEAST_SHARE: u32 = 10;

/// It charges the time on a core and the time asleep, and not the time spent waiting for a core.
pub(super) struct Stopwatch {
    last_look: Instant,
    passed: Duration,
    asleep: Duration,
    cpu_before: Option<Duration>,
}

pub(super) struct Look {
    pub charged: Duration,
    /// That of the program and of all that it started.
    pub resident_bytes: usize,
    pub is_asleep: bool,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self {
            last_look: Instant::now(),
            passed: Duration::ZERO,
            asleep: Duration::ZERO,
            cpu_before: None,
        }
    }

    /// If the program `was_answered` since the last look, it may be us that it slept for.
    pub fn look(&mut self, id: u32, was_answered: bool) -> Look {
        let (all, now) = (sys::with_descendants(id), Instant::now());
        let elapsed = (now - std::mem::replace(&mut self.last_look, now)).min(LONGEST_GAP);
        let usages = Vec::from_iter(all.iter().filter_map(|&it| sys::usage(it)));
        let reaped = all.iter().map(|&it| sys::cpu_of_reaped_children(it));
        let cpu: Duration = usages.iter().map(|it| it.0).chain(reaped).sum();
        let is_asleep = !was_answered && !all.iter().any(|&it| sys::is_runnable(it));
        self.passed += elapsed;
        if is_asleep || usages.is_empty() {
            self.asleep += elapsed;
        }
        let before = *self.cpu_before.get_or_insert(cpu.saturating_sub(elapsed));
        Look {
            charged: (self.asleep + cpu.saturating_sub(before))
                .clamp(self.passed / LEAST_SHARE, self.passed),
            resident_bytes: usages.iter().map(|it| it.1).sum(),
            is_asleep,
        }
    }
}
