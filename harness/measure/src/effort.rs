//! How much work a point gets.

use std::time::Duration;

/// A longer call is too slow to time, unless the problem has raised its time limit.
const CALL_LIMIT: Duration = Duration::from_secs(1);

/// The calls that a slow contender makes at a point, with all of its warming up.
const CALLS_AT_A_POINT: u32 = 25;

/// What a step of a run has to work with.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    pub quick: bool,
    /// Its part of the budget. Without a budget, all the time in the world.
    pub share: Duration,
    /// All that is left of the budget.
    pub left: Duration,
}

impl Effort {
    /// The longest call that is timed, for a problem with this time limit.
    pub(super) fn call_limit(self, time_limit: Duration) -> Duration {
        let usual = CALL_LIMIT.max(time_limit / 3).min(time_limit);
        usual.min((self.share / CALLS_AT_A_POINT).max(Duration::from_millis(1)))
    }

    /// How long a contender's first call may take, which may have tables to build.
    pub(super) fn first_call_limit(self, time_limit: Duration) -> Duration {
        time_limit.min((self.share / 3).max(Duration::from_millis(50)))
    }

    /// How many inputs to verify, if calling everyone on one takes this long.
    pub(super) fn verified_inputs(self, calls: Duration) -> usize {
        let usual = Duration::from_millis(if self.quick { 50 } else { 250 });
        // A case also has to be generated, sent and compared.
        let case = calls + Duration::from_micros(10);
        (usual.min(self.share / 8).div_duration_f64(case) as usize).max(1)
    }

    /// One of so many contenders leaves the rounds once it has had this long.
    pub(super) fn time_each(self, contenders: usize) -> Duration {
        let usual = Duration::from_millis(if self.quick { 300 } else { 2_000 });
        usual.min(self.share / (2 * contenders.max(1) as u32))
    }
}
