//! Two words that say whose code is running, and on which inputs. A worker shares them with its
//! parent, so they outlive its crash.

use std::ops::{Deref, Range};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Failure, Party, Stop, panics};
use crate::results::Verdict;

/// The first word holds the party, under a count of its changes. Being one word, it never lets a
/// watcher charge one party's time to the next. The second holds the range of inputs.
pub(super) struct Activity(Box<dyn Deref<Target = [AtomicU64; 2]>>);

impl Activity {
    pub fn new(words: impl Deref<Target = [AtomicU64; 2]> + 'static) -> Self {
        Self(Box::new(words))
    }

    /// One that no other process watches.
    pub fn private() -> Self {
        Self::new(Box::<[AtomicU64; 2]>::default())
    }

    /// Runs `code` in `party`'s name and under its time limit. A panic is its failure.
    pub fn guard<T>(&self, party: Party, code: impl FnOnce() -> T) -> Result<T, Stop> {
        let outer = self.stamp() as u32;
        self.enter(encode(party));
        let result = panics::catch(code);
        self.enter(outer);
        result.map_err(|message| self.failure(party, Verdict::Panic, &message).into())
    }

    pub fn set_inputs(&self, inputs: Range<usize>) {
        self.0[1].store((inputs.start as u64) << 32 | inputs.end as u64, Relaxed);
    }

    /// A failure on the current inputs.
    pub fn failure(&self, party: Party, verdict: Verdict, detail: &str) -> Failure {
        let word = self.0[1].load(Relaxed);
        Failure {
            inputs: (word >> 32) as usize..word as u32 as usize,
            ..Failure::new(party, verdict, detail)
        }
    }

    /// A number that changes whenever some party's code starts or ends.
    pub fn stamp(&self) -> u64 {
        self.0[0].load(Relaxed)
    }

    fn enter(&self, party: u32) {
        let changes = (self.stamp() >> 32) + 1;
        self.0[0].store(changes << 32 | u64::from(party), Relaxed);
    }
}

fn encode(party: Party) -> u32 {
    match party {
        Party::Harness | Party::Runner => 0,
        Party::Generator => 1,
        Party::Comparison => 2,
        Party::Describer => 3,
        Party::Checker(index) => 4 + 8 * index as u32,
        Party::Condition(index) => 5 + 8 * index as u32,
        Party::Contender(index) | Party::InputChanger(index) => 6 + 8 * index as u32,
    }
}

/// Whose code was running at this [stamp](Activity::stamp).
pub(super) fn party(stamp: u64) -> Party {
    let index = stamp as u32 as usize / 8;
    match stamp % 8 {
        1 => Party::Generator,
        2 => Party::Comparison,
        3 => Party::Describer,
        4 => Party::Checker(index),
        5 => Party::Condition(index),
        6 => Party::Contender(index),
        _ => Party::Harness,
    }
}
