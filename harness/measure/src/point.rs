//! Measuring one point: try each contender, verify its outputs, then time those that are left.

use std::collections::BTreeMap;
use std::time::Duration;

use protocol::{Case, Failure, Stop, catch};
use results::{Point, Purpose, Row, Status, Verdict};

use super::{Effort, Meter, TimedContender, TimedPoint, Variety, Warning, pool};

/// A point to measure.
pub struct PointJob<'a> {
    pub shape: usize,
    pub size: usize,
    /// Whether the shape makes the same inputs at every size.
    pub ignores_size: bool,
    pub contenders: &'a [usize],
    pub purpose: Purpose,
    pub effort: Effort,
}

/// By contender.
type Rows = BTreeMap<usize, Row>;

impl Meter<'_> {
    /// Adds a point, and says whether it could. If not, the problem has a fault.
    pub fn measure(&mut self, job: &PointJob) -> Result<bool, Stop> {
        let first_row = |&contender: &usize| (contender, self.first_row(contender, job));
        let mut rows: Rows = job.contenders.iter().map(first_row).collect();
        let index = self.own.points.len();
        let outcome = catch(self.prepare(job, &mut rows)).and_then(|prepared| {
            self.own.points.push(Point {
                shape: self.problem.shapes[job.shape].name.clone(),
                size: job.size,
                purpose: job.purpose,
                call_limit_ns: Some(
                    job.effort.call_limit(self.problem.limits.time).as_nanos() as f64
                ),
                corpus: self.problem.shapes[job.shape].corpus().map(str::to_owned),
                work: None,
                examples: Vec::new(),
                rows: rows.into_values().collect(),
            });
            catch(prepared.map_err(Stop::from).and_then(|()| self.time(index)))
        });
        // It may hold a large pool.
        self.referee.runner_mut().restart();
        let is_whole = matches!(outcome, Ok(Ok(())));
        self.own.points.truncate(index + usize::from(is_whole));
        let is_kept = is_whole && job.purpose == Purpose::Declared;
        self.own.timed.retain(|it| is_kept || it.index != index);
        if let Err(failure) = outcome? {
            self.referee
                .record_measuring_fault(&failure, &self.label(job.shape, job.size));
        }
        Ok(is_whole)
    }

    /// What is known before any call.
    fn first_row(&self, index: usize, job: &PointJob) -> Row {
        let (contender, verdict) = (&self.problem.contenders[index], self.referee.verdict(index));
        let status = match self.rows_below(index, job).pop() {
            _ if verdict.is_failure() => (Status::Failed, None),
            _ if verdict == Verdict::Skipped || job.size > contender.max_size => {
                (Status::Skipped, None)
            }
            Some((_, row)) if matches!(row.status, Status::TooSlow | Status::RanOut) => {
                (row.status, row.ran_out)
            }
            _ if self.referee.is_known_too_slow(index, job.shape, job.size) => {
                (Status::TooSlow, None)
            }
            _ => (Status::Unverified, None),
        };
        Row::new(&contender.name, status)
    }

    /// Takes all figures but the times, verifies those in the running, and lists them to be timed.
    fn prepare(&mut self, job: &PointJob, rows: &mut Rows) -> Result<(), Stop> {
        if running(rows).is_empty() {
            return Ok(());
        }
        let weight = if job.ignores_size { 1 } else { job.size };
        let (mut pool, takers) =
            self.pool(self.cases(job.shape, job.size), weight, &running(rows))?;
        let is_sifted = !self
            .cases(job.shape, job.size)
            .take(pool.len())
            .eq(pool.iter().cloned());
        let (mut timed, mut output_bytes, mut most_states) = (Vec::new(), Vec::new(), usize::MAX);
        for contender in running(rows) {
            let profile = match takers.contains(&contender) && !pool.is_empty() {
                true => self.profile(contender, &pool[..1], job, &running(rows))?,
                false => Err((Status::Skipped, None)),
            };
            let row = rows.get_mut(&contender).expect("it has a row");
            match profile {
                Ok(profile) => {
                    timed.push(TimedContender {
                        contender,
                        call: profile.time,
                        pace: 0.0,
                        has_prepare: profile.has_prepare,
                        setup: Duration::from_nanos(profile.setup.map_or(0, |it| it.ns as u64)),
                        started: self.problem.contenders[contender].started,
                    });
                    output_bytes.push(profile.output_bytes as usize);
                    if let leak @ 1.. = profile.leaked_bytes {
                        self.warn(Warning::Leak, contender, (job.shape, job.size), leak as f64);
                    }
                    most_states = most_states.min(pool::most_states(profile.setup));
                    row.setup = profile.setup.or(profile.scratch);
                    (row.malloc_bytes, row.program) = (profile.malloc_bytes, profile.program);
                    (row.heap, row.stack_bytes, row.costs) =
                        (profile.heap, profile.stack_bytes, profile.costs);
                }
                Err(status) => row.set_status(status),
            }
        }

        if pool.is_empty() {
            // The parser of a file that has changed since the check now declines it.
            return Ok(());
        }
        let most_held = self.fit_to_outputs(&mut pool, &output_bytes);
        let count = job
            .effort
            .verified_inputs(timed.iter().map(|it| it.call + it.setup).sum());
        let mut judged = running(rows);
        judged.extend(self.third_party(job));
        let statuses = self
            .referee
            .verify(&pool[..count.min(pool.len())], &judged)?;
        for (contender, status) in judged.iter().zip(statuses) {
            if let Some(row) = rows.get_mut(contender) {
                row.max_error = self.referee.verified_error(*contender);
                row.set_status(status);
            }
        }

        timed.retain(|it| rows[&it.contender].status.is_timed());
        let may_decline = |it: &TimedContender| {
            let original = &self.problem.contenders[self.problem.original(it.contender)];
            // A twin is timed where it does not fail.
            original.has_conditions || self.referee.has_failed(it.contender)
        };
        self.own.timed.push(TimedPoint {
            index: self.own.points.len(),
            draws: self.draws(job.shape, job.size),
            pool,
            is_sifted: is_sifted || timed.iter().any(may_decline),
            variety: Variety::Endless,
            timed,
            most_held,
            most_states,
            is_singly: false,
            effort: job.effort,
        });
        Ok(())
    }

    /// Hands a contender's failure on a pool to the check, and gives its status there.
    pub(super) fn record(
        &mut self,
        contender: usize,
        failure: Failure,
        pool: &[Case],
        rivals: &[usize],
    ) -> Result<(Status, Option<Verdict>), Stop> {
        let suspects = pool::suspects(pool, &failure);
        self.referee
            .record_measured(contender, failure, &suspects, rivals)
    }

    /// One more contender to verify a bisection with, so that if its two disagree the right one is
    /// blamed.
    fn third_party(&self, job: &PointJob) -> Option<usize> {
        let is_above = |it: &&TimedPoint| it.place().0 == job.shape && it.place().1 > job.size;
        let above = self.own.timed.iter().find(is_above)?;
        (above.contenders().into_iter())
            .find(|contender| !job.contenders.contains(contender))
            .filter(|&contender| self.referee.verdict(contender) == Verdict::Agrees)
    }

    /// The declared sizes below this one, each with a contender's row there.
    pub(super) fn rows_below(&self, contender: usize, job: &PointJob) -> Vec<(usize, &Row)> {
        let (shape, name) = (
            &self.problem.shapes[job.shape].name,
            &self.problem.contenders[contender].name,
        );
        let is_below = |point: &&Point| {
            point.shape == *shape && point.purpose == Purpose::Declared && point.size < job.size
        };
        let points = self.own.points.iter().filter(is_below);
        let rows = points.flat_map(|point| point.rows.iter().map(|row| (point.size, row)));
        rows.filter(|(_, row)| row.contender == *name).collect()
    }
}

fn running(rows: &Rows) -> Vec<usize> {
    let running = rows.iter().filter(|(_, row)| row.status.is_timed());
    running.map(|(&contender, _)| contender).collect()
}
