//! Stable sorting that is compiled once.
//!
//! The standard sorts are compiled anew for each type and closure, and sixty copies of them were a
//! large part of every user's first build. These give the same order, at an indirect call for each
//! comparison.

use std::cmp::Ordering;

pub(crate) trait Sort<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Sort<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let sources = sorted_places(self.len(), &|a, b| compare(&self[a], &self[b]));
        permute(sources, &mut |a, b| self.swap(a, b));
    }
}

fn sorted_places(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places = Vec::from_iter(0..len);
    places.sort_by(|&a, &b| compare(a, b));
    places
}

/// Brings the item at `sources[place]` to each place, one cycle at a time.
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::Random;

    #[test]
    fn it_gives_the_order_of_the_standard_stable_sort() {
        let mut random = Random::new(1);
        for len in 0..100 {
            let mut items = Vec::from_iter((0..len).map(|place| (random.below(8), place)));
            let mut expected = items.clone();
            expected.sort_by_key(|it| it.0);
            items.order_by_key(|it| it.0);
            assert_eq!(items, expected);
        }
    }
}
