//! The outside tools' figures: callgrind's instruction counts, criterion's estimates, and a loop for a profiler.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use super::Meter;
use crate::analysis::median;
use crate::problem::Limits;
use crate::run::timing::criterion;
use crate::run::{CountJob, Counted, Failure, Mode, Party, Stop, Turn, catch};

/// Under valgrind, a call longer than this takes seconds.
const LONGEST_COUNTED_CALL: Duration = Duration::from_millis(20);

/// Criterion makes a dozen calls at least, which a second opinion on longer ones is not worth.
const LONGEST_CALL_FOR_CRITERION: Duration = Duration::from_millis(100);

/// Criterion's time is remarked on if it differs from ours by more than this factor.
const FAR_APART: f64 = 1.5;

/// A count is the mean over inputs whose sizes add up to about this.
const COUNTED_SIZE: usize = 4_096;
const MOST_COUNTED_INPUTS: usize = 8;

impl Meter {
    /// Adds instruction counts to the declared points at these shapes and sizes, and says when it is done with one.
    pub fn count_instructions(
        &mut self,
        places: &[(usize, usize)],
        is_done: &mut dyn FnMut(usize),
    ) -> Result<(), Stop> {
        let jobs = Vec::from_iter(
            places
                .iter()
                .map(|&(shape, size)| self.count_job(shape, size)),
        );
        let (all, mut outcome) = (self.check.runner.instructions(&jobs, is_done), Ok(()));
        // What has been counted is kept, however the rest ended.
        for (job, counts) in jobs.iter().zip(all) {
            for (&contender, count) in job.contenders.iter().zip(counts) {
                outcome = outcome.and(self.add_count(job, contender, count));
            }
        }
        self.check.runner.restart();
        outcome
    }

    fn count_job(&mut self, shape: usize, size: usize) -> CountJob {
        let mut ranked = self.ranked_at(shape, size).expect("it has been timed");
        let inputs = (COUNTED_SIZE / size.max(1)).clamp(1, MOST_COUNTED_INPUTS);
        ranked.pool.truncate(inputs.min(ranked.most_states));
        // The untimed stages run under valgrind too.
        ranked.timed.retain(|it| {
            let ns = median(&self.row(ranked.index, it.contender).samples);
            ns <= LONGEST_COUNTED_CALL.as_nanos() as f64
                && it.call + it.setup <= 10 * LONGEST_COUNTED_CALL
                && !it.has_cache
                && it.started.is_none()
        });
        CountJob {
            contenders: ranked.contenders(),
            cases: ranked.pool,
        }
    }

    fn add_count(&mut self, job: &CountJob, contender: usize, count: Counted) -> Result<(), Stop> {
        let ranked = self.ranked_at(job.cases[0].shape, job.cases[0].size);
        // It may have failed at another point.
        let Some(ranked) = ranked.filter(|it| it.contenders().contains(&contender)) else {
            return Ok(());
        };
        match catch(count) {
            Ok(Ok(count)) => {
                let (row, (count, hot)) = (self.row(ranked.index, contender), count.unzip());
                (row.instructions, row.hot) = (count, hot.unwrap_or_default());
            }
            Ok(Err(failure))
                if failure.party == Party::Contender(contender) && failure.verdict.is_failure() =>
            {
                self.record_at(&ranked, contender, failure, &job.cases)?;
            }
            Ok(Err(failure)) => {
                let (problem, name) =
                    (&self.problem.name, &self.problem.contenders[contender].name);
                self.note(format!(
                    "In {problem}, `{name}` lacks instruction counts: under valgrind it {}.",
                    failure.detail
                ));
            }
            Err(Stop::Unavailable(cause)) => {
                self.note(format!("Instructions were not measured: {cause}."))
            }
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    /// Adds criterion's estimates to a declared point. Its pages go into the folder `report`.
    pub fn run_criterion(&mut self, shape: usize, size: usize, report: &Path) -> Result<(), Stop> {
        let names = [&*self.problem.name, &self.problem.shapes[shape].name];
        let (group, folder) = criterion::group(report, names, size);
        // Once more after each contender that fails.
        let mut left_out = Vec::new();
        while let Some(ranked) = self.ranked_at(shape, size) {
            // It would time a cache's hits.
            let timed = ranked.timed.iter().filter(|it| !it.has_cache);
            let timed = timed.filter(|it| it.call <= LONGEST_CALL_FOR_CRITERION);
            let mut contenders: Vec<_> = timed.map(|it| it.contender).collect();
            contenders.retain(|it| !left_out.contains(it));
            if contenders.is_empty() {
                break;
            }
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
                _ => (runner.load_pool(&ranked.pool, ranked.judging()))
                    .and_then(|()| runner.limit_states(ranked.most_states))
                    .and_then(|()| runner.criterion(&contenders, report, &group, ranked.mode)),
            };
            runner.restart();
            let cause = match catch(outcome) {
                Ok(Ok(())) => {
                    for contender in contenders {
                        let row = self.row(ranked.index, contender);
                        row.criterion = criterion::estimate(report, &group, &row.contender);
                        self.compare_with_criterion(ranked.index, contender);
                    }
                    break;
                }
                Ok(Err(
                    failure @ Failure {
                        party: Party::Contender(contender),
                        ..
                    },
                )) => {
                    if failure.verdict.is_failure() {
                        self.record_at(&ranked, contender, failure, &ranked.pool)?;
                    } else {
                        left_out.push(contender);
                        let (problem, name) =
                            (&self.problem.name, &self.problem.contenders[contender].name);
                        self.note(format!(
                            "In {problem}, `{name}` lacks criterion's estimates: it {}.",
                            failure.detail
                        ));
                    }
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

    fn compare_with_criterion(&mut self, point: usize, contender: usize) {
        let row = self.row(point, contender);
        let ratio = (row.criterion.as_ref()).map_or(1.0, |it| it.ns / median(&row.samples));
        if ratio.max(ratio.recip()) > FAR_APART && row.uncertainty.is_none() {
            self.note(format!(
"In {}, some of criterion's times differ from ours by over {FAR_APART}×. It had the same inputs, but ran later and takes a mean, so the machine's load changed or a few calls are very slow. Trust the ratios before the times, or use a quieter machine.",
self.problem.name
));
        }
    }

    /// Calls one contender on a point's pool for so long, and does as little else as it can. It
    /// gives the nanoseconds of a call, unless the contender declines the pool.
    pub fn call_for(
        &mut self,
        time: Duration,
        (shape, size): (usize, usize),
        contender: usize,
    ) -> Result<Option<f64>, Stop> {
        let (pool, takers) = self.pool(self.cases(shape, size), size, &[contender])?;
        if takers.is_empty() || pool.is_empty() {
            return Ok(None);
        }
        let mut most_states = usize::MAX;
        if self.problem.contenders[contender].has_setup() {
            self.load(&pool[..1], None, 1)?;
            most_states = super::pool::most_states(self.check.runner.profile(contender)?.setup);
        }
        self.load(&pool, None, most_states)?;
        let turn = Turn {
            contender,
            mode: Mode::Blocks,
            warm_up: Duration::from_millis(1),
            sample: time,
            own_offset: 0,
            shared_offset: 0,
        };
        Ok(Some(self.check.runner.round(&[turn])?[0].ns))
    }

    pub fn has_timed(&self, shape: usize, size: usize) -> bool {
        self.ranked_at(shape, size).is_some()
    }
}
