//! Running contenders on one input, and deciding who is wrong.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::sketch::{self, Difference, Sketch};
use crate::problem::{AnyProblem, Value};
use crate::results::{Role, Verdict};
use crate::worker::{Beacon, Party};

/// How often a call that went wrong is made again, to see whether it always goes that way.
const REPEATS: usize = 24;

/// No repeat starts after this long, but for the first.
const REPEAT_TIME: Duration = Duration::from_millis(200);

/// Somebody did something wrong on one input. Unless it is a contender, the problem has a fault.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub party: Party,
    pub verdict: Verdict,
    /// The contenders that have to run for it to show.
    pub panel: Vec<usize>,
    pub expected: Option<String>,
    pub got: String,
    pub notes: Vec<String>,
}

impl Finding {
    pub fn new(party: Party, verdict: Verdict, got: &str) -> Self {
        let panel = match party {
            Party::Contender(index) | Party::Condition(index) => vec![index],
            _ => Vec::new(),
        };
        Self {
            party,
            verdict,
            panel,
            expected: None,
            got: sketch::brief(got),
            notes: Vec::new(),
        }
    }
}

/// How far a failure is looked into.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Care {
    /// Only whether there is one, as shrinking needs.
    Glance,
    /// Whether it repeats, and what the outputs were.
    Full,
}

pub(super) enum Outcome {
    Declined,
    /// It answered, and there was nothing to hold the answer against.
    Alone,
    Compared,
    Failed(Box<Finding>),
}

/// One contender's turn.
pub(super) struct Turn {
    pub contender: usize,
    pub outcome: Outcome,
    pub took: Duration,
    output: Option<Value>,
}

/// A finding against the problem's own code.
type OrFault<T> = Result<T, Box<Finding>>;

pub(super) struct Judge<'a> {
    pub problem: &'a AnyProblem,
    pub beacon: &'a Beacon,
    pub input: &'a Value,
    pub care: Care,
}

impl Judge<'_> {
    /// Judges the contenders of `panel`, in which the reference comes first if it is there.
    pub fn hear(&self, panel: &[usize]) -> OrFault<Vec<Turn>> {
        let heard = self.take_turns(panel);
        heard.map_err(|mut fault| {
            if fault.panel.is_empty() {
                fault.panel = panel.to_vec();
            }
            fault
        })
    }

    pub fn sketch(&self) -> OrFault<Sketch> {
        self.debug(self.input).map(|text| Sketch::new(&text))
    }

    fn take_turns(&self, panel: &[usize]) -> OrFault<Vec<Turn>> {
        let mut turns = Vec::with_capacity(panel.len());
        for &contender in panel {
            turns.push(self.turn(contender)?);
        }
        match &self.problem.checker {
            Some(_) => turns.iter_mut().try_for_each(|turn| self.check(turn))?,
            None => self.compare(&mut turns, panel)?,
        }
        for turn in &mut turns {
            // A corrupt output may crash only now, and that is its maker's doing.
            let output = turn.output.take();
            if let Err(message) = self
                .beacon
                .guard(Party::Contender(turn.contender), || drop(output))
            {
                turn.fail(Verdict::Panic, &message);
            }
        }
        Ok(turns)
    }

    fn turn(&self, contender: usize) -> OrFault<Turn> {
        let mut turn = Turn {
            contender,
            outcome: Outcome::Declined,
            took: Duration::ZERO,
            output: None,
        };
        if !self.guard(Party::Condition(contender), || {
            self.problem.contenders[contender].accepts(self.input)
        })? {
            return Ok(turn);
        }
        let start = Instant::now();
        let answer = self.call(contender);
        turn.took = start.elapsed();
        match answer {
            Ok(output) => (turn.outcome, turn.output) = (Outcome::Alone, Some(output)),
            Err(message) => match self.repeats(contender).find_map(Result::ok) {
                Some(output) => turn.flaked(message, self.debug(&output)?),
                None => drop(turn.fail(Verdict::Panic, &message)),
            },
        }
        Ok(turn)
    }

    fn check(&self, turn: &mut Turn) -> OrFault<()> {
        let (Some(checker), Some(output)) = (&self.problem.checker, &turn.output) else {
            return Ok(());
        };
        let name = &self.problem.contenders[turn.contender].name;
        let objection = |output: &Value| {
            let objection = self.guard(Party::Checker, || {
                checker(self.input, output)
                    .err()
                    .map(|error| error.to_string())
            });
            objection.map_err(|mut fault| {
                fault.panel = vec![turn.contender];
                fault
                    .notes
                    .push(format!("It was judging the output of `{name}`."));
                fault
            })
        };
        let Some(reason) = objection(output)? else {
            turn.outcome = Outcome::Compared;
            return Ok(());
        };
        let text = self.debug(output)?;
        let mut verdict = Verdict::WrongAnswer;
        for again in self.repeats(turn.contender).flatten() {
            if objection(&again)?.is_none() {
                verdict = Verdict::Flaky;
            }
        }
        let finding = turn.fail(verdict, &text);
        finding.expected = Some(format!(
            "an output that the checker accepts, but it says: {}",
            sketch::brief(&reason)
        ));
        if verdict == Verdict::Flaky {
            finding
                .notes
                .push("Another call with this input passed the checker.".to_owned());
        }
        Ok(())
    }

    fn compare(&self, turns: &mut [Turn], panel: &[usize]) -> OrFault<()> {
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
        self.require_self_agreement(&turns[standard], &turns[dissent[0]])?;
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
            let difference =
                Difference::new(&self.text(&turns[accuser])?, &self.text(&turns[accused])?);
            let finding = turns[accused].fail(Verdict::WrongAnswer, &difference.got);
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
            format!("All {} other contenders agree with each other against the reference: `{reference}` may be the one that is wrong.", rivals.len())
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

    fn repeats(&self, contender: usize) -> impl Iterator<Item = Result<Value, String>> {
        let start = Instant::now();
        let count = if self.care == Care::Full { REPEATS } else { 0 };
        (0..count)
            .take_while(move |&done| done == 0 || start.elapsed() < REPEAT_TIME)
            .map(move |_| self.call(contender))
    }

    fn call(&self, contender: usize) -> Result<Value, String> {
        self.beacon.guard(Party::Contender(contender), || {
            self.problem.contenders[contender].call(self.input)
        })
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

    fn debug(&self, value: &Value) -> OrFault<String> {
        match self.care {
            Care::Glance => Ok(String::new()),
            Care::Full => self.guard(Party::Describer, || format!("{value:?}")),
        }
    }

    fn guard<T>(&self, party: Party, code: impl FnOnce() -> T) -> OrFault<T> {
        self.beacon
            .guard(party, code)
            .map_err(|message| Finding::new(party, Verdict::Panic, &message).into())
    }

    fn role(&self, turn: &Turn) -> Role {
        self.problem.contenders[turn.contender].role
    }

    fn name(&self, turn: &Turn) -> &str {
        &self.problem.contenders[turn.contender].name
    }
}

impl Turn {
    fn fail(&mut self, verdict: Verdict, got: &str) -> &mut Finding {
        self.outcome =
            Outcome::Failed(Finding::new(Party::Contender(self.contender), verdict, got).into());
        match &mut self.outcome {
            Outcome::Failed(finding) => finding,
            _ => unreachable!("it was just set"),
        }
    }

    fn flaked(&mut self, first: String, second: String) {
        let difference = Difference::new(&first, &second);
        let finding = self.fail(Verdict::Flaky, &difference.got);
        finding.expected = Some(difference.expected);
        finding
            .notes
            .push("Both are its own, from two calls with this input.".to_owned());
    }
}
