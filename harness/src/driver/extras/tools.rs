//! The outside tools' figures: instruction counts and criterion's estimates.

use std::path::Path;
use std::time::Duration;

use crate::analysis::median;
use crate::check::Interrupted;
use crate::driver::contest::{Contest, Course};
use crate::driver::effort::Step;
use crate::driver::point::Timed;
use crate::driver::progress::Progress;
use crate::measure::{LONGEST_COUNTED_CALL, Setback};
use crate::results::{Row, Verdict};

/// An outside tool that adds to the rows of a point.
#[derive(Clone, Copy, Debug)]
pub(in crate::driver) enum Tool<'a> {
    Callgrind,
    /// It writes its pages into this report folder.
    Criterion(&'a Path),
}

impl Tool<'_> {
    /// Its steps on a shape, by size. A quick run has it at one size only.
    pub fn steps(self, course: &Course, quick: bool) -> Vec<(usize, Step)> {
        let contenders = course.contenders.len();
        let step = |size| match self {
            Self::Callgrind => Step::Instructions { size, contenders },
            Self::Criterion(_) => Step::Criterion { size, contenders },
        };
        let sizes = course.sizes.iter().map(|&size| (size, step(size)));
        sizes.take(if quick { 1 } else { usize::MAX }).collect()
    }

    /// The note for a budget that ends before the tool has seen every point.
    pub fn shortfall(self) -> String {
        let figures = match self {
            Self::Callgrind => "instruction counts",
            Self::Criterion(_) => "of criterion's estimates",
        };
        format!("The budget left no time for some {figures}.")
    }
}

impl Contest {
    pub fn apply(&mut self, tool: Tool, progress: &mut Progress) -> Result<(), Interrupted> {
        let mut is_broken = false;
        for course in self.courses.clone() {
            for (size, step) in tool.steps(&course, self.results.run.quick) {
                let is_it =
                    |timed: &Timed| (timed.inputs.shape, timed.inputs.size) == (course.shape, size);
                let Some(timed) = self.timed.iter().position(is_it).filter(|_| !is_broken) else {
                    progress.skip(step);
                    continue;
                };
                let place = self.label(course.shape, size);
                match tool {
                    Tool::Callgrind => {
                        progress.begin(step, &format!("counting instructions of {place}"));
                        if let Some(cause) = self.count(timed)? {
                            self.note(format!("Instructions were not measured: {cause}."));
                            is_broken = true;
                        }
                    }
                    Tool::Criterion(report) => {
                        progress.begin(step, &format!("running criterion on {place}"));
                        self.estimate(timed, report)?;
                    }
                }
            }
        }
        self.meter.rest();
        Ok(())
    }

    /// Returns the reason if nothing at all could be counted.
    fn count(&mut self, timed: usize) -> Result<Option<String>, Interrupted> {
        let mut contenders = self.ranked_at(timed);
        // The untimed stages run under valgrind too.
        contenders.retain(|&(index, whole_call)| {
            let ns = median(&self.row(timed, index).samples);
            ns <= LONGEST_COUNTED_CALL.as_nanos() as f64 && whole_call <= 10 * LONGEST_COUNTED_CALL
        });
        let contenders: Vec<_> = contenders.into_iter().map(|(index, _)| index).collect();
        if contenders.is_empty() {
            return Ok(None);
        }
        let mut batches = vec![&contenders[..]];
        let mut crashes = Vec::new();
        while let Some(batch) = batches.pop() {
            match self.meter.instructions(&self.timed[timed].inputs, batch) {
                Ok(counts) => {
                    for (&index, count) in batch.iter().zip(counts) {
                        self.row(timed, index).instructions = count;
                    }
                }
                // One contender may use an instruction that valgrind does not know.
                Err(Setback::Crashed(_)) if batch.len() > 1 => batches.extend(batch.chunks(1)),
                Err(Setback::Crashed(cause)) => crashes.push((batch[0], cause)),
                Err(Setback::Failed(cause)) => return Ok(Some(cause)),
                Err(Setback::Interrupted) => return Err(Interrupted),
            }
        }
        if crashes.len() == contenders.len() {
            let cause =
                "no contender ran under valgrind, which knows no AVX-512 (see `target-cpu`)";
            return Ok(crashes.pop().map(|(_, last)| format!("{cause}; {last}")));
        }
        for (index, _) in crashes {
            let (problem, name) = (&self.problem.name, &self.problem.contenders[index].name);
            self.note(format!(
                "In {problem}, `{name}` crashed under valgrind, so it lacks instruction counts."
            ));
        }
        Ok(None)
    }

    fn estimate(&mut self, timed: usize, report: &Path) -> Result<(), Interrupted> {
        let contenders = self.ranked_at(timed).into_iter().map(|(index, _)| index);
        let contenders: Vec<_> = contenders.collect();
        if contenders.is_empty() {
            return Ok(());
        }
        let inputs = &self.timed[timed].inputs;
        let place = self.label(inputs.shape, inputs.size);
        match self.meter.criterion(inputs, &contenders, report) {
            Ok(estimates) => {
                for (index, estimate) in contenders.into_iter().zip(estimates) {
                    self.row(timed, index).criterion = estimate;
                }
            }
            Err(Setback::Crashed(cause) | Setback::Failed(cause)) => {
                self.note(format!("Criterion has no estimates for {place}: {cause}."));
            }
            Err(Setback::Interrupted) => return Err(Interrupted),
        }
        Ok(())
    }

    /// Those that were timed at a point and have not failed since.
    fn ranked_at(&self, timed: usize) -> Vec<(usize, Duration)> {
        let mut calls = self.timed[timed].calls.clone();
        calls.retain(|&(index, _)| self.verdict(index) == Verdict::Agrees);
        calls
    }

    fn row(&mut self, timed: usize, contender: usize) -> &mut Row {
        let name = &self.problem.contenders[contender].name;
        let mut rows = self.results.points[self.timed[timed].point].rows.iter_mut();
        (rows.find(|row| row.contender == *name)).expect("a contender that was timed has a row")
    }
}
