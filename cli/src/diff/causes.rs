//! From cases in which two builds differ to one small finding for each cause.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use calls::{Answer, Mark, Script, Step};
use check::Halt;
use protocol::search::Trace;
use protocol::{Case, Recipe, Stop};

use super::blame::{Blame, Judge};
use super::changed::{NEW, OLD};
use super::pair::{self, Marks, Pair, Parting};

/// An answer has to be the same so many times in a row, in each of so many processes of each build.
const REPEATS: usize = 8;
const PROCESSES: usize = 3;

/// How long one case may be shrunk, and how long once the search has ended.
const SHRINK_TIME: Duration = Duration::from_millis(600);
const HURRIED_TIME: Duration = Duration::from_millis(150);

pub struct Finding {
    /// Its last step differs.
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

pub struct Causes<'a> {
    pub pair: Pair,
    pub judge: Judge<'a>,
    pub findings: Vec<Finding>,
    /// The calls whose answers have varied within one build.
    pub varying: BTreeSet<usize>,
    shrink_time: Duration,
}

/// What is left of a script that still fails, if it does.
pub type Oracle<'a, 'b> =
    &'b mut dyn FnMut(&mut Causes<'a>, Script) -> Result<Option<Script>, Stop>;

impl<'a> Causes<'a> {
    pub fn new(pair: Pair, judge: Judge<'a>) -> Self {
        Self {
            pair,
            judge,
            findings: Vec::new(),
            varying: BTreeSet::new(),
            shrink_time: SHRINK_TIME,
        }
    }

    pub fn hurry(&mut self) {
        self.shrink_time = HURRIED_TIME;
    }

    /// Says whether the difference is real, and adds a finding if its cause is new.
    pub fn look_into(&mut self, case: &Case, parting: Parting) -> Result<bool, Stop> {
        let (is_minor, mut whole) = (parting.is_minor, self.pair.script(case));
        whole.steps.truncate(parting.step + 1);
        if !self.is_steady(&whole, is_minor)? {
            return Ok(false);
        }
        let mut differs = |this: &mut Self, script| this.differing(script, parting);
        // Even a look may have an effect, and so may a value that is only held.
        let short = differs(self, whole.clone())?.unwrap_or(whole.clone());
        let short = self.without_needless_steps(short, &mut differs)?;
        let Some(first) = self.finding(&short, is_minor)? else {
            return Ok(false);
        };
        if !self.is_explained(&first) {
            self.try_known_scripts(&first)?;
        }
        if self.is_explained(&first) {
            return Ok(true);
        }
        let has_findings = self.known(&first).next().is_some();
        let small = self.shrink(case, &mut |this, script| {
            let script = differs(this, script)?;
            // It would else slip into the simpler cause that is known.
            let found = script
                .as_ref()
                .filter(|_| has_findings)
                .map(|it| this.finding(it, is_minor))
                .transpose()?;
            Ok(script.filter(|_| found.flatten().is_none_or(|it| !this.is_explained(&it))))
        })?;
        for script in small.into_iter().chain([short, whole]) {
            if self.is_steady_in_new_processes(&script, is_minor)?
                && let Some(finding) = self.finding(&script, is_minor)?
            {
                return self.record(finding).map(|()| true);
            }
        }
        Ok(false)
    }

    /// The steps that are needed for the call of that `parting` to differ, if it does.
    fn differing(&mut self, script: Script, parting: Parting) -> Result<Option<Script>, Stop> {
        let step_in = |this: &mut Self, script: &Script| {
            let marks = this.pair.marks(&this.pair.case(script, usize::MAX), 1)?;
            let all = marks.map(|[old, new]| {
                pair::partings([&old[0], &new[0]], &|it| this.varying.contains(&it), |_| {})
            });
            let is_it = |it: &Parting| (it.call, it.is_minor) == (parting.call, parting.is_minor);
            Ok::<_, Stop>(all.into_iter().flatten().find(is_it).map(|it| it.step))
        };
        match step_in(self, &script)?.and_then(|it| script.up_to(&self.pair.plan, it)) {
            Some(short) => {
                Ok((step_in(self, &short)? == Some(short.steps.len() - 1)).then_some(short))
            }
            None => Ok(None),
        }
    }

    /// Whether the builds differ at the last step, and each gives one answer there every time.
    fn is_steady(&mut self, script: &Script, is_minor: bool) -> Result<bool, Stop> {
        self.steady_answers(script, is_minor)
            .map(|it| it.is_some_and(|[old, new]| old != new))
    }

    /// The order of a hash map may be the same all through one process.
    fn is_steady_in_new_processes(
        &mut self,
        script: &Script,
        is_minor: bool,
    ) -> Result<bool, Stop> {
        let mut all = BTreeSet::new();
        for _ in 0..PROCESSES {
            self.pair.restart();
            let Some(answers) = self.steady_answers(script, is_minor)? else {
                return Ok(false);
            };
            all.insert(answers);
        }
        self.varying.extend(
            script
                .steps
                .last()
                .map(|it| it.call)
                .filter(|_| all.len() > 1 && !is_minor),
        );
        Ok(all.len() == 1 && all.iter().all(|[old, new]| old != new))
    }

    fn steady_answers(
        &mut self,
        script: &Script,
        is_minor: bool,
    ) -> Result<Option<[[u64; 2]; 2]>, Stop> {
        let Some(both) = self
            .pair
            .marks(&self.pair.case(script, usize::MAX), REPEATS)?
        else {
            return Ok(None);
        };
        let step = script.steps.len() - 1;
        let last = |marks: &Marks| {
            Mark::all(marks)
                .nth(step)
                .map(|it| [it.major, if is_minor { it.minor } else { 0 }])
        };
        if both
            .iter()
            .any(|all| all.iter().any(|it| last(it) != last(&all[0])))
        {
            // One that varies only in its wording can still be compared.
            self.varying
                .extend((!is_minor).then_some(script.steps[step].call));
            return Ok(None);
        }
        Ok(last(&both[OLD][0]).zip(last(&both[NEW][0])).map(Into::into))
    }

    /// The smallest script that `fails`, of those that edits of a case lead to.
    pub fn shrink(&mut self, case: &Case, fails: Oracle<'a, '_>) -> Result<Option<Script>, Stop> {
        let Some(tape) = self.pair.tape(case) else {
            return Ok(None);
        };
        let (deadline, mut outcome) = (Instant::now() + self.shrink_time, Ok(()));
        let (_, values, _) = check::shrink(0, 0..=0, tape, &mut |_, values| {
            let candidate = case.with(0, Recipe::Tape(values));
            let script = self.pair.script(&candidate);
            match (Instant::now() < deadline)
                .then(|| fails(self, script))
                .ok_or(Halt)?
            {
                Ok(script) => Ok(script.and_then(|_| self.pair.tape(&candidate))),
                Err(stop) => Err((outcome = Err(stop), Halt).1),
            }
        });
        let script = outcome.map(|()| self.pair.script(&case.with(0, Recipe::Tape(values))))?;
        fails(self, script)?
            .map(|it| self.without_needless_steps(it, fails))
            .transpose()
    }

    /// No edit of a tape can drop the call that its shape begins with.
    fn without_needless_steps(
        &mut self,
        mut script: Script,
        fails: Oracle<'a, '_>,
    ) -> Result<Script, Stop> {
        let (deadline, mut place) = (Instant::now() + self.shrink_time, script.steps.len() - 1);
        while place > 0 && Instant::now() < deadline {
            place -= 1;
            for candidate in script.without(&self.pair.plan, place) {
                if let Some(shorter) = fails(self, candidate)? {
                    place = place.min(shorter.steps.len() - 1);
                    script = shorter;
                    break;
                }
            }
        }
        Ok(script)
    }

    /// A wrapper differs on the very script that shows the difference in what it calls.
    fn try_known_scripts(&mut self, of: &Finding) -> Result<(), Stop> {
        let (call, plan) = (of.script.steps[of.blame.step].call, &self.pair.plan);
        let mut scripts = Vec::new();
        for (place, known) in self
            .findings
            .iter()
            .enumerate()
            .filter(|it| it.1.is_minor == of.is_minor && !it.1.is_of(&of.blame.item))
        {
            let mut steps = known.script.steps.clone();
            let step = &mut steps[known.blame.step];
            let (own, theirs) = (&plan.calls[call], &plan.calls[step.call]);
            if own.arguments == theirs.arguments && own.outputs == theirs.outputs {
                *step = Step {
                    call,
                    ..step.clone()
                };
                scripts.extend(Script::of(plan, steps).map(|it| (place, it)));
            }
        }
        for (place, script) in scripts {
            if self.is_steady(&script, of.is_minor)?
                && let Some(finding) = self.finding(&script, of.is_minor)?
                && self.findings[place].has_the_cause_of(&finding)
            {
                self.record(finding)?;
            }
        }
        Ok(())
    }

    fn finding(&mut self, script: &Script, is_minor: bool) -> Result<Option<Finding>, Stop> {
        let Some((old, new)) = self
            .pair
            .answer(OLD, script)?
            .zip(self.pair.answer(NEW, script)?)
        else {
            return Ok(None);
        };
        let blame = self.judge.blame(&mut self.pair, script, [&old, &new])?;
        Ok(Some(Finding::new(script, old, Ok(new), is_minor, blame)))
    }

    /// The findings of the same item.
    fn known(&self, of: &Finding) -> impl Iterator<Item = &Blame> + Clone {
        let is_alike = |it: &&Finding| it.is_minor == of.is_minor && it.is_of(&of.blame.item);
        self.findings.iter().filter(is_alike).map(|it| &it.blame)
    }

    fn is_explained(&self, finding: &Finding) -> bool {
        (finding.is_minor && self.known(finding).next().is_some())
            || self.judge.is_explained(&finding.blame, self.known(finding))
    }

    fn record(&mut self, mut finding: Finding) -> Result<(), Stop> {
        let twin = self
            .findings
            .iter()
            .position(|it| it.has_the_cause_of(&finding));
        if twin.is_none() && self.is_explained(&finding) {
            return Ok(());
        } else if finding.new.is_ok() {
            finding.trace = self
                .pair
                .trace(NEW, &[self.pair.case(&finding.script, usize::MAX)])?;
        }
        match twin.map(|it| &mut self.findings[it]) {
            Some(known) => {
                let size = |it: &Finding| (it.script.steps.len(), it.blame.breadth);
                if size(&finding) < size(known) {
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
}

impl Finding {
    pub fn new(
        script: &Script,
        old: Answer,
        new: Result<Answer, String>,
        is_minor: bool,
        blame: Blame,
    ) -> Self {
        Self {
            script: script.clone(),
            old,
            new,
            is_minor,
            also: BTreeSet::new(),
            trace: Trace::default(),
            blame,
        }
    }

    pub fn is_of(&self, item: &str) -> bool {
        self.blame.item == item || self.also.contains(item)
    }

    /// Whether that of another item runs just the same changed lines.
    fn has_the_cause_of(&self, other: &Self) -> bool {
        (self.is_minor == other.is_minor && !self.is_of(&other.blame.item))
            && (!self.blame.changed.is_empty() && self.blame.changed == other.blame.changed)
    }
}
