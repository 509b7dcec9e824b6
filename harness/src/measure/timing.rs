//! Timing a point: its rounds, then a look at whatever could have made them mislead.

use std::collections::BTreeMap;
use std::time::Duration;

use super::rounds::{Samples, typical};
use super::{Meter, TimedContender, TimedPoint, Warning};
use crate::analysis::{Series, Standing, Timing, standings};
use crate::problem::{Case, Started};
use crate::results::{Purpose, Row, Status, Verdict};
use crate::run::{Failure, Mode, Party, Stop, catch};

/// An error of the clock's below this share of a time is left to count as noise.
const LEAST_ERROR: f64 = 0.01;

/// A time is taken to be at least this share of what was measured, so that ratios stay finite.
const LEAST_SHARE: f64 = 0.001;

/// A branch predictor learns calls that take this long in all, and gains up to this factor by it.
const LEARNABLE_NS: f64 = 200_000.0;
const MOST_LEARNT: f64 = 5.0;

/// The reference gives the outputs that are shown, unless its call takes longer.
const LONGEST_SHOWN_CALL: Duration = Duration::from_millis(20);

/// By contender, the least and the most that its true time may be, as factors.
pub(super) type Uncertainties = BTreeMap<usize, [f64; 2]>;

impl Meter {
    /// Gives the rows of the point with this index their samples. Whoever fails is taken out, and
    /// the others start again, without what it left behind.
    pub(super) fn time(&mut self, index: usize) -> Result<(), Stop> {
        while let Some(mut point) = self.still_timed(index) {
            let shares = |it: &usize| self.warned.contains(&(Warning::SharedState, *it));
            if point.contenders().iter().any(shares) {
                point.mode = Mode::Singly;
            }
            let failure = match catch(self.take_times(&mut point))? {
                Ok(true) => {
                    *self.timed_at(index) = point;
                    break;
                }
                Ok(false) => continue,
                Err(failure) => failure,
            };
            let Party::Contender(contender) = failure.party else {
                return Err(failure.into());
            };
            let pool = self.loaded.clone();
            let is_explained = self.blocks_explain(&point, contender, &failure);
            // Even if the run has been stopped, so that no failure is lost.
            if !matches!(is_explained, Ok(true)) {
                self.record_at(&point, contender, failure, &pool)?;
            }
            is_explained?;
        }
        Ok(())
    }

    /// Times a declared point once more, in place of the times that it has.
    pub fn time_again(&mut self, shape: usize, size: usize) -> Result<(), Stop> {
        let Some(point) = self.ranked_at(shape, size) else {
            return Ok(());
        };
        let outcome = catch(self.time(point.index));
        self.check.runner.restart();
        if let Err(failure) = outcome? {
            (self.check).record_measuring_fault(&failure, &self.label(shape, size));
        }
        Ok(())
    }

    /// Says whether the times stand. If not, they have to be taken one call at a time.
    fn take_times(&mut self, point: &mut TimedPoint) -> Result<bool, Stop> {
        let mut samples = self.rounds(point)?;
        let later = self.call_at_length(point, &samples)?;
        self.add_preview(point)?;
        let Some(mut uncertainties) = self.examine_stages(point, &samples)? else {
            return Ok(false);
        };
        self.examine_caches(point, &later, &mut samples, &mut uncertainties)?;
        let looks = self.looks(point);
        for (&contender, samples) in &samples {
            let row = self.row(point.index, contender);
            row.samples = samples.iter().map(|sample| sample.ns).collect();
            row.uncertainty = None;
            // One with fewer was stopped by its time, whatever the rounds showed.
            row.looks = (looks.len() > 1 && samples.len() >= looks[0]).then_some(looks.len() as u8);
        }
        self.cap_startups(point);
        self.add_clock_errors(point, &samples);
        self.warn_of_few_states(point, &samples);
        for (contender, factors) in uncertainties {
            self.row(point.index, contender).widen(factors);
        }
        Ok(true)
    }

    /// A start-up is a part of each call, though it was timed apart, and maybe under more load.
    fn cap_startups(&mut self, point: &TimedPoint) {
        if !self.problem.has_programs() {
            return;
        }
        for (it, timing) in point.timed.iter().zip(self.timings(point)) {
            let program = self.row(point.index, it.contender).program.as_mut();
            if let Some(startup) = program.and_then(|it| it.startup_ns.as_mut())
                && it.started == Some(Started::ForEachCase)
            {
                *startup = startup.min(timing.ns);
            }
        }
    }

    fn warn_of_few_states(&mut self, point: &TimedPoint, samples: &Samples) {
        let quickest = |has_setup: bool| {
            let some = point
                .timed
                .iter()
                .filter(|it| it.setup.is_zero() != has_setup);
            some.map(|it| (typical(&samples[&it.contender], |it| it.ns), it.contender))
                .min_by(|a, b| a.0.total_cmp(&b.0))
        };
        if let (Some((own, contender)), Some((rival, _))) = (quickest(true), quickest(false))
            && point.most_states < point.pool.len()
            && own * (point.most_states as f64) < LEARNABLE_NS
            && (1.1..MOST_LEARNT).contains(&(rival / own))
        {
            self.warn(Warning::FewStates, contender, point.place(), rival / own);
        }
    }

    /// Says what the pool, which is loaded, holds. The outputs are the reference's, or the quickest contender's.
    fn add_preview(&mut self, point: &TimedPoint) -> Result<(), Stop> {
        let key = |it: &&TimedContender| {
            let time = it.call + it.setup;
            let is_first = self.problem.is_reference(it.contender) && time <= LONGEST_SHOWN_CALL;
            (!self.problem.is_real(it.contender), !is_first, time)
        };
        let quickest = point
            .timed
            .iter()
            .min_by_key(key)
            .expect("somebody is timed");
        let preview = self.check.runner.preview(quickest.contender)?;
        let own = &mut self.points[point.index];
        (own.work, own.examples) = (preview.work, preview.examples);
        Ok(())
    }

    /// Widens the times that the clock could not resolve, and warns if that leaves a gap undecided.
    fn add_clock_errors(&mut self, point: &TimedPoint, samples: &Samples) {
        let (before, mut errors) = (self.standings(point), Vec::new());
        for (&contender, samples) in samples {
            let error = typical(samples, |it| it.error_ns);
            let share = error / typical(samples, |it| it.ns);
            if share > LEAST_ERROR {
                self.row(point.index, contender)
                    .widen([1.0 - share, 1.0 + share]);
            }
            errors.push((contender, error, share));
        }
        let after = self.standings(point);
        let Some(best) = after.iter().position(|&it| it == Standing::Best) else {
            return;
        };
        for place in (0..after.len()).filter(|&it| after[it] == Standing::Undecided) {
            let pair = [errors[best], errors[place]];
            let (contender, error, share) = pair[usize::from(pair[1].2 > pair[0].2)];
            let is_the_cause = before[place] != Standing::Undecided || share > 10.0 * LEAST_ERROR;
            if is_the_cause && self.points[point.index].purpose == Purpose::Declared {
                self.warn(Warning::BelowTheClock, contender, point.place(), error);
            }
        }
    }

    fn standings(&mut self, point: &TimedPoint) -> Vec<Standing> {
        self.timings(point).iter().map(|it| it.standing).collect()
    }

    /// In the order of the point's contenders.
    fn timings(&mut self, point: &TimedPoint) -> Vec<Timing> {
        let row = |contender| self.row(point.index, contender).clone();
        let rows: Vec<_> = point.contenders().into_iter().map(row).collect();
        let series: Vec<_> = rows.iter().map(Series::of).collect();
        standings(&series)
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
            let status = match self.check.verdict(other) {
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
        let mut point = self.timed.iter().find(|it| it.index == index)?.clone();
        (point.timed).retain(|it| self.check.verdict(it.contender) == Verdict::Agrees);
        (!point.timed.is_empty()).then_some(point)
    }

    /// The same for a declared point.
    pub(super) fn ranked_at(&self, shape: usize, size: usize) -> Option<TimedPoint> {
        self.still_timed(
            self.timed
                .iter()
                .find(|it| it.place() == (shape, size))?
                .index,
        )
    }

    fn timed_at(&mut self, index: usize) -> &mut TimedPoint {
        (self.timed.iter_mut().find(|it| it.index == index)).expect("it is being timed")
    }
}

impl TimedPoint {
    /// Its shape and size.
    pub(super) fn place(&self) -> (usize, usize) {
        (self.pool[0].shape, self.pool[0].size)
    }
}

impl Row {
    fn widen(&mut self, [least, most]: [f64; 2]) {
        let [low, high] = self.uncertainty.unwrap_or([1.0; 2]);
        self.uncertainty = Some([(low * least).max(LEAST_SHARE), high * most]);
    }
}
