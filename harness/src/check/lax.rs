//! Finding a comparison that accepts anything, such as a `zip` that ignores lengths.
//!
//! The sign of one is a single output that would pass on every case, though the expected outputs differ.
//! One case on which it would fail clears the comparison, so a predicate that is rarely true passes.

use super::log::spread;
use super::warnings::{MANY_CASES, shown};
use super::{CHEAP_SIZE, Check};
use crate::problem::Case;
use crate::results::account::cases;
use crate::run::{Answerer, Stop, Universal, catch};
use crate::sorting::Sort;

/// The outputs of so many cases are tried as that one, first on so many others.
const CANDIDATES: usize = 6;
const FIRST_TRIED: usize = 32;

impl Check {
    /// If it accepts anything, that is a fault, and leaves nobody to rank on `shapes`.
    pub(super) fn test_the_comparison(&mut self, shapes: &[usize]) -> Result<(), Stop> {
        // A checker judges each output by itself, and outputs that are all alike get a warning.
        if self.problem.checker.is_some() || self.state.output_kinds.len() == 1 {
            return Ok(());
        }
        let Some(found) = self.universal_output()? else {
            return Ok(());
        };
        // A few cases may have one answer by chance.
        if found.cases < MANY_CASES && !found.are_told_apart {
            return Ok(());
        }
        let advice = match self.problem.tolerance {
            Some(_) => "Make the tolerance smaller than the outputs.",
            None => {
                "Compare all that counts: a `zip`, for one, ignores lengths. If those are one answer, add a shape whose inputs get others."
            }
        };
        let [one, first, second] =
            [&found.text, &found.unlike[0], &found.unlike[1]].map(|it| shown(it));
        let all = cases(found.cases);
        let message = format!(
            "the comparison of outputs accepts anything, so agreement shows nothing: the one output {one} would pass on all {all}, both where {first} is expected and where {second} is. {advice}"
        );
        self.state.fault(message, None);
        self.state.abandoned.extend(shapes);
        Ok(())
    }

    fn universal_output(&mut self) -> Result<Option<Universal>, Stop> {
        let (problem, state) = (&self.problem, &self.state);
        let mut sound = state.safe_to_call();
        sound.retain(|&it| !state.has_failed(it));
        let answerers = |case: &Case| -> Vec<Answerer> {
            let takers = sound
                .iter()
                .filter(|&&it| state.can_take(problem, it, case));
            takers.map(|&it| (case.clone(), it)).collect()
        };
        let expected = |case: &Case| answerers(case).into_iter().next();
        let all = &state.log.sample;
        let Some(smallest) = all.iter().map(|it| it.size).min() else {
            return Ok(None);
        };
        let small = Vec::from_iter(all.iter().filter(|it| it.size <= smallest + CHEAP_SIZE));
        let mut sources = Vec::from_iter(spread(&small, CANDIDATES).chain(small.last()).copied());
        sources.extend(small.iter().find(|it| it.size == smallest));
        sources.order_by_key(|it| it.size);
        let candidates = Vec::from_iter(sources.into_iter().flat_map(answerers));
        let some = Vec::from_iter(spread(all, FIRST_TRIED).filter_map(expected));

        self.runner.set_limits(problem.limits);
        // Whatever fails here has passed on its own case, so that is no verdict on anybody.
        let mut find = |expected: &[Answerer]| {
            catch(self.runner.universal_output(&candidates, expected)).map(|it| it.ok().flatten())
        };
        // Under `==` it is not worth running every case again just because nearly all outputs are the same.
        if problem.compares_exactly() && find(&some)?.is_none() {
            return Ok(None);
        }
        find(&Vec::from_iter(all.iter().filter_map(expected)))
    }
}
