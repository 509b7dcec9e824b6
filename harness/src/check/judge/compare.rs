//! Holding outputs against each other: against the reference's, or failing that, the majority's.

use super::{Finding, Judge, OrFault, Outcome, Turn};
use crate::check::sketch::{Difference, fingerprint};
use crate::problem::Value;
use crate::results::{Role, Verdict};
use crate::worker::Party;

impl Judge<'_> {
    pub(super) fn compare(&self, turns: &mut [Turn], panel: &[usize]) -> OrFault<()> {
        let has_reference = turns
            .first()
            .is_some_and(|turn| self.role(turn) == Role::Reference && turn.output.is_some());
        let (standard, is_tie) = match has_reference {
            true => (Some(0), false),
            false => self.vote(turns)?,
        };
        let Some(standard) = standard else {
            return Ok(());
        };
        let mut dissent = Vec::new();
        for index in (0..turns.len()).filter(|&index| index != standard) {
            if turns[index].output.is_some() {
                if !self.agree(&turns[standard], &turns[index])? {
                    dissent.push(index);
                }
                turns[index].outcome = Outcome::Compared;
                // Only the reference can be vouched for by nothing but a planted mistake.
                if has_reference || self.role(&turns[index]) != Role::KnownWrong {
                    turns[standard].outcome = Outcome::Compared;
                }
            }
        }
        if dissent.is_empty() {
            return Ok(());
        }
        for &index in &dissent {
            self.require_self_agreement(&turns[standard], &turns[index])?;
        }
        if self.find_flaky(&mut turns[standard], panel)? {
            // Its output proves nothing, so judge the rest without it.
            turns[standard].output = None;
            turns
                .iter_mut()
                .filter(|turn| turn.output.is_some())
                .for_each(|turn| turn.outcome = Outcome::Alone);
            return self.compare(turns, panel);
        }
        let basis = match (has_reference, is_tie) {
            (true, _) => self.revolt(turns, &dissent)?,
            (false, false) => Some(format!(
                "No reference answered. The expected output is the majority's, `{}` among them.",
                self.name(&turns[standard])
            )),
            (false, true) => Some(
                "No reference answered and there is no majority, so the mistake may be a rival's."
                    .to_owned(),
            ),
        };
        let mut quarrels: Vec<_> = dissent.iter().map(|&index| (index, standard)).collect();
        if is_tie {
            let rival = dissent
                .iter()
                .find(|&&index| self.role(&turns[index]) != Role::KnownWrong);
            let allies = (0..turns.len())
                .filter(|index| turns[*index].output.is_some() && !dissent.contains(index));
            quarrels.extend(allies.filter_map(|ally| Some((ally, *rival?))));
        }
        for (accused, accuser) in quarrels {
            let witnesses = if has_reference {
                vec![panel[0], panel[accused]]
            } else {
                panel.to_vec()
            };
            if matches!(turns[accuser].outcome, Outcome::Failed(ref finding) if finding.verdict == Verdict::Flaky)
                || self.find_flaky(&mut turns[accused], &witnesses)?
            {
                continue;
            }
            let (expected, got) = (self.text(&turns[accuser])?, self.text(&turns[accused])?);
            let difference = Difference::new(&expected, &got);
            let finding = turns[accused].fail(Verdict::WrongAnswer, &difference.got);
            finding.disputed = has_reference.then(|| [fingerprint(&expected), fingerprint(&got)]);
            finding.is_by_vote = !has_reference;
            (finding.panel, finding.expected) = (witnesses, Some(difference.expected));
            finding
                .notes
                .extend(difference.note.into_iter().chain(basis.clone()));
        }
        Ok(())
    }

    /// A member of the largest camp of real contenders, and whether another camp is as large.
    fn vote(&self, turns: &[Turn]) -> OrFault<(Option<usize>, bool)> {
        let mut camps: Vec<(usize, usize)> = Vec::new();
        'voters: for (index, turn) in turns.iter().enumerate() {
            if turn.output.is_some() && self.role(turn) != Role::KnownWrong {
                for (leader, votes) in &mut camps {
                    if self.agree(&turns[*leader], turn)? {
                        *votes += 1;
                        continue 'voters;
                    }
                }
                camps.push((index, 1));
            }
        }
        camps.sort_by_key(|&(_, votes)| std::cmp::Reverse(votes));
        Ok((
            camps.first().map(|camp| camp.0),
            camps.len() > 1 && camps[0].1 == camps[1].1,
        ))
    }

    /// A note, if every real contender gave one and the same answer against the reference.
    fn revolt(&self, turns: &[Turn], dissent: &[usize]) -> OrFault<Option<String>> {
        let is_rival = |&index: &usize| {
            self.role(&turns[index]) == Role::Contender && turns[index].output.is_some()
        };
        let rivals: Vec<_> = (0..turns.len()).filter(is_rival).collect();
        for &rival in &rivals {
            if !dissent.contains(&rival) || !self.agree(&turns[rivals[0]], &turns[rival])? {
                return Ok(None);
            }
        }
        let reference = self.name(&turns[0]);
        Ok((rivals.len() > 1).then(|| {
            format!("All the other contenders ({}) agree with each other against the reference: either they share a mistake, or `{reference}` is wrong.", rivals.len())
        }))
    }

    /// Two outputs that print alike and are not even equal to themselves show a faulty comparison.
    fn require_self_agreement(&self, standard: &Turn, other: &Turn) -> OrFault<()> {
        let (Some(output), Some(other)) = (&standard.output, &other.output) else {
            return Ok(());
        };
        if self.equal(output, output)? {
            return Ok(());
        }
        let text = self.guard(Party::Describer, || format!("{output:?}"))?;
        if text != self.guard(Party::Describer, || format!("{other:?}"))? {
            return Ok(());
        }
        let complaint = format!("says that the output {text} differs from itself");
        let mut fault = Finding::new(Party::Checker, Verdict::WrongAnswer, &complaint);
        fault.notes.push(
            "`==` does that to NaN. `tolerance(0.0, 0.0)` is exact, and lets NaN match NaN."
                .to_owned(),
        );
        Err(fault.into())
    }

    /// Fails a turn, and says so, if its contender does something else when called again.
    fn find_flaky(&self, turn: &mut Turn, witnesses: &[usize]) -> OrFault<bool> {
        for again in self.repeats(turn.contender) {
            let second = match (&turn.output, again) {
                (Some(first), Ok(again)) if self.equal(first, &again)? => continue,
                (_, Ok(again)) => self.debug(&again)?,
                (_, Err(message)) => message,
            };
            let first = self.text(turn)?;
            if first != second {
                turn.flaked(first, second);
                if let Outcome::Failed(finding) = &mut turn.outcome {
                    finding.panel = witnesses.to_vec();
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn agree(&self, expected: &Turn, other: &Turn) -> OrFault<bool> {
        match (&expected.output, &other.output) {
            (Some(expected), Some(other)) => self.equal(expected, other),
            _ => Ok(false),
        }
    }

    fn equal(&self, expected: &Value, other: &Value) -> OrFault<bool> {
        self.guard(Party::Checker, || (self.problem.compare)(expected, other))
    }

    fn text(&self, turn: &Turn) -> OrFault<String> {
        turn.output
            .as_ref()
            .map_or(Ok(String::new()), |output| self.debug(output))
    }

    fn role(&self, turn: &Turn) -> Role {
        self.problem.contenders[turn.contender].role
    }

    fn name(&self, turn: &Turn) -> &str {
        &self.problem.contenders[turn.contender].name
    }
}
