//! Shrinking a list whose length is the size, while the size stays.
//!
//! Where the range of a shape's values grows with the size, a failure that needs one large key needs a large
//! size too, and so drags a long list along. The shape never makes the shorter list, so that is only
//! shown: what is saved and replayed is the case that it does make.

use std::time::Duration;

use protocol::{Case, Party, Recipe, Stop};
use results::Verdict;

use super::{Minimizer, Trial};
use crate::counterexample::Counterexample;
use crate::queries;

impl Minimizer<'_> {
    /// The same failure as `shrunk` on shorter lists, if there is one that makes a sound input.
    /// One of `others` has to answer it.
    pub fn with_shorter_lists(
        mut self,
        shrunk: &Counterexample,
        others: &[usize],
    ) -> Result<Option<Counterexample>, Stop> {
        let (case, start) = (&shrunk.case, self.runner.now());
        let witness = others
            .iter()
            .find(|&&it| Party::Contender(it) != self.suspect);
        let (Recipe::Tape(values), Some(&witness)) = (&case.recipe, witness) else {
            return Ok(None);
        };
        // The command saves the very input that it shows.
        if self.problem.has_flags
            || matches!(self.verdict, Verdict::Flaky | Verdict::Timeout)
            || !self.ranges_follow_size(case)?
        {
            return Ok(None);
        }
        let (mut cut, terms) = (
            case.with(case.size, Recipe::Cut(case.size, values.clone())),
            self.hasty(Duration::ZERO),
        );
        self.reduce_tape(&mut cut, terms, start + self.time)?;
        let Recipe::Cut(length, _) = cut.recipe else {
            unreachable!("shrinking keeps the kind of recipe");
        };
        // Apart from its values, it has to be what the shape makes at that smaller size.
        let mut simplest = |size, recipe| queries::input(self.runner, &case.with(size, recipe));
        let (own, sound) = (
            simplest(case.size, Recipe::Cut(length, Vec::new()))?,
            simplest(length, Recipe::Tape(Vec::new()))?,
        );
        let is_sound = own
            .zip(sound)
            .is_some_and(|(a, b)| a.fingerprint == b.fingerprint);
        if length == case.size
            || !is_sound
            || queries::output(self.runner, &cut, witness)?.is_none()
        {
            return Ok(None);
        }
        Ok(match self.trial(&cut, self.strict())? {
            Trial::Failed(mut shorter) if shorter.failure.verdict == self.verdict => {
                shorter.input = shorter.input.or(queries::input(self.runner, &cut)?);
                Some(shorter.with_note(format!(
                    "The input has the values of size {} in a list of size {length}. What is saved and replayed has the whole list.",
                    case.size
                )))
            }
            _ => None,
        })
    }

    /// Whether its first choices have other ranges at half of its size.
    fn ranges_follow_size(&mut self, case: &Case) -> Result<bool, Stop> {
        if case.size <= self.problem.min_size.max(1) || !self.problem.shapes[case.shape].is_drawn()
        {
            return Ok(false);
        }
        let smaller = case.with(
            (case.size / 2).max(self.problem.min_size),
            case.recipe.clone(),
        );
        let tapes = queries::tape(self.runner, case)?.zip(queries::tape(self.runner, &smaller)?);
        Ok(tapes.is_some_and(|(a, b)| {
            a.choices
                .iter()
                .zip(&b.choices)
                .any(|(a, b)| a.domain != b.domain)
        }))
    }
}
