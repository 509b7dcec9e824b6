//! Running contenders on one input, and deciding who is wrong.

mod compare;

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
    /// Whether it was stopped while it was still taking more and more memory.
    pub was_growing: bool,
    /// The fingerprints of the reference's output and of the one that it contradicted.
    pub disputed: Option<[u64; 2]>,
    /// Whether it rests on a vote, because no reference answered.
    pub is_by_vote: bool,
}

impl Finding {
    /// Whether it is a runaway allocation. In a debug build, one may meet the time limit first.
    pub fn is_runaway(&self) -> bool {
        self.verdict == Verdict::OutOfMemory || self.was_growing
    }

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
            was_growing: false,
            disputed: None,
            is_by_vote: false,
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

    /// Like [`hear`](Self::hear), without the `spared`, who are slow. A vote of the rest can blame
    /// the wrong side, so they are called after all to settle one: the reference, and failing that, all.
    pub fn hear_sparing(&self, panel: &[usize], spared: &[usize]) -> OrFault<Vec<Turn>> {
        let mut turns = self.hear(panel)?;
        let is_reference =
            |&&index: &&usize| self.problem.contenders[index].role == Role::Reference;
        let (reference, rivals) = spared.split_at(spared.iter().take_while(is_reference).count());
        for (newcomers, called) in [(reference, reference), (rivals, spared)] {
            if !newcomers.is_empty() && turns.iter().any(Turn::is_outvoted) {
                let mut wider = [called, panel].concat();
                wider.sort_unstable();
                let settled = self.hear(&wider)?;
                // Under a tolerance, two that differ may both be right. But a wrong answer that
                // does not come again must not be lost.
                if settled.iter().any(Turn::is_wrong)
                    || self.hear(panel)?.iter().any(Turn::is_outvoted)
                {
                    turns = settled;
                }
            }
        }
        Ok(turns)
    }

    pub fn sketch(&self) -> OrFault<Sketch> {
        self.debug(self.input).map(|text| Sketch::new(&text))
    }

    /// One contender's output, unless it declines or anything fails.
    pub fn answer(&self, contender: usize) -> Option<Sketch> {
        let output = self.turn(contender).ok()?.output?;
        self.debug(&output).ok().map(|text| Sketch::new(&text))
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
}

impl Turn {
    fn is_wrong(&self) -> bool {
        matches!(&self.outcome, Outcome::Failed(finding) if finding.verdict == Verdict::WrongAnswer)
    }

    fn is_outvoted(&self) -> bool {
        matches!(&self.outcome, Outcome::Failed(finding) if finding.is_by_vote)
    }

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
