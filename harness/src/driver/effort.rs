//! How much work each step of a run gets, and how long that is expected to take.

use std::time::Duration;

use crate::analysis::rounds_needed;
use crate::check::DEFAULT_CASES;
use crate::measure::Schedule;

/// A longer call is too slow to time, unless the problem has raised its time limit.
const CALL_LIMIT: Duration = Duration::from_secs(1);

/// The calls that a slow contender makes at a point, with all of its warming up.
const CALLS_AT_A_POINT: u32 = 25;

/// A step of a run.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Check,
    Timing { size: usize, contenders: usize },
    Crossovers,
    Instructions { size: usize, contenders: usize },
    Criterion { size: usize, contenders: usize },
}

impl Step {
    /// A guess at its seconds. Only the proportions matter: the run finds its own pace.
    pub fn weight(self, quick: bool) -> f64 {
        let bulk = |size: usize| (size as f64 / 100_000.0).min(1.0);
        let haste = if quick { 0.4 } else { 1.0 };
        match self {
            Self::Check => 1.5 * haste,
            Self::Timing { size, contenders } => contenders as f64 * (0.15 * haste + bulk(size)),
            Self::Crossovers => 0.5 * haste,
            Self::Instructions { size, contenders } => {
                0.5 + contenders as f64 * (0.05 + 0.5 * bulk(size))
            }
            Self::Criterion { size, contenders } => contenders as f64 * (0.2 + 0.4 * bulk(size)),
        }
    }

    /// Whether the ranking needs it. The other steps get only what a budget has left over.
    pub fn is_essential(self) -> bool {
        !matches!(self, Self::Instructions { .. } | Self::Criterion { .. })
    }
}

/// What a step has to work with.
#[derive(Clone, Copy, Debug)]
pub(super) struct Effort {
    pub quick: bool,
    /// Its part of the budget. Without a budget, all the time in the world.
    pub share: Duration,
}

impl Effort {
    /// The cases of a check, if it cannot have the usual number.
    pub fn fewer_cases(self) -> Option<u64> {
        let affordable = self.share.as_secs_f64() / Step::Check.weight(false);
        let part = affordable.clamp(0.02, if self.quick { 0.25 } else { 1.0 });
        (part < 1.0).then(|| (DEFAULT_CASES as f64 * part).ceil() as u64)
    }

    /// The longest call that is timed, for a problem with this time limit.
    pub fn call_limit(self, time_limit: Duration) -> Duration {
        let usual = CALL_LIMIT.max(time_limit / 3).min(time_limit);
        usual.min((self.share / CALLS_AT_A_POINT).max(Duration::from_millis(1)))
    }

    /// How long a contender's first call may take, which may have tables to build.
    pub fn first_call_limit(self, time_limit: Duration) -> Duration {
        time_limit.min((self.share / 3).max(Duration::from_millis(50)))
    }

    /// How many inputs to verify, if calling everyone on one takes this long.
    pub fn verified_inputs(self, calls: Duration) -> usize {
        let usual = Duration::from_millis(if self.quick { 50 } else { 250 });
        // A case also has to be generated, sent and compared.
        let case = calls + Duration::from_micros(10);
        (usual.min(self.share / 8).div_duration_f64(case) as usize).max(1)
    }

    pub fn schedule(self, contenders: usize) -> Schedule {
        let (most_rounds, time_each, workers) = match self.quick {
            true => (45, Duration::from_millis(300), 3),
            false => (100, Duration::from_secs(2), 5),
        };
        Schedule {
            fewest_rounds: rounds_needed(contenders),
            most_rounds,
            time_each: time_each.min(self.share / (2 * contenders.max(1) as u32)),
            workers,
        }
    }
}
