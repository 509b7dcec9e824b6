//! What one call may use.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// What one call may use.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub time: Duration,
    /// The time for any code but a contender's, such as a generator's.
    pub setup_time: Duration,
    pub stack_bytes: usize,
    pub memory_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Limits {
    /// The stack is that of a thread that Rust spawns.
    pub const DEFAULT: Self = Self {
        stack_bytes: 2 << 20,
        memory_bytes: 1 << 30,
        ..Self::only_time(Duration::ZERO).with_time(Duration::from_secs(3))
    };

    pub const fn only_time(time: Duration) -> Self {
        Self {
            time,
            setup_time: time,
            stack_bytes: usize::MAX,
            memory_bytes: usize::MAX,
        }
    }

    pub const fn with_time(mut self, time: Duration) -> Self {
        (self.time, self.setup_time) = (time, time.saturating_mul(4));
        self
    }
}
