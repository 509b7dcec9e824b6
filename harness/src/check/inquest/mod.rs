//! Looking into a failure: whether it repeats, and on how small an input.

mod hang;
mod reduce;

use std::time::{Duration, Instant};

use super::Interrupted;
use super::judge::{Care, Finding};
use super::judging::{Judging, Seat};
use super::sketch::{Sketch, brief};
use crate::problem::{AnyProblem, Case};
use crate::results::Verdict;
use crate::worker::{Allowance, Party, Worker};

/// How long one round of shrinking may take.
const SHRINK_TIME: Duration = Duration::from_secs(10);

/// While shrinking, a call may take at least this long, and otherwise a few times the original's.
const SHORTEST_CALL_LIMIT: Duration = Duration::from_millis(100);

/// While shrinking a runaway allocation, it is cut off here.
const HASTY_MEMORY: usize = 16 << 20;

/// A case that failed once is run for about this long, to make it fail again.
const RETRY_TIME: Duration = Duration::from_millis(20);
const MOST_RETRIES: u32 = 128;

/// A shrunk flaky case may have failed by luck, so confirming it takes this many times the tries.
const CONFIRMING_FACTOR: u32 = 8;

/// Why a failure may not come again.
const CAUSES: &str =
    "It depends on chance, or on what earlier calls left behind, such as a buffer or a cache.";

/// A worker's death is charged to whoever was being called.
const BYSTANDER: &str = "It may also be the doing of a thread that another contender left running, or of memory that one corrupted.";

/// A finding, and the case that it is about.
#[derive(Clone)]
pub(super) struct Evidence {
    pub finding: Finding,
    pub case: Case,
    /// Absent after a crash.
    pub input: Option<Sketch>,
}

pub(super) enum Ruling {
    /// The evidence says who is, which may be the reference in place of the accused.
    Guilty(Box<Evidence>),
    /// The contender is merely slow at this size.
    Limit,
}

enum Trial {
    Failed(Box<Evidence>),
    /// The accused did nothing wrong, and its call took this long.
    Passed(Duration),
    /// The case lies past the end of a library's shrinking.
    NoInput,
}

/// How a case is tried.
#[derive(Clone, Copy)]
struct Terms {
    care: Care,
    allowance: Allowance,
    tries: u32,
    /// Whether it gets a new process, in which no earlier call has left anything behind.
    is_fresh: bool,
}

pub(super) struct Inquest<'a> {
    problem: &'a AnyProblem,
    worker: &'a mut Worker<Judging>,
    accused: Party,
    verdict: Verdict,
    panel: Vec<usize>,
}

impl<'a> Inquest<'a> {
    pub fn new(
        problem: &'a AnyProblem,
        worker: &'a mut Worker<Judging>,
        finding: &Finding,
    ) -> Self {
        Self {
            problem,
            worker,
            accused: finding.party,
            verdict: finding.verdict,
            panel: finding.panel.clone(),
        }
    }

    /// `bystanders` are asked whose side they take.
    pub fn run(mut self, found: &Evidence, bystanders: &[usize]) -> Result<Ruling, Interrupted> {
        let mut evidence = match (self.accused, self.verdict) {
            (Party::Contender(_), Verdict::Timeout) => match self.hang(found)? {
                Ruling::Guilty(evidence) => *evidence,
                Ruling::Limit => return Ok(Ruling::Limit),
            },
            (Party::Contender(_), _) => self.misconduct(found)?,
            (Party::Checker | Party::Condition(_), Verdict::Panic | Verdict::WrongAnswer) => self
                .shrink_and_confirm(found, self.hasty(Duration::ZERO))?
                .unwrap_or_else(|| found.clone()),
            _ => found.clone(),
        };
        if evidence.finding.verdict == Verdict::Timeout && evidence.finding.is_runaway() {
            evidence.finding.verdict = Verdict::OutOfMemory;
        }
        Ok(Ruling::Guilty(
            self.ask_bystanders(evidence, bystanders)?.into(),
        ))
    }

    fn misconduct(&mut self, found: &Evidence) -> Result<Evidence, Interrupted> {
        let start = Instant::now();
        let repeated = match self.trial(&found.case, self.strict())? {
            Trial::Failed(again)
                if self.verdict != Verdict::Flaky && again.finding.verdict != Verdict::Flaky =>
            {
                again
            }
            Trial::Passed(took) => {
                return match self.recantation(found)? {
                    Some(evidence) => Ok(evidence),
                    None => self.flaky(found, took),
                };
            }
            _ => return self.flaky(found, Duration::ZERO),
        };
        if !self.is_same_kind(&repeated) {
            self.verdict = repeated.finding.verdict;
        }
        // Haste can lead to a case that fails only when hurried, or only after other calls.
        let careful = Terms {
            care: Care::Glance,
            ..self.strict()
        };
        for terms in [self.hasty(start.elapsed()), careful] {
            if let Some(shrunk) = self.shrink_and_confirm(&repeated, terms)? {
                return Ok(shrunk);
            }
        }
        Ok(*repeated)
    }

    /// Evidence against the reference, if in a new process it gives another output and the accused
    /// gives the same.
    fn recantation(&mut self, found: &Evidence) -> Result<Option<Evidence>, Interrupted> {
        let Finding {
            party: Party::Contender(accused),
            disputed: Some([of_reference, of_accused]),
            expected: Some(first),
            ..
        } = &found.finding
        else {
            return Ok(None);
        };
        let mut afresh = |contender| {
            self.worker.restart();
            self.worker.answer(&found.case, contender)
        };
        let Some(second) = afresh(0)?.filter(|answer| answer.fingerprint != *of_reference) else {
            return Ok(None);
        };
        // A right output may print differently in each process, as a list made from a set does.
        for (contender, steady) in [(0, second.fingerprint), (*accused, *of_accused)] {
            if afresh(contender)?.is_none_or(|answer| answer.fingerprint != steady) {
                return Ok(None);
            }
        }
        let finding = Finding {
            expected: Some(brief(&second.text)),
            notes: vec![format!(
                "Both are its own, and it gives the expected one in a new process. {CAUSES}"
            )],
            ..Finding::new(Party::Contender(0), Verdict::Flaky, first)
        };
        Ok(Some(Evidence {
            finding,
            ..found.clone()
        }))
    }

    /// Shrinks a failure that does not come every time. One call that passed `took` this long.
    fn flaky(&mut self, found: &Evidence, took: Duration) -> Result<Evidence, Interrupted> {
        let tries = (RETRY_TIME.div_duration_f64(took) as u32).clamp(2, MOST_RETRIES);
        let terms = Terms {
            tries,
            is_fresh: false,
            ..self.strict()
        };
        let shrunk = match self.trial(&found.case, terms)? {
            Trial::Failed(_) => self.shrink_and_confirm(found, terms)?,
            _ => None,
        };
        let mut evidence = shrunk.unwrap_or_else(|| found.clone());
        let finding = &mut evidence.finding;
        if finding.verdict != Verdict::Flaky {
            let note = format!(
                "This failure ({}) did not come again with the same input in a new process. {CAUSES}",
                finding.verdict
            );
            finding.notes.push(note);
            if !matches!(finding.verdict, Verdict::WrongAnswer | Verdict::Panic) {
                finding.notes.push(BYSTANDER.to_owned());
            }
            finding.verdict = Verdict::Flaky;
        }
        Ok(evidence)
    }

    /// Shrinks on `terms`. The result stands only if it fails on strict terms too.
    fn shrink_and_confirm(
        &mut self,
        found: &Evidence,
        terms: Terms,
    ) -> Result<Option<Evidence>, Interrupted> {
        let reduced = self.reduce(found.case.clone(), terms, SHRINK_TIME)?;
        let strict = Terms {
            tries: match terms.tries {
                1 => 1,
                tries => CONFIRMING_FACTOR * tries,
            },
            ..self.strict()
        };
        Ok(match self.trial(&reduced.case, strict)? {
            Trial::Failed(evidence) if self.is_same_kind(&evidence) => {
                Some(reduced.noted_in(*evidence))
            }
            _ => None,
        })
    }

    /// Hears a wrong answer again with everyone present, who may all side against the reference.
    fn ask_bystanders(
        &mut self,
        mut evidence: Evidence,
        bystanders: &[usize],
    ) -> Result<Evidence, Interrupted> {
        // One that runs out says nothing, and in a fuzzer's process it would end the run.
        let can_answer = |&index: &usize| {
            evidence.case.size <= self.problem.contenders[index].may_run_out_above
                || (index == 0 && evidence.finding.disputed.is_some())
                || self.accused == Party::Contender(index)
        };
        let bystanders: Vec<_> = bystanders.iter().copied().filter(can_answer).collect();
        let is_disagreement =
            evidence.finding.verdict == Verdict::WrongAnswer && self.problem.checker.is_none();
        if is_disagreement
            && bystanders.len() > 2
            && bystanders
                .iter()
                .any(|&index| self.accused == Party::Contender(index))
        {
            self.panel = bystanders;
            if let Trial::Failed(wider) = self.trial(
                &evidence.case,
                Terms {
                    is_fresh: false,
                    ..self.strict()
                },
            )? {
                let notes = &mut evidence.finding.notes;
                let news: Vec<_> = wider
                    .finding
                    .notes
                    .into_iter()
                    .filter(|note| !notes.contains(note))
                    .collect();
                notes.extend(news);
            }
        }
        Ok(evidence)
    }

    fn is_same_kind(&self, evidence: &Evidence) -> bool {
        [self.verdict, Verdict::Flaky].contains(&evidence.finding.verdict)
            || (self.verdict == Verdict::OutOfMemory && evidence.finding.is_runaway())
    }

    fn strict(&self) -> Terms {
        Terms {
            care: Care::Full,
            allowance: self.worker.allowance(),
            tries: 1,
            is_fresh: true,
        }
    }

    /// Terms that waste little on a candidate that runs away, given that the original `took` so long.
    fn hasty(&self, took: Duration) -> Terms {
        let mut allowance = self.strict().allowance;
        allowance.call = allowance.call.min((4 * took).max(SHORTEST_CALL_LIMIT));
        if self.verdict == Verdict::OutOfMemory {
            allowance.memory_bytes = allowance.memory_bytes.min(HASTY_MEMORY);
        }
        Terms {
            care: Care::Glance,
            allowance,
            tries: 1,
            is_fresh: false,
        }
    }

    fn trial(&mut self, case: &Case, terms: Terms) -> Result<Trial, Interrupted> {
        if terms.is_fresh {
            self.worker.restart();
        }
        let seat = |&index: &usize| Seat {
            is_witness: self.accused != Party::Contender(index),
            ..Seat::new(index)
        };
        let seats: Vec<_> = self.panel.iter().map(seat).collect();
        let cases = vec![case.clone(); terms.tries as usize];
        let hearing = self
            .worker
            .hear(&cases, &seats, terms.care, terms.allowance)?;
        if hearing.passed == 0 && hearing.findings.is_empty() {
            return Ok(Trial::NoInput);
        }
        let is_excused = |finding: &Finding| match finding.party {
            Party::Contender(index) => {
                self.problem.contenders[index].may_run_out(finding.verdict, case.size)
            }
            _ => false,
        };
        let finding = hearing
            .findings
            .into_iter()
            .find(|finding| finding.party == self.accused && !is_excused(finding));
        Ok(match finding {
            Some(finding) => Trial::Failed(
                Evidence {
                    finding,
                    case: case.clone(),
                    input: hearing.input,
                }
                .into(),
            ),
            None => Trial::Passed(hearing.tallies.iter().map(|tally| tally.took).sum()),
        })
    }
}
