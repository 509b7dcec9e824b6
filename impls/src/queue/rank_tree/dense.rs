//! A ring small enough for a bit an element.

use super::counts::Counts;
use super::lower::Lower;
use super::top_row::{self, TopRow};
use crate::queue::rotations::RotationCounter;

/// Targets that go through each stage together. One loop for all the stages runs out of registers.
const BLOCK: usize = 128;

/// A ring up to this size stays in the cache, where asking for memory early only costs time.
const CACHED: u64 = 1 << 21;

/// The ring must be below 2^32.
#[inline(always)]
pub(super) fn count(ring: u64, targets: &[u64]) -> Option<u128> {
    let mut counter = RotationCounter::new(ring);
    let mut removed = RankSet::new(ring);
    let (mut places, mut smaller) = ([0; BLOCK], [0; BLOCK]);
    for block in targets.chunks(BLOCK) {
        let places = &mut places[..block.len()];
        // One of the two differences passes 32 bits for any target outside the ring.
        let mut union = 0;
        for (place, &target) in places.iter_mut().zip(block) {
            union |= target.wrapping_sub(1) | ring.wrapping_sub(target);
            *place = target.wrapping_sub(1) as u32;
        }
        u32::try_from(union).ok()?;
        if ring > CACHED {
            places
                .iter()
                .for_each(|&place| removed.lower.prefetch(place));
        }
        removed.insert_all(places, &mut smaller)?;
        for (rank, smaller) in places.iter_mut().zip(&smaller) {
            *rank -= smaller;
        }
        counter.remove_all(places);
    }
    Some(counter.total())
}

/// A bitset, under a tree that counts the members of each word.
pub(super) struct RankSet {
    lower: Lower,
    upper: Upper,
}

#[expect(
    clippy::large_enum_variant,
    reason = "on the stack, the top row needs no register"
)]
enum Upper {
    /// The lower levels are the whole tree.
    None,
    /// It does the work of two levels for the price of one.
    TopRow(TopRow),
    Tree(Counts<u32>),
}

impl RankSet {
    /// An empty set over `0..len`.
    #[inline(always)]
    pub(super) fn new(len: u64) -> Self {
        let lower = Lower::new(len as usize);
        let upper = match lower.slots() {
            0 | 1 => Upper::None,
            2..=top_row::SLOTS => Upper::TopRow(TopRow::EMPTY),
            slots => Upper::Tree(Counts::new(slots)),
        };
        Self { lower, upper }
    }

    /// Adds `members` in turn, and writes how many were `below` each. `None` if one is a repeat.
    #[inline(always)]
    pub(super) fn insert_all(&mut self, members: &[u32], below: &mut [u32]) -> Option<()> {
        let lower = &mut self.lower;
        match &mut self.upper {
            Upper::None => lower.insert_all(members, below, |_| 0),
            Upper::Tree(tree) => lower.insert_all(
                members,
                below,
                #[inline(always)]
                |slot| tree.insert(slot),
            ),
            Upper::TopRow(top_row) => {
                for (members, below) in members
                    .chunks(top_row::BATCH)
                    .zip(below.chunks_mut(top_row::BATCH))
                {
                    lower.insert_all(members, below, top_row.batch())?;
                }
                Some(())
            }
        }
    }
}
