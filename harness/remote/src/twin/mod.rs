//! Calling the closures of two builds: this one, and one of an earlier commit.
//!
//! Each real contender gets a twin, which is the contender of the same name in the earlier build.
//! A worker of each build answers for its own. Their outputs share no type, so a twin's never
//! leaves this runner: a batch holds it against its contender's, and a difference is a failure.

mod comparing;
mod difference;
mod side;
#[cfg(all(test, unix))]
mod tests;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::rc::Rc;
use std::slice;

use protocol::{
    Batch, Build, Call, Case, CountJob, Counted, CriterionJob, Description, Limits, Participant,
    Repeat, Reply, Request, Runner, Stop, Tally, Timer,
};
use results::AllowedChange;

use crate::worker::Worker;

use side::Side;

/// By contender and site, whether the order there has been seen to vary within one build.
type Sites = HashMap<(usize, u64), bool>;

pub struct Twins {
    problem: Rc<Description>,
    today: Side,
    earlier: Side,
    /// The shapes that the earlier build does not have.
    new_shapes: Vec<usize>,
    limits: Limits,
    /// The case that was loaded last.
    loaded: Option<Case>,
    /// The twins that have failed somewhere, each with whether it ran out.
    failing: BTreeMap<usize, bool>,
    sites: Sites,
    /// An example of each change that was meant.
    pub allowed: Rc<RefCell<Vec<AllowedChange>>>,
}

impl Twins {
    /// Gives the contenders of `problem` their twins. Each build is run as a `worker`
    /// would be, which is told whether it is the earlier. It also gives a sentence on each part of the problem that the earlier build lacks.
    pub fn new(
        mut problem: Description,
        worker: impl Fn(Rc<Description>, bool) -> Worker,
        [today, earlier]: [&Build; 2],
        revision: &str,
    ) -> Result<(Self, Vec<String>), Stop> {
        let name = problem.name.clone();
        let lacking = worker(problem.clone().into(), true)
            .lacking_in(earlier)
            .map_err(|stop| match stop {
                Stop::Unavailable(why) => Stop::Unavailable(format!(
                    "the twin at `{revision}` cannot describe `{name}`: {why}"
                )),
                stop => stop,
            })?;
        if lacking.differs_in_canonical {
            return Err(Stop::Unavailable(format!(
                "`{name}` has `canonical` in only one of the builds, as it is described in a library. Describe it in the bench target's own files."
            )));
        }
        let shapes = lacking
            .shapes
            .iter()
            .map(|&it| ("shape", &problem.shapes[it].name));
        let contenders = (lacking.contenders.iter().filter(|&&it| problem.is_real(it)))
            .map(|&it| ("contender", &problem.contenders[it].name));
        let gap = |(what, name)| {
            format!(
                "At `{revision}`, `{}` has no {what} `{name}`, so that was not compared.",
                problem.name
            )
        };
        let mut gaps: Vec<_> = shapes.chain(contenders).map(gap).collect();
        let (suffix, mut untwinned) = (format!("@{revision}"), lacking.contenders);
        for (index, it) in problem.contenders.iter().enumerate() {
            // Both builds would start today's files, and so agree whatever has changed.
            if it.started.is_some() && it.role.is_real() && !untwinned.contains(&index) {
                untwinned.push(index);
                gaps.push(format!(
                    "In `{name}`, `{}` is a program, so it was not compared with its own at `{revision}`.",
                    it.name
                ));
            }
        }
        problem.add_twins(&suffix, &untwinned);

        let problem = Rc::new(problem);
        let worker = |is_earlier| worker(Rc::clone(&problem), is_earlier);
        let twins = Self {
            today: Side::new(worker(false), today, false),
            earlier: Side::new(worker(true).of_twins(suffix), earlier, true),
            new_shapes: lacking.shapes,
            limits: problem.limits,
            loaded: None,
            failing: BTreeMap::new(),
            sites: Sites::new(),
            allowed: Rc::default(),
            problem,
        };
        Ok((twins, gaps))
    }

    fn is_twin(&self, contender: usize) -> bool {
        self.problem.original(contender) != contender
    }

    /// The build that has a contender, and its index there.
    fn side_of(&mut self, contender: usize) -> (&mut Side, usize) {
        let original = self.problem.original(contender);
        match original == contender {
            true => (&mut self.today, original),
            false => (&mut self.earlier, original),
        }
    }
}

impl Runner for Twins {
    fn problem(&self) -> &Rc<Description> {
        &self.problem
    }

    fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
        self.today.worker.set_limits(limits);
        self.earlier.worker.set_limits(limits);
    }

    fn count_reserved_memory(&mut self, counts: bool) -> bool {
        self.earlier.worker.count_reserved_memory(counts);
        self.today.worker.count_reserved_memory(counts)
    }

    fn set_strict(&mut self, is_wanted: bool) -> bool {
        self.earlier.worker.set_strict(is_wanted);
        self.today.worker.set_strict(is_wanted)
    }

    fn restart(&mut self) {
        self.today.restart();
        self.earlier.restart();
    }

    fn timer(&self, contender: usize, round: usize) -> Box<dyn Timer> {
        Box::new(match self.is_twin(contender) {
            true => self.earlier.for_round(round),
            false => self.today.for_round(round),
        })
    }

    fn ask(&mut self, request: Request) -> Result<Reply, Stop> {
        match request {
            Request::load(case, position) => self.load(&case, position).map(Reply::load),
            Request::call(contender) => self.call(contender).map(Reply::call),
            Request::batch(cases, who, watches) => {
                self.batch(&cases, &who, watches).map(Reply::batch)
            }
            Request::sweep(..) => Ok(Reply::sweep(None)),
            Request::survey(cases, who) => self.survey(&cases, &who).map(Reply::survey),
            Request::criterion(jobs, report, group) => {
                self.criterion(&jobs, &report, &group).map(Reply::criterion)
            }
            Request::load_pool(cases, judging) => {
                self.today.set_pool(&cases, judging);
                self.earlier.set_pool(&cases, judging);
                Ok(Reply::load_pool(()))
            }
            Request::limit_states(most) => {
                (self.today.most_states, self.earlier.most_states) = (most, most);
                Ok(Reply::limit_states(()))
            }
            Request::show(case, contender, traces) => {
                let (side, contender) = self.side_of(contender);
                side.worker.ask(Request::show(case, contender, traces))
            }
            Request::time_call(contender) => self.on_pool(contender, Request::time_call),
            Request::step_times(contender) => self.on_pool(contender, Request::step_times),
            Request::profile(contender) => self.on_pool(contender, Request::profile),
            Request::preview(contender) => self.on_pool(contender, Request::preview),
            Request::repeat(repeat) => self.on_pool(repeat.contender, |contender| {
                Request::repeat(Repeat {
                    contender,
                    ..repeat
                })
            }),
            request => self.today.ask(|worker| worker.ask(request)),
        }
    }

    fn instructions(
        &mut self,
        jobs: &[CountJob],
        is_done: &mut dyn FnMut(usize),
    ) -> Vec<Vec<Counted>> {
        let [mut today, mut earlier] = [false, true].map(|of_twins| {
            let own = jobs.iter().map(|job| {
                let own = job
                    .contenders
                    .iter()
                    .filter(|&&it| self.is_twin(it) == of_twins);
                CountJob {
                    cases: job.cases.clone(),
                    contenders: own.map(|&it| self.problem.original(it)).collect(),
                }
            });
            let own = Vec::from_iter(own);
            let side = if of_twins {
                &mut self.earlier
            } else {
                &mut self.today
            };
            let counts = side.worker.instructions(&own, &mut |job| {
                if of_twins {
                    is_done(job)
                }
            });
            Vec::from_iter(counts.into_iter().flatten().map(|it| side.ask(|_| it))).into_iter()
        });
        let mut next = |&it: &usize| {
            if self.is_twin(it) {
                earlier.next()
            } else {
                today.next()
            }
        };
        jobs.iter()
            .map(|job| job.contenders.iter().filter_map(&mut next).collect())
            .collect()
    }
}

impl Twins {
    fn load(&mut self, case: &Case, position: usize) -> Result<Option<usize>, Stop> {
        self.loaded = Some(case.clone());
        self.today.ask(|worker| worker.load(case, position))
    }

    /// Asks the build that has a contender, by its index there.
    fn on_pool<'a>(
        &mut self,
        contender: usize,
        request: impl FnOnce(usize) -> Request<'a>,
    ) -> Result<Reply, Stop> {
        let (side, contender) = self.side_of(contender);
        side.on_pool(|worker| worker.ask(request(contender)))
    }

    /// A twin's call has no output that could be asked about, and its panic is only an answer.
    fn call(&mut self, contender: usize) -> Result<Call, Stop> {
        if !self.is_twin(contender) {
            return self.today.ask(|worker| worker.call(contender));
        }
        if let Some(case) = (self.loaded.clone()).filter(|it| !self.new_shapes.contains(&it.shape))
        {
            let twin = Participant::new(self.problem.original(contender));
            self.earlier.answers(slice::from_ref(&case), &[twin])?;
        }
        Ok(Call {
            contender,
            ..Call::default()
        })
    }

    fn batch(
        &mut self,
        cases: &[Case],
        participants: &[Participant],
        watches: bool,
    ) -> Result<Batch, Stop> {
        let (own, twins) =
            participants.split_at(participants.partition_point(|it| !self.is_twin(it.contender)));
        // First, because the other leaves a case loaded.
        let tallies = self.compare(cases, own, twins, watches)?;
        let mut batch = self.today.ask(|worker| worker.batch(cases, own, watches))?;
        self.loaded = cases.get(batch.passed).cloned();
        for (twin, by_case) in twins.iter().zip(tallies) {
            let mut tally = Tally::default();
            by_case
                .into_iter()
                .take(batch.passed)
                .for_each(|it| tally += it);
            let original = self.problem.original(twin.contender);
            if let Some(place) = own.iter().position(|it| it.contender == original) {
                // The cases on which it met its twin and those on which it met a rival overlap.
                let its = &mut batch.tallies[place];
                let gained = tally.compared.saturating_sub(its.compared).min(its.alone);
                (its.compared, its.alone) = (its.compared + gained, its.alone - gained);
                its.up_to = its.up_to.max(tally.up_to);
            }
            batch.tallies.push(tally);
        }
        Ok(batch)
    }

    fn survey(&mut self, cases: &[Case], contenders: &[usize]) -> Result<Vec<Vec<usize>>, Stop> {
        let (mut twins, own): (Vec<usize>, Vec<_>) =
            contenders.iter().partition(|&&it| self.is_twin(it));
        let mut survey = self.today.ask(|worker| worker.survey(cases, &own))?;
        if self.new_shapes.contains(&cases[0].shape) {
            survey
                .iter_mut()
                .for_each(|decliners| decliners.extend(&twins));
            twins.clear();
        }
        if !twins.is_empty() {
            let originals = Vec::from_iter(twins.iter().map(|&it| self.problem.original(it)));
            let cases = &cases[..survey.len()];
            let theirs = self
                .earlier
                .ask(|worker| worker.survey(cases, &originals))?;
            survey.truncate(theirs.len());
            for (all, theirs) in survey.iter_mut().zip(theirs) {
                all.extend(theirs.into_iter().filter_map(|it| self.problem.twin(it)));
            }
        }
        self.survey_failures(cases, &twins, &mut survey)?;
        Ok(survey)
    }

    fn criterion(&mut self, jobs: &[CriterionJob], report: &Path, group: &str) -> Result<(), Stop> {
        let (twins, own): (Vec<_>, _) =
            (jobs.iter().cloned()).partition(|it| self.is_twin(it.contender));
        for (side, mut jobs) in [(&mut self.today, own), (&mut self.earlier, twins)] {
            (jobs.iter_mut()).for_each(|it| it.contender = self.problem.original(it.contender));
            if !jobs.is_empty() {
                side.ask(|worker| worker.criterion(&jobs, report, group))?;
            }
        }
        Ok(())
    }
}
