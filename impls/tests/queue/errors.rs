//! Every contender refuses the same input, with the same error.

use bakeoff_impls::queue::{self, Error, MAX_BUILT_RING, MAX_RING, MAX_TARGETS, Task};

use crate::{BUILDING, RANKING, scattered};

#[track_caller]
fn all_refuse(ring: u64, targets: &[u64], error: Error) {
    let building = if ring <= 1_000 { &BUILDING[..] } else { &[] };
    for (index, count) in RANKING.iter().chain(building).enumerate() {
        assert_eq!(count(ring, targets), Err(error), "contender {index}");
    }
    assert_eq!(Task::new(ring, targets.to_vec()), Err(error));
}

/// A ring and a number of targets for each way that a contender has of counting.
const TASKS: [(u64, usize); 6] = [
    (10, 3),
    (64, 64),
    (300, 300),
    (1_000, 10),
    (MAX_RING, 100),
    (MAX_RING, 2_100),
];

#[test]
fn a_target_outside_the_ring_is_named() {
    for (ring, len) in TASKS {
        for index in [0, len / 2, len - 1] {
            let mut targets = scattered(ring, len);
            let wraps_to_good = targets[index] + (1 << 63);
            for target in [0, ring + 1, ring + (1 << 32), wraps_to_good, u64::MAX] {
                targets[index] = target;
                all_refuse(
                    ring,
                    &targets,
                    Error::OutsideRing {
                        index,
                        target,
                        ring,
                    },
                );
            }
        }
    }
}

#[test]
fn a_repeated_target_is_named() {
    for (ring, len) in TASKS {
        for (first, index) in [(0, 1), (0, len - 1), (len / 2, len - 1), (len - 1, len)] {
            let mut targets = scattered(ring, len);
            let target = targets[first];
            targets.resize(len.max(index + 1), 0);
            targets[index] = target;
            all_refuse(ring, &targets, Error::Repeated { index, target });
        }
    }
}

#[test]
fn the_first_of_several_faults_is_named() {
    for ring in [10, MAX_RING] {
        let repeated = Error::Repeated {
            index: 2,
            target: 5,
        };
        all_refuse(ring, &[3, 5, 5, 3], repeated);
        all_refuse(ring, &[3, 5, 5, 0], repeated);
        all_refuse(
            ring,
            &[3, 0, 3],
            Error::OutsideRing {
                index: 1,
                target: 0,
                ring,
            },
        );
    }
}

#[test]
fn a_repeat_is_found_in_a_long_list_and_never_imagined() {
    let mut crowded = scattered(70_000, 70_000);
    crowded.push(MAX_RING);
    for mut targets in [scattered(MAX_RING, 70_000), crowded] {
        assert!(Task::new(MAX_RING, targets.clone()).is_ok());
        let (index, target) = (targets.len(), targets[0]);
        let error = Err(Error::Repeated { index, target });
        targets.push(target);
        assert_eq!(queue::count_rotations(MAX_RING, &targets), error);
        targets.extend_from_within(..);
        assert_eq!(queue::count_rotations(MAX_RING, &targets), error);
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let (ring, max) = (MAX_RING + 1, MAX_RING);
    all_refuse(ring, &[], Error::RingTooLarge { ring, max });
    let (ring, max) = (MAX_BUILT_RING + 1, MAX_BUILT_RING);
    for count in BUILDING {
        assert_eq!(count(ring, &[]), Err(Error::RingTooLarge { ring, max }));
    }

    let (count, max) = (MAX_TARGETS + 1, MAX_TARGETS);
    let zeros = vec![0; count];
    for contender in RANKING.iter().chain(&BUILDING) {
        assert_eq!(
            contender(5, &zeros),
            Err(Error::TooManyTargets { count, max })
        );
        assert!(matches!(
            contender(5, &zeros[1..]),
            Err(Error::OutsideRing { .. })
        ));
    }
}

#[test]
fn errors_read_as_sentences() {
    let message = |ring, targets: &[u64]| {
        queue::count_rotations(ring, targets)
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        message(5, &[1, 6]),
        "target 6, at index 1, is not from 1 to 5"
    );
    assert_eq!(
        message(5, &[2, 2]),
        "target 2, at index 1, was already removed"
    );
    assert_eq!(
        message(MAX_RING + 1, &[]),
        "a ring of 1000000000000000001 elements is past the limit of 1000000000000000000"
    );
    assert_eq!(
        message(5, &vec![0; MAX_TARGETS + 1]),
        "a list of 10000001 targets is past the limit of 10000000"
    );
}
