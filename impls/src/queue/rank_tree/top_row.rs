//! The top of the tree as one row of prefix counts, where it has few enough slots.

use super::step::Step;

/// The most slots. A byte for each is two vectors.
pub(super) const SLOTS: usize = 64;

/// The most members of one [`TopRow::batch`].
pub(super) const BATCH: usize = u8::MAX as usize;

const STEP: Step<u8, SLOTS> = Step::new(0, 1);

/// For each slot, the members under the slots before it. The latest are counted apart, in bytes.
#[repr(C, align(64))]
pub(super) struct TopRow {
    recent: [u8; SLOTS],
    settled: [u32; SLOTS],
}

impl TopRow {
    pub(super) const EMPTY: Self = Self {
        recent: [0; SLOTS],
        settled: [0; SLOTS],
    };

    /// Starts a batch. The function adds a slot, and returns how many members are below it.
    #[inline(always)]
    pub(super) fn batch(&mut self) -> impl FnMut(usize) -> u32 {
        for (settled, recent) in self.settled.iter_mut().zip(&mut self.recent) {
            *settled += u32::from(std::mem::take(recent));
        }
        // This copy stays in registers, so that no addition waits for the store of the one before.
        let mut recent = [0; SLOTS];
        #[inline(always)]
        move |slot| {
            let slot = slot % SLOTS;
            let below = self.settled[slot] + u32::from(self.recent[slot]);
            STEP.add_to_last(&mut recent, SLOTS - 1 - slot);
            self.recent = recent;
            below
        }
    }
}
