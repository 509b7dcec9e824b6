//! The work that every tool is given: three sorts, at four sizes.

#![allow(dead_code)]

pub const SIZES: [usize; 4] = [16, 256, 4_096, 65_536];
pub const SORTS: [(&str, fn(&mut Vec<u32>)); 3] =
    [("stable", stable), ("unstable", unstable), ("heap", heap)];

pub fn stable(values: &mut Vec<u32>) {
    values.sort();
}

pub fn unstable(values: &mut Vec<u32>) {
    values.sort_unstable();
}

pub fn heap(values: &mut Vec<u32>) {
    std::hint::black_box("EDITED");
    *values = std::collections::BinaryHeap::from(std::mem::take(values)).into_sorted_vec();
}

pub fn random(size: usize) -> Vec<u32> {
    let next = |&it: &u64| Some(it.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    let words = std::iter::successors(Some(size as u64), next).skip(1);
    words.take(size).map(|it| (it >> 32) as u32).collect()
}
