//! The few cases above the sizes that are searched, the orders in which sizes jump, and how far that went.

use std::collections::BTreeSet;
use std::time::Duration;

use protocol::{Case, Party, Recipe, Stop, catch};
use results::Verdict;

use super::counterexample::Counterexample;
use super::plan::Plan;
use super::{CHEAP_SIZE, Check, Origin};

/// A contender that takes this share of its time limit gets no larger size, where it might run out. Nor does
/// a generator that would take it at the next.
const SLOW_SHARE: u32 = 8;

impl Check {
    /// Goes on from the sizes that have been searched to the largest that is checked.
    pub(super) fn try_large_sizes(&mut self, plan: &mut Plan) -> Result<(), Stop> {
        let (problem, limits) = (self.problem.clone(), self.problem.limits);
        let shape = &problem.shapes[plan.shape];
        if plan.sizes.end() < problem.checked_sizes(shape).end() {
            // It has outgrown even those.
            return Ok(());
        }
        let (mut sizes, measured) = (
            plan.ladder(problem.largest_checked(shape)),
            problem.sizes().pop(),
        );
        sizes.reverse();
        let (begun, mut last_making) = (self.runner.now(), Duration::MAX);
        while let Some(size) = sizes.pop() {
            let (cases, start) = (plan.large(size), self.runner.now());
            let mut participants = (self.state).participants(plan.shape, Duration::MAX);
            let setbacks = self.state.setbacks();
            let slow = (participants.iter_mut())
                .filter(|it| plan.calls[it.contender] > limits.time / SLOW_SHARE);
            slow.for_each(|it| it.time = Duration::ZERO);
            let done = self.run_cases(&cases, &mut participants, &Origin::Large)?;
            plan.record_calls(&done.tallies);
            let calls: Duration = done.tallies.iter().map(|it| it.took).sum();
            let making = (self.runner.now() - start).saturating_sub(calls) / cases.len() as u32;
            let growth = making.div_duration_f64(last_making.max(Duration::from_nanos(1)));
            last_making = making;
            let is_slow = making.mul_f64(growth.clamp(2.0, 8.0)) > limits.setup_time / SLOW_SHARE;
            let has_failures = self.state.setbacks() > setbacks;
            if participants.is_empty() {
                // A shape may just reach the largest measured size, as one of distinct `u16`s does.
                sizes = Vec::from_iter(measured.filter(|&it| it < size));
            } else if done.tallies.iter().all(|it| it.compared == 0)
                || self.runner.now() - begun > self.settings.time_for_large_sizes
            {
                break;
            } else if is_slow && !has_failures && !sizes.is_empty() {
                self.state.note(format!(
                    "Shape `{}` is slow to make, and was checked up to size {size} only.",
                    shape.name
                ));
                break;
            }
        }
        Ok(())
    }

    /// Takes note, and says so, if a generator has only been asked for more than it is meant to make.
    pub(super) fn is_too_large_to_make(&mut self, found: &Counterexample) -> bool {
        let (failure, Case { shape, size, .. }) = (&found.failure, &found.case);
        let is_ours = failure.verdict != Verdict::WrongAnswer && !self.problem.declares(*size);
        let is_too_large =
            failure.party == Party::Generator && (is_ours || failure.verdict.ran_out());
        if is_too_large {
            self.state.note(format!(
                "Shape `{}` was not checked from size {size} on, where its generator {}.",
                self.problem.shapes[*shape].name,
                failure.detail.trim_end_matches('.')
            ));
        }
        is_too_large
    }

    /// Has new processes and new scratch states meet sizes in the orders that a buffer may not be ready for.
    pub(super) fn try_large_first(&mut self, plan: &Plan) -> Result<(), Stop> {
        let (shape, time) = (plan.shape, self.settings.time_for_a_band());
        let reach = Vec::from_iter(
            self.state
                .contenders
                .iter()
                .map(|it| it.reach.get(&shape).copied()),
        );
        let all = self.state.participants(shape, time);
        let mut sizes = BTreeSet::from_iter(all.iter().filter_map(|it| reach[it.contender]));
        // A saved failure may be of any size.
        let most = self.problem.largest_checked(&self.problem.shapes[shape]);
        sizes = sizes
            .into_iter()
            .map(|it| it.min(most))
            .filter(|&it| it > plan.smallest)
            .collect();
        let leaps = sizes
            .first()
            .map(|&it| plan.leaps(it.min(*plan.sizes.end())));
        for cases in sizes.iter().map(|&it| plan.large_first(it)).chain(leaps) {
            let mut participants = self.state.participants(shape, time);
            for it in &mut participants {
                it.ran_out_at = it
                    .ran_out_at
                    .min(reach[it.contender].map_or(0, |it| it + 1));
            }
            self.runner.restart();
            let origin = match cases[0].size > *plan.sizes.end() {
                true => Origin::Large,
                false => Origin::Generated,
            };
            self.run_cases(&cases, &mut participants, &origin)?;
        }
        if self.problem.has_scratch() {
            self.run_for(time, &plan.histories(), &Origin::Generated)?;
        }
        Ok(())
    }

    /// Says up to what size the contenders were compared, on the shapes to which sizes mean anything.
    pub(super) fn note_reach(&mut self, plans: &[Plan]) -> Result<(), Stop> {
        let mut reach = vec![None; self.problem.contenders.len()];
        for plan in plans {
            if self.problem.shapes[plan.shape].listed.is_none() && self.heeds_size(plan)? {
                for (most, it) in reach.iter_mut().zip(&self.state.contenders) {
                    *most = it.reach.get(&plan.shape).copied().max(*most);
                }
            }
        }
        let is_passing = |it: usize| self.problem.is_real(it) && !self.state.has_failed(it);
        let all = reach.iter().enumerate().filter(|it| is_passing(it.0));
        let passing = Vec::from_iter(all.filter_map(|(contender, &size)| Some((size?, contender))));
        let has_rival =
            passing.len() > 1 || passing.iter().any(|it| self.problem.is_judged_alone(it.1));
        let Some(&(furthest, _)) = passing.iter().max().filter(|_| has_rival) else {
            return Ok(());
        };
        let mut note = format!(
            "The search for bugs went up to size {}",
            wording::figure::count(furthest)
        );
        for (size, contender) in passing.into_iter().filter(|it| it.0 < furthest) {
            note += &format!(
                ", for `{}` to {}",
                self.problem.contenders[contender].name,
                wording::figure::count(size)
            );
        }
        if self.problem.check_up_to == Some(furthest)
            && self.problem.sizes().last() > Some(&furthest)
        {
            note += ". `check_up_to` takes it further";
        }
        self.state.note(note + ".");
        Ok(())
    }

    fn heeds_size(&mut self, plan: &Plan) -> Result<bool, Stop> {
        let (small, end) = (plan.smallest, *plan.sizes.end());
        let mut input = |size: usize, seed| {
            let case = Case::new(plan.shape, size, Recipe::Uniform(seed));
            catch(self.runner.fingerprint(&case)).map(|it| it.ok().flatten())
        };
        for seed in 0..4 {
            let larger = input(end.clamp(small, small.saturating_add(CHEAP_SIZE)), seed)?;
            if end <= small || larger.is_none() || larger != input(small, seed)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
