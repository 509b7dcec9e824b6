//! The stages of `cargo bench`, the most needed first.

use std::path::Path;
use std::time::Instant;

use protocol::Stop;

use super::flags::Flags;
use super::problem_run::{ProblemRun, Tool};
use super::progress::Progress;
use super::stopping;

/// The search for slow inputs gets this share of the time that all else has taken. With its last
/// calls, it stays under a fifth.
const SEARCH_SHARE: f64 = 0.12;

type Stage<'a> = &'a mut dyn FnMut(&mut ProblemRun) -> Result<(), Stop>;

pub(super) struct Stages<'a> {
    pub flags: &'a Flags,
    pub has_criterion: bool,
    pub guide: Option<&'a dyn super::Guide>,
    /// The report's.
    pub folder: &'a Path,
    pub deadline: Option<Instant>,
    /// Is called each time a problem has been through a stage.
    pub keep: &'a mut dyn FnMut(&[ProblemRun]),
    /// Is called once, if the ranking is ready and only second opinions follow.
    pub show_ranking: &'a mut dyn FnMut(&[ProblemRun]),
}

impl Stages<'_> {
    /// What is finished is in `runs`, however it ends.
    pub fn run(mut self, runs: &mut [ProblemRun]) -> Result<(), Stop> {
        let (flags, folder) = (self.flags, self.folder);
        let wants_counts = !flags.no_instructions && !flags.check_only;
        let can_count = wants_counts && remote::has_valgrind();
        if wants_counts && !can_count {
            let note =
                "Instructions were not measured. To count them, install valgrind (Linux only).";
            (runs.iter_mut()).for_each(|run| run.measured.note(note.to_owned()));
        }
        let mut tools = Vec::from_iter(can_count.then_some(Tool::Callgrind));
        let wants_criterion = self.has_criterion && !flags.no_criterion;
        tools.extend(wants_criterion.then_some(Tool::Criterion(folder)));
        let steps: Vec<_> = runs.iter().flat_map(|run| run.steps(&tools)).collect();
        let progress = &mut Progress::new(&steps, flags.quick, self.deadline);

        let guide = self.guide;
        self.each(runs, &mut |run| run.check(progress, guide))?;
        if flags.check_only {
            return Ok(());
        }
        self.each(runs, &mut |run| run.measure(progress))?;
        self.optional(runs, "to place some crossovers", &mut |run| {
            run.place_crossovers(progress)
        })?;
        // The verdict on a change waits for the counts.
        let compares = flags.baseline.is_some() || flags.against.is_some();
        if !compares && !flags.verbose && (!tools.is_empty() || !flags.no_worst_case) {
            progress.above(|| (self.show_ranking)(runs));
        }
        if can_count {
            self.optional(runs, "for some instruction counts", &mut |run| {
                run.apply(Tool::Callgrind, progress)
            })?;
        }
        if wants_criterion {
            self.optional(runs, "for some of criterion's estimates", &mut |run| {
                run.apply(Tool::Criterion(folder), progress)
            })?;
        }
        if !flags.no_worst_case {
            let end = Instant::now() + progress.elapsed().mul_f64(SEARCH_SHARE);
            let mut left = runs.len() as u32;
            self.optional(runs, "to search for slow inputs", &mut |run| {
                let time = end.saturating_duration_since(Instant::now()) / left;
                left -= 1;
                run.find_worst(time, progress)
            })?;
        }
        Ok(())
    }

    fn each(&mut self, runs: &mut [ProblemRun], stage: Stage) -> Result<(), Stop> {
        for index in 0..runs.len() {
            stage(&mut runs[index])?;
            (self.keep)(runs);
        }
        Ok(())
    }

    /// A stage in which the budget may end, since the ranking stands without it.
    fn optional(&mut self, runs: &mut [ProblemRun], what: &str, stage: Stage) -> Result<(), Stop> {
        self.each(runs, &mut |run| match stage(run) {
            Err(Stop::Interrupted) if !stopping::was_signalled() => {
                run.measured
                    .note(format!("The budget left no time {what}."));
                Ok(())
            }
            outcome => outcome,
        })
    }
}
