//! A contender's first calls at a point: what one uses, and whether it is quick enough to time.

use std::rc::Rc;
use std::time::Duration;

use protocol::{Case, Limits, Party, Profile, Stop, catch};
use results::{Referee, Status, Verdict};
use statistics::Series;

use super::{Meter, PointJob, Warning};

impl Meter<'_> {
    /// What a call on `case` uses, or else the status of a contender that cannot be timed.
    pub(super) fn profile(
        &mut self,
        contender: usize,
        case: &[Case],
        job: &PointJob,
        rivals: &[usize],
    ) -> Result<Result<Profile, (Status, Option<Verdict>)>, Stop> {
        const TOO_SLOW: (Status, Option<Verdict>) = (Status::TooSlow, None);
        let time_limit = self.problem.limits.time;
        let below = self.times_below(contender, job);
        let two = below.last_chunk().copied();
        let trend = two.and_then(|two| self.referee.longest_by_trend(two, job.size));
        let needed = trend.unwrap_or_default().max(time_limit);
        // Shrinking a hang takes about as long again.
        let has_time = job.effort.left > needed.saturating_add(time_limit.saturating_mul(3) / 2);
        let longest = job.effort.call_limit(time_limit);
        let is_foreseen =
            two.is_some_and(|two| ns_by_trend(two, job.size) > longest.as_nanos() as f64);
        let problem = Rc::clone(&self.problem);
        let may_run_out = |verdict| problem.contenders[contender].may_run_out(verdict, job.size);
        let is_explained = |check: &dyn Referee, limit| {
            (below.last())
                .is_some_and(|&(size, took)| check.explains_timeout(took, size..job.size, limit))
        };
        let mut limit = job.effort.first_call_limit(time_limit);
        if is_foreseen && !may_run_out(Verdict::Timeout) {
            // It gets its chance to be timed, and more only if waiting can show that it is stuck.
            limit = match trend {
                None if is_explained(self.referee, limit) => limit.min(longest),
                Some(_) if has_time && limit == time_limit => needed,
                _ => limit,
            };
        }
        loop {
            let failure =
                match catch(self.call_twice(contender, case, [limit, longest], is_foreseen))? {
                    Ok(profiled) => return Ok(profiled.ok_or(TOO_SLOW)),
                    Err(failure) if failure.party == Party::Contender(contender) => failure,
                    Err(failure) => return Err(failure.into()),
                };
            if failure.verdict != Verdict::Timeout || may_run_out(failure.verdict) {
                match self.record(contender, failure, case, rivals)? {
                    status if status.0.is_timed() => continue,
                    status => return Ok(Err(status)),
                }
            }
            let cannot_tell = |longest| limit < longest && (limit < time_limit || !has_time);
            if trend.is_none_or(cannot_tell) && is_explained(self.referee, limit) {
                return Ok(Err(TOO_SLOW));
            } else if limit < needed && has_time {
                limit = needed;
                continue;
            }
            let outcome = (limit >= time_limit)
                .then(|| self.record(contender, failure.clone(), case, rivals));
            match outcome {
                Some(Ok(TOO_SLOW)) if trend.is_some_and(|longest| limit >= longest) => {
                    self.referee.record_stuck(failure, &case[0])?;
                    return Ok(Err((Status::Failed, Some(Verdict::Timeout))));
                }
                Some(Ok(status)) => return Ok(Err(status)),
                // The budget was too small, or has run out.
                _ => self.warn(Warning::SlowOrStuck, contender, (job.shape, job.size), 0.0),
            }
            return outcome.unwrap_or(Ok(TOO_SLOW)).map(Err);
        }
    }

    /// The first call may take `time`. The second has nothing left to set up, and is the profile.
    /// A contender whose call takes more than `longest` has none.
    fn call_twice(
        &mut self,
        contender: usize,
        case: &[Case],
        [time, longest]: [Duration; 2],
        is_foreseen: bool,
    ) -> Result<Option<Profile>, Stop> {
        let (exact, roomy) = (self.problem.limits, self.roomy_limits());
        let runner = &mut self.referee.runner_mut();
        // The allocator's path, and so the stack's depth, depends on all that came before.
        runner.renew()?;
        runner.set_limits(Limits { time, ..exact });
        runner.load_pool(case, None)?;
        let first = runner.time_call(contender)?;
        // Past the time limit, it was only waited for to see whether it would end. And if smaller
        // sizes foretell a slow call, the cause is no table that a first call builds.
        if first > exact.time || (first > longest && is_foreseen) {
            return Ok(None);
        }
        // Counting slows a call down.
        let time = exact.time.saturating_mul(3);
        runner.set_limits(Limits { time, ..roomy });
        let profile = runner.profile(contender)?;
        let time = profile.time.min(first);
        Ok((time <= longest).then_some(Profile { time, ..profile }))
    }

    /// A contender's time at each of the declared sizes below this one where it has one.
    fn times_below(&self, contender: usize, job: &PointJob) -> Vec<(usize, Duration)> {
        let rows = self.rows_below(contender, job).into_iter();
        (rows.filter(|(_, row)| row.status.is_timed()))
            .map(|(size, row)| {
                (
                    size,
                    Duration::from_nanos(Series::of(&row.rounds).ns().ceil() as u64),
                )
            })
            .collect()
    }
}

/// The time of a call at `size`, if it grows on as it does between two smaller sizes.
fn ns_by_trend(below: [(usize, Duration); 2], size: usize) -> f64 {
    let [(small, early), (large, late)] = below.map(|it| (it.0 as f64, it.1.as_nanos() as f64));
    late * (size as f64 / large).powf((late / early).log(large / small))
}
