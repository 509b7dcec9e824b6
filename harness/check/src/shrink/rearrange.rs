//! Passes that move whole parts of a tape: subtrees, siblings and the elements of lists.

use protocol::List;

use super::candidate::{Candidate, SIZE};
use super::{Pass, Shrinker};

/// How many of the parts inside a span are tried in its place.
const MAX_REPLACEMENTS: usize = 64;

impl Shrinker<'_> {
    /// Puts a subtree in the place of a tree that holds it.
    pub(super) fn hoist_spans(&mut self) -> Pass {
        self.each_span(|this, index| {
            let outer = this.best.spans[index].clone();
            let inside = this.best.spans[index + 1..]
                .iter()
                .take_while(|inner| inner.start < outer.end);
            // A part of the same kind begins with the same kind of choice.
            let domains = &this.best.domains;
            let alike =
                inside.filter(|inner| domains[inner.start].kind == domains[outer.start].kind);
            let replacements: Vec<_> = alike.take(MAX_REPLACEMENTS).cloned().collect();
            for inner in replacements {
                if this.attempt(this.best.spliced(outer.clone(), &this.best.values[inner]))? {
                    break;
                }
            }
            Ok(())
        })
    }

    /// Puts the simplest leaf in the place of a tree.
    pub(super) fn blank_spans(&mut self) -> Pass {
        self.each_span(|this, index| {
            let span = this.best.spans[index].clone();
            if span.clone().all(|place| this.best.is_simplest(place)) {
                return Ok(());
            }
            let blanks = (1..span.len().min(4))
                .map(|count| this.best.spliced(span.clone(), &[0; 3][..count]));
            this.attempt_any(blanks.collect::<Vec<_>>()).map(drop)
        })
    }

    /// Puts the simpler of two neighbours first, and sorts lists.
    pub(super) fn swap_siblings(&mut self) -> Pass {
        self.each_list(|this, index| {
            let (best, list) = (&this.best, &this.best.lists[index]);
            let mut elements: Vec<_> = list.elements().collect();
            elements.sort_by_cached_key(|element| {
                Vec::from_iter(element.clone().map(|place| best.rank_at(place)))
            });
            let sorted = Vec::from_iter(elements.into_iter().flatten().map(|it| best.values[it]));
            this.attempt(best.spliced(list.choices(0..list.len()), &sorted))
                .map(drop)
        })?;
        self.each_span(|this, index| {
            let (best, left) = (&this.best, this.best.spans[index].clone());
            let next = best.spans.partition_point(|span| span.start < left.end);
            let rights = best.spans[next..]
                .iter()
                .take_while(|right| right.start == left.end);
            let ranks =
                |span: &std::ops::Range<usize>| span.clone().map(|place| best.rank_at(place));
            let swaps = rights
                .filter(|right| ranks(right).lt(ranks(&left)))
                .map(|right| {
                    let mut values = best.values.clone();
                    values[left.start..right.end].rotate_left(left.len());
                    values
                });
            this.attempt_any(swaps.collect::<Vec<_>>()).map(drop)
        })
    }

    /// Makes one list of two neighbours, or hands elements on to the later one.
    pub(super) fn join_lists(&mut self) -> Pass {
        self.each_list(|this, index| {
            let left = &this.best.lists[index];
            let is_next = |right: &&List| right.length == Some(left.whole().end);
            let right = this.best.lists[index + 1..].iter().find(is_next);
            let candidates = right.map(|right| joins(&this.best, left, right));
            this.attempt_any(candidates.into_iter().flatten()).map(drop)
        })
    }
}

fn joins(best: &Candidate, left: &List, right: &List) -> Vec<Vec<i128>> {
    let (Some(left_length), Some(right_length)) = (left.length, right.length) else {
        return Vec::new();
    };
    let mut candidates = Vec::new();
    let holds_both = |outer: &&List| outer.elements().any(|it| it == (left_length..right_length));
    if let Some(outer) = best.lists.iter().find(holds_both) {
        let mut values = best.values.clone();
        values[left_length] += values.remove(right_length);
        // Fewer lists are simpler, even if the size has to grow to let one be that long.
        let excess = (values[left_length] - best.domains[left_length].hi).max(0);
        for count in (outer.length).map_or_else(|| best.counts_of(outer), |place| vec![place]) {
            let mut values = values.clone();
            values[count] -= 1;
            values[SIZE] += excess;
            candidates.push(values);
        }
    }
    for count in [left.len(), 1].into_iter().filter(|_| left.len() > 0) {
        let mut values = best.values.clone();
        values[left_length] -= count as i128;
        values[right_length] += count as i128;
        values[left.bounds[left.len() - count]..=right_length].rotate_right(1);
        candidates.push(values);
    }
    candidates
}
