//! `rank-tree`: a bitset of the removed elements under a 16-ary tree of prefix counts.
//!
//! A rank is one `popcnt` and one load a level; a removal is one vector addition a level. Nothing
//! branches on the data. A ring of up to 64 is a single word. When the ring is much larger than the
//! list, the targets are dealt into buckets that fit the cache, and ranked within those.
//!
//! Time O(M log M), with a logarithm to base 16. Space O(M).

mod counts;
mod dense;
mod lower;
mod sparse;
mod step;
mod top_row;
mod word;

use super::validate::checked;
use super::{Error, MAX_RING, index_arithmetic};

/// Up to this many elements for each target, a bit for every element is the cheaper way.
const DENSE: u64 = 64;

/// Up to this many targets in a larger ring, a scan is done before they could be dealt.
const FEW: usize = 128;

/// The fewest rotations. It fails as [`queue::count_rotations`](super::count_rotations) does.
///
/// ```
/// # use bakeoff_impls::queue::rank_tree;
/// assert_eq!(rank_tree::count_rotations(10, &[2, 9, 5]), Ok(8));
/// ```
pub fn count_rotations(ring: u64, targets: &[u64]) -> Result<u128, Error> {
    checked(ring, targets, MAX_RING, |ring, targets| {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
        {
            // SAFETY: the processor has the features that the function is compiled for.
            return unsafe { count_with_avx2(ring, targets) };
        }
        count(ring, targets)
    })
}

/// The same code in better instructions. Only what is inlined here gets them, which is why the
/// modules below say `inline(always)`.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn count_with_avx2(ring: u64, targets: &[u64]) -> Option<u128> {
    count(ring, targets)
}

#[inline(always)]
fn count(ring: u64, targets: &[u64]) -> Option<u128> {
    if ring <= word::MAX_RING {
        word::count(ring, targets)
    } else if ring <= DENSE * targets.len() as u64 {
        dense::count(ring, targets)
    } else if targets.len() <= FEW {
        index_arithmetic::count(ring, targets)
    } else {
        sparse::count(ring, targets)
    }
}
