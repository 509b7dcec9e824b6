//! Work of a known amount.

use std::hint::black_box;

pub type Kernel = fn(&[u32]) -> u64;

/// Four kinds of work: bound by latency, by branches, by a library routine and by the allocator.
/// Each `COPY` differs in one constant, which gives it code of its own at another address.
pub fn kernels<const COPY: u32>() -> [Kernel; 4] {
    [hash::<COPY>, branch::<COPY>, sort::<COPY>, boxes::<COPY>]
}

/// A chain of this many steps, each of which waits for the last.
#[inline(never)]
pub fn spin(steps: usize) {
    let step = |x: u64, _| (x ^ x >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    black_box((0..steps).fold(black_box(1), step));
}

#[inline(never)]
fn hash<const COPY: u32>(words: &[u32]) -> u64 {
    let mix = |hash: u64, &word| (hash.rotate_left(5) ^ u64::from(word)).wrapping_mul(0x0100_01b3);
    words.iter().fold(1_000 + u64::from(COPY), mix)
}

#[inline(never)]
fn branch<const COPY: u32>(words: &[u32]) -> u64 {
    let mut total = 1_000 + u64::from(COPY);
    for &word in words {
        if word % 2 == 0 {
            // Keeps this a branch.
            total += u64::from(black_box(word));
        }
    }
    total
}

#[inline(never)]
fn sort<const COPY: u32>(words: &[u32]) -> u64 {
    let mut sorted = words.to_vec();
    sorted.sort_unstable();
    1_000 + u64::from(COPY) + u64::from(black_box(sorted).pop().unwrap_or(0))
}

#[inline(never)]
fn boxes<const COPY: u32>(words: &[u32]) -> u64 {
    let boxed = words.iter().map(|&word| Box::new(word ^ (1_000 + COPY)));
    black_box(boxed.collect::<Vec<_>>()).len() as u64
}
