//! What holds of any count of rotations, with no reference to compare with.

use bakeoff_impls::queue::{MAX_RING, count_rotations};
use proptest::prelude::*;
use quickcheck::{Gen, QuickCheck};

use crate::{BUILDING, RANKING};

fn count(ring: u64, targets: &[u64]) -> u128 {
    count_rotations(ring, targets).unwrap()
}

fn task() -> impl Strategy<Value = (u64, Vec<u64>)> {
    (prop_oneof![1..=200u64, 1..=MAX_RING], 0..=200u64)
        .prop_map(|(ring, count)| (ring, crate::scattered(ring, count.min(ring) as usize)))
        .prop_flat_map(|(ring, targets)| (Just(ring), Just(targets).prop_shuffle()))
}

proptest! {
    #![proptest_config(crate::seeded::seeded())]

    #[test]
    fn a_target_takes_at_most_half_of_the_ring((ring, mut targets) in task()) {
        let all = count(ring, &targets);
        targets.pop();
        let last = all.checked_sub(count(ring, &targets));
        let len = u128::from(ring) - targets.len() as u128;
        prop_assert!(last.is_some_and(|last| last <= len / 2));
    }

    #[test]
    fn taking_elements_in_order_passes_only_the_others((ring, mut targets) in task()) {
        targets.sort_unstable();
        let passed = targets.last().map_or(0, |last| last - targets.len() as u64);
        prop_assert!(count(ring, &targets) <= passed.into());
    }
}

#[test]
fn turning_the_ring_changes_only_the_way_to_the_first_target() {
    fn law(ring: u8, len: u8, turn: u64) -> bool {
        let ring = u64::from(ring) + 1;
        let targets = &crate::scattered(ring, usize::from(len).min(ring as usize));
        let turned: Vec<_> = targets
            .iter()
            .map(|t| (t + turn % ring) % ring + 1)
            .collect();
        let after_first =
            |list: &[u64]| count(ring, list) - count(ring, &list[..list.len().min(1)]);
        after_first(targets) == after_first(&turned)
    }
    QuickCheck::new()
        .rng(Gen::from_size_and_seed(300, 1))
        .quickcheck(law as fn(_, _, _) -> _);
}

#[test]
fn the_plainest_orders_have_known_counts() {
    for count in RANKING.iter().chain(&BUILDING) {
        for ring in [0, 1, 2, 63, 64, 65, 300] {
            let mut targets: Vec<u64> = (1..=ring).collect();
            assert_eq!(count(ring, &[]), Ok(0));
            assert_eq!(count(ring, &targets), Ok(0));
            targets.reverse();
            assert_eq!(count(ring, &targets), Ok(ring.saturating_sub(1).into()));
            for target in targets {
                let shorter = (target - 1).min(ring - target + 1);
                assert_eq!(count(ring, &[target]), Ok(shorter.into()));
            }
        }
    }
}
