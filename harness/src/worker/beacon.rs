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
    /// The contender with this index, where it changed the input that all share. That is a fault
    /// of the problem, since it leaves no verdict to be trusted.
    Meddler(usize),
}

impl Party {
    fn encode(self) -> u32 {
        match self {
            Self::Harness => 0,
            Self::Generator => 1,
            Self::Checker => 2,
            Self::Describer => 3,
            Self::Condition(index) => 4 + 2 * index as u32,
            Self::Contender(index) | Self::Meddler(index) => 5 + 2 * index as u32,
        }
    }

    fn decode(word: u32) -> Self {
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

/// One party's code, running without a break.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stretch {
    pub party: Party,
    /// Tells it from the same party's stretches before and after.
    number: u32,
}

/// All zeros is a valid value: the harness, before any call.
#[derive(Default)]
#[repr(C)]
pub(super) struct Words {
    /// One word, so that a watcher never charges one stretch's time to the next one's party.
    stretch: AtomicU64,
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
        let outer = self.stretch().party;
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

    pub(super) fn stretch(&self) -> Stretch {
        let word = self.0.stretch.load(Relaxed);
        Stretch {
            party: Party::decode(word as u32),
            number: (word >> 32) as u32,
        }
    }

    fn enter(&self, party: Party) {
        let number = self.stretch().number.wrapping_add(1);
        let word = u64::from(number) << 32 | u64::from(party.encode());
        self.0.stretch.store(word, Relaxed);
    }
}
