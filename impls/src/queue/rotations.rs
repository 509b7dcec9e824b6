//! Rotations from ranks, with no queue.
//!
//! The rank of an element is the number of smaller ones still in the ring. Rotating keeps the
//! cyclic order, and after a removal the front is the element that inherits the removed one's rank.
//! So the way to the next target is the difference of two ranks, or the rest of the ring.

pub(super) struct RotationCounter {
    len: u64,
    /// The rank of the front. It may equal `len`, which on a ring is the same as 0.
    front: u64,
    rotations: u128,
}

impl RotationCounter {
    #[inline(always)]
    pub(super) fn new(ring: u64) -> Self {
        Self {
            len: ring,
            front: 0,
            rotations: 0,
        }
    }

    /// Brings the element of this rank to the front by the shorter way, and removes it.
    #[inline(always)]
    pub(super) fn remove(&mut self, rank: u64) {
        let distance = rank.abs_diff(self.front);
        self.rotations += u128::from(distance.min(self.len - distance));
        self.front = rank;
        self.len -= 1;
    }

    /// [`remove`](Self::remove) for each rank, in a form that vectorises. The ring must fit a `u32`.
    #[inline(always)]
    pub(super) fn remove_all(&mut self, ranks: &[u32]) {
        let Some((&first, later)) = ranks.split_first() else {
            return;
        };
        self.remove(first.into());
        let (mut len, mut rotations) = (self.len as u32, 0);
        for (&front, &rank) in ranks.iter().zip(later) {
            let distance = rank.abs_diff(front);
            rotations += u64::from(distance.min(len - distance));
            len -= 1;
        }
        self.rotations += u128::from(rotations);
        (self.front, self.len) = (ranks[later.len()].into(), len.into());
    }

    #[inline(always)]
    pub(super) fn total(&self) -> u128 {
        self.rotations
    }
}
