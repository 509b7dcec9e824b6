//! Finding out whether the contenders agree.
//!
//! Cases come in this order: saved failures, every small case, random cases from small to large,
//! some more from large to small, and fixed inputs. A contender leaves at its first failure, which
//! is then shrunk and saved.

mod asking;
mod culprit;
mod docket;
mod exhaustive;
mod fuzzed;
mod inquest;
mod judge;
mod judging;
mod jury;
mod meddling;
mod plan;
mod recall;
mod record;
mod saved;
mod settings;
mod shrink;
mod sitting;
mod sketch;
mod smoke;
mod ticket;

pub(crate) use culprit::culprit;
pub(crate) use fuzzed::{Fuzzer, case as fuzzed_case};
pub(crate) use judging::Judging;
#[cfg(feature = "bench")]
pub(crate) use settings::workspace_root;
pub use settings::{DEFAULT_CASES, Settings};
pub(crate) use smoke::smoke;

use std::rc::Rc;
use std::time::Duration;

use crate::problem::{AnyProblem, Case, Recipe, Source};
use crate::results::{Checked, Exhaustive, Verdict};
use crate::worker::{Launch, Worker};
use docket::Docket;
use judging::Seat;
use plan::Plan;
use sitting::{Origin, Sitting};

/// The share of a shape's cases that may go to counting through the small ones.
const COUNTED_SHARE: f64 = 0.25;

/// The run was asked to stop.
#[derive(Debug)]
pub(crate) struct Interrupted;

/// What became of a contender in [`Check::verify`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verified {
    Agrees,
    /// It answered, and there was nothing to compare with.
    Alone,
    Declined,
    /// It met a limit, which is no failure.
    RanOut(Verdict),
    /// It failed, now or before, or the problem has a fault.
    Failed,
}

/// The check of one problem.
pub(crate) struct Check {
    problem: Rc<AnyProblem>,
    worker: Worker<Judging>,
    settings: Settings,
    docket: Docket,
}

impl Check {
    pub fn new(problem: Rc<AnyProblem>, launch: Launch, settings: Settings) -> Self {
        let docket = Docket::new(&problem, &settings);
        Self {
            worker: Worker::new(Rc::clone(&problem), launch),
            problem,
            settings,
            docket,
        }
    }

    /// Does the whole check. `progress` hears what share of it is done.
    pub fn run(&mut self, progress: &mut dyn FnMut(f64)) -> Result<(), Interrupted> {
        let mistakes = self.problem.mistakes();
        if !mistakes.is_empty() {
            mistakes
                .into_iter()
                .for_each(|mistake| self.docket.fault(mistake, None));
            return Ok(());
        }
        self.recall()?;
        let shapes = self.settings.shapes_of(&self.problem);
        let cases = self.settings.cases.unwrap_or(DEFAULT_CASES);
        let mut plans = plan::plans(&self.problem, &shapes, self.settings.seed, cases);
        plans
            .iter_mut()
            .try_for_each(|plan| self.count_through(plan))?;
        let bands = plans.iter().map(Plan::bands).max().unwrap_or(0);
        for band in 0..bands {
            progress(f64::from(band + 1) / f64::from(bands + 1));
            plans
                .iter_mut()
                .try_for_each(|plan| self.sample(plan, band))?;
        }
        for plan in &plans {
            for cases in plan.descents() {
                let seats = self.docket.seats(plan.shape, self.settings.patience());
                self.sit(&cases, seats, &Origin::Generated)?;
            }
        }
        self.note_reach(&plans);
        for shape in shapes {
            if let Source::Fixed { size, .. } = self.problem.shapes[shape].source {
                let case = Case {
                    shape,
                    size,
                    recipe: Recipe::Tape(Vec::new()),
                };
                self.sit(
                    &[case],
                    self.docket.seats(shape, Duration::MAX),
                    &Origin::Generated,
                )?;
            }
        }
        self.docket.is_finished = true;
        // Measuring comes next, and should have the memory.
        self.worker.restart();
        progress(1.0);
        Ok(())
    }

    /// Judges `contenders` on `cases`, which are of one shape, and gives an answer for each.
    #[cfg(feature = "bench")]
    pub fn verify(
        &mut self,
        cases: &[Case],
        contenders: &[usize],
    ) -> Result<Vec<Verified>, Interrupted> {
        let mut seats: Vec<_> = contenders
            .iter()
            .map(|&contender| Seat::new(contender))
            .collect();
        seats.sort_by_key(|seat| seat.contender);
        let sitting = self.sit(cases, seats, &Origin::Generated)?;
        self.worker.restart();
        let is_abandoned = cases
            .iter()
            .any(|case| self.docket.is_abandoned(case.shape));
        let verified =
            |&contender: &usize| match (sitting.ran_out[contender], sitting.tallies[contender]) {
                _ if is_abandoned || self.docket.has_failed(contender) => Verified::Failed,
                (Some(verdict), _) => Verified::RanOut(verdict),
                (None, tally) if tally.declined > 0 => Verified::Declined,
                (None, tally) if tally.compared > 0 => Verified::Agrees,
                (None, _) => Verified::Alone,
            };
        Ok(contenders.iter().map(verified).collect())
    }

    /// What has been found so far.
    pub fn checked(&self) -> Checked {
        let mut checked = self.docket.checked(&self.problem);
        checked.notes.extend(self.unisolated().map(str::to_owned));
        checked
    }

    /// A sentence for the user, if the contenders had to run in this process.
    pub fn unisolated(&self) -> Option<&str> {
        self.worker.unisolated()
    }

    /// Tries every case of the smallest sizes, and takes those sizes off the plan.
    fn count_through(&mut self, plan: &mut Plan) -> Result<(), Interrupted> {
        let shape = plan.shape;
        if !matches!(self.problem.shapes[shape].source, Source::Drawn(_)) {
            return Ok(());
        }
        let mut budget = (plan.cases * COUNTED_SHARE).ceil() as usize;
        let mut seats = self.docket.seats(shape, self.settings.patience());
        let mut covered = None;
        for size in plan.sizes.clone() {
            let most = budget / plan::cost(size);
            let Some(cases) = self.worker.enumerate(shape, size, most)? else {
                break;
            };
            budget -= cases.len() * plan::cost(size);
            let sitting = self.sit(&cases, seats, &Origin::Generated)?;
            if sitting.passed < cases.len() || sitting.tallies.iter().any(|tally| tally.sat_out > 0)
            {
                break;
            }
            (seats, covered) = (sitting.seats, Some(size));
        }
        if let Some(up_to) = covered {
            plan.sizes = up_to + 1..=*plan.sizes.end();
            self.docket.exhaustive.push(Exhaustive {
                shape: self.problem.shapes[shape].name.clone(),
                up_to,
            });
        }
        Ok(())
    }

    /// Tries the random cases of one band of sizes.
    fn sample(&mut self, plan: &mut Plan, band: u32) -> Result<(), Interrupted> {
        let cases = plan.band(band);
        let Some(first) = cases.first() else {
            return Ok(());
        };
        let shape = self.problem.shapes[plan.shape].name.clone();
        if plan.outgrows(band) && !self.problem.has_check_up_to() {
            plan.sizes = first.size..=first.size - 1;
            self.docket.note(format!(
                "Shape `{shape}` was checked below size {} only, because its inputs grow faster than the size. `check_up_to` takes it further.",
                first.size
            ));
            return Ok(());
        }
        let seats = self.docket.seats(plan.shape, self.settings.patience());
        let Sitting { draws, tallies, .. } = self.sit(&cases, seats, &Origin::Generated)?;
        plan.record(&cases, draws);
        for (contender, _) in tallies
            .iter()
            .enumerate()
            .filter(|(_, tally)| tally.sat_out > 0)
        {
            self.docket.thinned(contender, first.size);
        }
        Ok(())
    }

    /// Says where the cases end, if that is short of the sizes that are measured.
    fn note_reach(&mut self, plans: &[Plan]) {
        let reach = plans.iter().map(|plan| *plan.sizes.end()).max();
        if let Some(reach) = reach.filter(|reach| self.problem.sizes().last() > Some(reach)) {
            self.docket.note(format!(
                "The search for bugs went up to size {reach}. `check_up_to` takes it further."
            ));
        }
    }
}
