//! `fenwick`: ranks from a plain Fenwick tree that counts the removed elements. When the ring is
//! much larger than the list, the tree is over the sorted targets instead.
//!
//! Time O(M log M). Space O(M).

use super::bits::Bits;
use super::compress::compress;
use super::rotations::RotationCounter;
use super::validate::{checked, place};
use super::{Error, MAX_RING};

/// Up to this many elements for each target, a tree over the whole ring beats sorting.
const DENSE: u64 = 4;

/// The fewest rotations. It fails as [`queue::count_rotations`](super::count_rotations) does.
///
/// ```
/// # use bakeoff_impls::queue::fenwick;
/// assert_eq!(fenwick::count_rotations(10, &[2, 9, 5]), Ok(8));
/// ```
pub fn count_rotations(ring: u64, targets: &[u64]) -> Result<u128, Error> {
    checked(ring, targets, MAX_RING, count)
}

fn count(ring: u64, targets: &[u64]) -> Option<u128> {
    let mut counter = RotationCounter::new(ring);
    if ring <= DENSE * targets.len() as u64 {
        let (mut removed, mut seen) = (Fenwick::new(ring as usize), Bits::new(ring));
        for &target in targets {
            let place = place(target, ring).filter(|&place| !seen.test_and_set(place))?;
            counter.remove(place - removed.insert(place as usize));
        }
    } else {
        let slots = compress(targets)?;
        let mut removed = Fenwick::new(targets.len());
        for (&target, slot) in targets.iter().zip(slots) {
            let place = place(target, ring)?;
            counter.remove(place - removed.insert(slot as usize));
        }
    }
    Some(counter.total())
}

/// Node `i` counts the members from `i & (i + 1)` to `i`.
struct Fenwick(Vec<u32>);

impl Fenwick {
    fn new(slots: usize) -> Self {
        Self(vec![0; slots])
    }

    /// Adds `slot`, and returns how many members are below it.
    fn insert(&mut self, slot: usize) -> u64 {
        let (mut below, mut end) = (0, slot);
        while end > 0 {
            below += self.0[end - 1];
            end &= end - 1;
        }
        let mut node = slot;
        while let Some(count) = self.0.get_mut(node) {
            *count += 1;
            node |= node + 1;
        }
        below.into()
    }
}
