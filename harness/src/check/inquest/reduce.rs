//! Finding a smaller case that fails in the same way, by whatever means its shape allows.

use std::time::{Duration, Instant};

use super::{Evidence, Inquest, Terms, Trial};
use crate::check::Interrupted;
use crate::check::shrink::{self, Halt};
use crate::problem::{Case, Recipe, Source};
use crate::worker::is_interrupted;

/// Up to this size, a tape is cheap enough to edit at once.
const SMALL: usize = 64;

pub(super) struct Reduced {
    pub case: Case,
    /// False if it was cut short.
    is_finished: bool,
}

impl Reduced {
    /// `evidence`, with a note if shrinking was cut short.
    pub fn noted_in(&self, mut evidence: Evidence) -> Evidence {
        if !self.is_finished {
            evidence
                .finding
                .notes
                .push("Shrinking was cut short, so a smaller input may fail too.".to_owned());
        }
        evidence
    }
}

impl Inquest<'_> {
    pub(super) fn reduce(
        &mut self,
        mut case: Case,
        terms: Terms,
        time: Duration,
    ) -> Result<Reduced, Interrupted> {
        let deadline = Instant::now() + time;
        if case.size > SMALL {
            case = self.reduce_size(case, terms, deadline)?;
        }
        match self.problem.shapes[case.shape].source {
            Source::Drawn(_) => self.reduce_tape(case, terms, deadline),
            Source::Native(_) => self.reduce_natively(case, terms, deadline),
            Source::Fixed { .. } => Ok(Reduced {
                case,
                is_finished: true,
            }),
        }
    }

    /// Bisects for a small size at which the same recipe fails.
    pub(super) fn reduce_size(
        &mut self,
        mut case: Case,
        terms: Terms,
        deadline: Instant,
    ) -> Result<Case, Interrupted> {
        let mut lowest = *self
            .problem
            .checked_sizes(&self.problem.shapes[case.shape])
            .start();
        while lowest < case.size && Instant::now() < deadline {
            let smaller = Case {
                size: lowest.midpoint(case.size),
                ..case.clone()
            };
            match self.fails(&smaller, terms)? {
                true => case = smaller,
                false => lowest = smaller.size + 1,
            }
        }
        Ok(case)
    }

    fn reduce_tape(
        &mut self,
        case: Case,
        terms: Terms,
        deadline: Instant,
    ) -> Result<Reduced, Interrupted> {
        let Some(tape) = self.worker.tape(&case)? else {
            return Ok(Reduced {
                case,
                is_finished: false,
            });
        };
        let sizes = self.problem.checked_sizes(&self.problem.shapes[case.shape]);
        let sizes = case.size.min(*sizes.start())..=case.size.max(*sizes.end());
        let shape = case.shape;
        let mut oracle = |size, values| {
            let case = Case {
                shape,
                size,
                recipe: Recipe::Tape(values),
            };
            match Instant::now() < deadline
                && self.fails(&case, terms).map_err(|Interrupted| Halt)?
            {
                true => self.worker.tape(&case).map_err(|Interrupted| Halt),
                false if Instant::now() < deadline => Ok(None),
                false => Err(Halt),
            }
        };
        let shrunk = shrink::shrink(case.size, sizes, tape, &mut oracle);
        if is_interrupted() {
            return Err(Interrupted);
        }
        let case = Case {
            shape,
            size: shrunk.size,
            recipe: Recipe::Tape(shrunk.values),
        };
        Ok(Reduced {
            case,
            is_finished: shrunk.is_finished,
        })
    }

    /// Walks the library's own tree of simpler values: down after a failure, along after a pass.
    fn reduce_natively(
        &mut self,
        mut case: Case,
        terms: Terms,
        deadline: Instant,
    ) -> Result<Reduced, Interrupted> {
        let (seed, path) = case.recipe.native();
        let mut path = [path, &[0]].concat();
        while Instant::now() < deadline {
            let next = Case {
                recipe: Recipe::Native(seed, path.clone()),
                ..case
            };
            match self.trial(&next, terms)? {
                Trial::NoInput => {
                    return Ok(Reduced {
                        case,
                        is_finished: true,
                    });
                }
                Trial::Failed(evidence) if self.is_same_kind(&evidence) => {
                    case = next;
                    path.push(0);
                }
                _ => *path.last_mut().expect("the path has a step") += 1,
            }
        }
        Ok(Reduced {
            case,
            is_finished: false,
        })
    }

    fn fails(&mut self, case: &Case, terms: Terms) -> Result<bool, Interrupted> {
        Ok(
            matches!(self.trial(case, terms)?, Trial::Failed(evidence) if self.is_same_kind(&evidence)),
        )
    }
}
