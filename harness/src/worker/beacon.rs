//! A few words of shared memory that say what a worker is doing. They outlive its crash.

use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use super::panics;

/// Whose code is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Party {
    Harness,
    Generator,
    /// The checker, or the function that compares outputs.
    Checker,
    /// A `Debug` implementation, a cost or a picture.
    Describer,
    /// The `accepts` condition of the contender with this index.
    Condition(usize),
    Contender(usize),
}

impl Party {
    fn encode(self) -> u64 {
        match self {
            Self::Harness => 0,
            Self::Generator => 1,
            Self::Checker => 2,
            Self::Describer => 3,
            Self::Condition(index) => 4 + 2 * index as u64,
            Self::Contender(index) => 5 + 2 * index as u64,
        }
    }

    fn decode(word: u64) -> Self {
        match word as usize {
            0 => Self::Harness,
            1 => Self::Generator,
            2 => Self::Checker,
            3 => Self::Describer,
            word if word % 2 == 0 => Self::Condition((word - 4) / 2),
            word => Self::Contender((word - 5) / 2),
        }
    }
}

/// All zeros is a valid value: the harness, before any step.
#[derive(Default)]
#[repr(C)]
pub(super) struct Words {
    party: AtomicU64,
    /// Counts changes of party. While it stands still, one stretch of code is running.
    step: AtomicU64,
    case: AtomicU64,
}

pub(crate) struct Beacon(Box<dyn Deref<Target = Words>>);

impl Beacon {
    pub(super) fn new(words: impl Deref<Target = Words> + 'static) -> Self {
        Self(Box::new(words))
    }

    /// A beacon that no other process watches.
    pub fn private() -> Self {
        Self::new(Box::<Words>::default())
    }

    /// Runs `code` in `party`'s name and under its time limit. A panic becomes its message.
    pub fn guard<T>(&self, party: Party, code: impl FnOnce() -> T) -> Result<T, String> {
        let outer = self.party();
        self.enter(party);
        let result = panics::catch(code);
        self.enter(outer);
        result
    }

    /// Leaves a number that a [`Death`](super::Death) reports back.
    pub fn set_case(&self, case: u64) {
        self.0.case.store(case, Relaxed);
    }

    pub fn case(&self) -> u64 {
        self.0.case.load(Relaxed)
    }

    pub(super) fn party(&self) -> Party {
        Party::decode(self.0.party.load(Relaxed))
    }

    pub(super) fn step(&self) -> u64 {
        self.0.step.load(Relaxed)
    }

    fn enter(&self, party: Party) {
        let words: &Words = &self.0;
        words.party.store(party.encode(), Relaxed);
        words.step.store(words.step.load(Relaxed) + 1, Relaxed);
    }
}
