//! Finding a repeated target without solving.
//!
//! A hash set of 10⁷ targets would cost more time and memory than solving does. So a Bloom filter
//! picks out the few targets that may have come before, and only those are compared.

use super::bits::Bits;
use super::prefetch::prefetch;

/// Up to this many elements for each target, a bit for every element is the cheaper way.
const DENSE: u64 = 16;

/// How many targets ahead to prefetch: enough work to cover a trip to memory.
const AHEAD: usize = 24;

/// Targets for each word of a filter. Fewer than one in a hundred is then a false positive.
const PER_WORD: usize = 6;

/// The index of the first target that equals an earlier one. All are within the ring.
pub(super) fn first_repeat(ring: u64, targets: &[u64]) -> Option<usize> {
    if ring <= DENSE * targets.len() as u64 {
        let mut seen = Bits::new(ring);
        return (targets.iter()).position(|&target| seen.test_and_set(target - 1));
    }

    let (mut filter, mut hits) = (Filter::new(targets.len()), Vec::new());
    for (index, &target) in targets.iter().enumerate() {
        if let Some(&later) = targets.get(index + AHEAD) {
            prefetch(&filter.0, filter.locate(later).0);
        }
        if filter.may_contain(target) {
            hits.push(target);
        }
        filter.insert(target);
    }
    hits.sort_unstable();

    // This filter is small enough for the cache, and roomy enough to spare nearly every search.
    let mut filter = Filter::new(PER_WORD * hits.len().min(1 << 16));
    hits.iter().for_each(|&hit| filter.insert(hit));
    let mut seen = Bits::new(hits.len() as u64);
    targets.iter().position(|target| {
        filter.may_contain(*target) && {
            let slot = hits.partition_point(|hit| hit < target);
            hits.get(slot) == Some(target) && seen.test_and_set(slot as u64)
        }
    })
}

/// A Bloom filter in which a key's four bits share one word, so that a key costs one cache miss.
struct Filter(Vec<u64>);

impl Filter {
    fn new(keys: usize) -> Self {
        Self(vec![0; keys / PER_WORD + 1])
    }

    /// A key's word, and its bits there.
    #[inline]
    fn locate(&self, key: u64) -> (usize, u64) {
        // Folding the product in half makes every bit of the hash depend on every bit of the key.
        let product = u128::from(key) * 0x9E37_79B9_7F4A_7C15;
        let hash = (product >> 64) as u64 ^ product as u64;
        let word = ((hash >> 32) * self.0.len() as u64) >> 32;
        let bits = (0..4).map(|field| 1 << ((hash >> (6 * field)) % 64));
        (word as usize, bits.fold(0, |all, bit| all | bit))
    }

    #[inline]
    fn insert(&mut self, key: u64) {
        let (word, bits) = self.locate(key);
        self.0[word] |= bits;
    }

    #[inline]
    fn may_contain(&self, key: u64) -> bool {
        let (word, bits) = self.locate(key);
        self.0[word] & bits == bits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A poor filter still gives right answers, but sorts the whole list for them.
    #[test]
    fn the_filter_has_few_false_positives() {
        const KEYS: u64 = 60_000;
        for stride in [1, 1_000, 1 << 32, 16_666_666_666_661] {
            let mut filter = Filter::new(KEYS as usize);
            let mut hits = 0;
            for key in (1..=KEYS).map(|index| index * stride) {
                hits += u64::from(filter.may_contain(key));
                filter.insert(key);
                assert!(filter.may_contain(key));
            }
            assert!(hits < KEYS / 100, "{hits} at stride {stride}");
        }
    }
}
