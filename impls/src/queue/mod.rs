//! The rotating queue: the fewest rotations that take given elements out of a ring, in order.
//!
//! A ring holds `1..=ring`, with 1 at the front. It can be rotated left or right by one, and its
//! front element can be removed.
//!
//! [`count_rotations`] chooses the best contender. Each contender is also a module here, with a
//! function of the same name that checks its input and fails in the same way.

pub mod fenwick;
pub mod index_arithmetic;
pub mod linked_list;
#[cfg(feature = "problems")]
pub mod problem;
pub mod rank_tree;
pub mod text;
pub mod vecdeque;

mod bits;
mod compress;
mod error;
mod prefetch;
mod repeat;
mod rotations;
mod task;
mod validate;

pub use error::Error;
pub use task::Task;

/// The largest ring, 10¹⁸.
///
/// ```
/// # use bakeoff_impls::queue::{MAX_RING, count_rotations};
/// assert!(count_rotations(MAX_RING + 1, &[1]).is_err());
/// ```
pub const MAX_RING: u64 = 1_000_000_000_000_000_000;

/// The most elements that can be removed in one call, 10⁷.
///
/// ```
/// # use bakeoff_impls::queue::{MAX_RING, MAX_TARGETS, text};
/// assert!(text::parse(&format!("{MAX_RING} {}", MAX_TARGETS + 1)).is_err());
/// ```
pub const MAX_TARGETS: usize = 10_000_000;

/// The largest ring for the contenders that really build it, [`linked_list`] and [`vecdeque`]: 10⁷.
///
/// ```
/// # use bakeoff_impls::queue::{MAX_BUILT_RING, vecdeque};
/// assert!(vecdeque::count_rotations(MAX_BUILT_RING + 1, &[1]).is_err());
/// ```
pub const MAX_BUILT_RING: u64 = 10_000_000;

/// The fewest rotations that remove `targets`, in order, from the ring `1..=ring`.
///
/// The count can pass 32 bits in a ring of 131,072, and 64 bits in a huge one.
///
/// ```
/// use bakeoff_impls::queue::{self, Error};
///
/// assert_eq!(queue::count_rotations(10, &[2, 9, 5]), Ok(8));
/// assert_eq!(queue::count_rotations(queue::MAX_RING, &[queue::MAX_RING, 2]), Ok(2));
/// assert!(matches!(queue::count_rotations(10, &[2, 2]), Err(Error::Repeated { .. })));
/// ```
///
/// # Errors
///
/// If the ring or the list is past its limit, or for the first target that is outside the ring or
/// repeats an earlier one.
pub fn count_rotations(ring: u64, targets: &[u64]) -> Result<u128, Error> {
    rank_tree::count_rotations(ring, targets)
}
