//! Finding a smaller case that fails in the same way, by whatever means its shape allows.

use std::time::{Duration, Instant};

use super::{Minimizer, Terms, Trial};
use crate::check::queries;
use crate::check::shrink::{self, Halt};
use crate::problem::{Case, Recipe, Source};
use crate::run::Stop;

/// Up to this size, a tape is cheap enough to edit at once.
const SMALL: usize = 64;

const CUT_SHORT: &str = "Shrinking was cut short, so a smaller input may fail too.";

impl Minimizer<'_> {
    /// The smallest case that `time` is enough to find, and a note if it was not enough.
    pub(super) fn reduce(
        &mut self,
        mut case: Case,
        terms: Terms,
        time: Duration,
    ) -> Result<(Case, Option<String>), Stop> {
        let deadline = self.runner.now() + time;
        if case.size > SMALL {
            self.reduce_size(&mut case, terms, deadline)?;
        }
        let is_finished = match self.problem.shapes[case.shape].source {
            Source::Drawn(_) => self.reduce_tape(&mut case, terms, deadline)?,
            Source::Native(_) => self.reduce_natively(&mut case, terms, deadline)?,
            Source::Fixed { .. } => true,
        };
        Ok((case, (!is_finished).then(|| CUT_SHORT.to_owned())))
    }

    /// Bisects for a small size at which the same recipe fails.
    pub(super) fn reduce_size(
        &mut self,
        case: &mut Case,
        terms: Terms,
        deadline: Instant,
    ) -> Result<(), Stop> {
        let shape = &self.problem.shapes[case.shape];
        let mut lowest = *self.problem.checked_sizes(shape).start();
        while lowest < case.size && self.runner.now() < deadline {
            let smaller = Case::new(case.shape, lowest.midpoint(case.size), case.recipe.clone());
            match self.fails(&smaller, terms)? {
                true => *case = smaller,
                false => lowest = smaller.size + 1,
            }
        }
        Ok(())
    }

    /// Edits the choices, and says whether it got to the end.
    fn reduce_tape(
        &mut self,
        case: &mut Case,
        terms: Terms,
        deadline: Instant,
    ) -> Result<bool, Stop> {
        let Some(tape) = queries::tape(self.runner, case)? else {
            return Ok(false);
        };
        let (shape, mut outcome) = (case.shape, Ok(()));
        let sizes = self.problem.checked_sizes(&self.problem.shapes[shape]);
        let sizes = case.size.min(*sizes.start())..=case.size.max(*sizes.end());
        let mut oracle = |size, values| {
            if self.runner.now() >= deadline {
                return Err(Halt);
            }
            let case = Case::new(shape, size, Recipe::Tape(values));
            let tape = self.fails(&case, terms).and_then(|fails| match fails {
                true => queries::tape(self.runner, &case),
                false => Ok(None),
            });
            tape.map_err(|stop| (outcome = Err(stop), Halt).1)
        };
        let (size, values, is_finished) = shrink::shrink(case.size, sizes, tape, &mut oracle);
        *case = Case::new(shape, size, Recipe::Tape(values));
        outcome.map(|()| is_finished)
    }

    /// Walks the library's own tree of simpler values: down after a failure, along after a pass.
    fn reduce_natively(
        &mut self,
        case: &mut Case,
        terms: Terms,
        deadline: Instant,
    ) -> Result<bool, Stop> {
        let (seed, path) = case.recipe.native();
        let mut path = [path, &[0]].concat();
        while self.runner.now() < deadline {
            let next = Case::new(case.shape, case.size, Recipe::Native(seed, path.clone()));
            match self.trial(&next, terms)? {
                Trial::NoInput => return Ok(true),
                Trial::Failed(found) if self.is_same_kind(&found) => {
                    *case = next;
                    path.push(0);
                }
                _ => *path.last_mut().expect("the path has a step") += 1,
            }
        }
        Ok(false)
    }

    fn fails(&mut self, case: &Case, terms: Terms) -> Result<bool, Stop> {
        Ok(matches!(self.trial(case, terms)?, Trial::Failed(found) if self.is_same_kind(&found)))
    }
}
