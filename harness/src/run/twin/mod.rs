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
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::slice;
use std::time::Duration;

use super::worker::{Lacking, Worker};
use super::{
    Answerer, Batch, Call, CountJob, Counted, CriterionJob, Digest, Excerpt, Judging, Lap, Output,
    Participant, Preview, Profile, Question, Relation, Repeat, Runner, Shown, Stop, Surroundings,
    Timer, Universal,
};
use crate::draw::Tape;
use crate::problem::{AnyProblem, Case, Limits};
use crate::results::AllowedChange;
use difference::Sites;
use side::Side;

/// The executables of one build.
#[derive(Clone)]
pub(crate) struct Build {
    pub executable: PathBuf,
    /// The same code linked in other orders. There are none if the linker cannot do that.
    pub layouts: Vec<PathBuf>,
    /// Its own, unless they are those of this process.
    pub surroundings: Option<Surroundings>,
}

pub(crate) struct Twins {
    problem: Rc<AnyProblem>,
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
    /// Gives the contenders of `problem` their twins. Both builds are run as a [`Worker`] with
    /// `arguments` and `index` is. It also gives a sentence on each part of the problem that the earlier build lacks.
    pub fn new(
        mut problem: AnyProblem,
        arguments: Vec<String>,
        index: usize,
        [today, earlier]: [&Build; 2],
        revision: &str,
    ) -> Result<(Self, Vec<String>), Stop> {
        let name = problem.name.clone();
        let lacking =
            Lacking::of(earlier, &arguments, index, &problem).map_err(|stop| match stop {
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
            if it.program.is_some() && it.role.is_real() && !untwinned.contains(&index) {
                untwinned.push(index);
                gaps.push(format!(
                    "In `{name}`, `{}` is a program, so it was not compared with its own at `{revision}`.",
                    it.name
                ));
            }
        }
        problem.add_twins(&suffix, &untwinned);

        let problem = Rc::new(problem);
        let worker = || Worker::new(Rc::clone(&problem), arguments.clone(), index);
        let twins = Self {
            today: Side::new(worker(), today, false),
            earlier: Side::new(worker().of_twins(suffix), earlier, true),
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

/// Methods that only today's build answers.
macro_rules! of_today {
    ($($method:ident($($argument:ident: $Type:ty),*) -> $Answer:ty;)*) => {$(
        fn $method(&mut self, $($argument: $Type),*) -> Result<$Answer, Stop> {
            self.today.ask(|worker| worker.$method($($argument),*))
        }
    )*};
}

impl Runner for Twins {
    fn problem(&self) -> &Rc<AnyProblem> {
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

    of_today! {
        tape(case: &Case) -> Option<Tape>;
        reload(case: &Case) -> ();
        input_text() -> Excerpt;
        input_hash() -> u64;
        watch_whole_input(case: &Case) -> ();
        fingerprint(case: &Case) -> Option<u64>;
        relate(expected: Output, other: Output) -> Relation;
        output_text(output: Output, bytes: usize) -> String;
        picture(output: Output, picture: usize) -> String;
        drop_outputs(from: usize) -> ();
        enumerate(shape: usize, size: usize, most: usize) -> Vec<Case>;
        have_inputs(cases: &[Case]) -> Vec<bool>;
        digest(case: &Case) -> u64;
        distinct(cases: &[Case]) -> Vec<Case>;
        answers_afresh(questions: &[Question], time: Duration) -> Vec<Vec<Option<Digest>>>;
        universal_output(candidates: &[Answerer], expected: &[Answerer]) -> Option<Universal>;
    }

    fn load(&mut self, case: &Case, position: usize) -> Result<Option<usize>, Stop> {
        self.loaded = Some(case.clone());
        self.today.ask(|worker| worker.load(case, position))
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
            let mut tally = super::Tally::default();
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

    fn show(&mut self, case: &Case, contender: usize, traces: bool) -> Result<Shown, Stop> {
        let (side, contender) = self.side_of(contender);
        side.worker.show(case, contender, traces)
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

    fn load_pool(&mut self, cases: &[Case], judging: Option<Judging>) -> Result<(), Stop> {
        self.today.set_pool(cases, judging);
        self.earlier.set_pool(cases, judging);
        Ok(())
    }

    fn limit_states(&mut self, most: usize) -> Result<(), Stop> {
        (self.today.most_states, self.earlier.most_states) = (most, most);
        Ok(())
    }

    fn time_call(&mut self, contender: usize) -> Result<Duration, Stop> {
        let (side, contender) = self.side_of(contender);
        side.on_pool(|worker| worker.time_call(contender))
    }

    fn profile(&mut self, contender: usize) -> Result<Profile, Stop> {
        let (side, contender) = self.side_of(contender);
        side.on_pool(|worker| worker.profile(contender))
    }

    fn preview(&mut self, contender: usize) -> Result<Preview, Stop> {
        let (side, contender) = self.side_of(contender);
        side.on_pool(|worker| worker.preview(contender))
    }

    fn repeat(&mut self, repeat: Repeat) -> Result<Lap, Stop> {
        let (side, contender) = self.side_of(repeat.contender);
        side.on_pool(|worker| {
            worker.repeat(Repeat {
                contender,
                ..repeat
            })
        })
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
