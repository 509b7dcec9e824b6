//! Arguments that are equal or inside each other, and duplicates.

use super::{Bug, bug, list, scalar, two_lists};

fn find(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    (0..=haystack.len()).find(|&start| haystack[start..].starts_with(needle))
}

fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

pub fn bugs() -> Vec<Bug> {
    vec![
        bug(
            "equal wide values compare as less",
            scalar::<(u64, u64)>,
            |(a, b)| a < b,
            |(a, b)| if a >> 32 == 0 { a < b } else { a <= b },
        ),
        bug(
            "equal long slices compare as less",
            two_lists::<u8>,
            |(a, b)| a.cmp(b),
            |(a, b)| {
                if a.len() >= 32 {
                    a.cmp(b).then(std::cmp::Ordering::Less)
                } else {
                    a.cmp(b)
                }
            },
        ),
        bug(
            "whole prefix is rounded to words",
            two_lists::<u8>,
            |(a, b)| common_prefix(a, b),
            |(a, b)| match common_prefix(a, b) {
                whole if whole == b.len() && whole > 16 => whole / 8 * 8,
                partial => partial,
            },
        ),
        bug(
            "match at the very end is missed",
            two_lists::<u8>,
            |(haystack, needle)| find(haystack, needle),
            |(haystack, needle)| {
                find(haystack, needle).filter(|&start| {
                    needle.len() < 8 || start == 0 || start + needle.len() < haystack.len()
                })
            },
        ),
        bug(
            "search does not back up",
            two_lists::<u8>,
            |(haystack, needle)| find(haystack, needle),
            |(haystack, needle)| {
                let mut start = 0;
                while start <= haystack.len() {
                    match common_prefix(&haystack[start..], needle) {
                        matched if matched == needle.len() => return Some(start),
                        matched => start += matched.max(1),
                    }
                }
                None
            },
        ),
        bug(
            "three of a kind count twice",
            list::<u64>,
            |values| {
                values
                    .iter()
                    .collect::<std::collections::BTreeSet<_>>()
                    .len()
            },
            |values| {
                let mut values = values.clone();
                values.sort_unstable();
                values
                    .chunk_by(|a, b| a == b)
                    .map(|run| run.len().div_ceil(2))
                    .sum()
            },
        ),
        bug(
            "binary search stops at any duplicate",
            |d, n| (list::<u32>(d, n), d.any::<u32>()),
            |(values, key)| values.iter().filter(|value| *value < key).count(),
            |(values, key)| {
                let mut values = values.clone();
                values.sort_unstable();
                values.binary_search(key).unwrap_or_else(|place| place)
            },
        ),
    ]
}
