//! The 16-ary tree of prefix counts.

use std::ops::Add;

use super::step::Step;

pub(super) const FAN_OUT: usize = 16;

/// For each child, the members under the children before it.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Node<C>([C; FAN_OUT]);

/// The type of a count. Where `u16` is enough, a node is one vector and not two.
pub(super) trait Count: Copy + Default + Add<Output = Self> + Into<u32> + 'static {
    const STEP: &Step<Self, FAN_OUT>;
}

impl Count for u16 {
    const STEP: &Step<Self, FAN_OUT> = &Step::new(0, 1);
}

impl Count for u32 {
    const STEP: &Step<Self, FAN_OUT> = &Step::new(0, 1);
}

impl<C: Count> Node<C> {
    /// One level of a tree: empty nodes, with a child for each of `slots`.
    #[inline(always)]
    pub(super) fn row(slots: usize) -> Vec<Self> {
        vec![Self([C::default(); FAN_OUT]); slots.div_ceil(FAN_OUT)]
    }

    /// Adds a member under `child`, and returns how many are under the children before it.
    #[inline(always)]
    fn insert(&mut self, child: usize) -> u32 {
        let below = self.0[child];
        C::STEP.add_to_last(&mut self.0, FAN_OUT - 1 - child);
        below.into()
    }
}

/// A multiset of slots that knows how many members lie below any slot.
pub(super) struct Counts<C> {
    /// From the leaves to the root.
    levels: Vec<Vec<Node<C>>>,
}

impl<C: Count> Counts<C> {
    /// An empty multiset over `0..slots`.
    #[inline(always)]
    pub(super) fn new(mut slots: usize) -> Self {
        let mut levels = Vec::new();
        while slots > 1 {
            let level = Node::row(slots);
            slots = level.len();
            levels.push(level);
        }
        Self { levels }
    }

    /// Adds `slot`, and returns how many members are below it.
    #[inline(always)]
    pub(super) fn insert(&mut self, mut slot: usize) -> u32 {
        let mut below = 0;
        for level in &mut self.levels {
            below += level[slot / FAN_OUT].insert(slot % FAN_OUT);
            slot /= FAN_OUT;
        }
        below
    }
}
