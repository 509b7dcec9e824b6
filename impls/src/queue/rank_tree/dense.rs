//! A ring small enough for a bit an element.

use super::counts::{Counts, FAN_OUT, Level};
use crate::queue::bits::Bits;
use crate::queue::tally::Tally;
use crate::queue::validate::place;

/// Targets that go through each stage together. One loop for all the stages runs out of registers.
const BLOCK: usize = 128;

/// A ring up to this size stays in the cache, where asking for memory early only costs time.
const CACHED: u64 = 1 << 21;

/// The ring must be below 2^32.
#[inline(always)]
pub(super) fn count(ring: u64, targets: &[u64]) -> Option<u128> {
    let mut tally = Tally::new(ring);
    let mut removed = RankSet::new(ring);
    let (mut places, mut smaller) = ([0; BLOCK], [0; BLOCK]);
    for block in targets.chunks(BLOCK) {
        let places = &mut places[..block.len()];
        let mut is_inside = true;
        for (slot, &target) in places.iter_mut().zip(block) {
            is_inside &= place(target, ring).is_some();
            *slot = target.wrapping_sub(1) as u32;
        }
        is_inside.then_some(())?;
        if ring > CACHED {
            places.iter().for_each(|&place| removed.prefetch(place));
        }
        removed.insert_all(places, &mut smaller)?;
        for (rank, smaller) in places.iter_mut().zip(&smaller) {
            *rank -= smaller;
        }
        tally.remove_all(places);
    }
    Some(tally.rotations())
}

/// A bitset, under a tree that counts the members of each word.
pub(super) struct RankSet {
    bits: Bits,
    /// The lowest two levels count up to 16,384 members a node, and hold nearly all the nodes.
    words: Level<u16>,
    groups: Level<u16>,
    upper: Counts<u32>,
}

impl RankSet {
    /// An empty set over `0..len`.
    #[inline(always)]
    pub(super) fn new(len: u64) -> Self {
        let words = Level::new(len.div_ceil(64) as usize);
        let groups = Level::new(words.nodes());
        Self {
            bits: Bits::new(len),
            upper: Counts::new(groups.nodes()),
            words,
            groups,
        }
    }

    #[inline(always)]
    fn prefetch(&self, member: u32) {
        self.bits.prefetch(member.into());
        self.words.prefetch(member as usize / 64);
    }

    /// Adds `members` in turn, and writes how many were `below` each. `None` if one is a repeat.
    #[inline(always)]
    pub(super) fn insert_all(&mut self, members: &[u32], below: &mut [u32]) -> Option<()> {
        for (&member, below) in members.iter().zip(below) {
            let in_word = self.bits.below_in_word(member.into());
            if self.bits.test_and_set(member.into()) {
                return None;
            }
            let word = member as usize / 64;
            let group = word / FAN_OUT;
            let nearby = self.words.insert(word) + self.groups.insert(group);
            *below = in_word + nearby + self.upper.insert(group / FAN_OUT);
        }
        Some(())
    }
}
