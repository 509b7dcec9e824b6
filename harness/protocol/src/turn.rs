//! What a timed contender is asked to do, and what comes back.

use std::ops::{AddAssign, Range};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Case, Recipe, derive_seed};

/// The inputs that are measured at a point, without end. Each has a place among them.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Draws {
    pub shape: usize,
    pub size: usize,
    pub seed: u64,
}

impl Draws {
    pub fn case(self, place: u64) -> Case {
        let recipe = Recipe::Uniform(derive_seed(self.seed, place));
        Case::new(self.shape, self.size, recipe)
    }
}

/// What a turn makes its calls on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Inputs {
    Drawn(Draws, Range<u64>),
    Listed(Vec<Case>),
    /// The one input of the turn before, so many more times.
    Again(usize),
}

impl Inputs {
    /// Those that have to be made.
    pub fn cases(&self) -> Box<dyn Iterator<Item = Case> + '_> {
        match self {
            Self::Drawn(draws, places) => Box::new(places.clone().map(|it| draws.case(it))),
            Self::Listed(cases) => Box::new(cases.iter().cloned()),
            Self::Again(_) => Box::new(std::iter::empty()),
        }
    }
}

/// A contender's calls between two of its rivals' turns.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Turn {
    pub contender: usize,
    pub inputs: Inputs,
    /// The most inputs that are prepared, or set up, at once.
    pub block: usize,
    /// Whether each input is met again after its first call.
    pub repeats: bool,
    /// Where to run. Cores differ in speed, and in what their neighbours do.
    pub core: Option<usize>,
}

/// What some turns measured. Each time is in nanoseconds, summed over the inputs.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Lap {
    /// An input that is held counts once for each call.
    pub inputs: u64,
    /// Those that `ns` rests on.
    pub calls: u64,
    /// That of a call, which is a later one if the turn repeats.
    pub ns: f64,
    /// How far the clock may have put that off.
    pub error_ns: f64,
    pub first_ns: f64,
    pub setup_ns: f64,
    /// The time of the whole turn, with all that is off the clock.
    pub took: Duration,
    /// Whether any of it is by the wall clock, and may hold time that other processes took.
    pub is_by_wall: bool,
    /// It ended early, before a leak could make a call run out of memory.
    pub has_kept_memory: bool,
    /// Where it ended.
    pub core: Option<usize>,
}

impl Lap {
    /// The mean time of a call, of a first call and of a set-up.
    pub fn means(self) -> [f64; 3] {
        [self.ns, self.first_ns, self.setup_ns].map(|it| it / self.inputs as f64)
    }

    /// The nanoseconds that an input took, with all that is off the clock.
    pub fn pace(self) -> f64 {
        self.took.as_nanos() as f64 / self.inputs.max(1) as f64
    }
}

impl AddAssign for Lap {
    fn add_assign(&mut self, later: Self) {
        *self = Self {
            inputs: self.inputs + later.inputs,
            calls: self.calls + later.calls,
            ns: self.ns + later.ns,
            error_ns: self.error_ns + later.error_ns,
            first_ns: self.first_ns + later.first_ns,
            setup_ns: self.setup_ns + later.setup_ns,
            took: self.took + later.took,
            is_by_wall: self.is_by_wall || later.is_by_wall,
            ..later
        };
    }
}

/// Calls that go round a pool from its first input, until either bound is met. There is one at least.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Repeat {
    pub contender: usize,
    pub time: Duration,
    pub calls: usize,
    /// The most calls that are prepared, or whose outputs are held, at once.
    pub block: usize,
    /// How many further calls are prepared with each block, and never made.
    pub only_prepared: usize,
}

impl Repeat {
    pub fn new(contender: usize, time: Duration, block: usize) -> Self {
        Self {
            contender,
            time,
            calls: usize::MAX,
            block,
            only_prepared: 0,
        }
    }
}

/// How the outputs for a pool are judged.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Judging {
    /// The contender that is taken to be right where two outputs differ.
    pub standard: usize,
    /// How many outputs there is memory for.
    pub most_held: usize,
}

/// A contender for criterion to time.
#[derive(Clone, Serialize, Deserialize)]
pub struct CriterionJob {
    pub contender: usize,
    /// Drawn ones are each met once, and listed ones in turn.
    pub inputs: Inputs,
    /// The nanoseconds of a call, and of that with all that is off the clock.
    pub ns: [f64; 2],
}

impl CriterionJob {
    /// The inputs that a failure of its may have been on.
    pub fn suspects(&self, failure: &crate::Failure) -> Vec<Case> {
        match self.inputs {
            Inputs::Drawn(draws, _) if !failure.inputs.is_empty() => failure
                .inputs
                .clone()
                .map(|it| draws.case(it as u64))
                .collect(),
            Inputs::Drawn(draws, _) => vec![draws.case(0)],
            _ => self.inputs.cases().collect(),
        }
    }
}
