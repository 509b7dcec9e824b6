//! The cases that have passed, for the stages that look back on them.

use std::collections::VecDeque;

use protocol::{Case, Recipe};

/// A failure is looked for after so many of the last cases.
const RECENT: usize = 2_048;

/// Past so many cases, only every second one is kept, and then every fourth.
const MOST: usize = 1 << 16;

/// A case that holds bytes counts once more for each so many of them.
const BYTES_OF_A_CASE: usize = 256;

#[derive(Default)]
pub(super) struct Log {
    /// All of them, in order, or else evenly spaced ones.
    pub sample: Vec<Case>,
    weight: usize,
    /// How often the sample has been halved, and how many cases it has been offered.
    halvings: u32,
    count: u64,
    recent: VecDeque<Case>,
}

fn weight(case: &Case) -> usize {
    match &case.recipe {
        Recipe::Content(bytes) | Recipe::Bytes(bytes) => 1 + bytes.len() / BYTES_OF_A_CASE,
        _ => 1,
    }
}

impl Log {
    pub fn extend(&mut self, cases: &[Case]) {
        for case in cases {
            if self.count.trailing_zeros() >= self.halvings {
                self.weight += weight(case);
                self.sample.push(case.clone());
            }
            self.count += 1;
        }
        if self.weight > MOST {
            self.sample = self.sample.drain(..).step_by(2).collect();
            self.weight = self.sample.iter().map(weight).sum();
            self.halvings += 1;
        }
        self.recent.extend(cases.iter().cloned());
        self.recent
            .drain(..self.recent.len().saturating_sub(RECENT));
    }

    /// What a case that follows `last` has come after. If that is not all, the largest of all leads,
    /// since a buffer that never shrinks may still hold its end.
    pub fn before(&self, last: &[Case]) -> Vec<Case> {
        let older = (self.recent.len() + last.len()).saturating_sub(RECENT);
        let largest = (self.sample.iter().filter(|_| older > 0)).max_by_key(|it| it.size);
        let recent = self.recent.iter().chain(last).skip(older);
        inputs_of(largest.into_iter().chain(recent))
    }
}

/// Each input of these cases as a case of its own, in the order in which they are met.
pub(super) fn inputs_of<'a>(cases: impl Iterator<Item = &'a Case>) -> Vec<Case> {
    let all = cases.flat_map(|case| case.earlier.iter().chain([case]));
    all.map(|it| it.after(Vec::new())).collect()
}

/// Up to `count` of `all`, from the first on. The step is odd, so that it falls in with no rhythm of theirs.
pub(super) fn spread<T>(all: &[T], count: usize) -> impl Iterator<Item = &T> {
    all.iter().step_by(all.len().div_ceil(count) | 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_check_keeps_an_even_sample_and_its_last_cases() {
        let (mut log, case) = (Log::default(), |it| Case::new(0, it, Recipe::Uniform(0)));
        (0..300).for_each(|it| log.extend(&Vec::from_iter((1_000 * it..).take(1_000).map(case))));
        assert!((MOST / 2..=MOST).contains(&log.sample.len()));
        assert!(
            log.sample
                .iter()
                .map(|it| it.size)
                .eq((0..300_000).step_by(8))
        );
        let sizes = Vec::from_iter(log.before(&[case(7)]).iter().map(|it| it.size));
        assert_eq!(sizes[..2], [299_992, 300_001 - RECENT]);
        assert_eq!(sizes[RECENT - 1..], [299_999, 7]);
    }
}
