//! The paths that `rank-tree` takes only for lists longer than the differential check makes.

use bakeoff_impls::queue::{Error, MAX_RING, fenwick, rank_tree};

use crate::scattered;

#[track_caller]
fn count(ring: u64, targets: &[u64]) -> u128 {
    let expected = fenwick::count_rotations(ring, targets).unwrap();
    assert_eq!(rank_tree::count_rotations(ring, targets), Ok(expected));
    expected
}

#[test]
fn a_count_can_pass_32_and_64_bits() {
    assert!(count(200_000, &scattered(200_000, 200_000)) > u32::MAX.into());
    assert!(count(MAX_RING, &scattered(MAX_RING, 100_000)) > u64::MAX.into());
}

#[test]
fn rings_on_both_sides_of_each_change_of_method_agree() {
    for len in [1, 2, 63, 64, 127, 128, 129, 2_047, 2_048, 40_000] {
        for per_target in [1, 4, 64] {
            for ring in [0, 1].map(|more| per_target * len as u64 + more) {
                count(ring, &scattered(ring, len));
            }
        }
    }
}

#[test]
fn rings_on_both_sides_of_the_crown_agree() {
    let len = 16_385;
    // In order, the targets fill one slot, and so the bytes that count the latest of them.
    let in_order: Vec<u64> = (1..=len as u64).collect();
    for ring in [len as u64, 32_769, 1 << 20, (1 << 20) + 1] {
        count(ring, &scattered(ring, len));
        count(ring, &in_order);
    }
}

#[test]
fn one_bad_target_is_named_in_every_kind_of_tree() {
    for (ring, len) in [(1_000, 300), (40_000, 700), ((1 << 20) + 1, 16_400)] {
        let good = scattered(ring, len);
        for index in [1, 127, 128, len - 1] {
            let error_with = |target| {
                let mut targets = good.clone();
                targets[index] = target;
                rank_tree::count_rotations(ring, &targets).unwrap_err()
            };
            for target in [good[0], good[index - 1]] {
                assert_eq!(error_with(target), Error::Repeated { index, target });
            }
            // The low half of the third is a good target.
            for target in [0, ring + 1, (1 << 32) + good[index], u64::MAX] {
                let outside = Error::OutsideRing {
                    index,
                    target,
                    ring,
                };
                assert_eq!(error_with(target), outside);
            }
        }
    }
}

#[test]
fn targets_that_crowd_into_one_bucket_agree() {
    for len in [200, 65_535, 65_536, 70_000] {
        for width in [len as u64, 1 << 40] {
            let mut targets = scattered(width, len);
            targets.insert(len / 2, MAX_RING);
            count(MAX_RING, &targets);
        }
    }
}
