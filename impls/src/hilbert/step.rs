//! The integer types that count steps, and the cells that go with them.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// A cell as `[x, y]`: two `u16` for `u32` steps, two `u32` for `u64` steps.
///
/// ```
/// let corner: bakeoff_impls::hilbert::Cell<u32> = [u16::MAX, 0];
/// ```
pub type Cell<S> = [<S as Step>::Coordinate; 2];

/// A type that counts steps along a curve: `u32` or `u64`. It cannot be implemented elsewhere.
///
/// ```
/// use bakeoff_impls::hilbert::Step;
///
/// assert_eq!((u32::MAX_ORDER, u64::MAX_ORDER), (16, 32));
/// ```
pub trait Step: Word {
    /// The type of `x` and `y`, half as wide as the step.
    type Coordinate: Word;

    /// The largest order whose steps fit the type.
    const MAX_ORDER: u32;
}

impl Step for u32 {
    type Coordinate = u16;
    const MAX_ORDER: u32 = 16;
}

impl Step for u64 {
    type Coordinate = u32;
    const MAX_ORDER: u32 = 32;
}

/// A primitive unsigned integer. Nothing outside can name this trait, which seals [`Step`].
pub trait Word:
    Copy
    + Debug
    + Default
    + Hash
    + Ord
    + Send
    + Sync
    + From<u16>
    + Into<u64>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + 'static
{
    /// The low bits of `value`.
    #[doc(hidden)]
    fn truncate(value: u64) -> Self;
}

macro_rules! words {
    ($($word:ty),*) => {$(
        impl Word for $word {
            #[inline]
            fn truncate(value: u64) -> Self {
                value as Self
            }
        }
    )*};
}

words!(u16, u32, u64);

/// The cell made of the low bits of `x` and `y`.
#[inline]
pub(super) fn cell<S: Step>(x: u64, y: u64) -> Cell<S> {
    [Word::truncate(x), Word::truncate(y)]
}

/// A cell as one word, with `x` in the low half.
#[inline]
pub(super) fn pack<S: Step>([x, y]: Cell<S>) -> S {
    S::truncate(x.into() | y.into() << S::MAX_ORDER)
}

/// Undoes [`pack`].
#[inline]
pub(super) fn unpack<S: Step>(word: S) -> Cell<S> {
    cell::<S>(word.into(), word.into() >> S::MAX_ORDER)
}
