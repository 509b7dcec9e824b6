//! What `main!` asks of a check: to verify the inputs that are measured, and to record what fails
//! on them.

use std::ops::Range;
use std::time::Duration;

use protocol::text::fingerprint;
use protocol::{Case, Expected, Failure, Participant, Party, Runner, Source, Stop, Verdict};
use results::{MaxError, Referee, Status, Worst};

use crate::check::Check;
use crate::counterexample::Counterexample;
use crate::origin::Origin;
use crate::stages::{apart, deviations};
use crate::{cases, faults, minimize, queries, record};

impl Referee for Check {
    fn runner_mut(&mut self) -> &mut dyn Runner {
        &mut *self.runner
    }

    fn runner(&self) -> &dyn Runner {
        &*self.runner
    }

    fn verdict(&self, contender: usize) -> Verdict {
        self.state.verdict(contender)
    }

    fn has_failed(&self, contender: usize) -> bool {
        self.state.has_failed(contender)
    }

    fn is_known_too_slow(&self, contender: usize, shape: usize, size: usize) -> bool {
        let limit = self.state.contenders[contender].limits.get(&shape);
        matches!(self.problem.shapes[shape].source, Source::Seeded)
            && limit.is_some_and(|&(from, _)| from <= size)
    }

    fn set_worst(&mut self, contender: usize, worst: Worst) {
        self.state.contenders[contender].worst = Some(worst);
    }

    fn verify(
        &mut self,
        cases: &[Case],
        contenders: &[usize],
    ) -> Result<Vec<(Status, Option<Verdict>)>, Stop> {
        let Case { shape, size, .. } = cases[0];
        let mut participants: Vec<_> = contenders.iter().map(|&it| Participant::new(it)).collect();
        participants.sort_by_key(|it| it.contender);
        self.runner.renew()?;
        let mut done = cases::run_cases(self, cases, &mut participants, &Origin::Generated)?;
        // The check has tried a fixed input so already.
        if !self.problem.shapes[shape].is_fixed()
            && size
                > *self
                    .problem
                    .checked_sizes(&self.problem.shapes[shape])
                    .end()
        {
            apart::try_apart(self, &cases[0], &done.compared_throughout())?;
        }
        deviations::illustrate_deviations(self)?;
        self.runner.restart();
        self.verified = std::mem::take(&mut done.deviations);
        let status = |&contender: &usize| {
            let has_run_out = |it: &Participant| it.contender == contender && it.ran_out_at <= size;
            let limit = self.state.contenders[contender].limits.get(&shape);
            let limit = limit.filter(|_| participants.iter().any(has_run_out));
            match (limit, done.tallies[contender]) {
                _ if self.verdict(contender).is_failure() => (Status::Failed, None),
                _ if self.state.abandoned.contains(&shape) => (Status::Skipped, None),
                (Some(&(_, verdict)), _) => at_a_limit(self, contender, verdict, size),
                (None, tally) if tally.declined > 0 => (Status::Skipped, None),
                (None, tally) if tally.compared > 0 => (Status::Measured, None),
                (None, _) => (Status::Unverified, None),
            }
        };
        Ok(contenders.iter().map(status).collect())
    }

    fn verified_error(&self, contender: usize) -> Option<MaxError> {
        let [absolute, relative, ulps] = self
            .verified
            .errors
            .get(&contender)?
            .each_ref()
            .map(|it| it.0);
        Some(MaxError {
            absolute,
            relative,
            ulps,
            up_to: self.verified.errors_up_to[&contender],
            ..MaxError::default()
        })
    }

    fn record_measured(
        &mut self,
        contender: usize,
        failure: Failure,
        suspects: &[Case],
        rivals: &[usize],
    ) -> Result<(Status, Option<Verdict>), Stop> {
        let (verdict, size) = (failure.verdict, suspects[0].size);
        let mut found = Counterexample::new(failure, &suspects[0]);
        let is_limit = self.problem.contenders[contender].may_run_out(verdict, size);
        // Waiting for the same timeout again would say nothing new.
        if is_limit || (verdict == Verdict::Timeout && suspects.len() == 1) {
            let Some(shrunk) = record::minimize(self, &found)? else {
                return Ok(at_a_limit(self, contender, verdict, size));
            };
            record::record_failure(self, contender, &found, shrunk, &Origin::Generated)?;
            return Ok((Status::Failed, None));
        }

        // A reference is not called unless it has somebody to judge, and a vote needs everyone.
        let mut contenders = vec![contender];
        let others = rivals.iter().filter(|&&rival| rival != contender);
        let needed = match found.failure.expected {
            Some(_) => usize::MAX,
            None => usize::from(self.problem.is_reference(contender)),
        };
        contenders.extend(
            others
                .filter(|&&it| !self.state.has_failed(it))
                .take(needed),
        );
        let needed = self.problem.with_those_needed(&[contender]);
        contenders.extend(
            needed
                .into_iter()
                .filter(|it| rivals.contains(it) && !contenders.contains(it))
                .collect::<Vec<_>>(),
        );
        let allowed_reserving = self.state.allows_reserving;
        let again = self.verify(suspects, &contenders).and_then(|statuses| {
            record::fill_in_input(self, &mut found)?;
            Ok((statuses, is_standard_wrong(self, &found)?))
        });
        found = found.with_expected(matches!(again, Ok((_, true))));
        let is_explained = |statuses: &[(Status, _)]| {
            let has_another_cause = statuses.iter().any(|it| it.0 == Status::Failed)
                || self.state.abandoned.contains(&suspects[0].shape);
            matches!(
                statuses[0].0,
                Status::Failed | Status::TooSlow | Status::RanOut
            ) || (verdict == Verdict::WrongAnswer && has_another_cause)
                || self.state.allows_reserving != allowed_reserving
        };
        match again {
            Ok((statuses, _)) if is_explained(&statuses) => Ok(statuses[0]),
            Ok((statuses, is_standard_wrong)) => {
                // A state is meant to be kept between calls, so one that goes stale is no chance.
                if verdict == Verdict::WrongAnswer && !self.problem.contenders[contender].has_setup
                {
                    found.failure.verdict = Verdict::Flaky;
                }
                let verdict = found.failure.verdict;
                let note = "It did that while it was measured, and the check could not make it happen again: it may keep state between calls.";
                record::record_as_found(self, found.with_note(note), &Origin::Generated);
                Ok(match is_standard_wrong {
                    true => statuses[0],
                    false => (Status::Failed, Some(verdict)),
                })
            }
            Err(stop) => {
                record::record_interrupted(self, found, &Origin::Generated);
                Err(stop)
            }
        }
    }

    fn explains_timeout(&self, took: Duration, sizes: Range<usize>, limit: Duration) -> bool {
        minimize::explains_timeout(&self.problem, took, sizes, limit)
    }

    fn longest_by_trend(&self, below: [(usize, Duration); 2], size: usize) -> Option<Duration> {
        minimize::longest_by_trend(below, size, self.problem.limits.time)
    }

    fn record_stuck(&mut self, failure: Failure, case: &Case) -> Result<(), Stop> {
        let mut found = Counterexample::new(failure, case);
        let outcome = record::fill_in_input(self, &mut found);
        let note = "That is far longer than its times at the smaller sizes lead up to. If it is only slow, keep this size from it with `max_size`.";
        record::record_as_found(self, found.with_note(note), &Origin::Generated);
        outcome.map(drop)
    }

    fn record_measuring_fault(&mut self, failure: &Failure, place: &str) {
        let (subject, detail) = (faults::subject(self, failure.party), &failure.detail);
        let message = format!("while measuring {place}, {subject} {detail}");
        self.state.fault_of(failure.party, message, None);
    }

    fn warn(&mut self, warning: String) {
        self.state.warn(warning);
    }
}

/// Whether, of a timed output and the one that it was held against, only the other does not come again.
fn is_standard_wrong(check: &mut Check, found: &Counterexample) -> Result<bool, Stop> {
    let (Party::Contender(accused), Some(Expected::Output(standard, expected))) =
        (found.failure.party, &found.failure.expected)
    else {
        return Ok(false);
    };
    let mut again = |contender| {
        check.runner.restart();
        let text = queries::timed_output(&mut *check.runner, &found.case, contender);
        text.map(|text| text.as_deref().map(fingerprint))
    };
    Ok(again(accused)? == Some(fingerprint(&found.failure.detail))
        && again(*standard)? != Some(fingerprint(expected)))
}

fn at_a_limit(
    check: &Check,
    contender: usize,
    verdict: Verdict,
    size: usize,
) -> (Status, Option<Verdict>) {
    match check.problem.contenders[contender].may_run_out(verdict, size) {
        true => (Status::RanOut, Some(verdict)),
        false => (Status::TooSlow, None),
    }
}
