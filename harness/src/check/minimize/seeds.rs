//! Finding a shorter failing input of a generator that is a program. Its text cannot be edited,
//! since only the generator knows what is valid, so it is asked for others.

use std::time::Instant;

use super::{Minimizer, Terms};
use crate::check::queries;
use crate::draw::derive_seed;
use crate::problem::{Case, Recipe};
use crate::run::Stop;

/// The search ends when so many inputs in a row have brought nothing.
const PATIENCE: usize = 200;

/// Up to this size each is tried. From there on, each is a quarter larger than the last.
const EVERY_SIZE: usize = 8;

impl Minimizer<'_> {
    /// Says whether it got to the end.
    pub(super) fn reduce_by_seeds(
        &mut self,
        case: &mut Case,
        terms: Terms,
        deadline: Instant,
    ) -> Result<bool, Stop> {
        let Some(mut shortest) = self.length_of(case)? else {
            return Ok(false);
        };
        let (smallest, mut in_vain) = (self.problem.min_size, 0);
        for round in 0.. {
            let next = |&size: &usize| Some(size + if size < EVERY_SIZE { 1 } else { size / 4 });
            let below =
                std::iter::successors(Some(smallest), next).take_while(|&it| it < case.size);
            let mut sizes =
                Vec::from_iter(below.chain([case.size.saturating_sub(1).max(smallest), case.size]));
            sizes.dedup();
            for size in sizes {
                if in_vain == PATIENCE || self.runner.now() >= deadline {
                    return Ok(in_vain == PATIENCE);
                }
                in_vain += 1;
                let other = case.with(size, Recipe::Proptest(derive_seed(round, size as u64)));
                if let Some(length) = self.length_of(&other)?.filter(|&it| it < shortest)
                    && self.fails(&other, terms)?
                {
                    (*case, shortest, in_vain) = (other, length, 0);
                    break;
                }
            }
        }
        unreachable!("patience ends before the rounds do")
    }

    fn length_of(&mut self, case: &Case) -> Result<Option<usize>, Stop> {
        Ok(queries::input(self.runner, case)?.map(|it| it.bytes))
    }
}
