//! Holding contenders' answers against their twins'.

use std::slice;
use std::time::{Duration, Instant};

use super::Twins;
use crate::problem::{Case, Limits};
use crate::results::Verdict;
use crate::run::answers::{Answer, Answers};
use crate::run::digest::{self, Digest};
use crate::run::{Expected, Failure, Participant, Party, Runner, Stop, Tally, catch};

/// Where two answers differ, each is asked for again so often, or for so long.
const REPEATS: usize = 24;
const REPEAT_TIME: Duration = Duration::from_millis(20);

/// Once a twin is known to hang, a call gets so many times as long as today's, and at least so long.
const PATIENCE: u32 = 100;
const LEAST_PATIENCE: Duration = Duration::from_millis(30);

/// A twin whose known crashes and hangs have cost this long sits out the rest of a batch.
const MOST_LOST: Duration = Duration::from_secs(1);

const CANONICAL: &str = "Give the problem a `canonical` form of its outputs";

/// A contender and its twin, on the terms of both.
struct Pair {
    /// Both builds know it by today's index.
    terms: Participant,
    twin: usize,
    /// Whether the twin is asked about one case at a time, so that its crash loses no other answer.
    is_apart: bool,
    /// The time that its crashes and hangs have cost.
    lost: Duration,
    /// For each case so far.
    tallies: Vec<Tally>,
}

impl Twins {
    /// For each of `twins`, what became of each case. It fails at the first answer that differs.
    pub(super) fn compare(
        &mut self,
        cases: &[Case],
        own: &[Participant],
        twins: &[Participant],
    ) -> Result<Vec<Vec<Tally>>, Stop> {
        let pair = |twin: &Participant| {
            let contender = self.problem.original(twin.contender);
            let own = own.iter().find(|it| it.contender == contender)?;
            Some(Pair {
                terms: Participant {
                    contender,
                    ran_out_at: own.ran_out_at.min(twin.ran_out_at),
                    time: own.time.min(twin.time),
                    is_exempt: twin.is_exempt,
                },
                twin: twin.contender,
                is_apart: twin.is_exempt,
                lost: Duration::ZERO,
                tallies: Vec::new(),
            })
        };
        let is_known = cases.iter().all(|it| !self.new_shapes.contains(&it.shape));
        let mut pairs: Vec<_> = twins.iter().filter_map(pair).filter(|_| is_known).collect();
        while let Some(done) = pairs
            .first()
            .map(|it| it.tallies.len())
            .filter(|&it| it < cases.len())
        {
            if let Err(mut failure) = catch(self.compare_some(&cases[done..], &mut pairs))? {
                let place = (done + failure.inputs.start).min(cases.len() - 1);
                failure.inputs = place..place + 1;
                if failure.verdict == Verdict::Panic && failure.party != Party::Generator {
                    // Whoever asked may want to see the input.
                    self.load(&cases[place], place)?;
                }
                return Err(failure.into());
            }
        }
        // A twin whose contender is not called has nothing to be held against.
        let unpaired = Tally {
            alone: is_known.into(),
            declined: (!is_known).into(),
            ..Tally::default()
        };
        let tallies =
            |twin: &Participant| match pairs.iter_mut().find(|it| it.twin == twin.contender) {
                Some(pair) => std::mem::take(&mut pair.tallies),
                None => vec![unpaired; cases.len()],
            };
        Ok(twins.iter().map(tallies).collect())
    }

    /// Adds tallies for the first of `cases`, as many as a reply holds.
    fn compare_some(&mut self, cases: &[Case], pairs: &mut [Pair]) -> Result<(), Stop> {
        let terms = Vec::from_iter(pairs.iter().map(|it| it.terms.clone()));
        let today = self.today.answers(cases, &terms)?;
        let earlier = self.answers_together(&cases[..today.len()], &today, pairs)?;
        for (place, (case, today)) in cases.iter().zip(&today).enumerate() {
            let together = match earlier.as_ref().map(|all| all.get(place)) {
                Some(None) => break,
                together => together.flatten(),
            };
            let at_place = |stop| match stop {
                Stop::Failed(failure) => Stop::from(Failure {
                    inputs: place..place + 1,
                    ..*failure
                }),
                stop => stop,
            };
            if let Some(earlier) = together {
                self.require_same_input(case, today, earlier)
                    .map_err(at_place)?;
            }
            let mut answers = together.iter().flat_map(|it| &it.answers);
            for (pair, (now, took)) in pairs.iter_mut().zip(&today.answers) {
                let then = match pair.is_apart {
                    true if now.is_output() => {
                        self.answer_apart(case, today, *took, pair, cases.len() > 1)
                    }
                    true => Ok((Answer::Declined, Duration::ZERO)),
                    false => Ok(answers.next().expect("it was asked").clone()),
                };
                let (then, twin_took) = then.map_err(at_place)?;
                let tally = self.judge(case, pair, now, &then).map_err(at_place)?;
                pair.terms.time = pair.terms.time.saturating_sub(twin_took.max(*took));
                pair.tallies.push(Tally {
                    took: twin_took,
                    ..tally
                });
            }
        }
        Ok(())
    }

    /// The answers of the twins that are not asked apart, if there are any.
    fn answers_together(
        &mut self,
        cases: &[Case],
        today: &[Answers],
        pairs: &mut [Pair],
    ) -> Result<Option<Vec<Answers>>, Stop> {
        loop {
            let together = pairs.iter().filter(|it| !it.is_apart);
            let terms = Vec::from_iter(together.map(|it| it.terms.clone()));
            if terms.is_empty() {
                return Ok(None);
            }
            let failure = match catch(self.earlier.answers(cases, &terms))? {
                Ok(answers) => return Ok(Some(answers)),
                Err(failure) => failure,
            };
            self.note_hang(&failure);
            let culprit = (pairs.iter()).position(|it| failure.party == Party::Contender(it.twin));
            let has_answered = |it: usize| today[failure.inputs.start].answers[it].0.is_output();
            match culprit.filter(|&it| !has_answered(it)) {
                Some(culprit) => pairs[culprit].is_apart = true,
                None => return Err(failure.into()),
            }
        }
    }

    /// A twin's answer to one case, on which today's call `took` so long.
    fn answer_apart(
        &mut self,
        case: &Case,
        today: &Answers,
        took: Duration,
        pair: &mut Pair,
        is_one_of_many: bool,
    ) -> Result<(Answer, Duration), Stop> {
        if pair.lost > MOST_LOST {
            return Ok((Answer::SatOut, Duration::ZERO));
        }
        if is_one_of_many && pair.terms.is_exempt && self.hanging.contains(&pair.twin) {
            let time = (PATIENCE * took).max(LEAST_PATIENCE).min(self.limits.time);
            self.earlier.worker.set_limits(Limits {
                time,
                ..self.limits
            });
        }
        let start = Instant::now();
        let reply = self
            .earlier
            .answers(slice::from_ref(case), slice::from_ref(&pair.terms));
        self.earlier.worker.set_limits(self.limits);
        match catch(reply)? {
            Ok(mut reply) => {
                self.require_same_input(case, today, &reply[0])?;
                Ok(reply.remove(0).answers.remove(0))
            }
            Err(failure)
                if pair.terms.is_exempt && failure.party == Party::Contender(pair.twin) =>
            {
                self.note_hang(&failure);
                pair.lost += start.elapsed();
                Ok((Answer::Declined, Duration::ZERO))
            }
            Err(failure) => Err(failure.into()),
        }
    }

    fn note_hang(&mut self, failure: &Failure) {
        if let (Party::Contender(twin), true) = (failure.party, failure.verdict.ran_out()) {
            self.hanging.insert(twin);
        }
    }

    fn require_same_input(
        &mut self,
        case: &Case,
        today: &Answers,
        earlier: &Answers,
    ) -> Result<(), Stop> {
        if today.input.is_none() {
            return Err(obstacle("an input cannot be printed to its end, so nothing shows that both builds met the same one".to_owned()));
        } else if today.input == earlier.input {
            return Ok(());
        }
        let input = self.earlier.ask(|worker| match worker.load(case, 0)? {
            Some(_) => Ok(worker.input_text()?.text),
            None => Ok("nothing".to_owned()),
        })?;
        Err(obstacle(format!(
            "the two builds draw different inputs from the same choices. A helper that shape `{}` calls has changed, or the input's `Debug` has, or the shape has randomness of its own. Give the description its own copy of that helper. The earlier build drew {input}",
            self.problem.shapes[case.shape].name
        )))
    }

    /// What the answers of today's contender and of its twin to one case count as.
    fn judge(
        &mut self,
        case: &Case,
        pair: &Pair,
        now: &Answer,
        then: &Answer,
    ) -> Result<Tally, Stop> {
        let name = &self.problem.contenders[pair.terms.contender].name;
        let (mut tally, twin) = (Tally::default(), Party::Contender(pair.twin));
        match (now, then) {
            (Answer::SatOut, _) | (_, Answer::SatOut) => tally.sat_out = 1,
            (Answer::Ambiguous, _) | (_, Answer::Ambiguous) => {
                return Err(obstacle(format!(
                    "two outputs of `{name}` that differ print alike, so a difference between the builds cannot be judged. {CANONICAL} that shows all that counts"
                )));
            }
            (Answer::Endless, _) | (_, Answer::Endless) => {
                return Err(obstacle(format!(
                    "an output of `{name}` cannot be printed to its end, so a difference between the builds cannot be judged. {CANONICAL} that is flat"
                )));
            }
            (Answer::Printed(now), Answer::Printed(then)) => {
                match now.matches(then, self.problem.tolerance) {
                    true => tally.compared = 1,
                    false => {
                        self.explain(case, pair, [now, then])?;
                        tally.declined = 1;
                    }
                }
            }
            (Answer::Printed(_), Answer::Panicked(message)) if !pair.terms.is_exempt => {
                return Err(Failure::new(twin, Verdict::Panic, message).into());
            }
            (Answer::Printed(_), Answer::Refused(reason)) if !pair.terms.is_exempt => {
                return Err(Stop::from(Failure {
                    detail: self
                        .earlier
                        .ask(|it| it.printed(case, pair.terms.contender))?,
                    expected: Some(Expected::Accepted(reason.clone())),
                    ..Failure::new(twin, Verdict::WrongAnswer, "")
                }));
            }
            // Today's own failures are found by today's batch.
            _ => tally.declined = 1,
        }
        Ok(tally)
    }

    /// Fails with whatever made the two `digests` differ, unless the twin is known to be flaky.
    fn explain(&mut self, case: &Case, pair: &Pair, digests: [&Digest; 2]) -> Result<(), Stop> {
        let (contender, tolerance) = (pair.terms.contender, self.problem.tolerance);
        let terms = Participant {
            time: REPEAT_TIME,
            ..Participant::new(contender)
        };
        // Each repeat has its input made anew, so that a `HashMap` in it comes in another order.
        let cases = vec![case.clone(); if case.size > 4_096 { 2 } else { REPEATS }];
        let (mut varies, mut texts) = (Vec::new(), Vec::new());
        for (side, first) in [&mut self.today, &mut self.earlier]
            .into_iter()
            .zip(digests)
        {
            let again = side.answers(&cases, slice::from_ref(&terms))?;
            varies.push(again.iter().any(|it| match &it.answers[0].0 {
                Answer::Printed(again) => !again.matches(first, tolerance),
                again => *again != Answer::SatOut,
            }));
            texts.push(digest::sorted(
                &side.ask(|worker| worker.printed(case, contender))?,
            ));
        }
        let (expected, got) = (texts.remove(1), texts.remove(0));
        let name = &self.problem.contenders[contender].name;
        let flaky = |who, text: &str| {
            let detail = format!("{text}, and something else on another call with this input");
            Failure::new(Party::Contender(who), Verdict::Flaky, &detail).into()
        };
        Err(match varies[..] {
            _ if self.problem.has_own_comparison() && !self.problem.has_canonical() => {
                obstacle(format!(
                    "the outputs of `{name}` print differently in the two builds, and the problem's own comparison cannot be given both, so the difference cannot be judged. {CANONICAL}"
                ))
            }
            [true, true] => obstacle(format!(
                "the output of `{name}` prints differently from call to call in both builds, so a difference between them cannot be judged. {CANONICAL}, such as a sorted one"
            )),
            [true, false] => flaky(contender, &got),
            [false, true] if pair.terms.is_exempt => return Ok(()),
            [false, true] => flaky(pair.twin, &expected),
            _ => Stop::from(Failure {
                detail: got,
                expected: Some(Expected::Output(pair.twin, expected)),
                ..Failure::new(Party::Contender(contender), Verdict::WrongAnswer, "")
            }),
        })
    }
}

/// Why the two builds cannot be compared on a case.
fn obstacle(detail: String) -> Stop {
    Stop::from(Failure {
        detail,
        ..Failure::new(Party::Runner, Verdict::WrongAnswer, "")
    })
}
