//! Holding outputs against each other: against the reference's, or failing that, the majority's.

use protocol::text::fingerprint;
use protocol::{Call, Failure, Output, Party, Stop};
use results::Verdict;

use super::counterexample::Counterexample;
use super::difference::Difference;
use super::judge::Judge;
use super::steps::Parting;

impl Judge<'_> {
    pub(super) fn compare(&mut self) -> Result<(), Stop> {
        let outputs: Vec<_> = self.calls.iter().filter_map(|call| call.output).collect();
        let reference =
            (outputs.first()).filter(|first| self.problem.is_reference(first.contender));
        let (standard, is_tie) = match reference {
            Some(&reference) => (Some(reference), false),
            None => self.vote(&outputs)?,
        };
        let Some(standard) = standard else {
            return Ok(());
        };
        let mut dissent = Vec::new();
        for &other in outputs.iter().filter(|&&other| other != standard) {
            if !self.runner.agree(standard, other)? {
                self.require_self_agreement(standard, other)?;
                dissent.push(other);
            }
        }
        if dissent.is_empty() {
            return Ok(());
        }
        let everyone: Vec<_> = self.calls.iter().map(|call| call.contender).collect();
        // A vote of a few can blame the wrong side, and a flaky standard proves nothing.
        if (reference.is_none() && self.call_reserves()?) || self.find_flaky(standard, &everyone)? {
            return self.compare();
        }

        let basis = match (reference, is_tie) {
            (Some(_), _) => self.doubt_on_the_reference(&outputs[1..], &dissent)?,
            (None, false) => Some(format!(
                "No reference answered. The expected output is the majority's, `{}` among them.",
                self.problem.contenders[standard.contender].name
            )),
            (None, true) => Some(
                "No reference answered and there is no majority, so the mistake may be a rival's."
                    .to_owned(),
            ),
        };
        let mut pairs: Vec<_> = dissent.iter().map(|&wrong| (wrong, standard)).collect();
        let rival = dissent.iter().find(|it| self.problem.is_real(it.contender));
        if let Some(&rival) = rival.filter(|_| is_tie) {
            let allies = outputs.iter().filter(|output| !dissent.contains(output));
            pairs.extend(allies.map(|&ally| (ally, rival)));
        }
        for (wrong, right) in pairs {
            let contenders = match reference {
                Some(reference) => vec![reference.contender, wrong.contender],
                None => everyone.clone(),
            };
            if self.call_of(right).output.is_none() || self.find_flaky(wrong, &contenders)? {
                continue;
            }
            let expected = self.text(&self.call_of(right))?;
            let got = self.text(&self.call_of(wrong))?;
            let difference = Difference::new(&expected, &got, self.longest_text());
            let (contender, verdict) = (wrong.contender, Verdict::WrongAnswer);
            self.found.push(Counterexample {
                fingerprints: reference.map(|_| [fingerprint(&expected), fingerprint(&got)]),
                parting: Parting::of(&expected, &got),
                contenders,
                notes: difference.note.into_iter().chain(basis.clone()).collect(),
                expected: Some(difference.expected),
                ..Counterexample::against(contender, verdict, &difference.got, self.case)
            });
        }
        Ok(())
    }

    /// An output of the largest group of real contenders that agree, and whether another group is
    /// as large.
    fn vote(&mut self, outputs: &[Output]) -> Result<(Option<Output>, bool), Stop> {
        let mut groups: Vec<(Output, usize)> = Vec::new();
        'voters: for &output in outputs
            .iter()
            .filter(|it| self.problem.is_real(it.contender))
        {
            for (first, votes) in &mut groups {
                if self.runner.agree(*first, output)? {
                    *votes += 1;
                    continue 'voters;
                }
            }
            groups.push((output, 1));
        }
        groups.sort_by_key(|&(_, votes)| std::cmp::Reverse(votes));
        let is_tie = groups.len() > 1 && groups[0].1 == groups[1].1;
        Ok((groups.first().map(|group| group.0), is_tie))
    }

    /// Calls the reference if it is a reserve, or else all the others. It says whether there was any.
    fn call_reserves(&mut self) -> Result<bool, Stop> {
        let has_reference =
            (self.reserves.first()).is_some_and(|&it| self.problem.is_reference(it));
        let count = if has_reference {
            1
        } else {
            self.reserves.len()
        };
        for contender in self.reserves.drain(..count).collect::<Vec<_>>() {
            let call = self.runner.call(contender)?;
            self.admit(call)?;
        }
        Ok(count > 0)
    }

    /// A note, if every real rival gave one and the same answer against the reference.
    fn doubt_on_the_reference(
        &mut self,
        others: &[Output],
        dissent: &[Output],
    ) -> Result<Option<String>, Stop> {
        let rivals: Vec<_> = (others
            .iter()
            .filter(|it| self.problem.is_real(it.contender)))
        .collect();
        for &rival in &rivals {
            if !dissent.contains(rival) || !self.runner.agree(*rivals[0], *rival)? {
                return Ok(None);
            }
        }
        let reference = &self.problem.contenders[0].name;
        Ok((rivals.len() > 1).then(|| {
            format!("All the other contenders ({}) agree with each other against the reference: either they share a mistake, or `{reference}` is wrong.", rivals.len())
        }))
    }

    /// Two outputs that print alike and are not even equal to themselves show a faulty comparison.
    fn require_self_agreement(&mut self, standard: Output, other: Output) -> Result<(), Stop> {
        if self.runner.agree(standard, standard)? {
            return Ok(());
        }
        let text = self.runner.output_text(standard, self.longest_text())?;
        if text != self.runner.output_text(other, self.longest_text())? {
            return Ok(());
        }
        let complaint = format!("says that the output {text} differs from itself");
        Err(Failure::new(Party::Comparison, Verdict::WrongAnswer, &complaint).into())
    }

    /// Takes an output out, and says so, if its contender does something else when called again.
    fn find_flaky(&mut self, output: Output, contenders: &[usize]) -> Result<bool, Stop> {
        let (contender, call) = (output.contender, self.call_of(output));
        let texts = self.repeat(contender, |judge, again| match again.output {
            Some(second) if judge.runner.agree(output, second)? => Ok(None),
            _ => Ok(Some([judge.text(&call)?, judge.text(again)?]).filter(|[a, b]| a != b)),
        })?;
        if let Some([first, second]) = &texts {
            self.found.push(Counterexample {
                contenders: contenders.to_vec(),
                ..self.flaky(contender, first, second)
            });
            let own = self.calls.iter_mut().filter(|it| it.contender == contender);
            own.for_each(|call| call.output = None);
        }
        Ok(texts.is_some())
    }

    fn call_of(&self, output: Output) -> Call {
        let call = self
            .calls
            .iter()
            .find(|it| it.contender == output.contender);
        call.expect("an output comes from a call").clone()
    }
}
