//! Deciding who is wrong on one input.
//!
//! If the reference answers, everyone is compared with it. Otherwise the majority decides, and a
//! tie fails both sides. Known-wrong contenders have no vote. Those that a filter left out are
//! called in to vote, and are reported only if they fail. A reference is the flaky one if, in a new
//! process, its output changes and that of the contender it contradicted does not.

use std::rc::Rc;
use std::time::Duration;

use protocol::{
    Batch, Call, Case, Description, Failure, Participant, Party, Runner, Stop, catch, text,
};
use results::Verdict;

use super::counterexample::{Counterexample, accepted_by_the_checker};
use super::difference::Difference;
use super::input_changes;

/// How often a call that went wrong is made again, to see whether it always goes that way.
const REPEATS: usize = 24;

/// No repeat starts after this long, but for the first.
const REPEAT_TIME: Duration = Duration::from_millis(200);

/// Runs a batch of cases, and judges the one that ends it. The counterexamples are all of that case.
///
/// `reserves` are called only to settle a vote. Unless it `is_thorough`, it finds out only whether
/// there is a failure, as shrinking needs: not whether it repeats, or what the outputs were.
pub(super) fn try_cases(
    runner: &mut dyn Runner,
    cases: &[Case],
    [participants, reserves]: [&[Participant]; 2],
    is_thorough: bool,
) -> Result<(Batch, Vec<Counterexample>), Stop> {
    let problem = Rc::clone(runner.problem());

    let with_callers = |failure: Failure| {
        let case = &cases[failure.inputs.start.min(cases.len() - 1)];
        let mut found = Counterexample::new(failure, case).with_expected(false);
        if found.contenders.is_empty() {
            found.contenders = participants.iter().map(|it| it.contender).collect();
        }
        found
    };
    let mut batch = match catch(runner.batch(cases, participants, is_thorough))? {
        Ok(batch) if batch.calls.is_empty() => return Ok((batch, Vec::new())),
        Ok(batch) => batch,
        Err(failure) => {
            let mut found = with_callers(failure);
            // A panic has left the input loaded.
            let is_loaded =
                found.failure.verdict == Verdict::Panic && found.failure.party != Party::Generator;
            if is_loaded && is_thorough {
                found.input = catch(runner.input_text())?.ok();
            }
            return Ok((Batch::default(), vec![found]));
        }
    };

    let case = &cases[batch.passed];
    let is_idle = |it: &&Participant| {
        let was_called = batch
            .calls
            .iter()
            .any(|call| call.contender == it.contender);
        !was_called && it.takes(&problem, case.size) && problem.is_real(it.contender)
    };
    let idle = participants.iter().chain(reserves).filter(is_idle);
    let mut judge = Judge {
        reserves: idle.map(|it| it.contender).collect(),
        runner,
        problem: &problem,
        case,
        is_thorough,
        calls: batch.calls.clone(),
        found: Vec::new(),
    };
    let found = catch(judge.run(participants, batch.has_input_changed))?;
    let found = found.unwrap_or_else(|failure| {
        let case = case.clone();
        vec![Counterexample {
            case,
            ..with_callers(failure)
        }]
    });
    if found.is_empty() {
        batch.pass(&problem, case.size, participants);
    }
    Ok((batch, found))
}

/// Judges the calls that have been made on the input that a runner has loaded.
pub(super) struct Judge<'a> {
    pub runner: &'a mut dyn Runner,
    pub problem: &'a Description,
    pub case: &'a Case,
    is_thorough: bool,
    /// In the order of their contenders. An output that is known to be no good is taken out.
    pub calls: Vec<Call>,
    /// Real contenders that have not been called, because they are slow or filtered out.
    pub reserves: Vec<usize>,
    pub found: Vec<Counterexample>,
}

impl Judge<'_> {
    fn run(
        &mut self,
        participants: &[Participant],
        has_input_changed: bool,
    ) -> Result<Vec<Counterexample>, Stop> {
        for call in std::mem::take(&mut self.calls) {
            self.admit(call)?;
        }
        if self.problem.compares() {
            self.compare()?;
        }
        let mut found = std::mem::take(&mut self.found);
        let exempt = participants.iter().filter(|it| it.is_exempt);
        for it in exempt {
            found.retain(|found| found.failure.party != Party::Contender(it.contender));
        }
        if !self.is_thorough || (found.is_empty() && !has_input_changed) {
            return self.runner.drop_outputs(0).map(|()| found);
        }
        let input = catch(self.runner.input_text())?;
        if input
            .as_ref()
            .is_err_and(|failure| failure.verdict != Verdict::Panic)
        {
            // The runner has lost the input, so there is nothing more to learn.
            return Ok(found);
        }
        (found.iter_mut()).for_each(|found| found.input = input.clone().ok());
        self.runner.drop_outputs(0)?;
        let callers = self.calls.iter().map(|call| call.contender);
        let change = input_changes::find(self.runner, self.case, callers, has_input_changed)?;
        Ok(change.map_or(found, |fault| vec![Counterexample::new(fault, self.case)]))
    }

    /// Adds a call, and looks into its panic or the checker's objection to it.
    pub fn admit(&mut self, mut call: Call) -> Result<(), Stop> {
        let contender = call.contender;
        if let Some(message) = &call.panic {
            let output = self.repeat(contender, |judge, again| {
                again.output.map(|_| judge.text(again)).transpose()
            })?;
            self.found.push(match output {
                Some(output) => self.flaky(contender, message, &output),
                None => Counterexample::against(contender, Verdict::Panic, message, self.case),
            });
        } else if let Some(reason) = &call.objection {
            let got = self.text(&call)?;
            let mut found =
                Counterexample::against(contender, Verdict::WrongAnswer, &got, self.case);
            found.expected = Some(accepted_by_the_checker(reason));
            let accepted = |again: &Call| again.output.filter(|_| again.objection.is_none());
            if (self.repeat(contender, |_, again| Ok(accepted(again)))?).is_some() {
                found.failure.verdict = Verdict::Flaky;
                found = found.with_note("Another call with this input passed the checker.");
            }
            self.found.push(found);
            call.output = None;
        }
        let place = (self.calls).partition_point(|other| other.contender < contender);
        self.calls.insert(place, call);
        Ok(())
    }

    /// Calls a contender again and again, until `look` finds something in a call.
    pub fn repeat<T>(
        &mut self,
        contender: usize,
        mut look: impl FnMut(&mut Self, &Call) -> Result<Option<T>, Stop>,
    ) -> Result<Option<T>, Stop> {
        let start = self.runner.now();
        for _ in 0..if self.is_thorough { REPEATS } else { 0 } {
            let again = self.runner.call(contender)?;
            let seen = look(self, &again)?;
            if let Some(output) = again.output {
                self.runner.drop_outputs(output.index)?;
            }
            if seen.is_some() || self.runner.now() - start >= REPEAT_TIME {
                return Ok(seen);
            }
        }
        Ok(None)
    }

    /// A call's output or its panic.
    pub fn text(&mut self, call: &Call) -> Result<String, Stop> {
        match call.output.filter(|_| self.is_thorough) {
            Some(output) => self.runner.output_text(output, self.longest_text()),
            None => Ok(call.panic.clone().unwrap_or_default()),
        }
    }

    pub fn longest_text(&self) -> usize {
        text::longest(self.problem.limits)
    }

    /// That a contender did two things with one input.
    pub fn flaky(&self, contender: usize, first: &str, second: &str) -> Counterexample {
        let Difference { expected, got, .. } = Difference::new(first, second, self.longest_text());
        let mut found = Counterexample::against(contender, Verdict::Flaky, &got, self.case);
        found.expected = Some(expected);
        found.with_note("Both are its own, from two calls with this input.")
    }
}
