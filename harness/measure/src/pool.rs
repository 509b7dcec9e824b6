//! The inputs of a point. Its pool has the first of them, on which outputs are judged and counts taken.
//!
//! Making a pool stops early at 1 MiB or 100 ms. A fixed input is a pool of one.

use protocol::{Case, Draws, Failure, Recipe, Stop, catch};
use results::Setup;

use super::round::TURN_NS;
use super::variety::MOST_INPUTS;
use super::{Meter, TimedPoint};

/// The sizes of a pool's inputs add up to about this.
const TOTAL_SIZE: usize = 262_144;
/// The outputs that are held for a pool, to compare later calls with, add up to at most this.
const HELD_BYTES: usize = 8 << 20;

/// A program has one index, and keeps it warm. So the states that exist at once fit the cache together.
const STATE_BYTES: u64 = 256 << 10;

impl Meter<'_> {
    pub(super) fn draws(&self, shape: usize, size: usize) -> Draws {
        let seed = self.own.seed;
        Draws { shape, size, seed }
    }

    /// The inputs that are measured at a size, without end.
    pub(super) fn cases(&self, shape: usize, size: usize) -> impl Iterator<Item = Case> + use<> {
        let draws = self.draws(shape, size);
        (0..).map(move |place| draws.case(place))
    }

    /// Up to `count` inputs that all of a point's contenders take, from the place `next` on. If they are
    /// slow to find there are fewer, and the pool makes up two.
    pub(super) fn sift(
        &mut self,
        point: &TimedPoint,
        mut next: u64,
        count: usize,
    ) -> Result<Vec<Case>, Stop> {
        let end = self.referee.runner().now() + point.time_each() / 20;
        let mut accepted = Vec::new();
        let late = end + point.time_each();
        while accepted.len() < count
            && self.referee.runner().now() < if accepted.len() < 2 { late } else { end }
        {
            let wanted = (count - accepted.len()).min(2 * point.pool.len()) as u64;
            let cases = Vec::from_iter((next..next + wanted).map(|it| point.draws.case(it)));
            let survey = self
                .referee
                .runner_mut()
                .survey(&cases, &point.contenders())?;
            next += survey.len().max(1) as u64;
            let all = cases.into_iter().zip(survey);
            accepted.extend(all.filter(|it| it.1.is_empty()).map(|it| it.0));
        }
        let missing = 2_usize.saturating_sub(accepted.len());
        accepted.extend(point.pool.iter().cycle().take(missing).cloned());
        Ok(accepted)
    }

    /// Whether a shape makes the same inputs at all of the problem's sizes.
    pub fn ignores_size(&mut self, shape: usize) -> Result<bool, Stop> {
        self.restart()?;
        let (sizes, runner) = (self.problem.sizes(), &mut self.referee.runner_mut());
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
        let survey = self.referee.runner_mut().survey(&cases, contenders)?;
        let shape = &self.problem.shapes[cases[0].shape].name;
        let mut pool: Vec<_> = cases.into_iter().zip(&survey).collect();
        let mut takers = contenders.to_vec();
        takers.sort_by_key(|it| {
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
            self.own.note(format!(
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
        let per_input = match self.problem.has_checker {
            true => output_bytes.iter().sum(),
            false => largest,
        };
        pool.truncate((HELD_BYTES / per_input.max(1)).max(2));
        ((self.problem.limits.memory_bytes / 8).max(2 * HELD_BYTES) / largest).max(1)
    }
}

/// For how many inputs a contender's states can be made and kept.
pub(super) fn most_states(setup: Option<Setup>) -> usize {
    setup.map_or(usize::MAX, |Setup { ns, heap_bytes }| {
        // Those that are slow to make may hold threads or files, so there are few.
        let by_heap = STATE_BYTES / heap_bytes.unwrap_or(0).max(1);
        (by_heap as usize).min((TURN_NS / 8.0 / ns) as usize).max(1)
    })
}

/// The inputs of the block of calls that ended in `failure`.
pub(super) fn suspects(pool: &[Case], failure: &Failure) -> Vec<Case> {
    let first = failure.inputs.start % pool.len();
    let block = pool.iter().cycle().skip(first);
    let block = block.take(failure.inputs.len().clamp(1, pool.len()));
    block.cloned().collect()
}
