//! What the queue refuses.

use std::fmt::{self, Display};

/// Why rotations could not be counted. An `index` counts from 0.
///
/// ```
/// # use bakeoff_impls::queue::{Error, count_rotations};
/// assert_eq!(count_rotations(10, &[2, 2]), Err(Error::Repeated { index: 1, target: 2 }));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The ring is larger than the contender takes.
    RingTooLarge {
        /// The size asked for.
        ring: u64,
        /// The largest size allowed.
        max: u64,
    },
    /// The list of targets is too long.
    TooManyTargets {
        /// The length of the list.
        count: usize,
        /// The longest list allowed.
        max: usize,
    },
    /// A target is not in `1..=ring`.
    OutsideRing {
        /// The target's place in the list.
        index: usize,
        /// The target.
        target: u64,
        /// The size of the ring.
        ring: u64,
    },
    /// A target was already removed.
    Repeated {
        /// The place in the list where it comes again.
        index: usize,
        /// The target.
        target: u64,
    },
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RingTooLarge { ring, max } => {
                write!(f, "a ring of {ring} elements is past the limit of {max}")
            }
            Self::TooManyTargets { count, max } => {
                write!(f, "a list of {count} targets is past the limit of {max}")
            }
            Self::OutsideRing {
                index,
                target,
                ring,
            } => {
                write!(
                    f,
                    "target {target}, at index {index}, is not from 1 to {ring}"
                )
            }
            Self::Repeated { index, target } => {
                write!(f, "target {target}, at index {index}, was already removed")
            }
        }
    }
}

impl std::error::Error for Error {}
