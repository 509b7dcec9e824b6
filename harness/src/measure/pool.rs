//! The pool of inputs that a point is measured on. One repeated input would be learnt by the
//! branch predictor.
//!
//! Making it stops early at 1 MiB or 100 ms. A fixed input is a pool of one. Contenders with a
//! set-up take only some of it, so they have one large table at a time, and another in each worker.

use super::Meter;
use crate::draw::derive_seed;
use crate::problem::{Case, Recipe};
use crate::results::Setup;
use crate::run::{Failure, Stop, catch};
use crate::sorting::Sort;

/// The sizes of a pool's inputs add up to about this. A Zen 5 learns 32,000 random branches.
const TOTAL_SIZE: usize = 262_144;
const MOST_INPUTS: usize = 16_384;

/// The outputs that are held for a pool, to compare timed calls with, add up to at most this.
const HELD_BYTES: usize = 8 << 20;

/// A program has one index, and keeps it warm. So the states of a pool fit the cache together, and
/// are soon made.
const STATE_BYTES: u64 = 256 << 10;
const SETUP_NS: f64 = 5e7;

/// A state that takes longer to make than a buffer does may hold threads or files, so there are few.
const CHEAP_NS: f64 = 500.0;
const MOST_STATES: usize = 64;

impl Meter {
    /// The inputs that are measured at a size, without end.
    pub(super) fn cases(&self, shape: usize, size: usize) -> impl Iterator<Item = Case> + use<> {
        let seed = self.seed;
        (0..).map(move |place| Case::new(shape, size, Recipe::Uniform(derive_seed(seed, place))))
    }

    /// Up to `count` inputs that `contender` accepts, from cases that nobody has been given yet.
    pub(super) fn new_cases(
        &mut self,
        (shape, size): (usize, usize),
        count: usize,
        contender: usize,
    ) -> Result<Vec<Case>, Stop> {
        let first = MOST_INPUTS + self.new_inputs;
        self.new_inputs += count;
        self.loaded = self.cases(shape, size).skip(first).take(count).collect();
        let survey = self.check.runner.survey(&self.loaded, &[contender])?;
        let accepted = self
            .loaded
            .iter()
            .zip(survey)
            .filter(|(_, decliners)| decliners.is_empty());
        Ok(accepted.map(|(case, _)| case.clone()).collect())
    }

    /// Whether a shape makes the same inputs at all of the problem's sizes.
    pub fn ignores_size(&mut self, shape: usize) -> Result<bool, Stop> {
        self.restart()?;
        let (sizes, runner) = (self.problem.sizes(), &mut self.check.runner);
        let mut digest = |size, seed| runner.digest(&Case::new(shape, size, Recipe::Uniform(seed)));
        let mut is_always_the_same = || {
            // The first input may come with something that the generator keeps.
            digest(sizes[0], 0)?;
            for seed in 0..8 {
                let smallest = digest(sizes[0], seed)?;
                for &size in &sizes[1..] {
                    if digest(size, seed)? != smallest {
                        return Ok(false);
                    }
                }
            }
            Ok(true)
        };
        // A generator that fails here is blamed where it fails again, at the size in question.
        Ok(catch(is_always_the_same())?.unwrap_or(false))
    }

    /// The pool for inputs that each weigh as much as the size `weight`, and those of `contenders`
    /// that accept all of it. Times compare only on equal inputs, so what one declines is left out
    /// for all, as long as half of the pool remains.
    pub(super) fn pool(
        &mut self,
        cases: impl Iterator<Item = Case>,
        weight: usize,
        contenders: &[usize],
    ) -> Result<(Vec<Case>, Vec<usize>), Stop> {
        let cases: Vec<_> = cases
            .take((TOTAL_SIZE / weight.max(1)).clamp(2, MOST_INPUTS))
            .collect();
        self.restart()?;
        let survey = self.check.runner.survey(&cases, contenders)?;
        let shape = &self.problem.shapes[cases[0].shape].name;
        let mut pool: Vec<_> = cases.into_iter().zip(&survey).collect();
        let mut takers = contenders.to_vec();
        takers.order_by_key(|it| {
            survey
                .iter()
                .filter(|decliners| decliners.contains(it))
                .count()
        });
        takers.retain(|contender| {
            let is_accepted = |(_, decliners): &(Case, &Vec<usize>)| !decliners.contains(contender);
            let takes_enough = 2 * pool.iter().filter(|it| is_accepted(it)).count() >= survey.len();
            pool.retain(|it| !takes_enough || is_accepted(it));
            takes_enough
        });
        if pool.len() < survey.len() {
            self.note(format!(
                "{}/{shape} was measured without the inputs that some contender declines.",
                self.problem.name
            ));
        }
        Ok((pool.into_iter().map(|(case, _)| case).collect(), takers))
    }

    /// Cuts a pool down to those whose outputs can be held, and says how many outputs that is at most.
    /// `output_bytes` has a size for each contender.
    pub(super) fn fit_to_outputs(&self, pool: &mut Vec<Case>, output_bytes: &[usize]) -> usize {
        let largest = output_bytes.iter().copied().fold(1, usize::max);
        // Under a checker, each contender may have its own.
        let per_input = match self.problem.checker {
            Some(_) => output_bytes.iter().sum(),
            None => largest,
        };
        pool.truncate((HELD_BYTES / per_input.max(1)).max(2));
        ((self.problem.limits.memory_bytes / 8).max(2 * HELD_BYTES) / largest).max(1)
    }
}

/// For how many inputs a contender's states can be made and kept.
pub(super) fn most_states(setup: Option<Setup>) -> usize {
    setup.map_or(usize::MAX, |Setup { ns, heap_bytes }| {
        let by_heap = (STATE_BYTES / heap_bytes.unwrap_or(0).max(1)) as usize;
        let by_kind = if ns < CHEAP_NS && heap_bytes.is_some() {
            usize::MAX
        } else {
            MOST_STATES
        };
        by_heap.min(by_kind).min((SETUP_NS / ns) as usize).max(1)
    })
}

/// The inputs of the block of calls that ended in `failure`.
pub(super) fn suspects(pool: &[Case], failure: &Failure) -> Vec<Case> {
    let first = failure.inputs.start % pool.len();
    let block = pool.iter().cycle().skip(first);
    let block = block.take(failure.inputs.len().clamp(1, pool.len()));
    block.cloned().collect()
}
