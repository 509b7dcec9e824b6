//! What every job of a check shares: the problem, its runner, and all that has been found.

use std::rc::Rc;
use std::time::Duration;

use protocol::{Batch, Case, Description, Participant, Runner, Verdict};
use results::{Checked, FailureReport};
use wording::Account;

use crate::settings::Settings;
use crate::state::CheckState;

/// The check of one problem. It holds every failure, whichever stage of a run finds it.
pub struct Check {
    pub(crate) problem: Rc<Description>,
    pub runner: Box<dyn Runner>,
    pub settings: Settings,
    pub(crate) state: CheckState,
    /// Whether the cases are running under the strict allocator.
    pub(crate) is_strict: bool,
    /// Those of the measured inputs that were verified last.
    pub(crate) verified: protocol::Deviations,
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
            unreplayed: Vec::new(),
        }
    }

    /// What has been found so far.
    pub fn checked(&self) -> Checked {
        let mut checked = self.state.checked(&self.problem);
        checked.notes.extend(self.unisolated());
        checked.notes.extend(self.unreplayed.clone());
        checked
    }

    /// Each contender that has failed, with its case.
    pub fn failures(&self) -> Vec<(usize, Case, Verdict, FailureReport)> {
        let all = self.state.contenders.iter().enumerate();
        let failures = all.filter_map(|(index, it)| {
            let (verdict, report) = it.failure.clone()?;
            Some((index, it.failed_on.first()?.clone(), verdict, report))
        });
        failures.collect()
    }

    /// What has failed, with no word on those that one case has left unjudged.
    pub(crate) fn account_of_failures(&self) -> Option<String> {
        let mut checked = self.checked();
        checked.contenders.retain(|it| it.failure.is_some());
        (!checked.passed()).then(|| checked.account(&self.problem.name))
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

    /// The real contenders that may not run out at this size.
    pub(crate) fn unlimited_at(&self, size: usize) -> Vec<Participant> {
        let is_unlimited = |&it: &usize| {
            self.problem.is_real(it) && size <= self.problem.contenders[it].may_run_out_above
        };
        let all = 0..self.problem.contenders.len();
        all.filter(is_unlimited).map(Participant::new).collect()
    }

    pub(crate) fn count_passed(
        &mut self,
        shape: usize,
        batch: &Batch,
        participants: &[Participant],
    ) {
        for (participant, &tally) in participants.iter().zip(&batch.tallies) {
            let state = &mut self.state.contenders[participant.contender];
            state.tally += tally;
            if tally.compared > 0 {
                let reach = state.reach.entry(shape).or_default();
                *reach = tally.up_to.max(*reach);
            }
        }
        self.state.deviations.merge(&batch.deviations);
        self.state.cases += batch.passed as u64;
    }

    pub(crate) fn has_anyone_to_judge(&self, shape: usize, participants: &[Participant]) -> bool {
        !self.state.abandoned.contains(&shape)
            && participants.iter().any(|it| self.can_be_judged(it))
    }

    /// A reference by itself has nothing to be wrong against.
    fn can_be_judged(&self, it: &Participant) -> bool {
        let (problem, contender) = (&self.problem, it.contender);
        !it.is_exempt && (problem.is_judged_alone(contender) || !problem.is_reference(contender))
    }

    pub(crate) fn shrink_time(&self) -> Duration {
        // Each try of a program may cost a tenth of a second before it reads anything.
        self.settings.shrink_time * if self.problem.has_programs() { 2 } else { 1 }
    }

    /// The shapes that are files which their parser declines, in order.
    pub fn declined_files(&self) -> &[usize] {
        &self.state.declined_files
    }
}
