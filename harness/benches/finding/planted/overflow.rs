//! Overflow and lost precision at the ends of a type.

use super::{Bug, bug, list, scalar};

pub fn bugs() -> Vec<Bug> {
    vec![
        bug(
            "midpoint overflows",
            scalar::<(i32, i32)>,
            |&(a, b)| (i64::from(a) + i64::from(b)) / 2,
            |&(a, b)| (a.wrapping_add(b) / 2).into(),
        ),
        bug(
            "magnitude of the minimum",
            scalar::<i64>,
            |x| x.unsigned_abs() % 10,
            |x| (x.wrapping_abs() % 10) as u64,
        ),
        bug(
            "rounding up overflows",
            scalar::<u64>,
            |x| x.div_ceil(64),
            |x| x.wrapping_add(63) / 64,
        ),
        bug(
            "digits by a float logarithm",
            scalar::<u64>,
            |x| x.max(&1).ilog10(),
            |&x| (x.max(1) as f64).log10() as u32,
        ),
        bug(
            "root by a float",
            scalar::<u64>,
            |x| x.isqrt(),
            |&x| (x as f64).sqrt() as u64,
        ),
        bug(
            "16-bit sum of a block",
            list::<u8>,
            |bytes| bytes.iter().map(|&byte| u64::from(byte)).sum::<u64>(),
            |bytes| {
                let block_sum = |block: &[u8]| {
                    block
                        .iter()
                        .fold(0u16, |sum, &byte| sum.wrapping_add(byte.into()))
                };
                bytes
                    .chunks(264)
                    .map(|block| u64::from(block_sum(block)))
                    .sum()
            },
        ),
        bug(
            "8-bit counters in 4 lanes",
            |d, n| (list::<u8>(d, n), d.any::<u8>()),
            |(bytes, needle)| bytes.iter().filter(|byte| *byte == needle).count(),
            |(bytes, needle)| {
                let mut lanes = [0u8; 4];
                for (index, byte) in bytes.iter().enumerate() {
                    lanes[index % 4] = lanes[index % 4].wrapping_add((byte == needle).into());
                }
                lanes.into_iter().map(usize::from).sum()
            },
        ),
    ]
}
