//! Passes that delete choices, and mend the lengths and indices that counted on them.

use std::ops::Range;

use protocol::List;

use super::candidate::{Candidate, SIZE};
use super::{Pass, Shrinker};

/// Passes that try every place or pair of places keep to tapes this short.
const SHORT: usize = 96;

/// The most choices in one turn of a hand-written loop that can be deleted.
const WIDEST: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Search {
    /// Gives up on a length of run after a few misses.
    Quick,
    Full,
}

/// Some elements of one list.
#[derive(Clone)]
struct Cut<'a> {
    list: &'a List,
    elements: Range<usize>,
}

impl<'a> Cut<'a> {
    fn new(list: &'a List, elements: Range<usize>) -> Self {
        Self { list, elements }
    }

    fn choices(&self) -> Range<usize> {
        self.list.choices(self.elements.clone())
    }
}

impl Shrinker<'_> {
    /// Deletes ever shorter runs of elements from each list.
    pub(super) fn delete_runs(&mut self, search: Search) -> Pass {
        let is_full = search == Search::Full;
        self.each_list(|this, index| {
            let len = |this: &Self| this.best.lists.get(index).map_or(0, List::len);
            let mut run = len(this);
            while run > 0 {
                let (mut end, mut misses) = (len(this), 0);
                while end >= run && (is_full || misses < 4) {
                    let cut = Cut::new(&this.best.lists[index], end - run..end);
                    let candidates = this.best.deletions(cut, search);
                    misses += usize::from(!this.attempt_any(candidates)?);
                    // In a short list, try the run at every offset.
                    let step = if is_full && end <= 16 { 1 } else { run };
                    end = (end - step).min(len(this));
                }
                run = if is_full && run < 5 { run - 1 } else { run / 2 };
            }
            Ok(())
        })
    }

    /// Deletes two elements that only go together: a push and its pop, or a needle and its match.
    pub(super) fn delete_pairs(&mut self) -> Pass {
        if self.best.values.len() > SHORT {
            return Ok(());
        }
        let best = &self.best;
        let elements: Vec<_> = (best.lists.iter())
            .flat_map(|list| (0..list.len()).map(move |at| Cut::new(list, at..at + 1)))
            .collect();
        let mut candidates = Vec::new();
        for (index, first) in elements.iter().enumerate() {
            for second in &elements[index + 1..] {
                let is_same_list = std::ptr::eq(first.list, second.list);
                if is_same_list || best.values[first.choices()] == best.values[second.choices()] {
                    let count = 1 + usize::from(is_same_list);
                    let cuts = [first.clone(), second.clone()];
                    candidates.extend(best.without(&cuts, count, &best.values));
                }
            }
        }
        self.attempt_any(candidates).map(drop)
    }

    /// Deletes choices that no list accounts for, as in a hand-written loop or a flat grid, alone
    /// or while lowering one of the first few choices, which may be what counts them.
    pub(super) fn delete_windows(&mut self) -> Pass {
        for count in [None, Some(SIZE), Some(1), Some(2)] {
            for width in 1..=WIDEST {
                let mut start = count.unwrap_or(SIZE) + 1;
                while start + width <= self.best.values.len() && self.best.values.len() <= 4 * SHORT
                {
                    let mut values = self.best.spliced(start..start + width, &[]);
                    match count {
                        Some(place) if self.best.is_simplest(place) => break,
                        Some(place) => values[place] += self.best.slack(place).1,
                        None => {}
                    }
                    start += usize::from(!self.attempt(values)?);
                }
            }
        }
        Ok(())
    }
}

impl Candidate {
    /// The ways to delete some elements.
    fn deletions(&self, cut: Cut<'_>, search: Search) -> Vec<Vec<i128>> {
        let (len, run) = (cut.list.len(), cut.elements.len());
        // The rows of a grid, or two arguments that have to be as long as each other.
        let twins = |elements: Range<usize>| -> Vec<Cut<'_>> {
            let others = (self.lists.iter())
                .filter(|list| list.len() == len && !std::ptr::eq(*list, cut.list))
                .map(|list| Cut::new(list, elements.clone()));
            [cut.clone()].into_iter().chain(others).collect()
        };
        let aligned = twins(cut.elements.clone());
        let repeats = |cut: &Cut<'_>| {
            let next = cut.elements.end..cut.elements.end + run;
            next.end <= len && self.values[cut.choices()] == self.values[cut.list.choices(next)]
        };
        if aligned.iter().all(repeats) {
            // Deleting the next run gave the same tape.
            return Vec::new();
        }
        let alone = [cut.clone()];
        let mut candidates = self.without(&alone, run, &self.values);
        if aligned.len() > 1 {
            candidates.extend(self.without(&aligned, run, &self.values));
            if cut.list.length.is_none() {
                candidates.extend(self.without(&twins(len - run..len), run, &self.values));
            }
        }
        if search == Search::Full || len > SHORT {
            for renumbered in self.renumberings(&cut) {
                candidates.extend(self.without(&alone, run, &renumbered));
            }
        }
        candidates
    }

    /// `values` without `cuts`, which take `count` elements from the first one's list: a tape for
    /// each choice that may have set that list's length.
    fn without(&self, cuts: &[Cut<'_>], count: usize, values: &[i128]) -> Vec<Vec<i128>> {
        let mut values = values.to_vec();
        for cut in cuts {
            cut.list
                .length
                .inspect(|&place| values[place] -= cut.elements.len() as i128);
        }
        let mut deleted: Vec<_> = cuts.iter().map(Cut::choices).collect();
        deleted.sort_by_key(|choices| choices.start);
        let remains = |values: &[i128]| {
            let (mut kept, mut from) = (Vec::with_capacity(values.len()), 0);
            for choices in &deleted {
                kept.extend_from_slice(&values[from..choices.start.max(from)]);
                from = from.max(choices.end);
            }
            kept.extend_from_slice(&values[from..]);
            kept
        };
        let list = cuts[0].list;
        if (list.length).is_some_and(|place| self.domains[place].contains(values[place])) {
            return vec![remains(&values)];
        }
        let lowered = self.counts_of(list).into_iter().map(|place| {
            let mut values = values.clone();
            // In proportion, for a list of `2 * n` or `n / 2` elements.
            let (counted, len) = (self.values[place], list.len() as i128);
            let share = if (counted - len).abs() <= 1 {
                count as i128
            } else {
                counted * count as i128 / len
            };
            values[place] = counted - share.max(1);
            remains(&values)
        });
        lowered.collect()
    }

    /// The earlier choices that may have set a list's length: the nearest that equal it or nearly
    /// do, and the size.
    pub(super) fn counts_of(&self, list: &List) -> Vec<usize> {
        let earlier = (SIZE + 1..list.whole().start).rev();
        let gap = |place: usize| self.values[place].abs_diff(list.len() as i128);
        let off_by = |by: u128| earlier.clone().filter(move |&place| gap(place) == by);
        let mut counts: Vec<_> = off_by(0).take(2).collect();
        // Or the earliest: a grid's width comes before rows that may hold the same number by chance.
        counts.extend(off_by(0).skip(2).last());
        counts.push(SIZE);
        counts.extend(off_by(1).take(1));
        counts
    }

    /// The values with the gap closed that `cut` leaves, in the choices whose range follows the
    /// list's length: once as indices into the list, and once as the members of a permutation.
    fn renumberings(&self, cut: &Cut<'_>) -> Vec<Vec<i128>> {
        let len = cut.list.len() as i128;
        let is_tied = |&place: &usize| {
            !self.is_length[place] && (len - 1..=len).contains(&self.domains[place].hi)
        };
        let tied: Vec<_> = (0..self.values.len()).filter(is_tied).collect();
        let Some(&first) = tied.first() else {
            return Vec::new();
        };
        let origin = self.domains[first].lo.clamp(0, 1);
        let indices = Vec::from_iter(cut.elements.clone().map(|index| origin + index as i128));
        let members = Vec::from_iter(cut.choices().filter(is_tied).map(|it| self.values[it]));
        let close = |mut gone: Vec<i128>| {
            gone.sort();
            let mut values = self.values.clone();
            for &place in &tied {
                values[place] -= gone.partition_point(|&gone| gone < self.values[place]) as i128;
            }
            values
        };
        let closed = [indices, members].map(close).into_iter();
        closed.filter(|values| *values != self.values).collect()
    }
}
