//! Rank compression: small keys that are ordered as the large ones are.

/// For each key, how many of the keys are smaller. `None` if two are equal.
pub(super) fn compress(keys: &[u64]) -> Option<Vec<u32>> {
    let mut sorted: Vec<(u64, u32)> = keys.iter().copied().zip(0..).collect();
    sorted.sort_unstable_by_key(|&(key, _)| key);
    if sorted.windows(2).any(|pair| pair[0].0 == pair[1].0) {
        return None;
    }
    let mut ranks = vec![0; keys.len()];
    for (rank, (_, index)) in (0..).zip(sorted) {
        ranks[index as usize] = rank;
    }
    Some(ranks)
}
