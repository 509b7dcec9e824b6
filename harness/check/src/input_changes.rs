//! Finding who changes an input, through a `Cell`, a clone that shares its contents, or the like.
//!
//! - On a sample of the cases, the first 4 KiB of the input's `Debug` text is compared before and
//!   after the calls.
//! - On every wrong answer or panic, and the last case of each band, the first 16 MiB are. A small
//!   input of the outputs' type is also compared with a second copy.
//! - On a few of the smallest cases, one of each band, each fixed input and each measured size
//!   above the checked ones, the contenders have to agree when each gets an input that is made
//!   anew.
//!
//! Fuzzing looks only after a failure.

use std::time::Duration;

use protocol::{Call, Case, Failure, Party, Runner, Stop, catch};
use results::Verdict;

use super::counterexample::Counterexample;
use super::{Check, Origin};

/// Outputs from inputs that were made apart can differ by chance, as those of two `HashMap`s do. So
/// a difference has to show this many times running, or twice and for this long.
const CONFIRMATIONS: usize = 16;
const CONFIRMING_TIME: Duration = Duration::from_secs(2);

/// The fault, if `callers` change the input of `case`. It may be known already that it `has_changed`.
pub(super) fn find(
    runner: &mut dyn Runner,
    case: &Case,
    callers: impl Iterator<Item = usize>,
    has_changed: bool,
) -> Result<Option<Failure>, Stop> {
    let fault = |party, what| Failure::new(party, Verdict::WrongAnswer, what);
    if runner.load(case, 0)?.is_some() {
        runner.watch_whole_input(case)?;
        let fresh = runner.input_hash()?;
        // A `Debug` that differs from call to call shows nothing.
        let is_steady = fresh == runner.input_hash()?;
        for contender in callers.filter(|_| is_steady) {
            runner.call(contender)?;
            runner.drop_outputs(0)?;
            if runner.input_hash()? != fresh {
                return Ok(Some(fault(
                    Party::InputChanger(contender),
                    "changed its input",
                )));
            }
        }
    }
    // No new input could be had to find out who does it.
    Ok(has_changed.then(|| {
        fault(
            Party::Generator,
            "gave an input that a contender then changed",
        )
    }))
}

impl Check {
    /// Tries a case that has passed again, with its input made anew for each of `contenders`. That
    /// shows one that does the others' work, even where the change itself cannot be seen.
    pub(super) fn try_apart(&mut self, case: &Case, contenders: &[usize]) -> Result<(), Stop> {
        let is_at_ease = |&it: &usize| {
            let contender = &self.problem.contenders[it];
            self.problem.is_real(it)
                && !self.state.has_failed(it)
                && case.size <= contender.max_size.min(contender.may_run_out_above)
        };
        let mut contenders: Vec<_> = contenders.iter().copied().filter(is_at_ease).collect();
        contenders.sort();
        if contenders.len() < 2 || self.state.abandoned.contains(&case.shape) {
            return Ok(());
        }
        self.runner.set_limits(self.problem.limits);
        let failure = match catch(self.hidden_change(case, &contenders))? {
            Ok(None) => return Ok(()),
            // The case has passed, and only here is an input made beside the outputs.
            Err(failure) if failure.verdict == Verdict::OutOfMemory => return Ok(()),
            Ok(Some(failure)) | Err(failure) => failure,
        };
        let found = vec![Counterexample::new(failure, case)];
        self.deal_with_all(
            found,
            &Origin::Generated,
            [&mut Vec::new(), &mut Vec::new()],
        )
    }

    fn hidden_change(&mut self, case: &Case, all: &[usize]) -> Result<Option<Failure>, Stop> {
        let Some(call) = self.dissenter(case, all, true)? else {
            return Ok(None);
        };
        let (first, suspect, start) = (all[0], call.contender, self.runner.now());
        for round in 0..CONFIRMATIONS {
            if self.dissenter(case, all, false)?.is_some() {
                // It is an ordinary failure, though one that the first call did not show.
                let case = std::slice::from_ref(case);
                return (self.run_for(Duration::MAX, case, &Origin::Generated)).map(|_| None);
            } else if self.dissenter(case, &[first, first], true)?.is_some()
                || (self.dissenter(case, all, true)?).is_none_or(|again| again.contender != suspect)
            {
                // Chance excuses another output, but no panic.
                let panic = |message: String| {
                    Failure::new(Party::Contender(suspect), Verdict::Panic, &message)
                };
                return Ok(call.panic.map(panic));
            } else if round > 0 && self.runner.now() - start > CONFIRMING_TIME {
                break;
            }
        }
        let mut changer = first;
        for &other in all.iter().filter(|&&other| other != suspect) {
            let mut few = all.to_vec();
            few.retain(|it| [first, other, suspect].contains(it));
            if self.dissenter(case, &few, false)?.is_none() {
                changer = other;
                break;
            }
        }
        let detail = format!(
            "changes its input, and `{}` passes only because of that: on an input of its own it fails",
            self.problem.contenders[suspect].name
        );
        let party = Party::InputChanger(changer);
        Ok(Some(Failure::new(party, Verdict::WrongAnswer, &detail)))
    }

    /// The first call of `contenders` to go wrong on `case`, when they share its input or have it `apart`.
    fn dissenter(
        &mut self,
        case: &Case,
        contenders: &[usize],
        apart: bool,
    ) -> Result<Option<Call>, Stop> {
        // A fixed input may be a clone of something that its process keeps.
        if apart && self.problem.shapes[case.shape].is_fixed() {
            self.runner.restart();
        }
        self.runner.load(case, 0)?;
        let mut calls: Vec<Call> = Vec::new();
        if apart {
            // Backwards, so that even then the usual order is no help.
            for &contender in contenders.iter().rev() {
                if !calls.is_empty() {
                    self.runner.reload(case)?;
                }
                calls.insert(0, self.runner.call(contender)?);
            }
        } else {
            for &contender in contenders {
                calls.push(self.runner.call(contender)?);
            }
        }
        let standard = calls.iter().find_map(|call| call.output);
        let mut dissenter = None;
        for call in calls.into_iter().rev() {
            let pair = standard.zip(call.output).filter(|(a, b)| a != b);
            let disagrees = match pair.filter(|_| self.problem.compares()) {
                Some((standard, output)) => !self.runner.agree(standard, output)?,
                None => false,
            };
            if disagrees || call.panic.is_some() || call.objection.is_some() {
                dissenter = Some(call);
            }
        }
        self.runner.drop_outputs(0).map(|()| dissenter)
    }
}
