//! Putting cases to the contenders, and dealing with whatever goes wrong.

use std::time::Duration;

use protocol::{Batch, Case, Participant, Party, Stop, Tally};
use results::{Role, Verdict};

use super::counterexample::Counterexample;
use super::minimize::Minimizer;
use super::{Check, Origin, judge};

/// The most cases in one batch. After a crash they are all run again.
const BATCH: usize = 2_048;

impl Check {
    /// Judges `cases`, which are of one shape. Each contender has `time` for them.
    pub(super) fn run_for(
        &mut self,
        time: Duration,
        cases: &[Case],
        origin: &Origin,
    ) -> Result<Batch, Stop> {
        let shape = cases.first().map_or(0, |case| case.shape);
        self.run_cases(cases, &mut self.state.participants(shape, time), origin)
    }

    /// The same, for `participants` in the order of their contenders. It leaves those that are still
    /// in, with the time that they have left. The result has a tally for each of the problem's contenders.
    pub(super) fn run_cases(
        &mut self,
        cases: &[Case],
        participants: &mut Vec<Participant>,
        origin: &Origin,
    ) -> Result<Batch, Stop> {
        let mut total = Batch {
            tallies: vec![Tally::default(); self.problem.contenders.len()],
            ..Batch::default()
        };
        self.state.remove_failed(participants);
        let mut reserves = (self.state).reserves(cases.first().map_or(0, |case| case.shape));
        while let rest @ [first, ..] = &cases[total.passed..]
            && self.has_anyone_to_judge(first.shape, participants)
        {
            let cases = &rest[..rest.len().min(BATCH)];
            reserves.retain(|reserve| {
                let has_joined = participants
                    .iter()
                    .any(|it| it.contender == reserve.contender);
                !has_joined && !self.state.has_failed(reserve.contender)
            });
            self.runner.set_limits(self.problem.limits);
            let (batch, mut found) =
                judge::try_cases(&mut *self.runner, cases, [participants, &reserves], true)?;
            // If that is stopped, so is dealing with them, which keeps what was found.
            if matches!(self.allow_reserving_for(&found), Ok(true))
                || matches!(self.relax_for(&found, participants), Ok(true))
            {
                continue;
            }
            if found.is_empty() && !reserves.is_empty() && self.lacks_rivals(&batch, participants) {
                self.state.uses_reserves = true;
                let time = self.settings.time_for_a_band();
                participants.extend(reserves.drain(..).map(|it| Participant { time, ..it }));
                participants.sort_by_key(|it| it.contender);
                continue;
            }

            // Measuring has a fixed input verified again, which makes it no second case.
            let is_new = !self.state.is_finished || !self.problem.shapes[first.shape].is_fixed();
            for (participant, &tally) in participants.iter_mut().zip(&batch.tallies) {
                participant.time = participant.time.saturating_sub(tally.took);
                total.tallies[participant.contender] += tally;
            }
            if is_new {
                self.count_passed(first.shape, &batch, participants);
            }
            for it in &mut found {
                let place = cases[batch.passed..]
                    .iter()
                    .position(|case| *case == it.case);
                it.met = (self.state.log).before(&cases[..batch.passed + place.unwrap_or(0)]);
            }
            // Only those that nobody was too slow for, since they will be run again.
            let sat_out = batch.tallies.iter().map(|it| it.sat_out).max();
            (self.state.log).extend(&cases[..batch.passed - sat_out.unwrap_or(0) as usize]);
            for kind in &batch.output_kinds {
                if self.state.output_kinds.len() < 2 && !self.state.output_kinds.contains(kind) {
                    self.state.output_kinds.push(kind.clone());
                }
            }
            total.deviations.merge(&batch.deviations);
            total.lacks_input = batch.lacks_input;
            total.passed += batch.passed;
            total.draws += batch.draws;
            if batch.has_kept_memory {
                self.replace_leaking_worker();
            } else if found.is_empty() && batch.passed == 0 {
                // The case lies past the end of a library's shrinking, or its parser declines it.
                break;
            }
            if let [only] = &found[..]
                && self.is_for_lack_of_room(only, participants)?
            {
                found = self.judge_in_pairs(&only.case, participants, origin)?;
            }
            self.deal_with_all(found, origin, [participants, &mut reserves])?;
        }
        Ok(total)
    }

    pub(super) fn count_passed(
        &mut self,
        shape: usize,
        batch: &Batch,
        participants: &[Participant],
    ) {
        for (participant, &tally) in participants.iter().zip(&batch.tallies) {
            let state = &mut self.state.contenders[participant.contender];
            state.tally += tally;
            if tally.compared > 0 {
                let reach = state.reach.entry(shape).or_default();
                *reach = tally.up_to.max(*reach);
            }
        }
        self.state.deviations.merge(&batch.deviations);
        self.state.cases += batch.passed as u64;
    }

    pub(super) fn replace_leaking_worker(&mut self) {
        self.runner.restart();
        self.state.note("The worker's memory kept growing from case to case, so it was replaced. Something may leak.".to_owned());
    }

    pub(super) fn has_anyone_to_judge(&self, shape: usize, participants: &[Participant]) -> bool {
        !self.state.abandoned.contains(&shape)
            && participants.iter().any(|it| self.can_be_judged(it))
    }

    /// A reference by itself has nothing to be wrong against.
    fn can_be_judged(&self, it: &Participant) -> bool {
        let (problem, contender) = (&self.problem, it.contender);
        !it.is_exempt && (problem.is_judged_alone(contender) || !problem.is_reference(contender))
    }

    /// Whether a contender's answers had nothing to be compared with, for want of anyone who takes
    /// those cases. The sizes that are measured are left alone: a reserve may be far too slow there.
    fn lacks_rivals(&self, batch: &Batch, participants: &[Participant]) -> bool {
        let role = |it: &Participant| self.problem.contenders[it.contender].role;
        let mut tallies = participants.iter().zip(&batch.tallies);
        !self.state.is_finished
            && batch.tallies.iter().all(|tally| tally.sat_out == 0)
            && tallies.any(|(it, tally)| role(it) == Role::Contender && tally.alone > 0)
    }

    /// Records counterexamples. Whoever one is against will not meet its case again in `groups`.
    pub(super) fn deal_with_all(
        &mut self,
        all_found: Vec<Counterexample>,
        origin: &Origin,
        mut groups: [&mut Vec<Participant>; 2],
    ) -> Result<(), Stop> {
        let mut outcome = Ok(());
        for found in all_found {
            outcome = outcome.and_then(|()| self.deal_with(&found, origin, &mut groups));
            if outcome.is_err() {
                self.record_interrupted(found, origin);
            }
        }
        self.state.remove_failed(groups[0]);
        outcome
    }

    fn deal_with(
        &mut self,
        found: &Counterexample,
        origin: &Origin,
        groups: &mut [&mut Vec<Participant>; 2],
    ) -> Result<(), Stop> {
        if matches!(origin, Origin::Large) && self.is_too_large_to_make(found) {
            groups[0].clear();
            return Ok(());
        }
        let Party::Contender(contender) = found.failure.party else {
            return self.record_fault(found, origin);
        };
        let shrunk = match self.state.has_failed(contender) {
            true => Some(found.clone()),
            false => self.minimize(found)?,
        };
        let Some(shrunk) = shrunk else {
            self.state
                .limit(contender, &found.case, found.failure.verdict);
            let all = groups.iter_mut().flat_map(|group| group.iter_mut());
            (all.filter(|it| it.contender == contender))
                .for_each(|it| it.ran_out_at = found.case.size);
            return Ok(());
        };
        match shrunk.failure.party {
            Party::Contender(wrong) if !self.state.has_failed(wrong) => {
                self.record_failure(wrong, found, shrunk, origin)?;
            }
            // A reference that stayed on to be compared with, or that failed on another rival's case.
            party => groups[0].retain(|it| Party::Contender(it.contender) != party),
        }
        Ok(())
    }

    /// The smallest counterexample like `found`. There is none if it is a limit and no failure.
    pub(super) fn minimize(
        &mut self,
        found: &Counterexample,
    ) -> Result<Option<Counterexample>, Stop> {
        let (Case { shape, size, .. }, verdict) = (&found.case, found.failure.verdict);
        if let Party::Contender(contender) = found.failure.party {
            // A fixed input cannot be scaled down to tell slow from stuck, but other shapes have been.
            let limits = &self.state.contenders[contender].limits;
            let is_known_slow = verdict == Verdict::Timeout
                && self.problem.shapes[*shape].is_fixed()
                && limits.values().any(|(from, _)| from <= size);
            if is_known_slow || self.problem.contenders[contender].may_run_out(verdict, *size) {
                return Ok(None);
            }
        }
        let time = self.shrink_time();
        let minimizer = Minimizer::new(&self.problem, &mut *self.runner, found, time);
        let shrunk = minimizer.run(found, &self.state.safe_to_call())?;
        shrunk.map(|it| self.blame_the_unsound(it)).transpose()
    }

    pub(super) fn shrink_time(&self) -> Duration {
        // Each try of a program may cost a tenth of a second before it reads anything.
        self.settings.shrink_time * if self.problem.has_programs() { 2 } else { 1 }
    }
}
