//! A build's answers to some cases, in a form that another build's can be held against.

use std::collections::HashMap;
use std::time::Duration;

use protocol::digest::Digest;
use protocol::{Answer, Answers, Case, Orders, Participant, Party, Printing, Stop, text};

use super::InProcess;
use crate::problem::Value;

/// A reply ends once it holds so many floats.
const MOST_FLOATS: usize = 1 << 20;

const DECLINED: &str = "(it declines the input)";

impl InProcess {
    /// The answers to the first of `cases`, and to as many more as one reply should hold.
    pub(super) fn answers(
        &mut self,
        cases: &[Case],
        participants: &[Participant],
        printing: Printing,
    ) -> Result<Vec<Answers>, Stop> {
        let (problem, mut all, mut floats) = (self.problem.clone(), Vec::new(), 0);
        let (mut spent, mut last) = (vec![Duration::ZERO; participants.len()], HashMap::new());
        let whole = text::Extent::new(usize::MAX, problem.limits);
        for (position, case) in cases.iter().enumerate() {
            let is_loaded = self.load(case, position)?.is_some();
            let digest = || Digest::of(&self.inputs[0], whole, false);
            let input = match is_loaded {
                true => self.activity.guard(Party::Describer, digest)?,
                false => Some(Digest::default()),
            };
            let mut answers = Vec::new();
            for (it, spent) in participants.iter().zip(&mut spent) {
                let (answer, took) = match is_loaded && it.takes(&problem, case.size) {
                    true if *spent < it.time => self.answer(it.contender, printing, &mut last)?,
                    true => (Answer::SatOut, Duration::ZERO),
                    false => (Answer::Declined, Duration::ZERO),
                };
                if let Answer::Printed(digest, _) = &answer {
                    floats += digest.floats();
                }
                *spent += took;
                answers.push((answer, took));
            }
            all.push(Answers { input, answers });
            let is_looked_at = (position + 1).is_power_of_two();
            if floats > MOST_FLOATS
                || (is_looked_at && self.kept_bytes() > problem.limits.memory_bytes / 4)
            {
                break;
            }
        }
        for (maker, (_, output)) in last {
            self.activity
                .guard(Party::Contender(maker), || drop(output))?;
        }
        Ok(all)
    }

    /// `last` has each contender's output to the case before, to find a `Debug` that hides differences.
    fn answer(
        &mut self,
        contender: usize,
        printing: Printing,
        last: &mut HashMap<usize, (Digest, Value)>,
    ) -> Result<(Answer, Duration), Stop> {
        let (problem, call) = (self.problem.clone(), self.call(contender)?);
        let answer = match (call.panic, call.objection, call.output) {
            (Some(message), ..) => Answer::Panicked(message),
            (_, Some(reason), _) => Answer::Refused(reason),
            (_, _, None) => Answer::Declined,
            _ if !printing.is_wanted => Answer::Printed(Digest::default(), Orders::default()),
            (_, _, Some(_)) => {
                let (_, output) = self.outputs.pop().expect("it has just been made");
                let whole = text::Extent::new(usize::MAX, problem.limits);
                let digest = || {
                    Digest::with_orders(&problem.canonical(&output), whole, printing.keeps_floats)
                };
                let Some((digest, orders)) = self.activity.guard(Party::Describer, digest)? else {
                    return Ok((Answer::Endless, call.took));
                };
                // A NaN differs even from itself, and hides nothing.
                let differs = |(printed, earlier): &(Digest, Value)| {
                    *printed == digest
                        && !problem.agree(earlier, &output)
                        && problem.agree(earlier, earlier)
                };
                let is_ambiguous = || last.get(&contender).is_some_and(differs);
                if !problem.has_canonical && self.activity.guard(Party::Comparison, is_ambiguous)? {
                    Answer::Ambiguous
                } else {
                    let keep = || drop(last.insert(contender, (digest.clone(), output)));
                    self.activity.guard(Party::Contender(contender), keep)?;
                    Answer::Printed(digest, orders)
                }
            }
        };
        self.drop_outputs(0).map(|()| (answer, call.took))
    }

    /// The start of the text by which a contender's output for a case is compared, or what it did instead.
    pub(super) fn printed(&mut self, case: &Case, contender: usize) -> Result<String, Stop> {
        self.load(case, 0)?;
        let (problem, call) = (self.problem.clone(), self.call(contender)?);
        let extent = text::Extent::new(text::LONGEST_TIMED, problem.limits);
        let print = |(_, output): &(_, Value)| text::start(&problem.canonical(output), extent).0;
        let text = || self.outputs.last().map(print).or(call.panic);
        Ok((self.activity.guard(Party::Describer, text)?).unwrap_or(DECLINED.to_owned()))
    }
}
