//! The outside tools' figures: callgrind's instruction counts and criterion's estimates.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use super::{Meter, TimedPoint};
use crate::analysis::median;
use crate::problem::{Case, Limits};
use crate::results::{Row, Verdict};
use crate::run::timing::criterion;
use crate::run::{Failure, Party, Stop, catch};

/// Under valgrind, a call longer than this takes seconds.
const LONGEST_COUNTED_CALL: Duration = Duration::from_millis(20);

/// A count is the mean over inputs whose sizes add up to about this.
const COUNTED_SIZE: usize = 4_096;
const MOST_COUNTED_INPUTS: usize = 8;

impl Meter {
    /// Adds instruction counts to a declared point. It says whether valgrind is worth another try.
    pub fn count_instructions(&mut self, shape: usize, size: usize) -> Result<bool, Stop> {
        let Some(timed) = self.ranked_at(shape, size) else {
            return Ok(true);
        };
        let (point, mut pool, mut calls) = (timed.index, timed.pool, timed.calls);
        pool.truncate((COUNTED_SIZE / size.max(1)).clamp(1, MOST_COUNTED_INPUTS));
        let rivals: Vec<_> = calls.iter().map(|&(contender, _)| contender).collect();
        // The untimed stages run under valgrind too.
        calls.retain(|&(contender, whole_call)| {
            let ns = median(&self.row(point, contender).samples);
            ns <= LONGEST_COUNTED_CALL.as_nanos() as f64 && whole_call <= 10 * LONGEST_COUNTED_CALL
        });
        let mut unsupported = 0;
        for &(contender, _) in &calls {
            let failure = match catch(self.check.runner.instructions(&pool, contender)) {
                Ok(Ok(count)) => {
                    self.row(point, contender).instructions = count;
                    continue;
                }
                Ok(Err(failure)) => failure,
                Err(Stop::Unavailable(cause)) => {
                    self.note(format!("Instructions were not measured: {cause}."));
                    return Ok(false);
                }
                Err(stop) => return Err(stop),
            };
            if failure.party == Party::Contender(contender) && failure.verdict.is_failure() {
                self.record_at(point, contender, failure, &pool, &rivals)?;
            } else {
                let (problem, name) =
                    (&self.problem.name, &self.problem.contenders[contender].name);
                self.note(format!(
                    "In {problem}, `{name}` lacks instruction counts: under valgrind it {}.",
                    failure.detail
                ));
                unsupported += 1;
            }
        }
        self.check.runner.restart();
        Ok(calls.is_empty() || unsupported < calls.len())
    }

    /// Adds criterion's estimates to a declared point. Its pages go into the folder `report`.
    pub fn run_criterion(&mut self, shape: usize, size: usize, report: &Path) -> Result<(), Stop> {
        let names = [&*self.problem.name, &self.problem.shapes[shape].name];
        let (group, folder) = criterion::group(report, names, size);
        // Once more after each contender that fails.
        while let Some(timed) = self.ranked_at(shape, size) {
            let (point, pool, calls) = (timed.index, timed.pool, timed.calls);
            let contenders: Vec<_> = calls.iter().map(|&(contender, _)| contender).collect();
            let limits = self.roomy_limits();
            let each = limits.setup_time.max(Duration::from_secs(10));
            let setup_time = each.saturating_mul(4 * contenders.len() as u32);
            let runner = &mut self.check.runner;
            runner.set_limits(Limits {
                setup_time,
                ..limits
            });
            // Criterion would compare with what an earlier run left there.
            let outcome = match fs::remove_dir_all(&folder) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
                _ => (runner.load_pool(&pool))
                    .and_then(|()| runner.criterion(&contenders, report, &group)),
            };
            runner.restart();
            let cause = match catch(outcome) {
                Ok(Ok(())) => {
                    for contender in contenders {
                        let row = self.row(point, contender);
                        row.criterion = criterion::estimate(report, &group, &row.contender);
                    }
                    break;
                }
                Ok(Err(
                    failure @ Failure {
                        party: Party::Contender(contender),
                        ..
                    },
                )) => {
                    self.record_at(point, contender, failure, &pool, &contenders)?;
                    continue;
                }
                Ok(Err(failure)) => format!("its process {}", failure.detail),
                Err(Stop::Unavailable(cause)) => cause,
                Err(stop) => return Err(stop),
            };
            self.note(format!(
                "Criterion has no estimates for {}: {cause}.",
                self.label(shape, size)
            ));
            break;
        }
        Ok(())
    }

    pub fn has_timed(&self, shape: usize, size: usize) -> bool {
        self.ranked_at(shape, size).is_some()
    }

    /// A declared point, with those that were timed there and have not failed since.
    fn ranked_at(&self, shape: usize, size: usize) -> Option<TimedPoint> {
        let mut timed = self.timed_on(shape).find(|&(at, _)| at == size)?.1.clone();
        (timed.calls).retain(|&(contender, _)| self.check.verdict(contender) == Verdict::Agrees);
        (!timed.calls.is_empty()).then_some(timed)
    }

    /// Records a failure at a point that has been timed already.
    fn record_at(
        &mut self,
        point: usize,
        contender: usize,
        failure: Failure,
        pool: &[Case],
        rivals: &[usize],
    ) -> Result<(), Stop> {
        let status = self.record(contender, failure, pool, rivals)?;
        self.row(point, contender).set_status(status);
        let timed = self.timed.iter_mut().filter(|timed| timed.index == point);
        timed.for_each(|timed| timed.calls.retain(|&(other, _)| other != contender));
        Ok(())
    }

    fn row(&mut self, point: usize, contender: usize) -> &mut Row {
        let name = &self.problem.contenders[contender].name;
        let mut rows = self.points[point].rows.iter_mut();
        (rows.find(|row| row.contender == *name)).expect("a contender that was timed has a row")
    }
}
