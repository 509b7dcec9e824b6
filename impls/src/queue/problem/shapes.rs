//! Where tasks come from: `Draw`, proptest and quickcheck.

use std::collections::{HashSet, VecDeque};

use bakeoff::Draw;
use proptest::collection::vec;
use proptest::prop_oneof;
use proptest::strategy::Strategy;
use quickcheck::{Arbitrary, Gen};

use crate::queue::{MAX_BUILT_RING, MAX_RING, Task};

fn task(ring: u64, targets: Vec<u64>) -> Task {
    Task::new(ring, targets).expect("shapes make valid tasks")
}

/// Every element, in any order.
pub(super) fn permutation(d: &mut Draw, count: usize) -> Task {
    let mut targets: Vec<u64> = (1..=count as u64).collect();
    d.shuffle(&mut targets);
    task(count as u64, targets)
}

/// The worst case: every element, each as far from the front as any can be.
pub(super) fn far_side(d: &mut Draw, count: usize) -> Task {
    // A ring of odd length has two such elements. Drawing one keeps cases from being all the same.
    farthest(&d.vec(count, Draw::bool))
}

fn farthest(choices: &[bool]) -> Task {
    // The ring is `near` and then `far`, split at the next target.
    let ring = choices.len() as u64;
    let (mut near, mut far) = (VecDeque::new(), VecDeque::from_iter(1..=ring));
    let mut targets = Vec::with_capacity(choices.len());
    for (len, &later) in (1..=choices.len()).rev().zip(choices) {
        let distance = (len + usize::from(later)) / 2 % len;
        while near.len() < distance {
            near.extend(far.pop_front());
        }
        while near.len() > distance {
            far.push_front(near.pop_back().expect("`near` is longer than some length"));
        }
        targets.extend(far.pop_front());
        (near, far) = (far, near);
    }
    task(ring, targets)
}

pub(super) fn huge_ring(d: &mut Draw, count: usize) -> Task {
    task(MAX_RING, d.distinct(count, 1..=MAX_RING))
}

/// Some of the elements. Here the size is that of the ring, which bounds the reference's work.
pub(super) fn part(d: &mut Draw, ring: usize) -> Task {
    task(ring as u64, d.distinct(0..=ring, 1..=ring as u64))
}

/// Runs of neighbours, far apart in a ring too large to build.
pub(super) fn crowded(d: &mut Draw, count: usize) -> Task {
    let width = d.int(1..=count.max(1) as u64);
    let ring = d.int(MAX_BUILT_RING + 1..=MAX_RING);
    let runs = (count as u64).div_ceil(width) as usize;
    let starts = d.distinct(runs, 0..ring / width);
    let targets = (starts.iter()).flat_map(|start| (1..=width).map(move |i| start * width + i));
    let mut targets: Vec<u64> = targets.take(count).collect();
    d.shuffle(&mut targets);
    task(ring, targets)
}

/// The libraries shrink plain numbers well, so these make a valid task of any: each number wraps
/// round the ring, and repeats are dropped.
fn wrapped(ring: u64, numbers: Vec<u64>) -> Task {
    let mut seen = HashSet::new();
    let places = numbers
        .into_iter()
        .filter_map(|number| number.checked_rem(ring));
    task(
        ring,
        places
            .filter(|&place| seen.insert(place))
            .map(|place| place + 1)
            .collect(),
    )
}

/// The largest ring that the libraries have the reference build, and their longest list.
const SMALL: u64 = 300;

pub(super) fn strategy(count: usize) -> impl Strategy<Value = Task> {
    let rings = prop_oneof![3 => 0..=SMALL, 1 => MAX_BUILT_RING + 1..=MAX_RING];
    let numbers = vec(0..MAX_RING, 0..=count.min(SMALL as usize));
    (rings, numbers).prop_map(|(ring, numbers)| wrapped(ring, numbers))
}

impl Arbitrary for Task {
    fn arbitrary(g: &mut Gen) -> Self {
        let small = u64::arbitrary(g) % (SMALL + 1);
        let ring = g.choose(&[small, small, small, MAX_RING - small]).copied();
        wrapped(
            ring.expect("there are rings to choose from"),
            Vec::arbitrary(g),
        )
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        let places: Vec<u64> = self.targets.iter().map(|target| target - 1).collect();
        let simpler = (self.ring, places).shrink();
        let quick = simpler.filter(|(ring, _)| !(SMALL + 1..=MAX_BUILT_RING).contains(ring));
        Box::new(quick.map(|(ring, places)| wrapped(ring, places)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::queue::count_rotations;

    #[test]
    fn far_side_takes_the_most_rotations_that_a_ring_allows() {
        for ring in (0..40).chain([131_072]) {
            for period in 1..4 {
                let choices: Vec<bool> = (0..ring).map(|index| index % period == 1).collect();
                let task = farthest(&choices);
                assert_eq!(
                    count_rotations(task.ring, &task.targets),
                    Ok(ring * ring / 4)
                );
            }
        }
    }
}
