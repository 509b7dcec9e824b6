//! Finding a shorter failing input of a generator that is a program. Its text cannot be edited,
//! since only the generator knows what is valid, so it is asked for others.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use protocol::{Case, Recipe, Stop, catch, derive_seed};

use super::{Minimizer, Terms};
use crate::queries;

/// The search ends when so many inputs in a row have brought nothing.
const PATIENCE: usize = 200;

/// A size is left once so many of its inputs in a row have come before.
const REPEATS: usize = 8;

/// Up to this size each is tried. From there on, each is a quarter larger than the last.
const EVERY_SIZE: usize = 8;

/// So many inputs are made at once, on all cores.
const AT_ONCE: usize = 16;

impl Minimizer<'_> {
    /// Says whether it got to the end.
    pub(super) fn reduce_by_seeds(
        &mut self,
        case: &mut Case,
        terms: Terms,
        deadline: Instant,
    ) -> Result<bool, Stop> {
        let Some(mut shortest) = queries::input(self.runner, case)?.map(|it| it.bytes) else {
            return Ok(false);
        };
        let (mut seen, mut in_vain, mut seeds) =
            (HashSet::new(), 0, (0..).map(|it| derive_seed(0, it)));
        let mut repeats = HashMap::new();
        loop {
            let mut sizes = sizes_up_to(self.problem.min_size, case.size);
            sizes.retain(|size| repeats.get(size) < Some(&REPEATS));
            if sizes.is_empty() {
                return Ok(true);
            }
            let sizes = sizes
                .iter()
                .cycle()
                .take(AT_ONCE.next_multiple_of(sizes.len()));
            let others = Vec::from_iter(
                sizes
                    .zip(&mut seeds)
                    .map(|(&size, seed)| case.with(size, Recipe::Proptest(seed))),
            );
            for some in others.chunks(AT_ONCE) {
                // They are remembered. A generator that fails here only gives no input below.
                drop(catch(self.runner.batch(some, &[], false))?);
                for other in some {
                    if in_vain >= PATIENCE || self.runner.now() >= deadline {
                        return Ok(in_vain >= PATIENCE);
                    }
                    let input = queries::input(self.runner, other)?;
                    let new = input.filter(|it| seen.insert(it.fingerprint));
                    let repeats = repeats.entry(other.size).or_insert(0);
                    *repeats = if new.is_some() { 0 } else { *repeats + 1 };
                    in_vain += 1;
                    if let Some(input) = new.filter(|it| it.bytes < shortest)
                        && self.fails(other, terms)?
                    {
                        (*case, shortest, in_vain) = (other.clone(), input.bytes, 0);
                    }
                }
            }
        }
    }
}

fn sizes_up_to(smallest: usize, largest: usize) -> Vec<usize> {
    let next = |&size: &usize| Some(size + if size < EVERY_SIZE { 1 } else { size / 4 });
    let below = std::iter::successors(Some(smallest), next).take_while(|&it| it < largest);
    let mut sizes = Vec::from_iter(below.chain([largest.saturating_sub(1).max(smallest), largest]));
    sizes.dedup();
    sizes
}
