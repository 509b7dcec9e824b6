//! Finding out whether the contenders agree.
//!
//! Cases come in this order: saved failures, every small case, random cases from small to large,
//! some more from large to small, a few of the largest sizes, fixed inputs and their mutants. Some are then
//! put to each contender alone, and the comparison is tested. A contender leaves at its first failure,
//! which is then shrunk and saved. At the end it meets the cases again, for failures of other kinds.

mod alone;
mod as_text;
mod cases;
mod cases_bar;
mod compare;
mod counterexample;
mod deviations;
mod difference;
mod every;
mod explain;
mod files;
mod fuzzed;
mod guided;
mod hash_order;
mod input_changes;
mod judge;
mod kinds;
mod large;
mod lax;
mod log;
mod measured;
mod memory;
mod minimize;
mod mutation;
mod passes;
mod placements;
mod plan;
mod queries;
mod record;
mod replay;
mod saved;
mod settings;
mod shrink;
mod state;
mod steps;
mod symptom;
#[cfg(test)]
mod tests;
mod token;
mod warnings;

pub use cases_bar::CasesBar;

pub use guided::Turn;
pub use passes::Until;
pub use saved::problems_with_saved_failures;
pub use settings::{DEFAULT_CASES, Settings};
pub use shrink::{Halt, shrink};
pub use token::{read_recipe, write_recipe};

use std::path::PathBuf;
use std::rc::Rc;

use protocol::{Case, Description, Runner, Stop, catch};
use results::{Checked, Exhaustive};

use plan::Plan;
use state::CheckState;

/// The share of a shape's cases that may go to counting through the small ones.
const COUNTED_SHARE: f64 = 0.25;

/// Inputs up to this size are cheap enough to make several times over.
const CHEAP_SIZE: usize = 256;

/// Where some cases came from.
enum Origin {
    /// Their recipes say.
    Generated,
    /// The same, at sizes above those that were searched.
    Large,
    Saved(PathBuf),
    Replayed,
    Fuzzed,
    /// The search by coverage.
    Searched,
}

type Search<'a> = &'a mut dyn FnMut(&mut Check, Turn) -> Result<(), Stop>;

/// How far a check has come.
pub enum Reached<'a> {
    /// This share of its usual cases.
    Share(f64),
    /// So many of all the cases of a listed shape.
    Cases {
        shape: &'a str,
        done: u64,
        count: u64,
    },
}

/// The check of one problem. It holds every failure, whichever stage of a run finds it.
pub struct Check {
    problem: Rc<Description>,
    pub runner: Box<dyn Runner>,
    pub settings: Settings,
    state: CheckState,
    /// Whether the cases are running under the strict allocator.
    is_strict: bool,
    /// Those of the measured inputs that were verified last.
    verified: protocol::Deviations,
    /// The replayed cases that have yet to be put to each contender alone.
    replayed: Vec<(Case, Origin)>,
    /// A sentence on each case that was not replayed, where that is no fault.
    pub unreplayed: Vec<String>,
}

impl Check {
    pub fn new(runner: Box<dyn Runner>, settings: Settings) -> Self {
        let problem = Rc::clone(runner.problem());
        Self {
            state: CheckState::new(&problem, &settings),
            problem,
            runner,
            settings,
            is_strict: false,
            verified: Default::default(),
            replayed: Vec::new(),
            unreplayed: Vec::new(),
        }
    }

    /// Does the whole check.
    pub fn run(&mut self, progress: &mut dyn FnMut(Reached)) -> Result<(), Stop> {
        self.run_with(progress, &mut |_, _| Ok(()))
    }

    /// The same, with two turns for a `search` of the caller's.
    pub fn run_with(
        &mut self,
        progress: &mut dyn FnMut(Reached),
        search: Search,
    ) -> Result<(), Stop> {
        let mistakes = self.problem.mistakes();
        self.state.is_alone = self.settings.will_measure
            && !mistakes.is_empty()
            && self.problem.require_runnable().is_ok();
        if !mistakes.is_empty() && !self.state.is_alone {
            (mistakes.into_iter()).for_each(|mistake| self.state.fault(mistake, None));
            return Ok(());
        }
        self.is_strict = self.runner.set_strict(self.settings.is_strict);
        let outcome = self.try_all_cases(progress, search);
        // Measuring comes next, and should have the memory.
        self.is_strict = self.runner.set_strict(false);
        self.runner.restart();
        outcome
    }

    fn try_all_cases(
        &mut self,
        progress: &mut dyn FnMut(Reached),
        search: Search,
    ) -> Result<(), Stop> {
        let shapes = self.settings.shapes_of(&self.problem);
        // Even before the saved failures, which need not be the first of their shapes.
        if self.settings.tries_all {
            self.try_every_case(&shapes, progress)?;
        }
        self.replay()?;
        search(self, Turn::First)?;
        let cases = self.settings.cases.unwrap_or(DEFAULT_CASES);
        let mut plans = plan::plans(&self.problem, &shapes, self.settings.seed, cases);
        for plan in &mut plans {
            self.count_through(plan)?;
        }
        let bands = plans.iter().map(Plan::bands).max().unwrap_or(0);
        let mut samples = Vec::new();
        for band in 0..bands {
            progress(Reached::Share(f64::from(band + 1) / f64::from(bands + 1)));
            for plan in &mut plans {
                samples.extend(self.sample(plan, band)?);
            }
        }
        for cases in plans.iter().flat_map(Plan::descents) {
            self.run_for(self.settings.time_for_a_band(), &cases, &Origin::Generated)?;
        }
        for plan in &mut plans {
            self.try_large_sizes(plan)?;
            self.try_large_first(plan)?;
            self.warn_if_it_varies_when_large(plan)?;
        }
        self.note_reach(&plans)?;
        samples.extend(self.try_fixed(&shapes)?);
        self.try_mutants(&shapes)?;
        self.try_a_share_alone()?;
        self.test_the_comparison(&shapes)?;
        self.find_other_kinds(&shapes, cases, bands)?;
        search(self, Turn::Last)?;
        self.illustrate_deviations()?;
        // A failure may have ended the check just where the outputs began to vary.
        let has_failed = |it| self.problem.is_real(it) && self.state.has_failed(it);
        let has_failures = (0..self.problem.contenders.len()).any(has_failed);
        if !shapes.is_empty() && self.state.abandoned.is_empty() && !has_failures {
            self.warn_if_vacuous(&samples)?;
        }
        self.state.is_finished = true;
        progress(Reached::Share(1.0));
        Ok(())
    }

    /// What has been found so far.
    pub fn checked(&self) -> Checked {
        let mut checked = self.state.checked(&self.problem);
        checked.notes.extend(self.unisolated());
        checked.notes.extend(self.unreplayed.clone());
        checked
    }

    /// A sentence for the user, if the contenders run in this process.
    pub fn unisolated(&self) -> Option<String> {
        let cause = match sys::HAS_WORKERS {
            true => self
                .settings
                .in_process
                .then_some("BAKEOFF_IN_PROCESS is set")?,
            false => "this system has no workers",
        };
        Some(format!(
            "Contenders ran in this process, where a crash, a hang or an exit ends the run, because {cause}."
        ))
    }

    /// Tries every case of the smallest sizes, and takes those sizes off the plan.
    fn count_through(&mut self, plan: &mut Plan) -> Result<(), Stop> {
        let shape = plan.shape;
        let (&smallest, &largest) = (plan.sizes.start(), plan.sizes.end());
        let small = smallest..=largest.min(smallest.saturating_add(15));
        if !self.problem.shapes[shape].is_drawn() || self.warn_if_it_varies(shape, small.clone())? {
            return Ok(());
        }
        let mut budget = (plan.cases * COUNTED_SHARE).ceil() as usize;
        let mut participants = (self.state).participants(shape, self.settings.time_for_a_band());
        let mut covered = None;
        for size in plan.sizes.clone() {
            self.runner.set_limits(self.problem.limits);
            // A generator that fails here is blamed when a random case makes it fail again.
            let cases = catch(
                self.runner
                    .enumerate(shape, size, budget / plan::cost(size)),
            )?;
            let Some(cases) = cases.ok().filter(|cases| !cases.is_empty()) else {
                break;
            };
            budget -= cases.len() * plan::cost(size);
            let done = self.run_cases(&cases, &mut participants, &Origin::Generated)?;
            if small.contains(&size) {
                // No random case will have this size, and the first and last here are the dullest.
                for case in cases.iter().skip(1).step_by(cases.len().div_ceil(4)) {
                    self.try_apart(case, &done.compared_throughout())?;
                }
                self.try_placements(&cases[cases.len() / 2], &Origin::Generated)?;
            }
            if done.passed < cases.len() || done.tallies.iter().any(|tally| tally.sat_out > 0) {
                break;
            }
            covered = cases.last().cloned();
        }
        if let Some(last) = covered
            && let up_to = last.size
            && !self.warn_if_outputs_vary(last)?
            && (small.contains(&up_to) || !self.warn_if_it_varies(shape, smallest..=up_to)?)
        {
            plan.sizes = up_to + 1..=*plan.sizes.end();
            let shape = &self.problem.shapes[shape];
            let cases = shape.listed;
            self.state.exhaustive.retain(|it| it.shape != shape.name);
            let shape = shape.name.clone();
            self.state.exhaustive.push(Exhaustive {
                shape,
                up_to,
                cases,
            });
        }
        Ok(())
    }

    /// Tries the random cases of one band of sizes, and gives one of them if they are small.
    fn sample(&mut self, plan: &mut Plan, band: u32) -> Result<Option<Case>, Stop> {
        let cases = plan.band(band);
        let (Some(&Case { size, .. }), Some(last)) = (cases.first(), cases.last()) else {
            return Ok(None);
        };
        if plan.outgrows(band) && self.problem.check_up_to.is_none() {
            plan.sizes = size..=size - 1;
            self.state.note(format!(
                "Shape `{}` was checked below size {size} only, because its inputs grow faster than the size. `check_up_to` takes it further.",
                self.problem.shapes[plan.shape].name ));
            return Ok(None);
        }
        let done = self.run_for(self.settings.time_for_a_band(), &cases, &Origin::Generated)?;
        plan.record(&cases, done.draws);
        plan.record_calls(&done.tallies);
        for (status, tally) in self.state.contenders.iter_mut().zip(&done.tallies) {
            status.slow_from = status.slow_from.or((tally.sat_out > 0).then_some(size));
        }
        self.try_apart(last, &done.compared_throughout())?;
        let is_cheap = last.size <= CHEAP_SIZE;
        Ok(Some(last.clone()).filter(|_| is_cheap || size == *plan.sizes.start()))
    }
}
