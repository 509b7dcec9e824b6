//! Trying every case of a listed shape, in the order of their indices.

use std::ops::Range;
use std::time::Duration;

use protocol::{Failure, Participant, Party, Stop, Verdict, catch};
use results::Exhaustive;

use crate::cases_bar::Reached;
use crate::check::Check;
use crate::counterexample::Counterexample;
use crate::origin::Origin;
use crate::{cases, record};

/// A runner gets as many cases at a time as take about this long, and never more than so many.
const STEP: Duration = Duration::from_millis(100);
const MOST_CASES: u64 = 1 << 30;

/// As many as a runner that cannot sweep gets at a time.
const MOST_SINGLY: u64 = 2_048;

pub(crate) fn try_every_case(
    check: &mut Check,
    shapes: &[usize],
    progress: &mut dyn FnMut(Reached),
) -> Result<(), Stop> {
    let problem = check.problem.clone();
    let count = |&shape: &usize| Some((shape, problem.shapes[shape].listed?));
    let listed = Vec::from_iter(shapes.iter().filter_map(count));
    if listed.is_empty() {
        check.state.note("BAKEOFF_CASES=all is for shapes from `every`. There is none, so the usual cases were tried.".to_owned());
    }
    for (shape, count) in listed {
        let participants = check.state.participants(shape, Duration::MAX);
        Sweep {
            check,
            shape,
            participants,
        }
        .run(count, progress)?;
        check.runner.restart();
    }
    Ok(())
}

/// The way through one shape's cases.
struct Sweep<'a> {
    check: &'a mut Check,
    shape: usize,
    participants: Vec<Participant>,
}

impl Sweep<'_> {
    fn run(mut self, count: u64, progress: &mut dyn FnMut(Reached)) -> Result<(), Stop> {
        let name = self.check.problem.shapes[self.shape].name.clone();
        let (mut done, mut cases) = (0, 1);
        while done < count && self.can_go_on() {
            progress(Reached::Cases {
                shape: &name,
                done,
                count,
            });
            let start = self.check.runner.now();
            done += self.try_some(done..count.min(done.saturating_add(cases)))?;
            cases = match self.check.runner.now() - start < STEP {
                true => (2 * cases).min(MOST_CASES),
                false => cases.div_ceil(2),
            };
        }
        if done == count && self.can_go_on() {
            self.check.state.exhaustive.push(Exhaustive {
                shape: name,
                up_to: self.check.problem.min_size,
                cases: Some(count),
            });
        }
        Ok(())
    }

    fn can_go_on(&self) -> bool {
        self.check
            .has_anyone_to_judge(self.shape, &self.participants)
    }

    /// Tries the first of these cases and some more, and says how many.
    fn try_some(&mut self, indices: Range<u64>) -> Result<u64, Stop> {
        let first = indices.start;
        self.check.runner.set_limits(self.check.problem.limits);
        let failure = match catch(self.check.runner.sweep(
            &self.participants,
            self.shape,
            indices.clone(),
        ))? {
            Ok(Some(batch)) => {
                self.check
                    .count_passed(self.shape, &batch, &self.participants);
                if batch.has_kept_memory {
                    cases::replace_leaking_worker(self.check);
                }
                return Ok(batch.passed as u64);
            }
            Ok(None) => {
                return self.try_singly(first..indices.end.min(first + MOST_SINGLY));
            }
            Err(failure) => failure,
        };
        // Those before it have passed, but a crash has lost their tallies.
        let suspects = first + failure.inputs.start as u64..first + failure.inputs.end as u64;
        let mut done = first;
        while done < suspects.start && self.can_go_on() {
            done += self.try_some(done..suspects.start)?;
        }
        let before =
            self.participants.len() + self.participants.iter().filter(|it| !it.is_exempt).count();
        done += self.try_singly(done..suspects.end.clamp(done + 1, indices.end.max(done + 1)))?;
        if before
            == self.participants.len() + self.participants.iter().filter(|it| !it.is_exempt).count()
        {
            self.record_unrepeated(suspects, failure);
        }
        Ok(done - first)
    }

    fn try_singly(&mut self, indices: Range<u64>) -> Result<u64, Stop> {
        let cases =
            Vec::from_iter(indices.map(|index| self.check.problem.listed_case(self.shape, index)));
        cases::run_cases(
            self.check,
            &cases,
            &mut self.participants,
            &Origin::Generated,
        )?;
        Ok(cases.len() as u64)
    }

    /// Records what went wrong in a block of cases, none of which fails by itself.
    fn record_unrepeated(&mut self, suspects: Range<u64>, mut failure: Failure) {
        // A block has the limits of one call.
        let is_excused =
            |it: &Participant| failure.party == Party::Contender(it.contender) && !it.is_exempt;
        if failure.verdict.ran_out() || !self.participants.iter().any(is_excused) {
            return;
        }
        failure.verdict = Verdict::Flaky;
        let case = self.check.problem.listed_case(self.shape, suspects.start);
        let mut found = Counterexample::new(failure, &case).with_expected(false);
        // Without its input it is still a failure.
        let _ = record::fill_in_input(self.check, &mut found);
        let note = format!(
            "It did that among the cases from {} to {}, and not again on any of them alone. It depends on chance, or on what earlier calls left behind.",
            suspects.start,
            suspects.end - 1
        );
        record::record_as_found(self.check, found.with_note(note), &Origin::Generated);
        self.check.state.remove_failed(&mut self.participants);
    }
}
