//! A ring much larger than the list.
//!
//! All that is needed of a target is how many smaller ones come before it. Those in lower buckets
//! are counted by a tree over the buckets. Those in its own bucket are counted one bucket at a time,
//! in cache. Dealing keeps the order of the list, so the two counts meet again without any index.

use super::counts::Counts;
use super::dense::RankSet;
use crate::queue::compress::compress;
use crate::queue::prefetch::prefetch;
use crate::queue::rotations::RotationCounter;
use crate::queue::validate::place;

/// The number of targets that a bucket is meant to hold.
const BUCKET_LEN: usize = 1024;
const MAX_BUCKETS: usize = 1024;

/// Keys in a cache line. The processor cannot follow so many buckets, so each asks for its next.
const LINE: usize = 8;

/// Slots for each key of a bucket, so that few keys share one.
const SLOTS_PER_KEY: usize = 4;
const MAX_SLOTS: usize = 65_536;

/// Comparisons a key that shared slots may cost, on average, before sorting is the cheaper way.
const PATIENCE: usize = 4;

#[inline(always)]
pub(super) fn count(ring: u64, targets: &[u64]) -> Option<u128> {
    let buckets = Ranges::over(targets, (targets.len() / BUCKET_LEN).min(MAX_BUCKETS));
    place(buckets.min, ring).and(place(buckets.max, ring))?;

    let mut cursors = vec![0; buckets.count()];
    for &target in targets {
        cursors[buckets.of(target)] += 1;
    }
    let mut end = 0;
    for cursor in &mut cursors {
        end += *cursor;
        *cursor = end;
    }
    // Dealt from the back, which leaves each cursor at the start of its bucket.
    let mut dealt = vec![0; targets.len()];
    for &target in targets.iter().rev() {
        let cursor = &mut cursors[buckets.of(target)];
        *cursor -= 1;
        dealt[*cursor] = target;
        prefetch(&dealt, cursor.wrapping_sub(LINE));
    }

    for &start in cursors.iter().rev() {
        count_smaller_before(&mut dealt[start..end])?;
        end = start;
    }

    let mut counter = RotationCounter::new(ring);
    let mut removed = Counts::<u32>::new(buckets.count());
    for &target in targets {
        let bucket = buckets.of(target);
        let smaller = u64::from(removed.insert(bucket)) + dealt[cursors[bucket]];
        prefetch(&dealt, cursors[bucket] + LINE);
        cursors[bucket] += 1;
        counter.remove(target - 1 - smaller);
    }
    Some(counter.total())
}

/// Replaces each key by the number of smaller keys before it. `None` if two are equal.
#[inline(always)]
fn count_smaller_before(keys: &mut [u64]) -> Option<()> {
    let counts = match count_by_slots(keys) {
        Some(counts) => counts,
        None => {
            let (ranks, mut counts) = (compress(keys)?, vec![0; keys.len()]);
            RankSet::new(keys.len() as u64).insert_all(&ranks, &mut counts)?;
            counts
        }
    };
    for (key, count) in keys.iter_mut().zip(counts) {
        *key = count.into();
    }
    Some(())
}

/// Counts with no sort: a tree over narrow ranges of keys, and a chain of the keys in each range.
/// Gives up, with `None`, on keys that repeat or crowd together.
#[inline(always)]
fn count_by_slots(keys: &[u64]) -> Option<Vec<u32>> {
    const NONE: u16 = u16::MAX;

    let len = u16::try_from(keys.len()).ok()?;
    let slots = Ranges::over(keys, (SLOTS_PER_KEY * keys.len()).min(MAX_SLOTS));
    let mut seen = Counts::<u16>::new(slots.count());
    let mut latest = vec![NONE; slots.count()];
    let mut previous = vec![NONE; keys.len()];
    let mut counts = vec![0; keys.len()];
    let mut patience = PATIENCE * keys.len();
    for ((index, &key), count) in (0..len).zip(keys).zip(&mut counts) {
        let slot = slots.of(key);
        *count = seen.insert(slot);
        let mut other = std::mem::replace(&mut latest[slot], index);
        previous[usize::from(index)] = other;
        while let Some(&other_key) = keys.get(usize::from(other)) {
            patience = patience.checked_sub(1).filter(|_| other_key != key)?;
            *count += u32::from(other_key < key);
            other = previous[usize::from(other)];
        }
    }
    Some(counts)
}

/// Equal ranges that cover some keys, numbered in order.
struct Ranges {
    min: u64,
    max: u64,
    /// The logarithm of a range's width.
    shift: u32,
}

impl Ranges {
    /// About `count` ranges: at most the next power of two.
    #[inline(always)]
    fn over(keys: &[u64], count: usize) -> Self {
        let first = keys.first().copied().unwrap_or_default();
        let (mut min, mut max) = (first, first);
        for &key in keys {
            (min, max) = (min.min(key), max.max(key));
        }
        let span_bits = u64::BITS - (max - min).leading_zeros();
        let shift = span_bits.saturating_sub(count.next_power_of_two().ilog2());
        Self { min, max, shift }
    }

    #[inline(always)]
    fn count(&self) -> usize {
        self.of(self.max) + 1
    }

    #[inline(always)]
    fn of(&self, key: u64) -> usize {
        ((key - self.min) >> self.shift) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sorting gives the same answers, so only this test notices if it is always needed.
    #[test]
    fn keys_that_are_spread_out_need_no_sort() {
        let keys: Vec<u64> = (0..1_000).map(|index| (index * 7 % 1_000) << 40).collect();
        let smaller = |index: usize| {
            keys[..index]
                .iter()
                .filter(|&&key| key < keys[index])
                .count()
        };
        let expected = (0..keys.len()).map(|index| smaller(index) as u32).collect();
        assert_eq!(count_by_slots(&keys), Some(expected));
    }

    #[test]
    fn keys_that_crowd_together_are_left_to_the_sort() {
        let keys: Vec<u64> = (0..1_000).chain([1 << 40]).collect();
        assert_eq!(count_by_slots(&keys), None);
    }
}
