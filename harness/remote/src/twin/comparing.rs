//! Holding contenders' answers against their twins'.

use std::slice;
use std::time::{Duration, Instant};

use protocol::{
    Answer, Answers, Case, Expected, Failure, Limits, Participant, Party, Runner, Stop, Tally,
    Verdict, catch,
};

use super::Twins;
use super::difference::{CANONICAL, obstacle};

/// Once a twin is known to hang, a call gets so many times as long as today's, and at least so long.
const PATIENCE: u32 = 100;
const LEAST_PATIENCE: Duration = Duration::from_millis(30);

/// A twin whose known crashes and hangs have cost this long sits out the rest of a batch.
const MOST_LOST: Duration = Duration::from_secs(1);

/// A contender and its twin, on the terms of both.
struct Pair {
    /// Both builds know it by today's index.
    terms: Participant,
    twin: usize,
    /// Whether the twin is asked about one case at a time, so that its crash loses no other answer.
    is_apart: bool,
    /// Whether a difference is looked into fully.
    is_thorough: bool,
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
        is_thorough: bool,
    ) -> Result<Vec<Vec<Tally>>, Stop> {
        let pair = |twin: &Participant| {
            let contender = self.problem.original(twin.contender);
            let own = own.iter().find(|it| it.contender == contender)?;
            Some(Pair {
                terms: Participant {
                    contender,
                    // A `max_size` that is smaller today declines nothing: it only spares the time.
                    ran_out_at: (own.ran_out_at.min(twin.ran_out_at)).min(
                        self.problem.contenders[contender]
                            .max_size
                            .saturating_add(1),
                    ),
                    time: own.time.min(twin.time),
                    is_exempt: twin.is_exempt,
                },
                twin: twin.contender,
                is_apart: twin.is_exempt,
                is_thorough,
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
                self.note(&failure);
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
                    true if now.is_output() || *now == Answer::Declined => {
                        self.answer_apart(case, today, (now, *took), pair, cases.len() > 1)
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
            self.note(&failure);
            let culprit = (pairs.iter()).position(|it| failure.party == Party::Contender(it.twin));
            let has_answered = |it: usize| today[failure.inputs.start].answers[it].0.is_output();
            match culprit.filter(|&it| !has_answered(it)) {
                Some(culprit) => pairs[culprit].is_apart = true,
                None => return Err(failure.into()),
            }
        }
    }

    /// A twin's answer to one case, to which today's call gave `now` and `took` so long.
    fn answer_apart(
        &mut self,
        case: &Case,
        today: &Answers,
        (now, took): (&Answer, Duration),
        pair: &mut Pair,
        is_one_of_many: bool,
    ) -> Result<(Answer, Duration), Stop> {
        if pair.lost > MOST_LOST {
            return Ok((Answer::SatOut, Duration::ZERO));
        }
        let may_fail = pair.terms.is_exempt || !now.is_output();
        if is_one_of_many && may_fail && self.failing.get(&pair.twin) == Some(&true) {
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
            Err(failure) if may_fail && failure.party == Party::Contender(pair.twin) => {
                self.note(&failure);
                pair.lost += start.elapsed();
                Ok((Answer::Declined, Duration::ZERO))
            }
            Err(failure) => Err(failure.into()),
        }
    }

    fn note(&mut self, failure: &Failure) {
        if let Party::Contender(twin) = failure.party
            && self.is_twin(twin)
        {
            *self.failing.entry(twin).or_default() |= failure.verdict.ran_out();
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
            (Answer::Printed(it, _), _) | (_, Answer::Printed(it, _)) if it.is_abridged() => {
                return Err(obstacle(format!(
                    "an output of `{name}` prints with `...` in place of some of it, so a difference between the builds cannot be judged. {CANONICAL} that shows all of it, such as a `Vec`"
                )));
            }
            (Answer::Printed(..), Answer::Printed(..) | Answer::Panicked(_))
            | (Answer::Declined, Answer::Printed(..)) => {
                self.require_no_change(case, pair.twin, [now, then], pair.is_thorough)?;
                match now.is_output() && then.is_output() {
                    true => (tally.compared, tally.up_to) = (1, case.size),
                    false => {
                        // So that such inputs are not timed.
                        self.failing.entry(pair.twin).or_default();
                        tally.declined = 1;
                    }
                }
            }
            (Answer::Printed(..), Answer::Refused(reason)) if !pair.terms.is_exempt => {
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

    /// Adds to `survey` those of `twins` that fail on each case, where they are known to fail
    /// somewhere. It ends the survey once that has taken long.
    pub(super) fn survey_failures(
        &mut self,
        cases: &[Case],
        twins: &[usize],
        survey: &mut Vec<Vec<usize>>,
    ) -> Result<(), Stop> {
        let start = Instant::now();
        for twin in Vec::from_iter(
            twins
                .iter()
                .copied()
                .filter(|it| self.failing.contains_key(it)),
        ) {
            let pair = [self.problem.original(twin), twin];
            let [own, earlier] = pair.map(|it| Participant {
                is_exempt: true,
                ..Participant::new(it)
            });
            let mut done = 0;
            while done < survey.len() && (done < 2 || start.elapsed() < MOST_LOST) {
                let some = &cases[done..survey.len().min(2 * done + 2)];
                // Any other failure is met again when these cases are verified.
                let Ok(tallies) = catch(self.compare(
                    some,
                    slice::from_ref(&own),
                    slice::from_ref(&earlier),
                    false,
                ))?
                else {
                    return Ok(());
                };
                for (decliners, tally) in survey[done..].iter_mut().zip(&tallies[0]) {
                    decliners.extend((tally.compared == 0).then_some(twin));
                }
                done += some.len();
            }
            survey.truncate(done);
        }
        Ok(())
    }
}
