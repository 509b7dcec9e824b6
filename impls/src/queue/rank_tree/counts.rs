//! The 16-ary tree of prefix counts.

use std::ops::Add;

use crate::queue::prefetch::prefetch;

pub(super) const FAN_OUT: usize = 16;

/// For each child, the members under the children before it.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Node<C>([C; FAN_OUT]);

/// The type of a count. Where `u16` is enough, a node is one vector and not two.
pub(super) trait Count: Copy + Default + Add<Output = Self> + Into<u32> + 'static {
    /// What a new member under each child adds to a node: 1 for all the later children.
    const INCREMENTS: &[Node<Self>; FAN_OUT];
}

macro_rules! counts {
    ($($count:ty),*) => {$(
        impl Count for $count {
            const INCREMENTS: &[Node<Self>; FAN_OUT] = &{
                let mut rows = [Node([0; FAN_OUT]); FAN_OUT];
                let mut cell = 0;
                while cell < FAN_OUT * FAN_OUT {
                    let (child, other) = (cell / FAN_OUT, cell % FAN_OUT);
                    rows[child].0[other] = (other > child) as Self;
                    cell += 1;
                }
                rows
            };
        }
    )*};
}

counts!(u16, u32);

/// One level of a tree: the nodes over a row of slots.
pub(super) struct Level<C>(Vec<Node<C>>);

impl<C: Count> Level<C> {
    #[inline(always)]
    pub(super) fn new(slots: usize) -> Self {
        Self(vec![Node([C::default(); FAN_OUT]); slots.div_ceil(FAN_OUT)])
    }

    /// How many slots the level above needs.
    #[inline(always)]
    pub(super) fn nodes(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, slot: usize) {
        prefetch(&self.0, slot / FAN_OUT);
    }

    /// Adds `slot`, and returns how many members below it share its node.
    #[inline(always)]
    pub(super) fn insert(&mut self, slot: usize) -> u32 {
        let (node, child) = (&mut self.0[slot / FAN_OUT], slot % FAN_OUT);
        let below = node.0[child];
        let mut sum = C::INCREMENTS[child];
        for (sum, &count) in sum.0.iter_mut().zip(&node.0) {
            *sum = *sum + count;
        }
        *node = sum;
        below.into()
    }
}

/// A multiset of slots that knows how many members lie below any slot.
pub(super) struct Counts<C> {
    /// From the leaves to the root.
    levels: Vec<Level<C>>,
}

impl<C: Count> Counts<C> {
    /// An empty multiset over `0..slots`.
    #[inline(always)]
    pub(super) fn new(mut slots: usize) -> Self {
        let mut levels = Vec::new();
        while slots > 1 {
            let level = Level::new(slots);
            slots = level.nodes();
            levels.push(level);
        }
        Self { levels }
    }

    /// Adds `slot`, and returns how many members are below it.
    #[inline(always)]
    pub(super) fn insert(&mut self, mut slot: usize) -> u32 {
        let mut below = 0;
        for level in &mut self.levels {
            below += level.insert(slot);
            slot /= FAN_OUT;
        }
        below
    }
}
