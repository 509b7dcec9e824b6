//! Finding a smaller case that fails in the same way, by whatever means its shape allows.

use std::time::{Duration, Instant};

use protocol::{Case, LONGEST_CONTENT, Party, Recipe, Source, Stop};

use super::{Minimizer, Terms, Trial};
use crate::counterexample::CUT_SHORT;
use crate::shrink::{self, Halt, bytes};
use crate::{queries, symptom};

/// Up to this size, a tape is cheap enough to edit at once.
pub(super) const SMALL: usize = 64;

impl Minimizer<'_> {
    /// The smallest case that `time` is enough to find, and a note if it was not enough.
    pub(super) fn reduce(
        &mut self,
        mut case: Case,
        terms: Terms,
        time: Duration,
    ) -> Result<(Case, Option<String>), Stop> {
        let deadline = self.runner.now() + time;
        loop {
            // What an earlier input has to hold depends on the last, and the reverse.
            let before = case.clone();
            let is_finished = self.reduce_earlier(&mut case, terms, deadline)?
                & self.reduce_input(&mut case, terms, deadline)?;
            if case.earlier.is_empty() || case == before || !is_finished {
                return Ok((case, (!is_finished).then(|| CUT_SHORT.to_owned())));
            }
        }
    }

    /// Says whether it got to the end.
    pub(super) fn reduce_input(
        &mut self,
        case: &mut Case,
        terms: Terms,
        deadline: Instant,
    ) -> Result<bool, Stop> {
        if case.size > SMALL && !self.problem.shapes[case.shape].is_fixed() {
            self.reduce_size(case, terms, deadline)?;
        }
        match self.problem.shapes[case.shape].source {
            Source::Drawn => self.reduce_tape(case, terms, deadline),
            Source::Native { .. } => self.reduce_natively(case, terms, deadline),
            Source::File(_) => self.reduce_bytes(case, terms, deadline),
            Source::Seeded => self.reduce_by_seeds(case, terms, deadline),
            Source::Fixed { .. } => Ok(true),
        }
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
            let smaller = case.with(lowest.midpoint(case.size), case.recipe.clone());
            match self.fails(&smaller, terms)? {
                true => *case = smaller,
                false => lowest = smaller.size + 1,
            }
        }
        Ok(())
    }

    /// Edits the choices, and says whether it got to the end. If the case's lists are cut, it is their
    /// length that shrinks, and not its size.
    pub(super) fn reduce_tape(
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
        let edited = |size, values| match case.recipe {
            Recipe::Cut(..) => case.with(case.size, Recipe::Cut(size, values)),
            _ => case.with(size, Recipe::Tape(values)),
        };
        let mut oracle = |size, values| {
            if self.runner.now() >= deadline {
                return Err(Halt);
            }
            let case = edited(size, values);
            let tape = self.fails(&case, terms).and_then(|fails| match fails {
                true => queries::tape(self.runner, &case),
                false => Ok(None),
            });
            tape.map_err(|stop| (outcome = Err(stop), Halt).1)
        };
        let (size, values, is_finished) = shrink::shrink(case.size, sizes, tape, &mut oracle);
        *case = edited(size, values);
        outcome.map(|()| is_finished)
    }

    /// Cuts bytes out of a file, and says whether it got to the end.
    fn reduce_bytes(
        &mut self,
        case: &mut Case,
        terms: Terms,
        deadline: Instant,
    ) -> Result<bool, Stop> {
        let (shape, mut outcome) = (case.shape, Ok(()));
        let file = self.problem.shapes[shape].file().expect("it is a file");
        let (whole, is_the_file) = match &case.recipe {
            Recipe::Content(bytes) => (Ok(bytes.clone()), false),
            Recipe::Spans(spans) => (file.read(spans), false),
            _ => (file.read_whole(), true),
        };
        let Ok(whole) = whole else {
            return Ok(false);
        };
        let case_of = |spans: &bytes::Spans, bytes: &[u8]| match is_the_file
            && bytes.len() > LONGEST_CONTENT
        {
            true => case.with(bytes.len(), Recipe::Spans(spans.clone())),
            false => case.with(bytes.len(), Recipe::Content(bytes.to_vec())),
        };
        let (spans, bytes, is_finished) = bytes::shrink(whole, &mut |spans, bytes| {
            if self.runner.now() >= deadline {
                return Err(Halt);
            }
            (self.fails(&case_of(spans, bytes), terms))
                .map_err(|stop| (outcome = Err(stop), Halt).1)
        });
        *case = case_of(&spans, &bytes);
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
            let next = case.with(case.size, Recipe::Native(seed, path.clone()));
            match self.trial(&next, terms)? {
                Trial::NoInput => return Ok(true),
                trial if self.is_wanted(&trial)? => {
                    *case = next;
                    path.push(0);
                }
                _ => *path.last_mut().expect("the path has a step") += 1,
            }
        }
        Ok(false)
    }

    pub(super) fn fails(&mut self, case: &Case, terms: Terms) -> Result<bool, Stop> {
        let trial = self.trial(case, terms)?;
        self.is_wanted(&trial)
    }

    fn is_wanted(&mut self, trial: &Trial) -> Result<bool, Stop> {
        if let (Trial::Failed(found), Party::Contender(suspect), Some(is_wanted)) =
            (trial, self.suspect, self.edges)
            && !queries::trace(self.runner, &found.case, suspect)?
                .is_some_and(|it| is_wanted(&it.edges))
        {
            return Ok(false);
        }
        match (trial, &self.symptom) {
            (Trial::Failed(found), _) if !self.is_same_kind(found) => Ok(false),
            (Trial::Failed(found), Some(wanted)) => {
                Ok(symptom::symptom(self.runner, found)? == *wanted)
            }
            (trial, _) => Ok(matches!(trial, Trial::Failed(_))),
        }
    }
}
