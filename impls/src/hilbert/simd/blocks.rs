//! What the kernels share: cutting slices into blocks.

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

/// Converts points of type `S` from `input` to `output`, in blocks of [`WAYS`] groups `G`.
/// Returns `None`, with nothing done, if they do not fill one block.
///
/// Blocks may overlap. The second of a long slice steps back so that stores are aligned from there
/// on, and the last so that it ends with the slice.
#[inline(always)]
pub(super) fn for_each_block<S: Step, G: Vector>(
    input: &[u8],
    output: &mut [u8],
    mut convert: impl FnMut(&[Unaligned<G>; WAYS], &mut [Unaligned<G>; WAYS]),
) -> Option<()> {
    let len = WAYS * size_of::<G>();
    let last = input.len().checked_sub(len)?;
    let misalignment = output.as_ptr().addr() % align_of::<G>() / size_of::<S>() * size_of::<S>();
    let step_back = if input.len() > SHORT { misalignment } else { 0 };
    let (mut start, mut next) = (0, len - step_back);
    loop {
        let (from, to) = (&input[start..][..len], &mut output[start..][..len]);
        // SAFETY: both slices are exactly as long as a block, which is plain bytes at any address.
        let (from, to) = unsafe { (&*from.as_ptr().cast(), &mut *to.as_mut_ptr().cast()) };
        convert(from, to);
        if start == last {
            return Some(());
        }
        (start, next) = (next.min(last), next + len);
    }
}

/// The bitwise OR of the points in a word.
#[inline]
pub(super) fn union_in<S: Step>(word: u64) -> S {
    S::truncate(word) | S::truncate(word.unbounded_shr(2 * S::MAX_ORDER))
}
