//! A vector loop's tail, and paths that only long inputs take.

use super::{Bug, bug, list};

fn xor(words: &[u32]) -> u32 {
    words.iter().fold(0, |all, word| all ^ word)
}

fn sorted<T: Ord + Clone>(values: &[T]) -> Vec<T> {
    let mut values = values.to_vec();
    values.sort();
    values
}

/// Sorts by one byte after another. `skips` says which passes are left out, given the bytes that
/// are zero in every value.
fn radix_sorted(values: &[u32], skips: fn(usize, [bool; 4]) -> bool) -> Vec<u32> {
    let is_zero = values
        .iter()
        .fold(0, |all, value| all | value)
        .to_le_bytes()
        .map(|byte| byte == 0);
    let mut values = values.to_vec();
    for pass in (0..4).filter(|&pass| !skips(pass, is_zero)) {
        values.sort_by_key(|value| value.to_le_bytes()[pass]);
    }
    values
}

pub fn bugs() -> Vec<Bug> {
    vec![
        bug(
            "longest tail loses an element",
            list::<u32>,
            |words| xor(words),
            |words| {
                xor(&words[..words.len() - usize::from(words.len() > 64 && words.len() % 32 == 31)])
            },
        ),
        bug(
            "ASCII test skips the last byte",
            list::<u8>,
            |bytes| bytes.is_ascii(),
            |bytes| {
                bytes[..bytes.len() - usize::from(bytes.len() > 16 && bytes.len() % 8 == 1)]
                    .is_ascii()
            },
        ),
        bug(
            "search counts from the tail's start",
            |d, n| (list::<u8>(d, n), d.any::<u8>()),
            |(bytes, needle)| bytes.iter().position(|byte| byte == needle),
            |(bytes, needle)| {
                let (body, tail) = bytes.split_at(bytes.len() / 32 * 32);
                [body, tail]
                    .iter()
                    .find_map(|part| part.iter().position(|byte| byte == needle))
            },
        ),
        bug(
            "unstable above 16",
            list::<(u32, u8)>,
            |pairs| {
                let mut pairs = pairs.clone();
                pairs.sort_by_key(|pair| pair.0);
                pairs
            },
            |pairs| {
                let mut pairs = pairs.clone();
                if pairs.len() > 16 {
                    pairs.rotate_left(8);
                }
                pairs.sort_by_key(|pair| pair.0);
                pairs
            },
        ),
        bug(
            "split from 129 skips the middle",
            list::<i32>,
            |values| values.iter().max().copied(),
            |values| {
                values
                    .iter()
                    .enumerate()
                    .filter(|&(index, _)| values.len() < 129 || index != values.len() / 2)
                    .map(|(_, &value)| value)
                    .max()
            },
        ),
        bug(
            "second block from 4,097 is lost",
            list::<u32>,
            |words| xor(words),
            |words| xor(&words[..words.len().min(4_096)]),
        ),
        bug(
            "signed compare from 4,097",
            list::<u16>,
            |values| values.iter().min().copied(),
            |values| {
                values.iter().copied().min_by_key(|&value| {
                    if values.len() > 4_096 {
                        (value as i16).into()
                    } else {
                        i32::from(value)
                    }
                })
            },
        ),
        bug(
            "radix sort stops at a zero byte",
            list::<u32>,
            |values| sorted(values),
            |values| {
                if values.len() < 64 {
                    sorted(values)
                } else {
                    radix_sorted(values, |pass, is_zero| is_zero[..=pass].contains(&true))
                }
            },
        ),
        bug(
            "radix sort skips the wrong pass",
            list::<u32>,
            |values| sorted(values),
            |values| {
                if values.len() < 200 {
                    sorted(values)
                } else {
                    radix_sorted(values, |pass, is_zero| pass == 3 && is_zero[2])
                }
            },
        ),
    ]
}
