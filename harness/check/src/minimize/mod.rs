//! Looking into a failure: whether it repeats, and on how small an input.

mod history;
mod lists;
mod reduce;
mod seeds;
mod timeout;

pub(super) use timeout::{explains_timeout, longest_by_trend};

pub(super) use history::MOST_SINGLED_OUT;

use std::time::Duration;

use protocol::text::brief;
use protocol::{Case, Description, Limits, Participant, Party, Question, Runner, Stop};
use results::Verdict;

use super::counterexample::Counterexample;

use super::{alone, judge, queries};

/// How long the example of a known difference may be shrunk.
const EXAMPLE_TIME: Duration = Duration::from_secs(2);

/// While shrinking, a call may take at least this long, and otherwise a few times the original's.
const SHORTEST_CALL_LIMIT: Duration = Duration::from_millis(100);

/// While shrinking a runaway allocation, it is cut off here.
const HASTY_MEMORY: usize = 16 << 20;

/// A case that failed once is run for about this long, to make it fail again.
const RETRY_TIME: Duration = Duration::from_millis(20);
const MOST_RETRIES: usize = 128;

/// A shrunk flaky case may have failed by luck, so confirming it takes this many times the tries.
const CONFIRMING_FACTOR: usize = 8;

/// Why a failure may not come again.
const CAUSES: &str =
    "It depends on chance, or on what earlier calls left behind, such as a buffer or a cache.";

/// A crash is charged to whoever was being called.
const OTHER_CAUSES: &str = "It may also be the doing of a thread that another contender left running, or of memory that one corrupted.";

/// Whether a failure that takes these edges is of a kind that is not known yet.
pub type IsNew<'a> = &'a dyn Fn(&[u32]) -> bool;

/// What came of trying a case.
enum Trial {
    Failed(Box<Counterexample>),
    /// The suspect did nothing wrong, and the calls took this long.
    Passed(Duration),
    /// The case lies past the end of a library's shrinking.
    NoInput,
}

/// How a case is tried.
#[derive(Clone, Copy)]
struct Terms {
    /// See [`judge::try_cases`].
    is_thorough: bool,
    limits: Limits,
    tries: usize,
    /// Whether it gets a new process, in which no earlier call has left anything behind.
    is_fresh: bool,
}

/// Looks for the smallest case on which one party fails in one way.
pub(super) struct Minimizer<'a> {
    problem: &'a Description,
    runner: &'a mut dyn Runner,
    suspect: Party,
    verdict: Verdict,
    /// Those that are called on each case.
    contenders: Vec<usize>,
    /// What a smaller failure has to share, beyond the verdict.
    symptom: Option<String>,
    /// What has to hold of the edges that the suspect takes.
    edges: Option<IsNew<'a>>,
    /// The index of the known difference that is looked for in place of a failure.
    allow: Option<usize>,
    /// How long one round of shrinking may take.
    time: Duration,
    /// Whether the failure shows only where the suspect has a process to itself.
    is_alone: bool,
    /// While an earlier input is shrunk: the whole case, and that input's place in it.
    whole: Option<(Case, usize)>,
}

impl<'a> Minimizer<'a> {
    pub fn new(
        problem: &'a Description,
        runner: &'a mut dyn Runner,
        found: &Counterexample,
        time: Duration,
    ) -> Self {
        Self {
            problem,
            runner,
            suspect: found.failure.party,
            verdict: found.failure.verdict,
            contenders: problem.with_those_needed(&found.contenders),
            symptom: None,
            edges: None,
            allow: None,
            time,
            is_alone: found.is_alone,
            whole: None,
        }
    }

    /// One that keeps to this [symptom](crate::symptom::symptom).
    pub fn keeping(self, symptom: String) -> Self {
        let symptom = Some(symptom);
        Self { symptom, ..self }
    }

    pub fn on_edges(self, is_wanted: IsNew<'a>) -> Self {
        let edges = Some(is_wanted);
        Self { edges, ..self }
    }

    /// The smallest case like `case` on which the second of two contenders differs from the first
    /// as this `allow` says.
    pub fn smallest_allowed(
        problem: &'a Description,
        runner: &'a mut dyn Runner,
        contenders: [usize; 2],
        allow: usize,
        case: Case,
    ) -> Result<Case, Stop> {
        let mut found = Counterexample::against(contenders[1], Verdict::WrongAnswer, "", &case);
        found.contenders = contenders.into();
        let mut minimizer = Self::new(problem, runner, &found, EXAMPLE_TIME);
        minimizer.allow = Some(allow);
        let terms = minimizer.within(EXAMPLE_TIME);
        Ok(minimizer.reduce(case, terms, EXAMPLE_TIME)?.0)
    }

    /// The smallest counterexample, which may be against the reference in place of the suspect.
    /// There is none if the suspect is merely slow. `others` are asked whose side they take.
    pub fn run(
        mut self,
        found: &Counterexample,
        others: &[usize],
    ) -> Result<Option<Counterexample>, Stop> {
        let shrunk = match (self.suspect, self.verdict) {
            (Party::Contender(_), Verdict::Timeout) if !self.problem.has_hard_time_limit => {
                self.timeout(found)?
            }
            (Party::Contender(_), Verdict::Timeout) => self.timeout(found)?.or(Some(found.clone())),
            (Party::Contender(_), _) => Some(self.failure(found)?),
            (
                Party::Comparison | Party::Checker(_) | Party::Condition(_) | Party::Runner,
                Verdict::Panic | Verdict::WrongAnswer,
            ) => (self.shrink_and_confirm(found, self.hasty(Duration::ZERO))?)
                .or(Some(found.clone())),
            _ => Some(found.clone()),
        };
        let Some(mut shrunk) = shrunk else {
            return Ok(None);
        };
        if shrunk.failure.verdict == Verdict::Timeout && shrunk.is_runaway() {
            shrunk.failure.verdict = Verdict::OutOfMemory;
        }
        if !shrunk.case.earlier.is_empty() {
            return self.blame_for_history(shrunk).map(Some);
        } else if !shrunk.is_alone {
            self.ask_others(&mut shrunk, others)?;
        }
        Ok(Some(shrunk))
    }

    /// Shrinks any failure of a contender but a timeout.
    fn failure(&mut self, found: &Counterexample) -> Result<Counterexample, Stop> {
        let start = self.runner.now();
        let repeated = match self.trial(&found.case, self.strict())? {
            Trial::Failed(again)
                if ![self.verdict, again.failure.verdict].contains(&Verdict::Flaky) =>
            {
                again
            }
            Trial::Failed(again) if !again.case.earlier.is_empty() => again,
            Trial::Passed(took) => match self.with_history(found)? {
                Some(again) => again,
                None => match self.flaky_reference(found)? {
                    Some(against_the_reference) => return Ok(against_the_reference),
                    None => return self.flaky(found, took),
                },
            },
            _ => match self.flaky_at_first(found)? {
                Some(shrunk) => return Ok(shrunk),
                None => return self.flaky(found, Duration::ZERO),
            },
        };
        if !self.is_same_kind(&repeated) {
            self.verdict = repeated.failure.verdict;
        }
        // Haste can lead to a case that fails only when hurried, or only after other calls.
        let careful = Terms {
            is_thorough: false,
            ..self.strict()
        };
        let hasty = self.hasty(self.runner.now() - start);
        // Only a scratch state can be had anew without a new process.
        let can_hurry = repeated.case.earlier.is_empty() || self.has_scratch(self.suspect);
        for terms in can_hurry.then_some(hasty).into_iter().chain([careful]) {
            match self.shrink_and_confirm(&repeated, terms)? {
                // It would be no easier to read, and so near the limit that a replay may pass.
                Some(shrunk) if self.has_varying_limit() && shrunk.case.size > reduce::SMALL => {
                    break;
                }
                Some(shrunk) => return Ok(shrunk),
                None => {}
            }
        }
        Ok(*repeated)
    }

    /// A counterexample against the reference, if in a new process it gives another output and the
    /// suspect gives the same.
    fn flaky_reference(&mut self, found: &Counterexample) -> Result<Option<Counterexample>, Stop> {
        let (Party::Contender(suspect), Some([of_reference, of_suspect]), Some(first)) =
            (self.suspect, found.fingerprints, &found.expected)
        else {
            return Ok(None);
        };
        let mut afresh = |contender| {
            self.runner.restart();
            queries::output(self.runner, &found.case, contender)
        };
        let Some(second) = afresh(0)?.filter(|output| output.fingerprint != of_reference) else {
            return Ok(None);
        };
        // A right output may print differently in each process, as a list made from a set does.
        for (contender, steady) in [(0, second.fingerprint), (suspect, of_suspect)] {
            if afresh(contender)?.is_none_or(|output| output.fingerprint != steady) {
                return Ok(None);
            }
        }
        let mut flaky = Counterexample::against(0, Verdict::Flaky, first, &found.case);
        (flaky.input, flaky.expected) = (found.input.clone(), Some(brief(&second.text)));
        let note = "Both are its own, and it gives the expected one in a new process.";
        Ok(Some(flaky.with_note(format!("{note} {CAUSES}"))))
    }

    /// Shrinks a failure that comes in every new process and then goes away, as where a buffer doubles
    /// at each call.
    fn flaky_at_first(&mut self, found: &Counterexample) -> Result<Option<Counterexample>, Stop> {
        match self.always_fails(&found.case)? {
            true => self.shrink_and_confirm(found, self.strict()),
            false => Ok(None),
        }
    }

    /// Shrinks a failure that does not come every time. One call that passed `took` this long.
    fn flaky(&mut self, found: &Counterexample, took: Duration) -> Result<Counterexample, Stop> {
        let terms = Terms {
            tries: (RETRY_TIME.div_duration_f64(took) as usize).clamp(2, MOST_RETRIES),
            is_fresh: false,
            ..self.strict()
        };
        let shrunk = match self.trial(&found.case, terms)? {
            Trial::Failed(_) => self.shrink_and_confirm(found, terms)?,
            _ => None,
        };
        let mut shrunk = shrunk.unwrap_or_else(|| found.clone());
        let verdict = std::mem::replace(&mut shrunk.failure.verdict, Verdict::Flaky);
        if verdict.ran_out() && self.has_varying_limit() {
            shrunk.failure.verdict = verdict;
            shrunk
                .notes
                .push("It is near its limit, and does not run out each time.".to_owned());
        } else if verdict != Verdict::Flaky {
            shrunk.notes.push(format!(
                "This failure ({verdict}) did not come again with the same input in a new process. {CAUSES}"
            ));
            if !matches!(verdict, Verdict::WrongAnswer | Verdict::Panic) {
                shrunk.notes.push(OTHER_CAUSES.to_owned());
            }
        }
        Ok(shrunk)
    }

    /// Shrinks on `terms`. The result stands only if it fails on strict terms too.
    fn shrink_and_confirm(
        &mut self,
        found: &Counterexample,
        terms: Terms,
    ) -> Result<Option<Counterexample>, Stop> {
        let (case, note) = self.reduce(found.case.clone(), terms, self.time)?;
        let mut strict = self.strict();
        if terms.tries > 1 {
            strict.tries = CONFIRMING_FACTOR * terms.tries;
        }
        Ok(match self.trial(&case, strict)? {
            Trial::Failed(mut shrunk) if self.is_same_kind(&shrunk) => {
                shrunk.notes.extend(note);
                Some(*shrunk)
            }
            _ => None,
        })
    }

    /// Tries a wrong answer again with everyone present, who may all side against the reference.
    fn ask_others(&mut self, shrunk: &mut Counterexample, others: &[usize]) -> Result<(), Stop> {
        let is_suspect = |&index: &usize| self.suspect == Party::Contender(index);
        // One that runs out says nothing, and in a fuzzer's process it would end the run.
        let can_answer = |&index: &usize| {
            shrunk.case.size <= self.problem.contenders[index].may_run_out_above
                || (index == 0 && shrunk.fingerprints.is_some())
                || is_suspect(&index)
        };
        self.contenders = others.iter().copied().filter(can_answer).collect();
        let is_disagreement =
            shrunk.failure.verdict == Verdict::WrongAnswer && self.problem.compares();
        let terms = Terms {
            is_fresh: false,
            ..self.strict()
        };
        if is_disagreement
            && self.contenders.len() > 2
            && self.contenders.iter().any(is_suspect)
            && let Trial::Failed(mut wider) = self.trial(&shrunk.case, terms)?
        {
            wider.notes.retain(|note| !shrunk.notes.contains(note));
            shrunk.notes.extend(wider.notes);
        }
        Ok(())
    }

    /// Whether a program has run out. A collector or a compiler of its own moves what it needs from run to run.
    fn has_varying_limit(&self) -> bool {
        let is_program = |it: usize| self.problem.contenders[it].started.is_some();
        self.verdict.ran_out() && matches!(self.suspect, Party::Contender(it) if is_program(it))
    }

    fn is_same_kind(&self, found: &Counterexample) -> bool {
        [self.verdict, Verdict::Flaky].contains(&found.failure.verdict)
            || (self.verdict == Verdict::OutOfMemory && found.is_runaway())
    }

    fn strict(&self) -> Terms {
        Terms {
            is_thorough: true,
            limits: self.problem.limits,
            tries: 1,
            is_fresh: true,
        }
    }

    /// Terms that waste little on a candidate that runs away, given that the original `took` so long.
    fn hasty(&self, took: Duration) -> Terms {
        let mut terms = self.within((4 * took).max(SHORTEST_CALL_LIMIT));
        if self.verdict == Verdict::OutOfMemory {
            terms.limits.memory_bytes = terms.limits.memory_bytes.min(HASTY_MEMORY);
        }
        terms
    }

    /// Terms on which a call has no more than this time.
    fn within(&self, time: Duration) -> Terms {
        let mut terms = self.strict();
        (terms.is_thorough, terms.is_fresh) = (false, false);
        terms.limits.time = terms.limits.time.min(time);
        terms
    }

    fn trial(&mut self, case: &Case, terms: Terms) -> Result<Trial, Stop> {
        let Some(case) = self.in_its_place(case)? else {
            return Ok(Trial::NoInput);
        };
        let trial = self.trial_together(&case, terms)?;
        if !self.is_alone || !matches!(trial, Trial::Passed(_)) {
            return Ok(trial);
        }
        let mut contenders = self.contenders.clone();
        contenders.retain(|&it| case.size <= self.problem.contenders[it].max_size);
        let all = alone::find(
            self.runner,
            &[Question { case, contenders }],
            terms.is_thorough,
        )?;
        let found = all.into_iter().find(|it| it.failure.party == self.suspect);
        Ok(found.map_or(trial, |found| Trial::Failed(found.into())))
    }

    fn trial_together(&mut self, case: &Case, terms: Terms) -> Result<Trial, Stop> {
        if terms.is_fresh {
            self.runner.restart();
        }
        self.runner.set_limits(terms.limits);
        let participant = |&index: &usize| Participant {
            is_exempt: self.suspect != Party::Contender(index),
            ..Participant::new(index)
        };
        let participants: Vec<_> = self.contenders.iter().map(participant).collect();
        let is_wanted = |found: &Counterexample| match found.failure.party {
            party if party != self.suspect => false,
            Party::Contender(index) => {
                !self.problem.contenders[index].may_run_out(found.failure.verdict, case.size)
            }
            _ => true,
        };
        let (mut cases, mut took) = (&vec![case.clone(); terms.tries][..], Duration::ZERO);
        while !cases.is_empty() {
            let (batch, all_found) =
                judge::try_cases(self.runner, cases, [&participants, &[]], terms.is_thorough)?;
            took += batch.tallies.iter().map(|tally| tally.took).sum();
            if let (Some(allow), Party::Contender(suspect)) = (self.allow, self.suspect) {
                let shown = || Counterexample::against(suspect, self.verdict, "", case).into();
                return Ok(
                    match batch.deviations.allowed.contains_key(&(suspect, allow)) {
                        true => Trial::Failed(shown()),
                        false if batch.lacks_input => Trial::NoInput,
                        false => Trial::Passed(took),
                    },
                );
            } else if !all_found.is_empty() {
                let found = all_found.into_iter().find(is_wanted);
                return Ok(found.map_or(Trial::Passed(took), |found| Trial::Failed(found.into())));
            } else if batch.passed == 0 {
                return Ok(Trial::NoInput);
            } else if batch.has_kept_memory {
                break;
            }
            cases = &cases[batch.passed..];
        }
        Ok(Trial::Passed(took))
    }
}
