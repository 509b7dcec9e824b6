//! Trying every case of a listed shape, in the order of their indices.

use std::ops::Range;
use std::time::Duration;

use protocol::{Failure, Participant, Party, Stop, catch};
use results::{Exhaustive, Verdict};

use super::counterexample::Counterexample;
use super::{Check, Origin, Reached};

/// A runner gets as many cases at a time as take about this long, and never more than so many.
const STEP: Duration = Duration::from_millis(100);
const MOST_CASES: u64 = 1 << 30;

/// As many as a runner that cannot sweep gets at a time.
const MOST_SINGLY: u64 = 2_048;

impl Check {
    pub(super) fn try_every_case(
        &mut self,
        shapes: &[usize],
        progress: &mut dyn FnMut(Reached),
    ) -> Result<(), Stop> {
        let problem = self.problem.clone();
        let count = |&shape: &usize| Some((shape, problem.shapes[shape].listed?));
        let listed = Vec::from_iter(shapes.iter().filter_map(count));
        if listed.is_empty() {
            self.state.note("BAKEOFF_CASES=all is for shapes from `every`. There is none, so the usual cases were tried.".to_owned());
        }
        for (shape, count) in listed {
            let name = &problem.shapes[shape].name;
            let mut participants = self.state.participants(shape, Duration::MAX);
            let (mut done, mut cases) = (0, 1);
            while done < count && self.has_anyone_to_judge(shape, &participants) {
                progress(Reached::Cases {
                    shape: name,
                    done,
                    count,
                });
                let start = self.runner.now();
                done += self.try_some(
                    shape,
                    done..count.min(done.saturating_add(cases)),
                    &mut participants,
                )?;
                cases = match self.runner.now() - start < STEP {
                    true => (2 * cases).min(MOST_CASES),
                    false => cases.div_ceil(2),
                };
            }
            if done == count && self.has_anyone_to_judge(shape, &participants) {
                self.state.exhaustive.push(Exhaustive {
                    shape: name.clone(),
                    up_to: problem.min_size,
                    cases: Some(count),
                });
            }
            self.runner.restart();
        }
        Ok(())
    }

    /// Tries the first of these cases and some more, and says how many.
    fn try_some(
        &mut self,
        shape: usize,
        indices: Range<u64>,
        participants: &mut Vec<Participant>,
    ) -> Result<u64, Stop> {
        let first = indices.start;
        self.runner.set_limits(self.problem.limits);
        let failure = match catch(self.runner.sweep(participants, shape, indices.clone()))? {
            Ok(Some(batch)) => {
                self.count_passed(shape, &batch, participants);
                if batch.has_kept_memory {
                    self.replace_leaking_worker();
                }
                return Ok(batch.passed as u64);
            }
            Ok(None) => {
                return self.try_singly(
                    shape,
                    first..indices.end.min(first + MOST_SINGLY),
                    participants,
                );
            }
            Err(failure) => failure,
        };
        // Those before it have passed, but a crash has lost their tallies.
        let suspects = first + failure.inputs.start as u64..first + failure.inputs.end as u64;
        let mut done = first;
        while done < suspects.start && self.has_anyone_to_judge(shape, participants) {
            done += self.try_some(shape, done..suspects.start, participants)?;
        }
        let before = participants.len() + participants.iter().filter(|it| !it.is_exempt).count();
        done += self.try_singly(
            shape,
            done..suspects.end.clamp(done + 1, indices.end.max(done + 1)),
            participants,
        )?;
        if before == participants.len() + participants.iter().filter(|it| !it.is_exempt).count() {
            self.record_unrepeated(shape, suspects, failure, participants);
        }
        Ok(done - first)
    }

    fn try_singly(
        &mut self,
        shape: usize,
        indices: Range<u64>,
        participants: &mut Vec<Participant>,
    ) -> Result<u64, Stop> {
        let cases = Vec::from_iter(indices.map(|index| self.problem.listed_case(shape, index)));
        self.run_cases(&cases, participants, &Origin::Generated)?;
        Ok(cases.len() as u64)
    }

    /// Records what went wrong in a block of cases, none of which fails by itself.
    fn record_unrepeated(
        &mut self,
        shape: usize,
        suspects: Range<u64>,
        mut failure: Failure,
        participants: &mut Vec<Participant>,
    ) {
        // A block has the limits of one call.
        let is_excused =
            |it: &Participant| failure.party == Party::Contender(it.contender) && !it.is_exempt;
        if failure.verdict.ran_out() || !participants.iter().any(is_excused) {
            return;
        }
        failure.verdict = Verdict::Flaky;
        let case = self.problem.listed_case(shape, suspects.start);
        let mut found = Counterexample::new(failure, &case).with_expected(false);
        // Without its input it is still a failure.
        let _ = self.fill_in_input(&mut found);
        let note = format!(
            "It did that among the cases from {} to {}, and not again on any of them alone. It depends on chance, or on what earlier calls left behind.",
            suspects.start,
            suspects.end - 1
        );
        self.record_as_found(found.with_note(note), &Origin::Generated);
        self.state.remove_failed(participants);
    }
}
