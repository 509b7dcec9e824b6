//! Checking under the strict allocator: trying a case at many places in memory, and naming what
//! about its place made it fail.

use std::slice;
use std::time::Duration;

use protocol::{Case, Guard, LINE, Participant, Party, Placement, Stop, text};
use results::Verdict;

use super::counterexample::Counterexample;
use super::{Check, Origin, judge, queries};

/// A case is tried at these many places whatever that takes, and at more for this long.
const LEAST_PLACES: usize = 3;
const TIME: Duration = Duration::from_millis(5);

/// A larger input is not tried at other places, and a replay gets so long for all of them.
const LARGEST: usize = 1 << 20;
const REPLAY_TIME: Duration = Duration::from_secs(2);

/// So often an output has to change with the placement, since one may change by chance.
const ALTERNATIONS: usize = 5;

const UNINITIALISED: &str =
    "It takes its answer from uninitialised memory: that changes with what fresh memory holds.";

fn placed(case: &Case, placement: Placement) -> Case {
    Case {
        placement,
        ..case.clone()
    }
}

impl Check {
    /// Tries a case that has passed at other places. Those are no new cases.
    pub(super) fn try_placements(&mut self, case: &Case, origin: &Origin) -> Result<(), Stop> {
        if !self.is_strict || case.size > LARGEST || self.state.abandoned.contains(&case.shape) {
            return Ok(());
        }
        let (most, time) = match origin {
            Origin::Saved(_) | Origin::Replayed | Origin::Fuzzed => (usize::MAX, REPLAY_TIME),
            Origin::Generated | Origin::Large | Origin::Searched => (2 + LINE, TIME),
        };
        let mut participants = self.state.participants(case.shape, time * 20);
        let (start, mut cases) = (
            self.runner.now(),
            Placement::all().take(most).map(|it| placed(case, it)),
        );
        let mut some = Vec::from_iter(cases.by_ref().take(LEAST_PLACES));
        while !some.is_empty() && !participants.is_empty() {
            self.runner.set_limits(self.problem.limits);
            let (_, found) =
                judge::try_cases(&mut *self.runner, &some, [&participants, &[]], false)?;
            if let Some(first) = found.first() {
                self.run_cases(slice::from_ref(&first.case), &mut participants, origin)?;
                // Those that are left have yet to meet the rest.
                let place = some.iter().position(|it| *it == first.case);
                some.drain(..=place.unwrap_or(some.len() - 1));
            } else {
                some.clear();
            }
            if some.is_empty() && self.runner.now() - start < time {
                some.extend(cases.by_ref().take(16));
            }
        }
        Ok(())
    }

    /// Leaves off the strict allocator, and says so, if only its padding made one of `all_found` run out of memory.
    pub(super) fn relax_for(
        &mut self,
        all_found: &[Counterexample],
        participants: &[Participant],
    ) -> Result<bool, Stop> {
        let Some(found) = all_found
            .iter()
            .find(|it| self.is_strict && it.is_runaway())
        else {
            return Ok(false);
        };
        self.runner.set_strict(false);
        let cases = slice::from_ref(&found.case);
        let (_, again) = judge::try_cases(&mut *self.runner, cases, [participants, &[]], false)?;
        // Junk for a length runs away too, and on a small input.
        let is_padding = again.is_empty() && {
            self.runner.set_strict(true);
            self.fails_with(found, Placement::default())?
        };
        self.is_strict = self.runner.set_strict(!is_padding);
        if is_padding {
            self.state.note(format!(
                "The strict allocator's padding does not fit in {} at size {}, so it was left off from there on.",
                text::amount(self.problem.limits.memory_bytes),
                found.case.size
            ));
        }
        Ok(is_padding)
    }

    /// Turns a wrong answer against the reference, if only its own output changes with the placement.
    pub(super) fn blame_the_unsound(
        &mut self,
        found: Counterexample,
    ) -> Result<Counterexample, Stop> {
        let (Party::Contender(suspect), Some(_), Some(expected)) =
            (found.failure.party, found.fingerprints, &found.expected)
        else {
            return Ok(found);
        };
        let both = [found.case.placement, Placement::default()];
        if !self.is_strict
            || self.fails_with(&found, both[1])?
            || !self.output_changes(&found.case, 0, both)?
            || self.output_changes(&found.case, suspect, both)?
        {
            return Ok(found);
        }
        let mut turned = Counterexample::against(0, Verdict::WrongAnswer, expected, &found.case);
        (turned.input, turned.expected) = (found.input, Some(found.failure.detail));
        (turned.standard, turned.contenders) = (Some(suspect), found.contenders);
        Ok(turned)
    }

    /// A sentence on what about its placement makes a case fail, if anything does.
    pub(super) fn cause_in_memory(
        &mut self,
        suspect: usize,
        found: &Counterexample,
    ) -> Result<Option<String>, Stop> {
        let (own, kind) = (found.case.placement, Placement::default());
        let verdict = found.failure.verdict;
        let is_program = self.problem.contenders[suspect].started.is_some();
        if !self.is_strict
            || is_program
            || own == kind
            || matches!(verdict, Verdict::Flaky | Verdict::Timeout)
        {
            return Ok(None);
        }
        let junk = Placement {
            fresh: own.fresh,
            ..kind
        };
        if self.fails_with(found, kind)? {
            let changes = verdict == Verdict::WrongAnswer
                && self.output_changes(&found.case, suspect, [junk, kind])?;
            return Ok(changes.then(|| UNINITIALISED.to_owned()));
        }
        let mut cause = "It depends on where its buffers lie in memory.";
        let offsets = [own.offset].into_iter().chain(1..LINE as u8);
        let shifted = offsets.map(|offset| Placement {
            offset,
            step: own.step,
            ..kind
        });
        let guarded = |guard| vec![Placement { guard, ..kind }];
        for (placements, its) in [
            (
                shifted.collect(),
                "It assumes an alignment that Rust does not promise: it passes where every buffer starts at a multiple of 64.",
            ),
            (
                guarded(Guard::After),
                "It reads or writes past the end of a buffer: it fails where a guard page follows.",
            ),
            (
                guarded(Guard::Before),
                "It reads or writes before the start of a buffer: it fails where a guard page comes first.",
            ),
            (vec![junk], UNINITIALISED),
            (
                vec![Placement {
                    freed: own.freed,
                    ..kind
                }],
                "It reads memory that has been freed: it fails where that is overwritten.",
            ),
        ] {
            if self.fails_with_any(found, &placements)? {
                cause = its;
                break;
            }
        }
        Ok(Some(format!(
            "{cause} Only the strict allocator may show this."
        )))
    }

    fn fails_with(&mut self, found: &Counterexample, placement: Placement) -> Result<bool, Stop> {
        self.fails_with_any(found, &[placement])
    }

    fn fails_with_any(
        &mut self,
        found: &Counterexample,
        placements: &[Placement],
    ) -> Result<bool, Stop> {
        let contenders = self.problem.with_those_needed(&found.contenders);
        let participants = Vec::from_iter(contenders.into_iter().map(Participant::new));
        let cases = Vec::from_iter(placements.iter().map(|&it| placed(&found.case, it)));
        self.runner.restart();
        self.runner.set_limits(self.problem.limits);
        let (_, again) = judge::try_cases(&mut *self.runner, &cases, [&participants, &[]], false)?;
        Ok(!again.is_empty())
    }

    /// Whether a contender has one output with the first placement, and another with the second.
    fn output_changes(
        &mut self,
        case: &Case,
        contender: usize,
        both: [Placement; 2],
    ) -> Result<bool, Stop> {
        let mut outputs = || {
            let mut output =
                |placement| queries::output(&mut *self.runner, &placed(case, placement), contender);
            Ok::<_, Stop>(
                [output(both[0])?, output(both[1])?].map(|it| it.map(|it| it.fingerprint)),
            )
        };
        let first = outputs()?;
        for _ in 0..ALTERNATIONS {
            if first[0] == first[1] || outputs()? != first {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
