//! Orders and values on which algorithms are known to be slow, put on the choices of an input.
//! Its lengths stay, so it is still of its size.

use std::collections::HashMap;

use protocol::{Domain, Kind, Random, Tape};

/// Changes values of one domain, which come in the order that they were drawn.
pub(super) type Pattern = fn(&mut [i128], Domain);

/// The likeliest first, since there may be time for only a few.
pub(super) const PATTERNS: [Pattern; 13] = [
    |values, domain| keep_bits(values, domain, |bits| bits / 2..bits),
    |values, _| values.sort(),
    |values, _| values.fill(values[0]),
    |values, _| values.sort_by(|a, b| b.cmp(a)),
    smallest_in_the_middle,
    // Up and then down, which defeats a median of three, and the middle pivots that the last does not.
    |values, _| {
        values.sort();
        let (up, down) = (values.iter().step_by(2), values.iter().skip(1).step_by(2));
        let both = Vec::from_iter(up.chain(down.rev()).copied());
        values.copy_from_slice(&both);
    },
    |values, domain| {
        let needed = values.len().ilog2() + 2;
        keep_bits(values, domain, |bits| bits.saturating_sub(needed)..bits);
    },
    |values, domain| keep_bits(values, domain, |bits| 0..bits / 2),
    |values, domain| {
        (0..)
            .zip(values)
            .for_each(|(it, value)| *value = domain.wrap(it))
    },
    |values, _| (2..values.len()).for_each(|it| values[it] = values[it % 2]),
    |values, domain| values.fill(domain.hi),
    |values, domain| values.fill(domain.simplest()),
    |values, _| {
        values.sort();
        values.rotate_left(1);
    },
];

/// The middle one is the smallest, and is so again each time that it is swapped out to the front.
fn smallest_in_the_middle(values: &mut [i128], _: Domain) {
    values.sort();
    for front in (0..values.len()).rev() {
        values.swap(front, front.midpoint(values.len() - 1));
    }
}

/// Clears all but some of the bits that the domain uses.
fn keep_bits(values: &mut [i128], domain: Domain, kept: impl Fn(u32) -> std::ops::Range<u32>) {
    let kept = kept(128 - domain.span().leading_zeros());
    let mask = kept.fold(0_u128, |mask, bit| mask | 1 << bit);
    if !matches!(domain.kind, Kind::Float(_)) {
        for value in values {
            *value = domain
                .lo
                .wrapping_add_unsigned(value.abs_diff(domain.lo) & mask);
        }
    }
}

/// The choices of a usual input, by what they choose.
pub(super) struct Choices {
    pub values: Vec<i128>,
    /// The places of those with one domain. Lengths are in none.
    groups: Vec<(Domain, Vec<usize>)>,
    /// The place of the last choice of each list.
    ends: Vec<(Domain, usize)>,
}

impl Choices {
    pub fn new(tape: &Tape) -> Self {
        let mut is_length = vec![false; tape.choices.len()];
        (tape.lists.iter().filter_map(|it| it.length)).for_each(|place| is_length[place] = true);
        let (mut groups, mut indices) = (Vec::<(Domain, Vec<usize>)>::new(), HashMap::new());
        let places = Vec::from_iter((0..is_length.len()).filter(|&it| !is_length[it]));
        for run in places.chunk_by(|&a, &b| tape.choices[a].domain == tape.choices[b].domain) {
            let domain = tape.choices[run[0]].domain;
            let index = *indices.entry(domain).or_insert(groups.len());
            groups.extend((index == groups.len()).then(|| (domain, Vec::new())));
            groups[index].1.extend(run);
        }
        let lasts = tape
            .lists
            .iter()
            .filter_map(|it| it.choices(0..it.len()).next_back());
        Self {
            values: tape.values(),
            groups,
            ends: Vec::from_iter(
                lasts
                    .filter(|&it| !is_length[it])
                    .map(|it| (tape.choices[it].domain, it)),
            ),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    pub fn all_with(&self, pattern: Pattern) -> Vec<i128> {
        let mut values = self.values.clone();
        (self.groups.iter())
            .for_each(|(domain, places)| apply(pattern, &mut values, *domain, places));
        values
    }

    /// Every list is alike up to its last element, as a naive search or comparison least wants.
    pub fn alike_to_the_end(&self) -> Vec<i128> {
        let mut values = self.all_with(|values, domain| values.fill(domain.lo));
        (self.ends.iter().zip(1..))
            .for_each(|(&(domain, place), it)| values[place] = domain.wrap(it));
        values
    }

    /// `values`, with some pattern on some of the choices of one domain, or with the usual ones there.
    pub fn edited(&self, values: &[i128], random: &mut Random) -> Vec<i128> {
        let (mut values, (domain, places)) = (
            values.to_vec(),
            &self.groups[random.below(self.groups.len())],
        );
        let length = places.len().div_ceil(1 << random.below(3));
        let some = &places[random.pick(&[0, places.len() - length])..][..length];
        match PATTERNS.get(random.below(PATTERNS.len() + 2)) {
            Some(&pattern) => apply(pattern, &mut values, *domain, some),
            None => some
                .iter()
                .for_each(|&place| values[place] = self.values[place]),
        }
        values
    }
}

fn apply(pattern: Pattern, values: &mut [i128], domain: Domain, places: &[usize]) {
    let mut own = Vec::from_iter(places.iter().map(|&place| values[place]));
    pattern(&mut own, domain);
    places
        .iter()
        .zip(own)
        .for_each(|(&place, value)| values[place] = value);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pivot_from_the_middle_is_always_the_smallest() {
        let mut values = Vec::from_iter((0..100).rev());
        smallest_in_the_middle(&mut values, Domain::indices(0, 99));
        for front in 0..100 {
            values.swap(front, front + (99 - front) / 2);
            assert_eq!(values[front], front as i128);
        }
    }
}
