//! What a search outside the check needs of it: who is still in, and a judge for what it finds.

use std::time::Duration;

use protocol::{Batch, Case, Failure, Participant, Party, Stop, Verdict, catch};

use super::counterexample::Counterexample;
use super::minimize::Minimizer;
use super::symptom::symptom;
use super::{Check, Origin, judge};

/// When in a check such a search has a turn.
#[derive(Clone, Copy, PartialEq)]
pub enum Turn {
    /// Only the saved failures have been tried.
    First,
    /// All of the check's own cases have.
    Last,
}

/// Whether a failure that takes these edges is of a kind that is not known yet.
pub type IsNew<'a> = &'a dyn Fn(&[u32]) -> bool;

impl Check {
    /// The real contenders that can be called on a shape, at the sizes that they are known to stand.
    /// Those that have given a wrong answer or panicked are exempt.
    pub fn searchable(&self, shape: usize) -> Vec<Participant> {
        let mut all = self.state.taking_part(shape);
        all.retain_mut(|it| {
            let (own, state) = (
                &self.problem.contenders[it.contender],
                &self.state.contenders[it.contender],
            );
            it.ran_out_at = it.ran_out_at.min(own.may_run_out_above.saturating_add(1));
            it.is_exempt = state.failure.is_some();
            let is_plain = state
                .counterexample
                .iter()
                .all(|it| it.case.earlier.is_empty());
            let is_safe =
                |it: &(Verdict, _)| [Verdict::WrongAnswer, Verdict::Panic].contains(&it.0);
            own.role.is_real()
                && is_plain
                && state
                    .failure
                    .iter()
                    .chain(&state.other_failures)
                    .all(is_safe)
        });
        all.retain(|_| !self.state.abandoned.contains(&shape));
        all
    }

    /// Whether any of those that have not failed can still be found wrong.
    pub fn has_suspects(&self, shape: usize) -> bool {
        let sound = Vec::from_iter(
            self.searchable(shape)
                .into_iter()
                .filter(|it| !it.is_exempt),
        );
        self.has_anyone_to_judge(shape, &sound)
    }

    /// Counts cases that have passed elsewhere.
    pub fn count_searched(&mut self, shape: usize, mut batch: Batch, participants: &[Participant]) {
        let tallies = participants.iter().zip(&mut batch.tallies);
        (tallies.filter(|it| it.0.is_exempt)).for_each(|it| *it.1 = Default::default());
        self.count_passed(shape, &batch, participants);
    }

    /// Some of the cases that have passed, of all stages and sizes, and no more than about `most`.
    pub fn sample_of_cases(&self, most: usize) -> Vec<Case> {
        let mut all = self.state.log.sample.clone();
        all.retain(|it| it.earlier.is_empty());
        // The large ones are few, and each may be the only one past some threshold.
        all.sort_by_key(|it| it.size);
        let (small, large) = all.split_at(all.len().saturating_sub(most / 32));
        let small = super::log::spread(small, most.min(small.len()).max(1));
        small.chain(large).cloned().collect()
    }

    /// Judges cases of one shape as it does its own.
    pub fn try_searched(&mut self, cases: &[Case]) -> Result<(), Stop> {
        self.run_for(self.settings.time_for_a_band(), cases, &Origin::Searched)
            .map(drop)
    }

    /// Judges, shrinks and saves the last of `cases`, on which a `failure` was seen just after the others.
    /// Shrinking can take a while, so a failure that is sure to stand is first passed to `tell`.
    pub fn look_into(
        &mut self,
        failure: Failure,
        cases: &[Case],
        tell: impl FnOnce(Verdict),
    ) -> Result<(), Stop> {
        let shape = cases[0].shape;
        let mut participants = self.state.participants(shape, Duration::MAX);
        participants.retain(|it| self.problem.is_real(it.contender));
        let is_known = matches!(failure.party, Party::Contender(it) if self.state.has_failed(it));
        if !is_known && self.has_anyone_to_judge(shape, &participants) {
            self.runner.set_limits(self.problem.limits);
            let found = match failure.verdict.ran_out() {
                // Shrinking begins by trying it again, and that may take the whole limit.
                true => vec![Counterexample::new(failure, &cases[cases.len() - 1])],
                false => {
                    tell(failure.verdict);
                    self.judge_again(failure, cases, &participants)?
                }
            };
            if !self.allow_reserving_for(&found)? {
                self.deal_with_all(
                    found,
                    &Origin::Searched,
                    [&mut participants, &mut Vec::new()],
                )?;
            }
        }
        Ok(())
    }

    /// What a judge says of the last of `cases`. If the `failure` does not come again, it still stands.
    pub(super) fn judge_again(
        &mut self,
        failure: Failure,
        cases: &[Case],
        participants: &[Participant],
    ) -> Result<Vec<Counterexample>, Stop> {
        let (met, last) = cases.split_at(cases.len() - 1);
        let (_, mut found) = judge::try_cases(&mut *self.runner, last, [participants, &[]], true)?;
        if found.is_empty() {
            found.push(Counterexample {
                contenders: participants.iter().map(|it| it.contender).collect(),
                ..Counterexample::new(failure, &last[0])
            });
        }
        found.iter_mut().for_each(|it| it.met = met.to_vec());
        Ok(found)
    }

    /// The case of each failure of a contender, unless it has as many as are looked for.
    pub fn cases_of_failures(&self, contender: usize) -> Option<&[Case]> {
        let cases = &self.state.contenders[contender].failed_on;
        (cases.len() < self.settings.most_failures).then_some(cases)
    }

    /// The edges that a contender takes on a case.
    pub fn edges(&mut self, contender: usize, case: &Case) -> Result<Vec<u32>, Stop> {
        let trace = super::queries::trace(&mut *self.runner, case, contender)?;
        Ok(trace.map(|it| it.edges).unwrap_or_default())
    }

    /// Records a further failure of a contender, if it has one on `case` that stays new as it shrinks.
    pub fn try_another_kind(
        &mut self,
        suspect: usize,
        case: &Case,
        is_new: IsNew,
    ) -> Result<(), Stop> {
        let Some(first) = self.state.contenders[suspect].counterexample.clone() else {
            return Ok(());
        };
        let (participants, cases) = (self.to_judge(suspect, &first), std::slice::from_ref(case));
        self.runner.set_limits(self.problem.limits);
        let (_, all) = judge::try_cases(&mut *self.runner, cases, [&participants, &[]], false)?;
        let is_its = |it: &Counterexample| it.failure.party == Party::Contender(suspect);
        let Some(found) = all.into_iter().find(is_its) else {
            return Ok(());
        };
        let Ok(symptom) = catch(symptom(&mut *self.runner, &found))? else {
            return Ok(());
        };
        let minimizer = Minimizer::new(
            &self.problem,
            &mut *self.runner,
            &found,
            super::kinds::SHRINK_TIME,
        );
        match minimizer
            .keeping(symptom)
            .on_edges(is_new)
            .run(&found, &[])?
            .filter(is_its)
        {
            Some(shrunk) => self.record_failure(suspect, &found, shrunk, &Origin::Searched),
            None => Ok(()),
        }
    }
}
