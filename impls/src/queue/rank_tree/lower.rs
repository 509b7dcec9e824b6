//! The bits and the lowest two levels of the tree, which hold nearly all of its nodes.
//!
//! Its loop is bound by the number of its instructions, above all on a core that is shared. So the
//! members are checked together, and then each level is indexed without a check.

use std::hint::{assert_unchecked, black_box};

use super::counts::{Count, FAN_OUT, Node};
use crate::queue::prefetch::prefetch;

/// The elements under one node of the second level. A count of them fits a `u16`.
const SPAN: usize = 64 * FAN_OUT * FAN_OUT;

pub(super) struct Lower {
    /// The lowest member of a word is its highest bit, so one shift leaves those up to any member.
    bits: Vec<u64>,
    /// A count for each word of `bits`.
    words: Vec<Node<u16>>,
    /// A count for each node of `words`.
    groups: Vec<Node<u16>>,
}

impl Lower {
    /// An empty set with room for `0..len`.
    #[inline(always)]
    pub(super) fn new(len: usize) -> Self {
        let bits = vec![0; len.div_ceil(64)];
        let words = Node::row(bits.len());
        let groups = Node::row(words.len());
        Self {
            bits,
            words,
            groups,
        }
    }

    /// How many slots the level above needs.
    #[inline(always)]
    pub(super) fn slots(&self) -> usize {
        self.groups.len()
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, member: u32) {
        let word = member as usize / 64;
        prefetch(&self.bits, word);
        prefetch(&self.words, word / FAN_OUT);
    }

    /// Adds `members` in turn, and writes how many were `below` each. `None` if one is a repeat.
    /// `upper` adds a member to its slot, and returns how many are in the slots before.
    #[inline(always)]
    pub(super) fn insert_all(
        &mut self,
        members: &[u32],
        below: &mut [u32],
        mut upper: impl FnMut(usize) -> u32,
    ) -> Option<()> {
        // Each member waits in its place in `below`, with its lowest bits naming its bit in a word.
        let (below, mut last) = (&mut below[..members.len()], 0);
        for (waiting, &member) in below.iter_mut().zip(members) {
            *waiting = member ^ 63;
            last = last.max(member);
        }
        assert!(members.is_empty() || last as usize / 64 < self.bits.len());

        let (bits, words, groups) = (&mut *self.bits, &mut *self.words, &mut *self.groups);
        // From a register, the mask takes one instruction to use, where a constant takes three.
        let mask = black_box(FAN_OUT - 1);
        let mut repeats = 0;
        for below in below {
            let member = *below as usize;
            let (word, bit) = (member / 64, member % 64);
            // SAFETY: no word is past that of `last`. `new` gave each level a count for every word
            // or node of the one below, and `black_box` returns what it is given.
            let (nearby, bits) = unsafe {
                let nearby = insert(words, word, mask) + insert(groups, word / FAN_OUT, mask);
                (nearby, bits.get_unchecked_mut(word))
            };
            let up_to = *bits >> bit;
            *bits |= 1 << bit;
            repeats |= up_to;
            *below = up_to.count_ones() + nearby + upper(member / SPAN);
        }
        (repeats & 1 == 0).then_some(())
    }
}

/// Adds `slot`, and returns how many members below it share its node.
///
/// # Safety
///
/// `level` has a count for `slot`, and `mask` is `FAN_OUT - 1`.
#[inline(always)]
unsafe fn insert(level: &mut [Node<u16>], slot: usize, mask: usize) -> u32 {
    debug_assert!(slot / FAN_OUT < level.len() && mask == FAN_OUT - 1);
    let counts = level.as_mut_ptr().cast::<u16>();
    let later = !slot & mask;
    // SAFETY: the nodes are one row of counts with no padding, and `slot` is in it. `later` is how
    // many follow it in its node.
    unsafe {
        assert_unchecked(later < FAN_OUT);
        let below = counts.add(slot).read();
        let node = counts.add(slot + later).sub(FAN_OUT - 1);
        u16::STEP.add_to_last(&mut *node.cast(), later);
        below.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "< self.bits.len()")]
    fn a_member_past_the_last_word_is_refused_before_the_unchecked_loop() {
        Lower::new(128).insert_all(&[0, 128, 1], &mut [0; 3], |_| 0);
    }
}
