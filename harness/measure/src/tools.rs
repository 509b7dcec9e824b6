//! The outside tools' figures: callgrind's instruction counts, criterion's estimates, and a loop for a profiler.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use protocol::{
    CountJob, Counted, CriterionJob, Failure, Inputs, Limits, Party, Repeat, Stop, catch, criterion,
};

use super::{LONG_CALL, Meter, TimedContender, TimedPoint};

/// Criterion makes a dozen calls at least, which a second opinion on longer ones is not worth.
const LONGEST_CALL_FOR_CRITERION: Duration = Duration::from_millis(100);

/// Criterion is remarked on if it puts a rival ahead of our best by more than this factor.
const FAR_APART: f64 = 1.5;

/// A count is the mean over inputs whose sizes add up to about this.
const COUNTED_SIZE: usize = 4_096;
const MOST_COUNTED_INPUTS: usize = 8;

impl Meter<'_> {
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
        let (all, mut outcome) = (
            self.referee.runner_mut().instructions(&jobs, is_done),
            Ok(()),
        );
        // What has been counted is kept, however the rest ended.
        for (job, counts) in jobs.iter().zip(all) {
            for (&contender, count) in job.contenders.iter().zip(counts) {
                outcome = outcome.and(self.add_count(job, contender, count));
            }
        }
        self.referee.runner_mut().restart();
        outcome
    }

    fn count_job(&mut self, shape: usize, size: usize) -> CountJob {
        let mut ranked = self.ranked_at(shape, size).expect("it has been timed");
        let inputs = (COUNTED_SIZE / size.max(1)).clamp(1, MOST_COUNTED_INPUTS);
        // One more, to warm up on.
        ranked.pool.truncate(inputs.min(ranked.most_states) + 1);
        // The untimed stages run under valgrind too.
        ranked.timed.retain(|it| {
            self.ns(ranked.index, it.contender) <= LONG_CALL.as_nanos() as f64
                && it.call + it.setup <= 10 * LONG_CALL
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
                self.note_lack(contender, "instruction counts: under valgrind it", &failure)
            }
            Err(Stop::Unavailable(cause)) => self
                .own
                .note(format!("Instructions were not measured: {cause}.")),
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
            let mut timed = ranked.timed.clone();
            timed.retain(|it| it.call <= LONGEST_CALL_FOR_CRITERION);
            // It prepares a sample's calls together.
            timed.retain(|it| !(ranked.is_singly && it.has_prepare));
            timed.retain(|it| !left_out.contains(&it.contender));
            let jobs = Vec::from_iter(timed.iter().map(|it| self.criterion_job(&ranked, it)));
            if jobs.is_empty() {
                break;
            }
            let limits = self.roomy_limits();
            let each = limits.setup_time.max(Duration::from_secs(10));
            let setup_time = each.saturating_mul(4 * jobs.len() as u32);
            let runner = &mut self.referee.runner_mut();
            runner.set_limits(Limits {
                setup_time,
                ..limits
            });
            // Criterion would compare with what an earlier run left there.
            let outcome = match fs::remove_dir_all(&folder) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
                _ => runner.criterion(&jobs, report, &group),
            };
            runner.restart();
            let cause = match catch(outcome) {
                Ok(Ok(())) => {
                    self.add_estimates(&ranked, jobs, report, &group);
                    break;
                }
                Ok(Err(failure)) => match jobs
                    .iter()
                    .find(|it| failure.party == Party::Contender(it.contender))
                {
                    Some(job) if failure.verdict.is_failure() => {
                        let suspects = job.suspects(&failure);
                        let failure = Failure {
                            inputs: 0..suspects.len(),
                            ..failure
                        };
                        self.record_at(&ranked, job.contender, failure, &suspects)?;
                        continue;
                    }
                    Some(&CriterionJob { contender, .. }) => {
                        left_out.push(contender);
                        self.note_lack(contender, "criterion's estimates: it", &failure);
                        continue;
                    }
                    None => format!("its process {}", failure.detail),
                },
                Err(Stop::Unavailable(cause)) => cause,
                Err(stop) => return Err(stop),
            };
            self.own.note(format!(
                "Criterion has no estimates for {}: {cause}.",
                self.label(shape, size)
            ));
            break;
        }
        Ok(())
    }

    fn criterion_job(&mut self, point: &TimedPoint, it: &TimedContender) -> CriterionJob {
        let (contender, ns) = (it.contender, self.ns(point.index, it.contender));
        // Rivals share its process, and so may not share inputs.
        let own = (contender as u64) << 24..u64::MAX;
        let (inputs, whole) = match () {
            _ if it.has_setup() => (Inputs::Listed(point.some(point.most_states)), ns),
            _ if point.has_one_input() => (Inputs::Listed(point.some(1)), it.pace),
            _ if point.is_sifted => (Inputs::Listed(point.pool.clone()), it.pace),
            _ => (Inputs::Drawn(point.draws, own), it.pace),
        };
        CriterionJob {
            contender,
            inputs,
            ns: [ns, whole],
        }
    }

    fn add_estimates(&mut self, at: &TimedPoint, jobs: Vec<CriterionJob>, to: &Path, group: &str) {
        let mut all = Vec::new();
        for job in jobs {
            let row = self.row(at.index, job.contender);
            row.criterion = super::estimates::estimate(to, group, &row.contender);
            let theirs = row.criterion.as_ref().map(|it| it.ns);
            all.extend(theirs.map(|ns| (job.ns[0], ns, row.contender.clone())));
        }
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, _, name)) = all.iter().find(|it| it.1 * FAR_APART < all[0].1) {
            let place = self.label(at.draws.shape, at.draws.size);
            self.own.note(format!(
                "On {place}, criterion finds `{name}` the faster, and we do not. Its short run can miss a rare slow call, or meet another load. If neither explains that, doubt the ranking there."
            ));
        }
    }

    fn note_lack(&mut self, contender: usize, what: &str, failure: &Failure) {
        let (problem, detail) = (&self.problem.name, &failure.detail);
        let name = &self.problem.contenders[contender].name;
        self.own
            .note(format!("In {problem}, `{name}` lacks {what} {detail}."));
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
        let (runner, mut most_states) = (&mut self.referee.runner_mut(), usize::MAX);
        if self.problem.contenders[contender].has_setup {
            runner.load_pool(&pool[..1], None)?;
            most_states = super::pool::most_states(runner.profile(contender)?.setup);
        }
        runner.load_pool(&pool, None)?;
        runner.limit_states(most_states)?;
        runner.repeat(Repeat::new(contender, Duration::ZERO, 1))?;
        let lap = runner.repeat(Repeat::new(contender, time, usize::MAX))?;
        Ok(Some(lap.means()[0]))
    }

    pub fn has_timed(&self, shape: usize, size: usize) -> bool {
        self.ranked_at(shape, size).is_some()
    }
}
