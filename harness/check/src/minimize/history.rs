//! A failure that needs earlier inputs: finding them among those that were met, and shrinking them.

use std::time::Instant;

use protocol::{Case, Party, Source, Stop, catch, text};
use results::Verdict;

use super::{Minimizer, Terms, Trial};
use crate::counterexample::Counterexample;
use crate::queries;

/// So many earlier inputs are singled out, shrunk and shown. A failure that needs more, as where a
/// counter wraps, keeps all that came after those.
pub(crate) const MOST_SINGLED_OUT: usize = 4;

/// A case has to fail so many times running before that is put down to anything but chance.
const CONFIRMATIONS: usize = 3;

impl Minimizer<'_> {
    /// The same failure after as few as will do of the cases that were met. Its own case passes in a new process.
    pub(super) fn with_history(
        &mut self,
        found: &Counterexample,
    ) -> Result<Option<Box<Counterexample>>, Stop> {
        // Each call of a program has a process of its own, or an answer that is remembered.
        if self.problem.has_programs() || self.verdict == Verdict::OutOfMemory {
            return Ok(None);
        }
        let deadline = self.runner.now() + self.time;
        let after = |first: &[Case], then: &[Case]| {
            found
                .case
                .after([first, then, &found.case.earlier].concat())
        };
        let (mut needed, mut rest) = (Vec::new(), &found.met[..]);
        while needed.len() < MOST_SINGLED_OUT && !rest.is_empty() {
            // The first of the shortest run of last cases that will do is one that is needed.
            let last = |count: usize| after(&needed, &rest[rest.len() - count..]);
            let (mut too_few, mut enough) = (0, 1);
            while self.verdict_afresh(&last(enough))?.is_none() {
                if enough == rest.len() || self.runner.now() > deadline {
                    return Ok(None);
                }
                (too_few, enough) = (enough, rest.len().min(2 * enough));
            }
            while enough - too_few > 1 {
                let middle = too_few.midpoint(enough);
                match self.verdict_afresh(&last(middle))? {
                    Some(_) => enough = middle,
                    None => too_few = middle,
                }
            }
            needed.push(rest[rest.len() - enough].clone());
            rest = &rest[rest.len() - enough + 1..];
            if self.verdict_afresh(&after(&needed, &[]))?.is_some() {
                rest = &[];
            }
        }
        let case = after(&needed, rest);
        if needed.is_empty() || !self.always_fails(&case)? {
            return Ok(None);
        }
        // At first it may have looked flaky.
        self.verdict = self.verdict_afresh(&case)?.unwrap_or(self.verdict);
        Ok(match self.trial(&case, self.strict())? {
            Trial::Failed(again) => Some(again),
            _ => None,
        })
    }

    /// Whether the first call in a new process does.
    pub(super) fn always_fails(&mut self, case: &Case) -> Result<bool, Stop> {
        for _ in 0..CONFIRMATIONS {
            if self.verdict_afresh(case)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn verdict_afresh(&mut self, case: &Case) -> Result<Option<Verdict>, Stop> {
        let terms = Terms {
            is_thorough: false,
            ..self.strict()
        };
        Ok(match self.trial(case, terms)? {
            // It may have sat out an earlier input because it is slow.
            Trial::Failed(found) => {
                Some(found.failure.verdict).filter(|it| !it.ran_out() || *it == self.verdict)
            }
            _ => None,
        })
    }

    /// Drops or shrinks a case's earlier inputs, and says whether it got to the end.
    pub(super) fn reduce_earlier(
        &mut self,
        case: &mut Case,
        terms: Terms,
        deadline: Instant,
    ) -> Result<bool, Stop> {
        let mut is_finished = true;
        for place in (0..case.earlier.len().min(MOST_SINGLED_OUT)).rev() {
            let mut without = case.clone();
            let mut input = without.earlier.remove(place);
            if self.fails(&without, terms)? {
                *case = without;
                continue;
            }
            self.whole = Some((case.clone(), place));
            let outcome = self.reduce_input(&mut input, terms, deadline);
            self.whole = None;
            is_finished &= outcome?;
            case.earlier[place] = input;
        }
        Ok(is_finished)
    }

    /// What to run in order to try `case`, which may stand for an earlier input. There is nothing if it has no input.
    pub(super) fn in_its_place(&mut self, case: &Case) -> Result<Option<Case>, Stop> {
        let Some((mut whole, place)) = self.whole.clone() else {
            return Ok(Some(case.clone()));
        };
        whole.earlier[place] = case.clone();
        let is_native = matches!(
            self.problem.shapes[case.shape].source,
            Source::Native { .. }
        );
        let lacks_input = is_native && matches!(catch(self.runner.load(case, 0))?, Ok(None));
        Ok((!lacks_input).then_some(whole))
    }

    /// Says what a failure after earlier inputs is due to, and whose it is.
    pub(super) fn blame_for_history(
        &mut self,
        found: Counterexample,
    ) -> Result<Counterexample, Stop> {
        let verdict = found.failure.verdict;
        let mut found = self.against_whoever_changed(&found)?.unwrap_or(found);
        let inputs = match found.case.earlier.len() {
            1 => "the earlier input".to_owned(),
            count => format!("{count} earlier inputs"),
        };
        let (verdict, cause) = match self.has_scratch(found.failure.party) {
            true => (
                verdict,
                "it depends on what earlier calls left in its scratch state",
            ),
            false => (
                Verdict::Flaky,
                "it depends on what earlier calls left behind, such as a buffer or a cache",
            ),
        };
        found.failure.verdict = verdict;
        Ok(found.with_note(format!("It fails only after {inputs}, so {cause}.")))
    }

    /// A counterexample against the reference or a rival, if the earlier inputs change its output and not the suspect's.
    fn against_whoever_changed(
        &mut self,
        found: &Counterexample,
    ) -> Result<Option<Counterexample>, Stop> {
        let (Party::Contender(suspect), Verdict::WrongAnswer) =
            (self.suspect, found.failure.verdict)
        else {
            return Ok(None);
        };
        let (bare, longest) = (
            found.case.after(Vec::new()),
            text::longest(self.problem.limits),
        );
        // Its text without them twice, and then with them.
        let mut texts = |contender| -> Result<Vec<String>, Stop> {
            let afresh =
                |case| {
                    self.runner.restart();
                    Ok(queries::output_text(self.runner, case, contender, longest)?
                        .unwrap_or_default())
                };
            [&bare, &bare, &found.case]
                .into_iter()
                .map(afresh)
                .collect()
        };
        let are_alike = |a: &str, b: &str| text::fingerprint(a) == text::fingerprint(b);
        let own = texts(suspect)?;
        for &other in found
            .contenders
            .iter()
            .filter(|&&it| it != suspect && are_alike(&own[0], &own[2]))
        {
            let its = texts(other)?;
            if are_alike(&its[0], &its[1]) && !are_alike(&its[0], &its[2]) {
                let mut turned =
                    Counterexample::against(other, Verdict::WrongAnswer, "", &found.case);
                (turned.input, turned.contenders) = (found.input.clone(), found.contenders.clone());
                let note = "Both are its own, and it gives the expected one in a new process.";
                return Ok(Some(
                    turned
                        .with_outputs(&its[0], &its[2], longest)
                        .with_note(note),
                ));
            }
        }
        Ok(None)
    }

    pub(super) fn has_scratch(&self, party: Party) -> bool {
        matches!(party, Party::Contender(it) if self.problem.contenders[it].has_scratch)
    }
}
