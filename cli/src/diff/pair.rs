//! The two builds, for asking both about one case.

use std::borrow::Cow;
use std::rc::Rc;
use std::time::Duration;

use calls::{Answer, Answers, Mark, Plan, Script};
use protocol::search::Trace;
use protocol::{
    Build, Case, Description, Failure, Limits, Participant, Request, Runner, Stop, Tape, catch,
};
use remote::Worker;
use worker::InProcess;

/// The answers of one case, as [`Mark::all`] reads them.
pub type Marks = Vec<u64>;

/// A step at which the two differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Parting {
    pub is_minor: bool,
    pub call: usize,
    /// The call of the last step, up to this one, that is no look.
    pub after: usize,
    pub step: usize,
}

/// Where the answers of two builds part. Nothing counts after a step that may have left their values
/// different. A look that is known to vary says nothing of that.
pub fn partings(
    [old, new]: [&[u64]; 2],
    varies: &dyn Fn(usize) -> bool,
    mut agreed: impl FnMut(usize),
) -> Vec<Parting> {
    let (mut all, mut after, mut has_parted) = (Vec::new(), 0, false);
    for (step, (old, new)) in Mark::all(old).zip(Mark::all(new)).enumerate() {
        if !old.is_look && has_parted {
            break;
        } else if !old.is_look {
            after = old.call;
        }
        let (call, is_minor) = (old.call, old.major == new.major);
        match old == new {
            true => agreed(call),
            false => all.push(Parting {
                is_minor,
                call,
                after,
                step,
            }),
        }
        has_parted |= !(is_minor || (old.is_look && varies(call)));
        if !is_minor && !old.is_look {
            break;
        }
    }
    all
}

pub struct Pair {
    pub problem: Rc<Description>,
    pub plan: Plan,
    pub workers: [Worker; 2],
    /// It draws scripts, and has nothing to call.
    drawer: InProcess,
}

pub fn worker(problem: &Rc<Description>, build: &Build) -> Worker {
    let mut worker = Worker::new(problem.clone(), Vec::new(), 0);
    worker.run(build);
    worker
}

impl Pair {
    pub fn new(plan: &Plan, builds: &[Build; 2]) -> Self {
        let problem = Rc::new(calls::problem(plan.clone(), &[]));
        Self {
            workers: builds.each_ref().map(|it| worker(&problem.about, it)),
            problem: problem.about.clone(),
            plan: plan.clone(),
            drawer: InProcess::new(problem),
        }
    }

    pub fn restart(&mut self) {
        self.workers.iter_mut().for_each(Runner::restart);
    }

    pub fn script(&mut self, case: &Case) -> Script {
        (self.drawer.values::<Script, ()>(case, [None; 2]))
            .map(|it| it.0.clone())
            .unwrap_or_default()
    }

    pub fn tape(&mut self, case: &Case) -> Option<Tape> {
        (&mut self.drawer as &mut dyn Runner).tape(case).ok()?
    }

    /// That of the first so many steps of a script.
    pub fn case(&self, script: &Script, steps: usize) -> Case {
        let steps = script.steps.iter().take(steps).cloned().collect();
        calls::case(&self.plan, &Script { steps })
    }

    /// Those of each side, for a case that is run so many times. There are none if either crashes.
    pub fn marks(&mut self, case: &Case, times: usize) -> Result<Option<[Vec<Marks>; 2]>, Stop> {
        let request = Request::marks(Cow::Owned(vec![case.clone(); times]));
        (self.workers.iter_mut()).try_for_each(|it| it.begin(&request))?;
        let [old, new] = &mut self.workers;
        Ok(catch(old.hear())?
            .ok()
            .zip(catch(new.hear())?.ok())
            .map(Into::into))
    }

    /// What becomes of a case on one side, with so much time and memory.
    pub fn failure(
        &mut self,
        side: usize,
        case: &Case,
        time: Duration,
        memory_bytes: usize,
    ) -> Result<Option<Failure>, Stop> {
        let (runner, usual): (&mut dyn Runner, _) = (&mut self.workers[side], self.problem.limits);
        runner.set_limits(Limits {
            memory_bytes,
            ..usual.with_time(time)
        });
        let outcome = catch(runner.marks(std::slice::from_ref(case)));
        runner.set_limits(usual);
        Ok(outcome?.err())
    }

    /// That of a script's last step.
    pub fn answer(&mut self, side: usize, script: &Script) -> Result<Option<Answer>, Stop> {
        let case = self.case(script, usize::MAX);
        let runner: &mut dyn Runner = &mut self.workers[side];
        let mut text = || {
            runner.load(&case, 0)?;
            let output = runner.call(0)?.output;
            output
                .map(|it| runner.output_text(it, usize::MAX))
                .transpose()
        };
        let answers = catch(text())?
            .ok()
            .flatten()
            .and_then(|it| serde_json::from_str::<Answers>(&it).ok());
        Ok(answers.and_then(|it| it.0.into_iter().nth(script.steps.len() - 1)))
    }

    /// It is empty if a case crashes.
    pub fn trace(&mut self, side: usize, cases: &[Case]) -> Result<Trace, Stop> {
        let runner: &mut dyn Runner = &mut self.workers[side];
        Ok(catch(runner.trace(cases, &[Participant::new(0)]))?.unwrap_or_default())
    }

    /// What each step of a script runs by itself.
    pub fn traces(&mut self, side: usize, script: &Script) -> Result<Vec<Trace>, Stop> {
        let (mut all, mut before) = (Vec::new(), Vec::new());
        for steps in 1..=script.steps.len() {
            let mut trace = self.trace(side, &[self.case(script, steps)])?;
            let earlier = std::mem::replace(&mut before, trace.counts.clone());
            for (place, count) in &mut trace.counts {
                let found = earlier.binary_search_by_key(place, |it| it.0);
                *count = count.saturating_sub(found.map_or(0, |it| earlier[it].1));
            }
            all.push(trace);
        }
        Ok(all)
    }
}
