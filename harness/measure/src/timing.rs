//! Timing a point, and filling in its rows.

use protocol::{Case, Failure, Party, Started, Stop, catch};
use results::{BaselineRounds, Purpose, Rounds, Status};
use statistics::{FLOOR, Series, Standing, standings};

use super::{LONG_CALL, Meter, TimedContender, TimedPoint, Warning, lane};

impl Meter<'_> {
    /// Gives the rows of the point with this index their times. Whoever fails is taken out, and
    /// the others start again.
    pub(super) fn time(&mut self, index: usize) -> Result<(), Stop> {
        while let Some(mut point) = self.still_timed(index) {
            let Err(failure) = catch(self.take_times(&mut point))? else {
                *self.timed_at(index) = point;
                break;
            };
            let Party::Contender(contender) = failure.party else {
                return Err(failure.into());
            };
            self.record_at(&point, contender, failure, &self.own.loaded.clone())?;
        }
        Ok(())
    }

    fn take_times(&mut self, point: &mut TimedPoint) -> Result<(), Stop> {
        for it in point.timed.clone() {
            point.is_singly |= self
                .own
                .warned
                .contains(&(Warning::SharedState, it.contender))
                || self.shares_a_buffer(point, it)?;
        }
        if self.own.points[point.index].purpose == Purpose::Declared {
            self.call_at_length(point)?;
            self.add_preview(point)?;
            for contender in point.contenders() {
                if self.problem.contenders[contender].has_steps {
                    self.row(point.index, contender).steps =
                        self.referee.runner_mut().step_times(contender)?;
                }
            }
        }
        point.variety = self.variety(point)?;
        // It may hold a large pool, and a contender's threads.
        self.referee.runner_mut().restart();
        let lanes = self.rounds(point)?;
        let times = lane::times(point, &lanes);
        self.warn_of_the_clock(point, &times[..point.timed.len()]);
        for (place, (lane, rounds)) in lanes.iter().zip(times).enumerate() {
            let kept = lane.baseline.map(|it| self.own.baselines[it].file.clone());
            let row = self.row(point.index, lane.timed.contender);
            if let Some(executable) = kept {
                row.baseline = Some(BaselineRounds { executable, rounds });
                continue;
            }
            point.timed[place].pace = lane.pace;
            let series = Series::of(&rounds);
            if let Some((setup, ns)) = row.setup.as_mut().zip(series.setup_ns()) {
                setup.ns = ns;
            }
            // A start-up is a part of each call, though it was timed apart, and maybe under more load.
            if let Some(startup) = row.program.as_mut().and_then(|it| it.startup_ns.as_mut())
                && lane.timed.started == Some(Started::ForEachCase)
            {
                *startup = startup.min(series.ns());
            }
            row.rounds = rounds;
        }
        Ok(())
    }

    /// Says what the pool, which is loaded, holds. The outputs are the reference's, or the quickest contender's.
    fn add_preview(&mut self, point: &TimedPoint) -> Result<(), Stop> {
        let key = |it: &&TimedContender| {
            let time = it.call + it.setup;
            let is_first = self.problem.is_reference(it.contender) && time <= LONG_CALL;
            (!self.problem.is_real(it.contender), !is_first, time)
        };
        let quickest = point
            .timed
            .iter()
            .min_by_key(key)
            .map_or(0, |it| it.contender);
        let preview = self.referee.runner_mut().preview(quickest)?;
        let own = &mut self.own.points[point.index];
        (own.work, own.examples) = (preview.work, preview.examples);
        Ok(())
    }

    /// Warns of those whose calls the clock cannot resolve, where that leaves a gap undecided.
    fn warn_of_the_clock(&mut self, point: &TimedPoint, times: &[Rounds]) {
        let timings = standings(&Vec::from_iter(times.iter().map(Series::of)));
        let is_open = timings.iter().any(|it| it.standing == Standing::Undecided)
            && self.own.points[point.index].purpose == Purpose::Declared;
        for ((it, times), timing) in point.timed.iter().zip(times).zip(timings) {
            let error = times.uncertainty.map_or(1.0, |[_, most]| most);
            if is_open && error > FLOOR && timing.standing != Standing::Slower {
                let ns = (error - 1.0) * timing.ns;
                self.warn(Warning::BelowTheClock, it.contender, point.place(), ns);
            }
        }
    }

    /// Records a failure on `pool` at a point, and takes out whoever turns out to have failed.
    pub(super) fn record_at(
        &mut self,
        point: &TimedPoint,
        contender: usize,
        failure: Failure,
        pool: &[Case],
    ) -> Result<(), Stop> {
        let status = self.record(contender, failure, pool, &point.contenders())?;
        for other in point.contenders() {
            let status = match self.referee.verdict(other) {
                _ if other == contender && !status.0.is_timed() => status,
                verdict if verdict.is_failure() => (Status::Failed, None),
                _ => continue,
            };
            self.row(point.index, other).set_status(status);
            (self.timed_at(point.index).timed).retain(|it| it.contender != other);
        }
        Ok(())
    }

    /// The point with this index, with those that are timed there and have not failed since.
    pub(super) fn still_timed(&self, index: usize) -> Option<TimedPoint> {
        let mut point = self.own.timed.iter().find(|it| it.index == index)?.clone();
        (point.timed).retain(|it| self.referee.verdict(it.contender).passes());
        (!point.timed.is_empty()).then_some(point)
    }

    /// The same for a declared point.
    pub(super) fn ranked_at(&self, shape: usize, size: usize) -> Option<TimedPoint> {
        let point = self
            .own
            .timed
            .iter()
            .find(|it| it.place() == (shape, size))?;
        self.still_timed(point.index)
    }

    fn timed_at(&mut self, index: usize) -> &mut TimedPoint {
        (self.own.timed.iter_mut().find(|it| it.index == index)).expect("it is being timed")
    }
}
