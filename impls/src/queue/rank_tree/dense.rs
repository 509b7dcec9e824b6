//! A ring small enough for a bit an element.

use super::counts::{Counts, FAN_OUT, Level};
use super::crown::{self, Crown};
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
    lower: Lower,
    upper: Upper,
}

/// The bits and the lowest two levels, which count up to 16,384 members a node, and hold nearly all
/// the nodes.
struct Lower {
    bits: Bits,
    words: Level<u16>,
    groups: Level<u16>,
}

enum Upper {
    /// It does the work of two levels for the price of one.
    Crown(Box<Crown>),
    Tree(Counts<u32>),
}

impl RankSet {
    /// An empty set over `0..len`.
    #[inline(always)]
    pub(super) fn new(len: u64) -> Self {
        let words = Level::new(len.div_ceil(64) as usize);
        let groups = Level::new(words.nodes());
        let upper = match groups.nodes() {
            2..=crown::SLOTS => Upper::Crown(Box::new(Crown::EMPTY)),
            slots => Upper::Tree(Counts::new(slots)),
        };
        Self {
            lower: Lower {
                bits: Bits::new(len),
                words,
                groups,
            },
            upper,
        }
    }

    #[inline(always)]
    fn prefetch(&self, member: u32) {
        self.lower.bits.prefetch(member.into());
        self.lower.words.prefetch(member as usize / 64);
    }

    /// Adds `members` in turn, and writes how many were `below` each. `None` if one is a repeat.
    #[inline(always)]
    pub(super) fn insert_all(&mut self, members: &[u32], below: &mut [u32]) -> Option<()> {
        match &mut self.upper {
            Upper::Tree(tree) => {
                for (&member, below) in members.iter().zip(below) {
                    let (nearby, slot) = self.lower.insert(member)?;
                    *below = nearby + tree.insert(slot);
                }
            }
            Upper::Crown(crown) => {
                for (members, below) in members
                    .chunks(crown::UNSETTLED)
                    .zip(below.chunks_mut(crown::UNSETTLED))
                {
                    for (&member, below) in members.iter().zip(below) {
                        let (nearby, slot) = self.lower.insert(member)?;
                        *below = nearby + crown.insert(slot);
                    }
                    crown.settle();
                }
            }
        }
        Some(())
    }
}

impl Lower {
    /// Adds a member that is new. Returns how many below it share its upper slot, and that slot.
    #[inline(always)]
    fn insert(&mut self, member: u32) -> Option<(u32, usize)> {
        let in_word = self.bits.below_in_word(member.into());
        if self.bits.test_and_set(member.into()) {
            return None;
        }
        let word = member as usize / 64;
        let group = word / FAN_OUT;
        Some((
            in_word + self.words.insert(word) + self.groups.insert(group),
            group / FAN_OUT,
        ))
    }
}
