//! A check that has no end of its own: passes from small sizes to large, until enough is done.
//!
//! It is for programs, whose every call costs a start. The cases depend on the seed alone, and the
//! clock only says how many of them are tried.

use std::collections::HashSet;
use std::time::Duration;

use protocol::{Batch, Case, Participant, Random, Recipe, Stop, catch, derive_seed};
use wording::cases;

use crate::cases;
use crate::check::Check;
use crate::origin::Origin;
use crate::plan::{self, CHEAP_SIZE};
use crate::stages::{files, warnings};

/// A pass has so many cases in each of the first bands of sizes, and half as many in each later one,
/// though after the first pass a quarter at least.
const SMALL_CASES: usize = 16;
const SMALL_BANDS: u32 = 4;

/// The first passes have fewer, if the first would not fit the count, or the budget at this pace.
const CASES_A_SECOND: f64 = 8.0;

/// Cases are handed out in batches that take about this long, and are at most so many.
const BATCH_TIME: Duration = Duration::from_millis(200);
const LARGEST_BATCH: usize = 512;

/// A reference that has run out gets no more cases of sizes that take this share of its time limit.
const SLOW_SHARE: u32 = 10;

/// So many cases are kept, to see whether all have one answer.
const SAMPLES: usize = 32;

/// When a check in passes ends: at whichever comes first.
#[derive(Clone, Copy, Debug)]
pub struct Until {
    /// So many different inputs have passed, or as many have come again.
    pub count: u64,
    /// They have taken this long. Looking into a failure comes on top.
    pub budget: Duration,
    /// Whether the first pass is finished in any case.
    pub finishes_a_pass: bool,
}

/// Is shown the check, the cases that have passed, and the share of the work that is done.
type Progress<'a> = &'a mut dyn FnMut(&mut Check, u64, f64);

struct Passes<'a> {
    check: &'a mut Check,
    until: Until,
    progress: Progress<'a>,
    participants: Vec<Participant>,
    /// The cases of a batch, and the fewest that keep every core busy.
    batch: usize,
    least_batch: usize,
    spent: Duration,
    /// The largest size that has passed.
    reached: usize,
    /// The largest that is still tried.
    largest: usize,
    /// The hashes of the inputs that have passed, and how many came again.
    seen: HashSet<u64>,
    repeats: u64,
}

/// Does the whole check, on a runner that shares a batch among so many `jobs`.
pub fn run_in_passes(
    check: &mut Check,
    until: Until,
    jobs: usize,
    progress: Progress,
) -> Result<(), Stop> {
    let mut passes = Passes {
        until,
        progress,
        participants: check.state.participants(0, Duration::MAX),
        check,
        batch: jobs,
        least_batch: jobs,
        spent: Duration::ZERO,
        reached: 0,
        largest: usize::MAX,
        seen: HashSet::new(),
        repeats: 0,
    };
    let outcome = passes.run();
    check.runner.restart();
    outcome
}

impl Passes<'_> {
    fn run(&mut self) -> Result<(), Stop> {
        let mut shapes = self.check.settings.shapes_of(&self.check.problem);
        let mut fixed = files::fixed_cases(self.check, &shapes);
        fixed.sort_by_key(|case| case.size);
        shapes.retain(|&it| !self.check.problem.shapes[it].is_fixed());
        let all = shapes.is_empty().then_some(fixed.len() as u64);
        if !self.try_in_batches(&fixed, true, all)? && self.can_go_on() {
            let (tried, all) = (self.check.state.cases, cases(fixed.len() as u64));
            self.check
                .state
                .warn(format!("The check ended after {tried} of {all}."));
        }
        let mut samples = fixed;
        let Until { count, budget, .. } = self.until;
        let (most, mut small) = (
            count.min((budget.as_secs_f64() * CASES_A_SECOND) as u64),
            SMALL_CASES,
        );
        for pass in (0..).take_while(|_| !shapes.is_empty()) {
            while pass == 0
                && small > 1
                && self.cases_of_pass(&shapes, 0, small).len() as u64 > most
            {
                small /= 2;
            }
            let cases = self.cases_of_pass(&shapes, pass, small);
            small = SMALL_CASES.min(2 * small);
            if pass == 0 {
                let cheap = cases.iter().filter(|it| it.size <= CHEAP_SIZE);
                samples.extend(cheap.step_by(cases.len().div_ceil(SAMPLES)).cloned());
            }
            if !self.try_in_batches(&cases, pass == 0, None)? {
                let is_short = cases.last().is_some_and(|it| it.size > self.reached);
                if pass == 0 && is_short && self.can_go_on() {
                    let reached = self.reached;
                    self.check.state.warn(format!(
                        "The cases ended at size {reached}, before the largest."
                    ));
                }
                break;
            }
        }
        if self.repeats > self.check.state.cases {
            let (all, different) = (
                cases(self.check.state.cases + self.repeats),
                self.check.state.cases,
            );
            self.check.state.warn(format!(
                "Of {all}, only {different} had an input that was new. A generator has to take its randomness from the seed."
            ));
        }
        if let largest @ ..usize::MAX = self.largest {
            self.check.state.warn(format!(
                "The reference is slow, so the cases went on only up to size {largest}."
            ));
        }
        let has_failures =
            (0..self.check.problem.contenders.len()).any(|it| self.check.state.has_failed(it));
        if self.can_go_on() && !has_failures {
            samples.retain(|it| it.size <= self.reached);
            samples.truncate(SAMPLES);
            warnings::warn_if_vacuous(self.check, &samples)?;
            if self.check.problem.compares() && self.check.state.output_kinds == [""] {
                self.check.state.fault(
                    "no program printed anything, so nothing was compared".to_owned(),
                    None,
                );
            }
        }
        self.check.state.is_finished = true;
        Ok(())
    }

    /// Whether there is still somebody to judge, and something to judge by.
    fn can_go_on(&self) -> bool {
        let has_lost_reference =
            self.check.problem.is_reference(0) && self.check.state.has_failed(0);
        self.check.state.abandoned.is_empty()
            && !has_lost_reference
            && self.check.has_anyone_to_judge(0, &self.participants)
    }

    /// Says whether it got through them. `all` is their number, if no others follow.
    fn try_in_batches(
        &mut self,
        mut cases: &[Case],
        is_first: bool,
        all: Option<u64>,
    ) -> Result<bool, Stop> {
        let Until {
            count,
            budget,
            finishes_a_pass,
        } = self.until;
        let (count, budget) = match is_first && finishes_a_pass {
            true => (u64::MAX, Duration::MAX),
            false => (count, budget),
        };
        while !cases.is_empty() {
            let left = count.saturating_sub(self.check.state.cases.max(self.repeats));
            if left == 0 || self.spent >= budget || !self.can_go_on() {
                return Ok(false);
            }
            let length = self
                .batch
                .min(cases.len())
                .min(left.try_into().unwrap_or(usize::MAX));
            let (batch, rest) = cases.split_at(length);
            cases = rest;
            self.try_batch(batch)?;
            let by_count = self.check.state.cases.max(self.repeats) as f64
                / all.unwrap_or(self.until.count).min(count) as f64;
            let by_time = self.spent.div_duration_f64(if all.is_some() {
                budget
            } else {
                self.until.budget
            });
            let passed = self.check.state.cases;
            (self.progress)(self.check, passed, by_count.max(by_time).min(1.0));
        }
        Ok(true)
    }

    fn try_batch(&mut self, batch: &[Case]) -> Result<(), Stop> {
        let standing = |all: &[Participant]| Vec::from_iter(all.iter().map(|it| it.ran_out_at));
        let (before, start) = (standing(&self.participants), self.check.runner.now());
        let largest = self.largest;
        let batch = Vec::from_iter(batch.iter().filter(|it| it.size <= largest).cloned());
        let done = cases::run_cases(
            self.check,
            &batch,
            &mut self.participants,
            &Origin::Generated,
        )?;
        let sizes = batch[..done.passed].iter().map(|it| it.size);
        self.reached = sizes.fold(self.reached, usize::max);
        self.lower_largest_size(&batch, &done);
        self.uncount_repeats(&batch[..done.passed])?;
        // Otherwise the time went into a failure, or into finding that one is only slow.
        if standing(&self.participants) == before {
            let took = self.check.runner.now() - start;
            self.spent += took;
            let fitting = (batch.len() as f64 * BATCH_TIME.div_duration_f64(took)) as usize;
            let length = fitting.min(2 * self.batch).min(LARGEST_BATCH);
            self.batch = length.max(1).next_multiple_of(self.least_batch);
        }
        Ok(())
    }

    /// An input that has passed before is no new case. The generator's answers are remembered, so this
    /// starts no program.
    fn uncount_repeats(&mut self, passed: &[Case]) -> Result<(), Stop> {
        for case in passed
            .iter()
            .filter(|it| !self.check.problem.shapes[it.shape].is_fixed())
        {
            let runner = &mut self.check.runner;
            let hash = (runner.load(case, 0))
                .and_then(|_| runner.watch_whole_input(case))
                .and_then(|()| runner.input_hash());
            if catch(hash)?.is_ok_and(|it| !self.seen.insert(it)) {
                (self.repeats, self.check.state.cases) =
                    (self.repeats + 1, self.check.state.cases - 1);
                for it in self
                    .participants
                    .iter()
                    .filter(|it| it.takes(&self.check.problem, case.size))
                {
                    let tally = &mut self.check.state.contenders[it.contender].tally;
                    tally.compared -= u64::from(tally.compared > 1);
                }
            }
        }
        Ok(())
    }

    /// Just below the size at which the reference ran out, a few cases would take all of the budget.
    fn lower_largest_size(&mut self, batch: &[Case], done: &Batch) {
        let reference = self.participants.first();
        let has_run_out = |it: &&Participant| {
            self.check.problem.is_reference(it.contender) && it.ran_out_at < usize::MAX
        };
        let (Some(reference), Some(last)) = (reference.filter(has_run_out), batch.last()) else {
            return;
        };
        let is_slow =
            done.tallies[0].took / batch.len() as u32 > self.check.problem.limits.time / SLOW_SHARE;
        let too_large = if is_slow {
            last.size.min(reference.ran_out_at)
        } else {
            reference.ran_out_at
        };
        self.largest = self
            .largest
            .min(too_large.saturating_sub(1))
            .max(self.check.problem.min_size);
    }

    /// Smallest first. The first pass has each shape at the largest size of each band.
    fn cases_of_pass(&self, shapes: &[usize], pass: u64, small: usize) -> Vec<Case> {
        let sizes = self
            .check
            .problem
            .checked_sizes(&self.check.problem.shapes[shapes[0]]);
        let (mut random, mut cases) = (
            Random::new(derive_seed(self.check.settings.seed, pass)),
            Vec::new(),
        );
        for band in 0..=usize::BITS {
            let Some((lo, hi)) = plan::within(band, &sizes).map(|it| it.into_inner()) else {
                continue;
            };
            let count = small
                .unbounded_shr(band.saturating_sub(SMALL_BANDS))
                .min(hi.saturating_mul(4));
            let least = if pass == 0 { 0 } else { small / 4 };
            for index in 0..count.max(least).max(shapes.len()) {
                let size = match random.one_in(4) {
                    _ if pass == 0 && index < shapes.len() => hi,
                    true => random.pick(&[lo, hi]),
                    false => lo + random.below(hi - lo + 1),
                };
                let recipes = [Recipe::Proptest, Recipe::Quickcheck, Recipe::Structured];
                let recipe = recipes[random.below(recipes.len())](random.word());
                cases.push(Case::new(shapes[index % shapes.len()], size, recipe));
            }
        }
        cases.sort_by_key(|case| case.size);
        cases
    }
}
