//! The top of the tree as one row of prefix counts, where it has few enough slots.

/// The most slots. A byte for each is two vectors.
pub(super) const SLOTS: usize = 64;

/// The most members that may be added between two calls of [`Crown::settle`].
pub(super) const UNSETTLED: usize = u8::MAX as usize;

/// Zeros, then ones. A window of it is what a member adds to the slots after its own.
const STEP: [u8; 2 * SLOTS] = {
    let mut step = [0; 2 * SLOTS];
    let mut index = SLOTS;
    while index < 2 * SLOTS {
        step[index] = 1;
        index += 1;
    }
    step
};

/// For each slot, the members under the slots before it. The latest are counted apart, in bytes.
#[repr(C, align(64))]
pub(super) struct Crown {
    recent: [u8; SLOTS],
    settled: [u32; SLOTS],
}

impl Crown {
    pub(super) const EMPTY: Self = Self {
        recent: [0; SLOTS],
        settled: [0; SLOTS],
    };

    /// Adds `slot`, and returns how many members are below it.
    #[inline(always)]
    pub(super) fn insert(&mut self, slot: usize) -> u32 {
        let slot = slot % SLOTS;
        let below = self.settled[slot] + u32::from(self.recent[slot]);
        let step = &STEP[SLOTS - 1 - slot..][..SLOTS];
        self.recent = std::array::from_fn(|other| self.recent[other] + step[other]);
        below
    }

    #[inline(always)]
    pub(super) fn settle(&mut self) {
        for (settled, recent) in self.settled.iter_mut().zip(&mut self.recent) {
            *settled += u32::from(std::mem::take(recent));
        }
    }
}
