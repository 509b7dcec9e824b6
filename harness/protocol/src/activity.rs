//! Words that say whose code is running, on which inputs, and which programs are. A worker shares
//! them with its parent, so they outlive its crash.

use std::ops::{Deref, Range};
use std::rc::Rc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use sys::Words;

use crate::panics::{self, Unwound};
use crate::{Failure, Party, Stop, Verdict};

/// The first word holds the party, under a count of its changes. Being one word, it never lets a
/// watcher charge one party's time to the next. The second holds the range of inputs. Each
/// of the others is the id of a program, or 0.
#[derive(Clone)]
pub struct Activity(Rc<dyn Deref<Target = Words>>);

impl Activity {
    pub fn new(words: impl Deref<Target = Words> + 'static) -> Self {
        Self(Rc::new(words))
    }

    /// One that no other process watches.
    pub fn private() -> Self {
        Self::new(Box::<Words>::default())
    }

    /// Runs `code` in `party`'s name and under its time limit. A panic is its failure.
    pub fn guard<T>(&self, party: Party, code: impl FnOnce() -> T) -> Result<T, Stop> {
        let stamp = &self.0[0];
        let outer = enter(stamp, encode(party));
        let result = panics::catch(code);
        enter(stamp, outer);
        result.map_err(|unwound| self.stop(party, unwound))
    }

    fn stop(&self, party: Party, unwound: Unwound) -> Stop {
        match unwound {
            Unwound::Panic(message) => self.failure(party, Verdict::Panic, &message).into(),
            Unwound::Stop(stop) => stop,
        }
    }

    /// Has a watcher time the code that is running from now.
    pub fn show_progress(&self) {
        enter(&self.0[0], self.stamp() as u32);
    }

    /// Programs have process groups of their own, so they would outlive a worker that is killed.
    pub fn add_program(&self, id: u32) {
        self.replace_program(0, id);
    }

    pub fn remove_program(&self, id: u32) {
        self.replace_program(id, 0);
    }

    pub fn kill_programs(&self) {
        let ids = self.programs().iter().map(|it| it.swap(0, Relaxed) as u32);
        ids.filter(|&id| id != 0).for_each(sys::kill_program);
    }

    fn replace_program(&self, old: u32, new: u32) {
        let word = (self.programs().iter()).find(|it| it.load(Relaxed) == u64::from(old));
        word.inspect(|it| it.store(new.into(), Relaxed));
    }

    fn programs(&self) -> &[AtomicU64] {
        &self.0[2..]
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
}

/// Gives the party that was running before.
fn enter(stamp: &AtomicU64, party: u32) -> u32 {
    let before = stamp.load(Relaxed);
    stamp.store(((before >> 32) + 1) << 32 | u64::from(party), Relaxed);
    before as u32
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
pub fn party(stamp: u64) -> Party {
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
