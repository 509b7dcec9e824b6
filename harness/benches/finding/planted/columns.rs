//! Radix sorts that leave out a pass. Below 256 elements they hand over to another sort.

use super::{Bug, bug, list};

fn sorted<T: Ord + Clone>(values: &[T]) -> Vec<T> {
    let mut values = values.to_vec();
    values.sort();
    values
}

/// Sorts by each byte from the lowest, but for those of which `skips` says so, given the place and
/// that byte of each of the values as they came.
fn radix<T: Copy + Ord + Into<u64>>(values: &[T], skips: fn(usize, &[u8]) -> bool) -> Vec<T> {
    let byte = |value: T, place: usize| (value.into() >> (8 * place)) as u8;
    let column = |place| Vec::from_iter(values.iter().map(|&it| byte(it, place)));
    // Where the lowest byte has few values, it counts them instead.
    if values.len() < 256 || variety(&column(0)) < 64 {
        return sorted(values);
    }
    let mut sorted = values.to_vec();
    for place in (0..size_of::<T>()).filter(|&it| !skips(it, &column(it))) {
        sorted.sort_by_key(|&it| byte(it, place));
    }
    sorted
}

fn variety(bytes: &[u8]) -> usize {
    let mut is_seen = [false; 256];
    bytes.iter().for_each(|&it| is_seen[usize::from(it)] = true);
    is_seen.iter().filter(|&&it| it).count()
}

pub fn bugs() -> Vec<Bug> {
    vec![
        bug(
            "a pass is left out where its byte came in order",
            list::<u32>,
            |v| sorted(v),
            |v| {
                radix(v, |place, bytes| {
                    place > 0 && bytes.is_sorted() && variety(bytes) > 16
                })
            },
        ),
        bug(
            "the same, only for the sixth byte of eight",
            list::<u64>,
            |v| sorted(v),
            |v| {
                radix(v, |place, bytes| {
                    place == 5 && bytes.is_sorted() && variety(bytes) > 16
                })
            },
        ),
        bug(
            "a byte is taken for constant by its first 255 values",
            list::<u32>,
            |v| sorted(v),
            |v| radix(v, |_, bytes| bytes[0] != 0 && variety(&bytes[..255]) == 1),
        ),
        bug(
            "a constant byte between others swaps the buffers",
            list::<u64>,
            |v| sorted(v),
            |v| {
                let varies = |place: u32| {
                    variety(&Vec::from_iter(
                        v.iter().map(|it| (it >> (8 * place)) as u8),
                    ))
                };
                let is_lone = |it: u32| {
                    varies(it) == 1
                        && (v[0] >> (8 * it)) as u8 != 0
                        && varies(it - 1).min(varies(it + 1)) > 16
                };
                match v.len() >= 256 && (1..7).any(is_lone) {
                    true => radix(v, |place, _| place == 7),
                    false => radix(v, |_, _| false),
                }
            },
        ),
    ]
}
