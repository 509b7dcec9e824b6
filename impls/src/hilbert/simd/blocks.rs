//! What the kernels share: cutting slices into blocks.

use std::slice::{from_raw_parts, from_raw_parts_mut};

use crate::hilbert::Step;

/// Groups of points that a kernel converts side by side. The lookups of one group form
/// a chain, which alone would leave the processor waiting.
pub(super) const WAYS: usize = 2;

/// Up to this many bytes, aligning the stores does not repay the block that it costs.
const SHORT: usize = 2048;

/// A type that is nothing but bytes.
///
/// # Safety
///
/// It has no padding, and any bytes make a valid value.
pub(super) unsafe trait Vector: Copy {}

// SAFETY: an array has no padding between its elements.
unsafe impl<V: Vector, const N: usize> Vector for [V; N] {}

/// A value at any address.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub(super) struct Unaligned<V: Vector>(pub(super) V);

/// The points that a kernel converts at once.
pub(super) type Block<G> = [Unaligned<G>; WAYS];

/// Converts points of type `S` from `input` to `output`, in runs of blocks, none of them empty.
/// Returns `None`, with nothing done, if they do not fill one block.
///
/// Runs may overlap. Unless the slice is short, the main one starts where its stores are aligned. A
/// block before it and one after it reach the ends of the slice.
#[inline(always)]
pub(super) fn for_each_run<S: Step, G: Vector>(
    input: &[u8],
    output: &mut [u8],
    mut convert: impl FnMut(&[Block<G>], &mut [Block<G>]),
) -> Option<()> {
    let len = size_of::<Block<G>>();
    let last = input.len().checked_sub(len)?;
    let misalignment = output.as_ptr().addr() % align_of::<G>() / size_of::<S>() * size_of::<S>();
    let mut step_back = if input.len() > SHORT { misalignment } else { 0 };
    let mut start = 0;
    loop {
        let count = if step_back > 0 {
            1
        } else {
            (input.len() - start) / len
        };
        let end = start + count * len;
        let (from, to) = (input[start..end].as_ptr(), output[start..end].as_mut_ptr());
        // SAFETY: both slices hold `count` blocks, which are plain bytes at any address.
        let (from, to) = unsafe {
            (
                from_raw_parts(from.cast(), count),
                from_raw_parts_mut(to.cast(), count),
            )
        };
        convert(from, to);
        if end == input.len() {
            return Some(());
        }
        (start, step_back) = (last.min(end - step_back), 0);
    }
}

/// [`for_each_run`], a block at a time.
#[inline(always)]
pub(super) fn for_each_block<S: Step, G: Vector>(
    input: &[u8],
    output: &mut [u8],
    mut convert: impl FnMut(&Block<G>, &mut Block<G>),
) -> Option<()> {
    for_each_run::<S, G>(
        input,
        output,
        #[inline(always)]
        |from, to| {
            for (from, to) in from.iter().zip(to) {
                convert(from, to);
            }
        },
    )
}

/// The bitwise OR of the points in a word.
#[inline]
pub(super) fn union_in<S: Step>(word: u64) -> S {
    S::truncate(word) | S::truncate(word.unbounded_shr(2 * S::MAX_ORDER))
}
