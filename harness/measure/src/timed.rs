//! What is known of a point that is being timed.

use std::time::Duration;

use protocol::{Case, Draws, Repeat, Started};

use super::effort::Effort;

/// How many different inputs a point has.
#[derive(Clone)]
pub(super) enum Variety {
    /// None was seen twice.
    Endless,
    /// Those that differ, and whether they seem to be all that there are.
    Few(Vec<Case>, bool),
    /// With an input of another shape or size to warm up on, if the problem has one.
    One(Option<Case>),
}

/// What a later stage needs to know of a point.
#[derive(Clone)]
pub(super) struct TimedPoint {
    /// Its place in the points.
    pub index: usize,
    pub draws: Draws,
    /// The first of those that all take.
    pub pool: Vec<Case>,
    /// Whether somebody may decline an input.
    pub is_sifted: bool,
    pub variety: Variety,
    /// In the order of their contenders.
    pub timed: Vec<TimedContender>,
    /// How many outputs there is memory to hold.
    pub most_held: usize,
    /// How many inputs a contender with a set-up takes at once.
    pub most_states: usize,
    /// Whether some contender's calls cannot be prepared together.
    pub is_singly: bool,
    pub effort: Effort,
}

/// A contender that is timed at a point.
#[derive(Clone, Copy)]
pub(super) struct TimedContender {
    pub contender: usize,
    /// The time of a call, with its untimed stages.
    pub call: Duration,
    /// Once it has been timed, the nanoseconds of that with the making of its input.
    pub pace: f64,
    pub has_prepare: bool,
    /// The time to make its state for one input.
    pub setup: Duration,
    /// If it is a program.
    pub started: Option<Started>,
}

impl TimedContender {
    pub fn has_setup(self) -> bool {
        !self.setup.is_zero()
    }
}

impl TimedPoint {
    pub fn contenders(&self) -> Vec<usize> {
        self.timed.iter().map(|it| it.contender).collect()
    }

    /// Its shape and size.
    pub fn place(&self) -> (usize, usize) {
        (self.draws.shape, self.draws.size)
    }

    pub fn has_one_input(&self) -> bool {
        matches!(self.variety, Variety::One(_))
    }

    /// So many of its pool's first inputs.
    pub fn some(&self, most: usize) -> Vec<Case> {
        self.pool[..most.min(self.pool.len())].to_vec()
    }

    /// A contender leaves the rounds once it has had this long.
    pub fn time_each(&self) -> Duration {
        self.effort.time_each(self.timed.len())
    }

    /// Calls round its pool for so long.
    pub fn repeat(&self, contender: usize, time: Duration) -> Repeat {
        let most = (self.most_held / 2).max(1);
        Repeat::new(contender, time, if self.is_singly { 1 } else { most })
    }
}
