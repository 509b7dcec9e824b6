//! Finding a contender that is quick only because the pool's inputs come again.
//!
//! In a new process, it makes a pass over inputs that it has not met, and then two more. A cache
//! shows as a gap between the first pass and the others, beyond the gap that a rival has.
//!
//! If it has one, all are ranked by such first passes, which are timed on cold data, and it gets no
//! instruction count and no estimate of criterion's. Where the pool has one input, its time may be
//! anything up to twice that of its first call. Where the problem has no other input there is only
//! a warning, since a table that is built once looks the same. Without a worker, a cache is seen
//! only on a shape that has inputs to spare.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use super::rounds::{Samples, typical};
use super::timing::Uncertainties;
use super::{Meter, TimedContender, TimedPoint, Warning};
use crate::analysis::rounds_needed;
use crate::problem::{Case, Recipe, Started};
use crate::results::Purpose;
use crate::run::{Mode, Sample, Stop};

/// A pass takes about this long, on at most so many inputs.
const PASS: Duration = Duration::from_millis(2);
const MOST_INPUTS: usize = 2_048;

/// The choices of an input up to this size are sure to fit in memory.
const LARGEST_TAPE: usize = 1 << 20;

/// From this many nanoseconds a call, the two calls of the profile are enough to rule a cache out.
const LONG_CALL_NS: f64 = 1e7;

/// The least gap that counts.
const GAP: f64 = 1.3;

/// An input comes from memory at first, and later from the last cache, which no pass empties. Below
/// the certain gap, that excuses so many nanoseconds for each unit of size: a word at 8 GB/s.
const FETCH_NS: f64 = 1.0;

/// No processor gains so much from two more passes. A smaller gap may be its branch predictor's,
/// and counts only as far as the rounds gained as well.
const CERTAIN_GAP: f64 = 5.0;

/// A rival's gap excuses no more than this, since the rival may have a cache too.
const MOST_EXCUSED: f64 = 2.0;

/// A first pass is excused so many nanoseconds for each page that it is the first to touch, and so
/// many pages where the system does not count them.
const PAGE_FAULT_NS: f64 = 3_000.0;
const UNCOUNTED_PAGE_FAULTS: u64 = 8;

/// A gap has to show in so many processes.
const TRIES: usize = 7;

/// How many rounds on new inputs replace the usual ones, if fewer are not enough.
const ROUNDS: usize = 21;

/// What a contender is warmed up on, before it meets the inputs that it is timed on.
#[derive(Clone)]
enum WarmUp {
    /// Some of the pool.
    Alike,
    /// An input of another shape or size, since the pool has only one.
    Unlike(Case),
    Nothing,
}

impl WarmUp {
    /// The least gap that counts, as a factor and as the nanoseconds of a pass, and what it means.
    /// The less warm a first call is, the slower it is without any cache.
    fn rule(&self) -> (f64, f64, Warning) {
        match self {
            Self::Alike => (GAP, 2_000.0, Warning::Cache),
            Self::Unlike(_) => (4.0, 1_000.0, Warning::CacheOfOne),
            Self::Nothing => (6.0, 2_000.0, Warning::SlowFirstCall),
        }
    }
}

/// A contender that is looked into.
struct Suspect {
    timed: TimedContender,
    /// The nanoseconds of its call in the rounds, or after them if that is less.
    usual: f64,
    warm_up: WarmUp,
    /// The least gap that it has shown.
    gap: f64,
    /// The least that a later pass has gained on the first, as a factor.
    gain: f64,
    /// The most nanoseconds that a call of a first pass has taken.
    new: f64,
}

impl Meter {
    /// Follows the rounds. If someone has a cache, it replaces their samples or makes them uncertain.
    /// `later` has the times of those that have been through the pool since.
    pub(super) fn examine_caches(
        &mut self,
        point: &mut TimedPoint,
        later: &BTreeMap<usize, f64>,
        samples: &mut Samples,
        uncertainties: &mut Uncertainties,
    ) -> Result<(), Stop> {
        // The sizes on both sides of a bisection have been looked at.
        let is_cleared = self.points[point.index].purpose != Purpose::Declared
            && (self.timed.iter().flat_map(|it| &it.timed)).all(|it| !it.has_cache);
        if is_cleared || (point.timed.iter()).all(|it| it.started == Some(Started::ForEachCase)) {
            return Ok(());
        }
        // The rounds' worker has little memory to spare.
        self.restart()?;
        self.loaded = point.pool[..point.pool.len().min(MOST_INPUTS)].to_vec();
        let inputs = self.distinct_inputs()?;
        let mut all = Vec::new();
        for &timed in &point.timed {
            all.push(Suspect {
                timed,
                usual: typical(&samples[&timed.contender], |it| it.ns)
                    .min(later.get(&timed.contender).copied().unwrap_or(f64::MAX)),
                warm_up: self.warm_up(&inputs, timed.contender)?,
                gap: f64::INFINITY,
                gain: f64::INFINITY,
                new: 0.0,
            });
        }
        let mut has_new_inputs = false;
        for index in self.with_caches(point, &inputs, &mut all)? {
            let (it, warning) = (&all[index], all[index].warm_up.rule().2);
            self.warn(warning, it.timed.contender, point.place(), it.gain);
            point.timed[index].has_cache = warning != Warning::SlowFirstCall;
            has_new_inputs |= warning == Warning::Cache;
            if warning == Warning::CacheOfOne {
                let factors = uncertainties.entry(it.timed.contender).or_insert([1.0; 2]);
                // It was not timed beside its rivals, so the load may have differed.
                factors[1] *= (MOST_EXCUSED * it.new / it.usual).max(1.0);
            }
        }
        if has_new_inputs {
            *samples = self.rounds_on_new_inputs(point, &inputs, &all)?;
        }
        Ok(())
    }

    /// Those of the loaded cases whose inputs differ.
    fn distinct_inputs(&mut self) -> Result<Vec<Case>, Stop> {
        let (runner, cases) = (&mut self.check.runner, &self.loaded);
        let distinct = runner.distinct(cases)?;
        // A `Debug` may hide what differs, and then the choices have to tell.
        if let ([_], [first, second, ..]) = (&distinct[..], &cases[..])
            && first.size <= LARGEST_TAPE
            && runner.digest(first)? != runner.digest(second)?
        {
            return Ok(cases.clone());
        }
        Ok(distinct)
    }

    /// The places in `all` of those whose gap shows in every try.
    fn with_caches(
        &mut self,
        point: &TimedPoint,
        inputs: &[Case],
        all: &mut [Suspect],
    ) -> Result<Vec<usize>, Stop> {
        let may_have_one = |it: &Suspect| {
            // What a first call leaves for the later ones is charged to the set-up.
            it.timed.setup.is_zero()
                && match it.timed.started {
                    Some(Started::ForEachCase) => false,
                    // Otherwise its first pass has its start-up.
                    Some(Started::Once) => !matches!(it.warm_up, WarmUp::Nothing),
                    None => true,
                }
                && (it.usual < LONG_CALL_NS || it.timed.first_call > it.timed.call.mul_f64(GAP))
        };
        let mut suspects: Vec<_> = (0..all.len())
            .filter(|&it| may_have_one(&all[it]))
            .collect();
        for round in 0..TRIES {
            for &index in &suspects {
                let it = &mut all[index];
                let ([new, again @ ..], calls) = self.passes(point, inputs, it, round)?;
                let faults = new.page_faults.zip(again[1].page_faults);
                let faults = faults.map_or(UNCOUNTED_PAGE_FAULTS, |(new, again)| {
                    new.saturating_sub(again)
                });
                // After like inputs, pages that only a new input touches are a cache's own.
                let most = if matches!(it.warm_up, WarmUp::Alike) {
                    UNCOUNTED_PAGE_FAULTS
                } else {
                    u64::MAX
                };
                let faults = faults.min(most);
                let least = it.warm_up.rule().1 + faults as f64 * PAGE_FAULT_NS;
                let again = again[0].ns.min(again[1].ns);
                let gain = new.ns / again;
                let gap = match gain {
                    _ if (new.ns - again) * (calls as f64) < least => 1.0,
                    CERTAIN_GAP.. => gain,
                    // A program may be compiling itself.
                    _ if it.timed.started.is_some() => 1.0,
                    _ if new.ns - again < FETCH_NS * point.place().1 as f64 => 1.0,
                    _ => gain.min(new.ns / it.usual),
                };
                (it.gap, it.new) = (it.gap.min(gap), it.new.max(new.ns));
                it.gain = it.gain.min(gain);
            }
            suspects.retain(|&index| {
                let rivals = all.iter().enumerate().filter(|&(other, _)| other != index);
                let gaps = rivals.map(|(_, it)| it.gap).filter(|gap| gap.is_finite());
                let excused = gaps
                    .reduce(f64::min)
                    .unwrap_or(1.0)
                    .clamp(1.0, MOST_EXCUSED);
                all[index].gap > excused * all[index].warm_up.rule().0
            });
        }
        Ok(suspects)
    }

    /// Each round gives every contender a new process, and counts its first pass.
    fn rounds_on_new_inputs(
        &mut self,
        point: &TimedPoint,
        inputs: &[Case],
        all: &[Suspect],
    ) -> Result<Samples, Stop> {
        let (start, mut samples) = (self.check.runner.now(), Samples::new());
        let time = point.effort.time_each(all.len()) * all.len() as u32;
        let has_time = |meter: &Self| meter.check.runner.now() - start < time;
        let mut round = 0;
        while round < rounds_needed(all.len(), 1) || (round < ROUNDS && has_time(self)) {
            for it in all.iter().cycle().skip(round).take(all.len()) {
                let ([new, ..], _) = self.passes(point, inputs, it, round)?;
                samples.entry(it.timed.contender).or_default().push(new);
            }
            round += 1;
        }
        Ok(samples)
    }

    /// Three passes in a new process, and the calls in each. Each `round` starts at another input.
    fn passes(
        &mut self,
        point: &TimedPoint,
        inputs: &[Case],
        it: &Suspect,
        round: usize,
    ) -> Result<([Sample; 3], usize), Stop> {
        // The time of one call alone is mostly the clock's, unless it has a long `prepare`.
        let call = (it.timed.call.as_nanos() as f64 / 16.0).max(it.usual);
        let wanted = 1 + (1.5 * PASS.as_nanos() as f64 / call).ceil() as usize;
        let some = inputs.iter().cycle().skip(round % inputs.len());
        let mut pool: Vec<_> = some.take(wanted.min(inputs.len())).cloned().collect();
        if !self.check.runner.can_forget() && pool.len() > 1 {
            let new = self.new_cases(point.place(), pool.len(), it.timed.contender)?;
            pool = if new.len() > 1 { new } else { pool };
        }
        let warm = match &it.warm_up {
            WarmUp::Alike => (pool.len() / 3).max(1),
            WarmUp::Unlike(case) => {
                pool.insert(0, case.clone());
                1
            }
            WarmUp::Nothing => 0,
        };
        let is_singly = point.mode == Mode::Singly;
        let pass = |start, end| {
            it.timed.turn(
                Mode::Pass {
                    start,
                    end,
                    is_singly,
                },
                0,
            )
        };
        let mut turns = Vec::from_iter((warm > 0).then(|| pass(0, warm)));
        turns.extend([pass(warm, pool.len()); 3]);
        self.load(&pool, None, point.most_states)?;
        let samples = self.check.runner.round(&turns)?;
        Ok((
            *samples.last_chunk().expect("there are three passes"),
            pool.len() - warm,
        ))
    }

    /// `inputs` are those of a pool that differ.
    fn warm_up(&mut self, inputs: &[Case], contender: usize) -> Result<WarmUp, Stop> {
        let [only] = inputs else {
            return Ok(WarmUp::Alike);
        };
        let problem = Rc::clone(&self.problem);
        // Its own shape first. Nothing larger than the input, which might take too long.
        for shape in std::iter::once(only.shape).chain(0..problem.shapes.len()) {
            let sizes = problem.checked_sizes(&problem.shapes[shape]);
            let size = match shape == only.shape {
                true => (only.size / 2).max(*sizes.start()),
                false => (only.size.min(8)).clamp(*sizes.start(), *sizes.end()),
            };
            if size > only.size {
                continue;
            }
            self.loaded = vec![Case::new(shape, size, Recipe::Uniform(0)), only.clone()];
            let runner = &mut self.check.runner;
            if runner.distinct(&self.loaded)?.len() == 2
                && runner.survey(&self.loaded[..1], &[contender])? == [[0; 0]]
            {
                return Ok(WarmUp::Unlike(self.loaded[0].clone()));
            }
        }
        Ok(WarmUp::Nothing)
    }
}
