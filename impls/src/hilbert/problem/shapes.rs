//! Where batches come from: `Draw`, proptest and quickcheck.

use bakeoff::Draw;
use proptest::collection::vec;
use proptest::strategy::Strategy;
use quickcheck::{Arbitrary, Gen};

use super::batch::{Batch, Point, last_number};
use crate::hilbert::Step;

/// Points anywhere on the curve of `order`.
pub(super) fn random<S: Step, P: Point<S>>(d: &mut Draw, len: usize, order: u32) -> Batch<S, P> {
    Batch::numbered(order, d.vec(len, |d| d.int(0..=last_number(order))))
}

/// Curves so small that the check can try every point.
pub(super) fn low_order<S: Step, P: Point<S>>(d: &mut Draw, len: usize) -> Batch<S, P> {
    let order = d.int(0..=3);
    random(d, len, order)
}

pub(super) fn any_order<S: Step, P: Point<S>>(d: &mut Draw, len: usize) -> Batch<S, P> {
    let order = d.int(0..=S::MAX_ORDER);
    random(d, len, order)
}

/// A run of points on the smallest curve that holds it: the whole curve, if `len` is a power of 4.
pub(super) fn consecutive<S: Step, P: Point<S>>(d: &mut Draw, len: usize) -> Batch<S, P> {
    let (order, len) = (len.next_power_of_two().ilog2().div_ceil(2), len as u64);
    let first = d.int(0..=last_number(order) + 1 - len);
    Batch::numbered(order, first..first + len)
}

/// Up to two points may be anywhere that their type allows. The error must name the first.
pub(super) fn off_curve<S: Step, P: Point<S>>(d: &mut Draw, len: usize) -> Batch<S, P> {
    let mut batch = any_order(d, len);
    for _ in 0..len.min(2) {
        let number = d.int(0..=last_number(S::MAX_ORDER));
        batch.points[d.int(0..len)] = P::numbered(S::MAX_ORDER, number);
    }
    batch
}

/// Proptest keeps a tree for each element, which makes long lists slow. This fills a few blocks.
const LONGEST_STRATEGY: usize = 300;

pub(super) fn strategy<S: Step, P: Point<S>>(len: usize) -> impl Strategy<Value = Batch<S, P>> {
    let numbers = vec(0..=last_number(S::MAX_ORDER), 0..=len.min(LONGEST_STRATEGY));
    (0..=S::MAX_ORDER, numbers).prop_map(|(order, numbers)| Batch::numbered(order, numbers))
}

impl<S: Step, P: Point<S>> Arbitrary for Batch<S, P> {
    fn arbitrary(g: &mut Gen) -> Self {
        Self::numbered(u32::arbitrary(g) % (S::MAX_ORDER + 1), Vec::arbitrary(g))
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        let order = self.curve.order();
        let numbers: Vec<u64> = self.points.iter().map(|p| p.number(order)).collect();
        let simpler = numbers
            .shrink()
            .map(move |fewer| Self::numbered(order, fewer));
        let lower = (0..order).map(move |lower| Self::numbered(lower, numbers.clone()));
        Box::new(lower.chain(simpler))
    }
}
