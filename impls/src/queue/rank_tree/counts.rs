//! The 16-ary tree of prefix counts.

use crate::queue::prefetch::prefetch;

const FAN_OUT: usize = 16;

/// For each child, the members under the children before it. One cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Node([u32; FAN_OUT]);

const EMPTY: Node = Node([0; FAN_OUT]);

/// What a new member under each child adds to a node: 1 for all the later children.
static INCREMENTS: [Node; FAN_OUT] = {
    let mut rows = [EMPTY; FAN_OUT];
    let mut cell = 0;
    while cell < FAN_OUT * FAN_OUT {
        let (child, other) = (cell / FAN_OUT, cell % FAN_OUT);
        rows[child].0[other] = (other > child) as u32;
        cell += 1;
    }
    rows
};

/// A multiset of slots that knows how many members lie below any slot.
pub(super) struct Counts {
    /// From the leaves to the root.
    levels: Vec<Vec<Node>>,
}

impl Counts {
    /// An empty multiset over `0..slots`.
    pub(super) fn new(mut slots: usize) -> Self {
        let mut levels = Vec::new();
        while slots > 1 {
            slots = slots.div_ceil(FAN_OUT);
            levels.push(vec![EMPTY; slots]);
        }
        Self { levels }
    }

    /// Asks for the leaf of `slot`. The levels above are small enough to stay in the cache.
    #[inline(always)]
    pub(super) fn prefetch(&self, slot: usize) {
        if let Some(leaves) = self.levels.first() {
            prefetch(leaves, slot / FAN_OUT);
        }
    }

    /// Adds `slot`, and returns how many members are below it.
    #[inline(always)]
    pub(super) fn insert(&mut self, mut slot: usize) -> u32 {
        let mut below = 0;
        for level in &mut self.levels {
            let (node, child) = (&mut level[slot / FAN_OUT], slot % FAN_OUT);
            below += node.0[child];
            let mut sum = INCREMENTS[child];
            for (sum, count) in sum.0.iter_mut().zip(&node.0) {
                *sum += count;
            }
            *node = sum;
            slot /= FAN_OUT;
        }
        below
    }
}
