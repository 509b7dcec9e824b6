//! From cases in which two builds differ to one finding for each cause.
//!
//! A step's *signature* is the lines that only one of the builds runs in it: those that were changed,
//! and those that a change has led to. The step that is blamed is the last whose signature has a changed
//! line. Two differences have one cause if the signature of one includes the other's, unless it also has
//! a changed line that no agreeing case and no finding has run.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use calls::{Answer, Mark, Script};
use check::Halt;
use protocol::search::Trace;
use protocol::{Case, Failure, Recipe, Stop};

use super::changed::{Changed, Line, NEW, OLD};
use super::driver::Driver;
use super::pair::{self, Pair, Parting, cut};

/// An answer has to be the same so many times in a row, in each of so many processes of each build.
const REPEATS: usize = 8;
const PROCESSES: usize = 3;

/// How long one case may be shrunk, and how long once the search has ended.
const SHRINK_TIME: Duration = Duration::from_millis(600);
const HURRIED_TIME: Duration = Duration::from_millis(100);

/// An item has at most so many findings. A rewritten function differs in ever new ways.
const MOST_OF_AN_ITEM: usize = 3;

/// A crash or a hang is a change only if the old build needs under the first of these, and the new one over the second.
const TIMES: [Duration; 2] = [Duration::from_millis(30), Duration::from_secs(2)];
const MEMORIES: [usize; 2] = [32 << 20, 1 << 30];

pub struct Finding {
    /// The steps up to the one that differs, without the other looks.
    pub script: Script,
    pub old: Answer,
    /// The error is how the new build ended.
    pub new: Result<Answer, String>,
    pub is_minor: bool,
    /// The other items that differ for the same cause.
    pub also: BTreeSet<String>,
    /// What the new build runs.
    pub trace: Trace,
    pub blame: Blame,
}

pub struct Blame {
    pub item: String,
    /// Every item that the case calls.
    pub calls: BTreeSet<String>,
    signature: BTreeSet<Line>,
    /// Whether no other step runs a changed line.
    is_certain: bool,
    /// How many lines it runs in all. A wrapper runs more than what it calls.
    breadth: usize,
}

pub struct Causes<'a> {
    pub pair: Pair,
    driver: &'a Driver,
    changed: &'a Changed,
    pub findings: Vec<Finding>,
    /// The calls whose answers have varied within one build.
    pub varying: BTreeSet<usize>,
    /// The changed lines that some case has run in which the builds agreed.
    pub innocent: BTreeSet<Line>,
    shrink_time: Duration,
}

/// The steps of a script that its last needs, each after its place.
fn needed(script: &Script, last: usize) -> impl DoubleEndedIterator<Item = (usize, &calls::Step)> {
    script
        .steps
        .iter()
        .enumerate()
        .take(last + 1)
        .filter(move |it| !it.1.is_look || it.0 == last)
}

impl<'a> Causes<'a> {
    pub fn new(pair: Pair, driver: &'a Driver, changed: &'a Changed) -> Self {
        Self {
            pair,
            driver,
            changed,
            findings: Vec::new(),
            varying: BTreeSet::new(),
            innocent: BTreeSet::new(),
            shrink_time: SHRINK_TIME,
        }
    }

    pub fn hurry(&mut self) {
        self.shrink_time = HURRIED_TIME;
    }

    /// Says whether the difference is real, and adds a finding if its cause is new.
    pub fn look_into(&mut self, case: &Case, parting: Parting) -> Result<bool, Stop> {
        if !self.is_steady(case, parting)? {
            return Ok(false);
        }
        let blame = self.blame(case, parting.step)?;
        if self.is_explained(&blame, parting.is_minor) {
            return Ok(true);
        }
        let has_findings = self
            .findings
            .iter()
            .any(|it| it.blame.item == blame.item && it.is_minor == parting.is_minor);
        let mut step = parting.step;
        let small = self.shrink(case, &mut |this, case| {
            let [Ok(old), Ok(new)] = this.pair.marks(case, 1)? else {
                return Ok(false);
            };
            let all = pair::partings([&old[0], &new[0]], &|it| this.varying.contains(&it), |_| {});
            let Some(found) = all
                .into_iter()
                .find(|it| (it.call, it.is_minor) == (parting.call, parting.is_minor))
            else {
                return Ok(false);
            };
            // It would else slip into the simpler cause that is known.
            let is_known = has_findings
                && this
                    .blame(case, found.step)
                    .map(|it| this.is_explained(&it, parting.is_minor))?;
            Ok(!is_known)
        })?;
        if let [Ok(old), Ok(new)] = self.pair.marks(&small, 1)? {
            let mut all =
                pair::partings([&old[0], &new[0]], &|it| self.varying.contains(&it), |_| {})
                    .into_iter();
            step = all
                .find(|it| (it.call, it.is_minor) == (parting.call, parting.is_minor))
                .map_or(step, |it| it.step);
        }
        for _ in 0..PROCESSES {
            self.pair.restart();
            if !self.is_steady(&small, Parting { step, ..parting })? {
                return Ok(false);
            }
        }
        if let Some((old, new)) = self
            .pair
            .answer(OLD, &small, step)?
            .zip(self.pair.answer(NEW, &small, step)?)
        {
            self.record(&small, step, old, Ok(new), parting.is_minor)?;
        }
        Ok(true)
    }

    /// Whether the builds differ at that step, and each gives one answer there and before it every time.
    fn is_steady(&mut self, case: &Case, parting: Parting) -> Result<bool, Stop> {
        let [Ok(old), Ok(new)] = self.pair.marks(&cut(case, parting.step + 1), REPEATS)? else {
            return Ok(false);
        };
        let answer = |it: Mark| (it.major, if parting.is_minor { it.minor } else { 0 });
        let last = |marks: &Vec<u64>| Mark::all(marks).nth(parting.step).map(answer);
        if [&old, &new]
            .iter()
            .any(|all| all.iter().any(|it| last(it) != last(&all[0])))
        {
            // One that varies only in its wording can still be compared.
            self.varying
                .extend((!parting.is_minor).then_some(parting.call));
            return Ok(false);
        }
        Ok(last(&old[0]).is_some() && last(&new[0]).is_some() && last(&old[0]) != last(&new[0]))
    }

    fn shrink(
        &mut self,
        case: &Case,
        fails: &mut dyn FnMut(&mut Self, &Case) -> Result<bool, Stop>,
    ) -> Result<Case, Stop> {
        let Some(tape) = self.pair.tape(case) else {
            return Ok(case.clone());
        };
        let (deadline, mut outcome) = (Instant::now() + self.shrink_time, Ok(()));
        let (_, values, _) = check::shrink(0, 0..=0, tape, &mut |_, values| {
            let candidate = case.with(0, Recipe::Tape(values));
            match (Instant::now() < deadline)
                .then(|| fails(self, &candidate))
                .ok_or(Halt)?
            {
                Ok(fails) => Ok(fails.then(|| self.pair.tape(&candidate)).flatten()),
                Err(stop) => Err((outcome = Err(stop), Halt).1),
            }
        });
        outcome.map(|()| case.with(0, Recipe::Tape(values)))
    }

    fn blame(&mut self, case: &Case, last: usize) -> Result<Blame, Stop> {
        let (script, driver) = (self.pair.script(case), self.driver);
        let items = || {
            needed(&script, last)
                .filter_map(|(place, it)| Some((place, it, driver.calls[it.call].item.as_ref()?)))
        };
        // With no changed line to go by, a look is only the messenger.
        let fallback = items().rfind(|it| !it.1.is_look).or(items().next_back());
        let mut blame = Blame {
            item: fallback.map_or_else(
                || {
                    driver.calls[script.steps[last].call]
                        .call
                        .code
                        .replace(calls::HOLE, "_")
                },
                |it| it.2.clone(),
            ),
            calls: items().map(|it| it.2.clone()).collect(),
            signature: BTreeSet::new(),
            is_certain: true,
            breadth: 0,
        };
        for (step, _, item) in items().rev().filter(|_| !self.changed.is_empty()) {
            let old = self
                .changed
                .ran(OLD, &self.pair.trace_of_step(OLD, case, step)?);
            let new = self
                .changed
                .ran(NEW, &self.pair.trace_of_step(NEW, case, step)?);
            let signature = &old ^ &new;
            if !signature.iter().any(|it| self.changed.is_changed(it)) {
                continue;
            } else if !blame.signature.is_empty() {
                blame.is_certain = false;
                break;
            }
            (blame.item, blame.signature, blame.breadth) = (item.clone(), signature, new.len());
        }
        Ok(blame)
    }

    /// Whether a finding of the same item has the same cause.
    fn is_explained(&self, blame: &Blame, is_minor: bool) -> bool {
        let alike = self.findings.iter().filter(|it| {
            it.is_minor == is_minor
                && (it.blame.item == blame.item || it.also.contains(&blame.item))
        });
        let is_known = |line: &Line| {
            self.innocent.contains(line)
                || alike.clone().any(|it| it.blame.signature.contains(line))
        };
        let has_new_lines = blame
            .signature
            .iter()
            .any(|it| self.changed.is_changed(it) && !is_known(it));
        let explains = |it: &Finding| {
            it.blame.signature.is_subset(&blame.signature)
                && (it.blame.is_certain || it.blame.calls.is_subset(&blame.calls))
        };
        alike.clone().count() >= if is_minor { 1 } else { MOST_OF_AN_ITEM }
            || (!has_new_lines && alike.clone().any(explains))
    }

    fn record(
        &mut self,
        case: &Case,
        step: usize,
        old: Answer,
        new: Result<Answer, String>,
        is_minor: bool,
    ) -> Result<(), Stop> {
        let blame = match new {
            Ok(_) => self.blame(case, step)?,
            // The new side leaves no trace of a crash.
            Err(_) => self.blame_the_last(case, step),
        };
        if self.is_explained(&blame, is_minor) {
            return Ok(());
        }
        let (whole, mut script) = (self.pair.script(case), Script::default());
        let mut drops = Vec::new();
        for (place, it) in whole.steps.into_iter().enumerate().take(step + 1) {
            drops.extend(&it.drops);
            script
                .steps
                .extend((!it.is_look || place == step).then(|| calls::Step {
                    drops: std::mem::take(&mut drops),
                    ..it
                }));
        }
        let trace = if new.is_ok() {
            self.pair.trace(NEW, &[cut(case, step + 1)])?
        } else {
            Trace::default()
        };
        let mut finding = Finding {
            script,
            old,
            new,
            is_minor,
            also: BTreeSet::new(),
            trace,
            blame,
        };
        let changed = |it: &Finding| {
            Vec::from_iter(
                it.blame
                    .signature
                    .iter()
                    .filter(|it| self.changed.is_changed(it))
                    .copied(),
            )
        };
        let is_same = |it: &&mut Finding| {
            let is_other_item =
                it.blame.item != finding.blame.item && !it.also.contains(&finding.blame.item);
            is_other_item
                && it.is_minor == is_minor
                && !changed(it).is_empty()
                && changed(it) == changed(&finding)
        };
        match self.findings.iter_mut().find(is_same) {
            Some(known) => {
                if (finding.blame.breadth, finding.script.steps.len())
                    < (known.blame.breadth, known.script.steps.len())
                {
                    std::mem::swap(known, &mut finding);
                }
                known
                    .also
                    .extend(finding.also.into_iter().chain([finding.blame.item]));
            }
            None => self.findings.push(finding),
        }
        Ok(())
    }

    fn blame_the_last(&mut self, case: &Case, last: usize) -> Blame {
        let script = self.pair.script(case);
        let items = Vec::from_iter(
            needed(&script, last).filter_map(|it| self.driver.calls[it.1.call].item.clone()),
        );
        Blame {
            item: items.last().cloned().unwrap_or_default(),
            calls: items.into_iter().collect(),
            signature: BTreeSet::new(),
            is_certain: false,
            breadth: 0,
        }
    }

    /// The first step of a case at which a side ends, if it does so again.
    pub fn crashing_step(
        &mut self,
        side: usize,
        case: &Case,
    ) -> Result<Option<(usize, Failure)>, Stop> {
        let limits = self.pair.problem.limits;
        for step in 0..self.pair.script(case).steps.len() {
            if let Some(failure) = self.pair.failure(
                side,
                &cut(case, step + 1),
                limits.time / 2,
                limits.memory_bytes,
            )? {
                return Ok(Some((step, failure)));
            }
        }
        Ok(None)
    }

    /// Says whether it is a change that the new build ends at this step. That the old one did is none.
    pub fn look_into_crash(&mut self, case: &Case, step: usize) -> Result<bool, Stop> {
        let (call, blame) = (
            self.pair.script(case).steps[step].call,
            self.blame_the_last(case, step),
        );
        let is_change = |this: &mut Self, case: &Case, step: usize| {
            let (before, up_to) = (cut(case, step), cut(case, step + 1));
            let agrees = step == 0
                || matches!(this.pair.marks(&before, 1)?, [Ok(old), Ok(new)] if old == new);
            if !agrees
                || this
                    .pair
                    .failure(OLD, &up_to, TIMES[OLD], MEMORIES[OLD])?
                    .is_some()
            {
                return Ok(None);
            }
            this.pair.failure(NEW, &up_to, TIMES[NEW], MEMORIES[NEW])
        };
        let is_known = self
            .findings
            .iter()
            .any(|it| it.new.is_err() && it.blame.item == blame.item);
        if is_known || is_change(self, case, step)?.is_none() {
            return Ok(is_known);
        }
        let step_in = |this: &mut Self, case: &Case| {
            let found = this.crashing_step(NEW, case)?.map(|it| it.0);
            Ok::<_, Stop>(found.filter(|&it| this.pair.script(case).steps[it].call == call))
        };
        let small = self.shrink(case, &mut |this, case| Ok(step_in(this, case)?.is_some()))?;
        let shrunk = step_in(self, &small)?.map(|it| (&small, it));
        for (case, step) in shrunk.into_iter().chain([(case, step)]) {
            if let Some((failure, old)) =
                is_change(self, case, step)?.zip(self.pair.answer(OLD, case, step)?)
            {
                return self
                    .record(case, step, old, Err(failure.detail), false)
                    .map(|()| true);
            }
        }
        Ok(false)
    }
}
