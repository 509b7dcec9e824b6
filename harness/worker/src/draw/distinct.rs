//! Choosing values that all differ.

use protocol::{Domain, Kind, Random};
use rustc_hash::FxHashMap;

/// The offsets `0..=last`, from which some have been taken.
pub(super) struct Remaining {
    last: u128,
    /// For each taken offset, a later one with nothing free between them.
    skip: FxHashMap<u128, u128>,
    /// A Fisher–Yates shuffle of the offsets that stores only the places it has changed.
    swapped: FxHashMap<u128, u128>,
    /// No lower place is among them. In a wide range, that spares nearly every look for one.
    lowest_swapped: u128,
    dealt: u128,
    highest_free: u128,
}

impl Remaining {
    pub fn new(last: u128) -> Self {
        Self {
            last,
            skip: FxHashMap::default(),
            swapped: FxHashMap::default(),
            lowest_swapped: u128::MAX,
            dealt: 0,
            highest_free: last,
        }
    }

    /// Makes room to deal so many.
    pub fn reserve(&mut self, count: usize) {
        self.swapped.reserve(count);
    }

    pub fn is_taken(&self, offset: u128) -> bool {
        self.skip.contains_key(&offset)
    }

    pub fn take(&mut self, offset: u128) {
        self.skip
            .insert(offset, if offset == self.last { 0 } else { offset + 1 });
    }

    pub fn highest_free(&mut self) -> u128 {
        while self.is_taken(self.highest_free) {
            self.highest_free -= 1;
        }
        self.highest_free
    }

    /// The first free offset from `start` on, wrapping round.
    pub fn next_free(&mut self, start: u128) -> u128 {
        let mut free = start;
        while let Some(&next) = self.skip.get(&free) {
            free = next;
        }
        // Shorten the path, or a long run of equal values takes quadratic time.
        let mut passed = start;
        while let Some(next) = self.skip.get_mut(&passed) {
            passed = std::mem::replace(next, free);
        }
        free
    }

    /// Any free offset, each as likely as the others.
    pub fn random_free(&mut self, random: &mut Random) -> u128 {
        loop {
            let offset = self.deal(random);
            if !self.is_taken(offset) {
                return offset;
            }
        }
    }

    /// The next offset of a random order, taken or not.
    pub fn deal(&mut self, random: &mut Random) -> u128 {
        let undealt = Domain {
            lo: i128::MIN.wrapping_add_unsigned(self.dealt),
            hi: i128::MIN.wrapping_add_unsigned(self.last),
            kind: Kind::Int(16),
        };
        let place = random.uniform(undealt).abs_diff(i128::MIN);
        let first = match self.dealt < self.lowest_swapped {
            true => self.dealt,
            false => self.swapped.remove(&self.dealt).unwrap_or(self.dealt),
        };
        let is_first = place == self.dealt;
        self.dealt += 1;
        if is_first {
            first
        } else {
            self.lowest_swapped = self.lowest_swapped.min(place);
            self.swapped.insert(place, first).unwrap_or(place)
        }
    }
}
