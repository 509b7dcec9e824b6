//! A tape as the shrinker holds it, and what makes one simpler than another.

use std::cmp::Reverse;
use std::ops::{Range, RangeInclusive};

use protocol::{Domain, Kind, List, Tape};

use super::complexity::complexity;

/// The place of the size, which is shrunk like any other choice.
pub(super) const SIZE: usize = 0;

/// How many choices at each end of a run of equal ones count as its ends.
const RUN_END: usize = 8;

pub(super) struct Candidate {
    pub values: Vec<i128>,
    pub domains: Vec<Domain>,
    /// In the order they begin, so that an edit to one leaves the indices of earlier ones alone.
    pub lists: Vec<List>,
    /// The units that can stand in for each other: everything, groups, lists and compound elements.
    /// In the order they begin, outermost first.
    pub spans: Vec<Range<usize>>,
    /// For each place, whether it holds the size or a list's length.
    pub is_length: Vec<bool>,
}

impl Candidate {
    pub fn new(size: usize, sizes: &RangeInclusive<usize>, tape: Tape) -> Self {
        let (choices, mut lists) = (tape.choices, tape.lists);
        let mut values = vec![size as i128];
        values.extend(choices.iter().map(|choice| choice.value));
        let mut domains = vec![Domain::indices(*sizes.start(), *sizes.end())];
        domains.extend(choices.iter().map(|choice| choice.domain));

        let mut is_length = vec![false; values.len()];
        is_length[SIZE] = true;
        let mut spans = Vec::from_iter(tape.groups.iter().map(|it| it.start + 1..it.end + 1));
        spans.push(1..values.len());
        // A list ends after those inside it, and has to come before them.
        lists.reverse();
        for list in &mut lists {
            (list.bounds.iter_mut().chain(&mut list.length)).for_each(|place| *place += 1);
            list.length.inspect(|&place| is_length[place] = true);
            spans.push(list.whole());
            spans.extend(list.elements().filter(|element| element.len() > 1));
        }
        lists.sort_by_key(|list| (list.whole().start, Reverse(list.whole().end)));
        spans.retain(|span| !span.is_empty());
        spans.sort_by_key(|span| (span.start, Reverse(span.end)));
        spans.dedup();
        Self {
            values,
            domains,
            lists,
            spans,
            is_length,
        }
    }

    /// Fewer choices are simpler. Among as many, the first that differs decides.
    pub fn is_simpler_than(&self, other: &Self) -> bool {
        if self.values.len() != other.values.len() {
            return self.values.len() < other.values.len();
        }
        let differing =
            (0..self.values.len()).find(|&place| self.values[place] != other.values[place]);
        differing.is_some_and(|place| self.rank_at(place) < other.rank_at(place))
    }

    pub fn rank_at(&self, place: usize) -> Rank {
        rank(self.values[place], self.domains[place])
    }

    pub fn is_simplest(&self, place: usize) -> bool {
        self.values[place] == self.domains[place].simplest()
    }

    /// Whether the choices for some way on both sides of this one are equal to it.
    pub fn is_deep_in_a_run(&self, place: usize) -> bool {
        let around = place
            .checked_sub(RUN_END)
            .and_then(|start| self.values.get(start..=place + RUN_END));
        around.is_some_and(|around| around.iter().all(|&value| value == self.values[place]))
    }

    /// The distance from a choice to its simplest value, and the sign of a step toward it.
    pub fn slack(&self, place: usize) -> (u128, i128) {
        let (value, simplest) = (self.values[place], self.domains[place].simplest());
        let sign = if value < simplest { 1 } else { -1 };
        (value.abs_diff(simplest), sign)
    }

    /// The values, with `replacement` in the place of `span`.
    pub fn spliced(&self, span: Range<usize>, replacement: &[i128]) -> Vec<i128> {
        let (before, after) = (&self.values[..span.start], &self.values[span.end..]);
        [before, replacement, after].concat()
    }

    /// The values, with the simplest ones in `span`. Lengths stay, so that what follows keeps its meaning.
    pub fn zeroed(&self, span: Range<usize>) -> Vec<i128> {
        let mut values = self.values.clone();
        for place in span.filter(|&place| !self.is_length[place]) {
            values[place] = self.domains[place].simplest();
        }
        values
    }
}

/// A value's place in the order of simplicity: a magnitude, then whether it is on the negative side.
pub(super) type Rank = (u128, bool);

/// Integers go 0, 1, -1, 2, -2 and so on.
pub(super) fn rank(value: i128, domain: Domain) -> Rank {
    let simplest = domain.simplest();
    match domain.kind {
        Kind::Float(_) if value == simplest => (0, false),
        Kind::Float(precision) => (1 + complexity(precision.decode(value)), value < 0),
        Kind::Int(_) | Kind::Char => (value.abs_diff(simplest), value < simplest),
    }
}

/// `value` moved by `amount` in the direction of `sign`.
pub(super) fn moved(value: i128, sign: i128, amount: u128) -> i128 {
    match sign {
        ..0 => value.wrapping_sub_unsigned(amount),
        _ => value.wrapping_add_unsigned(amount),
    }
}
