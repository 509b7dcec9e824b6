//! The worker's side of the search by coverage. It edits a case, runs it, and goes on from any that does something new.

mod hooks;
mod trace;

use std::collections::HashSet;

use protocol::search::{CASES_OF_A_JOB, Explored, Feature, Find, Job, Round, Start, class_of};
use protocol::{Case, Party, Random, Stop, Tally, catch};

use super::glance::Outcome;
use super::known::Known;
use super::{InProcess, batch};
use crate::edits::{Comparison, Drawn, Editor};
use crate::problem::{AnyProblem, Value};
use hooks::Watched;

/// The work of any case, and of each of its choices, beside that of the contenders.
const WORK_OF_A_CASE: u64 = 200;
const WORK_OF_A_CHOICE: u64 = 12;

/// A job that keeps finding something goes on for at most so many times its work.
const OVERTIME: u64 = 4;

/// One job, under way.
struct Explorer<'a> {
    runner: &'a mut InProcess,
    problem: &'a AnyProblem,

    known: &'a mut Known,
    job: &'a Job,
    /// The position of its first case, and how many it has had.
    first: usize,
    cases: usize,
    /// What `known` had before, wherever this job has changed it.
    changed: Vec<(Feature, u8)>,
    /// The case that was run last.
    last: Option<Case>,
    watched: Watched,
    explored: Explored,
}

impl InProcess {
    pub(super) fn explore(&mut self, round: &Round) -> Result<Vec<Explored>, Stop> {
        let (problem, mut known) = (self.problem.clone(), std::mem::take(&mut self.known));
        known.vocabulary = round.vocabulary.clone().unwrap_or(known.vocabulary);
        (round.features.iter()).for_each(|&(feature, class)| _ = known.set(feature, class + 1));
        self.clock = sys::coarse_now;
        let explore = |(place, job): (usize, &Job)| {
            let mut explorer = Explorer {
                runner: self,
                problem: &problem,

                known: &mut known,
                job,
                first: place * CASES_OF_A_JOB,
                cases: 0,
                changed: Vec::new(),
                last: None,
                watched: Watched::default(),
                explored: Explored::default(),
            };
            explorer.explored.batch.tallies = vec![Tally::default(); job.participants.len()];
            let outcome = explorer.run();
            for (feature, before) in explorer.changed.into_iter().rev() {
                explorer.known.set(feature, before);
            }
            // A crash that does not come again still needs a case to its name.
            if job.halts_at.is_some() && explorer.explored.halted.is_empty() {
                explorer.explored.halted.extend(explorer.last);
            }
            explorer.explored.batch.has_kept_memory =
                place == 0 && batch::has_kept_memory(explorer.runner);
            outcome.map(|()| explorer.explored)
        };
        let all = round.jobs.iter().enumerate().map(explore).collect();
        (self.known, self.clock) = (known, sys::now);
        all
    }
}

impl Explorer<'_> {
    fn run(&mut self) -> Result<(), Stop> {
        match &self.job.start {
            Start::Given(cases) => {
                for case in cases {
                    if let Some((input, drawn)) = self.make(case)? {
                        self.try_case(input, &drawn, case.clone(), false)?;
                    }
                    if self.has_ended() {
                        break;
                    }
                }
                Ok(())
            }
            Start::Fresh => self.climb(None, &[]),
            Start::Edits(cases) => {
                let mut donors = Vec::new();
                for case in &cases[1..] {
                    donors.extend(self.make(case)?.map(|it| it.1));
                }
                let parent = self.study(&cases[0])?;
                self.climb(parent, &donors)
            }
        }
    }

    fn has_ended(&self) -> bool {
        self.explored.failure.is_some()
            || !self.explored.halted.is_empty()
            || self.cases + 1 >= CASES_OF_A_JOB
    }

    /// A case that was kept by an earlier run may be beyond today's generator.
    fn make(&mut self, case: &Case) -> Result<Option<(Value, Drawn)>, Stop> {
        self.begin_case()?;
        let make = || self.problem.generators[case.shape].drawn(case);
        Ok(catch(self.runner.activity.guard(Party::Generator, make))?.unwrap_or(None))
    }

    fn begin_case(&mut self) -> Result<(), Stop> {
        let position = self.first + self.cases;
        self.runner.drop_outputs(0)?;
        self.runner.inputs.clear();
        self.runner.activity.set_inputs(position..position + 1);
        Ok(())
    }

    /// Runs a case to see what it compares.
    fn study(&mut self, case: &Case) -> Result<Option<(Drawn, Vec<Comparison>)>, Stop> {
        let Some((input, drawn)) = self.make(case)? else {
            return Ok(None);
        };
        self.try_case(input, &drawn, case.clone(), true)?;
        let (mut all, mut seen) = (
            std::mem::take(&mut self.watched.comparisons),
            HashSet::with_hasher(rustc_hash::FxBuildHasher),
        );
        self.explored.work += 8 * all.len() as u64;
        all.retain(|it| seen.insert(it.clone()));
        // Most of the others only count through a loop.
        all.sort_by_key(|it| {
            !matches!(
                it,
                Comparison::Integers {
                    has_constant: false,
                    sides: [..256, _] | [_, ..256],
                    ..
                }
            )
        });
        Ok(Some((drawn, all)))
    }

    fn climb(
        &mut self,
        mut parent: Option<(Drawn, Vec<Comparison>)>,
        donors: &[Drawn],
    ) -> Result<(), Stop> {
        let (problem, mut random, mut end) =
            (self.problem, Random::new(self.job.seed), self.job.work);
        let (shape, generator) = (self.job.shape, &problem.generators[self.job.shape]);
        let sizes = problem.edited_sizes(shape);
        while self.explored.work < end && !self.has_ended() {
            self.begin_case()?;
            let seed = random.word();
            let mut editor = Editor {
                random: &mut random,
                generator,
                sizes: sizes.clone(),
                vocabulary: &self.known.vocabulary,
                donors,
            };
            let mut edit = || match &parent {
                Some((drawn, comparisons)) => editor.edit(drawn, comparisons),
                None => editor.fresh(),
            };
            self.explored.work += WORK_OF_A_CASE / 2;
            // A generator's own panics are for the rest of the check to report.
            let made = self
                .runner
                .activity
                .guard(Party::Generator, || generator.drafted(edit(), seed));
            let Ok(Some((input, drawn))) = catch(made)? else {
                continue;
            };
            let case = Case::new(shape, drawn.size, generator.recipe(&drawn, seed));
            if self.try_case(input, &drawn, case, false)? && !self.has_ended() {
                end = (self.explored.work + self.job.work / 2).clamp(end, OVERTIME * self.job.work);
                let case = self.last.clone().expect("it has just been run");
                parent = self.study(&case)?;
            }
        }
        Ok(())
    }

    /// Says whether the case did something new.
    fn try_case(
        &mut self,
        input: Value,
        drawn: &Drawn,
        case: Case,
        notes: bool,
    ) -> Result<bool, Stop> {
        let with_last =
            |this: &mut Self, case| Vec::from_iter(this.last.take().into_iter().chain([case]));
        if self.job.halts_at == Some(self.cases) {
            self.explored.halted = with_last(self, case);
            return Ok(false);
        }
        self.cases += 1;
        self.runner.inputs.push(input);
        let (runner, who, batch) = (
            &mut *self.runner,
            &self.job.participants,
            &mut self.explored.batch,
        );
        let called = hooks::watch(&mut self.watched, notes, || {
            runner.call_all(&case, who, batch)
        });
        let outcome = called.and_then(|()| runner.glance(&case, who, batch));
        let outcome = catch(outcome)?.unwrap_or_else(Outcome::Failed);
        let work =
            self.watched.work + WORK_OF_A_CHOICE * drawn.tape.choices.len() as u64 + WORK_OF_A_CASE;
        self.explored.work += work;
        if let Some((marks, (_, output))) =
            self.problem.marks.as_ref().zip(self.runner.outputs.first())
        {
            self.explored.marked.push((case.clone(), marks(output)));
        }
        let (class, mut features) = (class_of(work), Vec::new());
        for &feature in self
            .watched
            .features
            .iter()
            .filter(|_| !matches!(outcome, Outcome::Unjudged))
        {
            let own = if matches!(outcome, Outcome::Passed) {
                feature
            } else {
                feature.of_failure()
            };
            if self.known.lacks(feature, class) && self.known.lacks(own, class) {
                self.changed.push((own, self.known.set(own, class + 1)));
                features.push(own);
            }
        }
        let is_new = !features.is_empty();
        self.explored.finds.extend(is_new.then(|| Find {
            case: case.clone(),
            features,
            work,
        }));
        match outcome {
            Outcome::Failed(failure) => {
                self.explored.failure = Some((failure, with_last(self, case)))
            }
            _ => self.last = Some(case),
        }
        Ok(is_new)
    }
}
