//! Calls whose outputs are judged, made one after another as timed ones are.
//!
//! A timed call drops its output at once. So these are what shows a contender that is wrong only now
//! and then, or on an input that it has met, and stages that share a buffer.

use std::time::Duration;

use protocol::{Party, Repeat, Started, Stop, catch};

use super::{Meter, TimedContender, TimedPoint, Warning};

/// A contender is called for so long in one process, which for a short call is over 100,000 times.
const RUN: Duration = Duration::from_millis(10);

impl Meter<'_> {
    /// Whether a contender is right one call at a time, and wrong where several are prepared together.
    pub(super) fn shares_a_buffer(
        &mut self,
        point: &TimedPoint,
        it: TimedContender,
    ) -> Result<bool, Stop> {
        let is_staged = self.problem.contenders[it.contender].is_staged;
        if !is_staged || !it.has_prepare || it.call > RUN {
            return Ok(false);
        }
        let few = |calls, block, only_prepared| Repeat {
            calls,
            only_prepared,
            ..Repeat::new(it.contender, Duration::MAX, block)
        };
        self.load(point)?;
        let runner = &mut self.referee.runner_mut();
        runner.repeat(few(7, 1, 0))?;
        // Only a block's last call can be finished. To see its first, the others are left unmade.
        let together = (runner.repeat(few(7, 4, 0))).and_then(|_| runner.repeat(few(2, 1, 1)));
        match catch(together)? {
            Ok(_) => Ok(false),
            Err(failure) if failure.party != Party::Contender(it.contender) => Err(failure.into()),
            Err(_) => {
                self.warn(Warning::SharedState, it.contender, point.place(), 0.0);
                Ok(true)
            }
        }
    }

    /// It leaves the point's pool loaded.
    pub(super) fn call_at_length(&mut self, point: &TimedPoint) -> Result<(), Stop> {
        self.load(point)?;
        let time = RUN.min(point.time_each() / 8);
        let is_affordable =
            |it: &&TimedContender| it.call < time && it.started != Some(Started::ForEachCase);
        for it in point.timed.iter().filter(is_affordable) {
            let many = point.repeat(it.contender, time);
            // The second meets the first inputs again, and has every output of a staged contender.
            for repeat in [many, Repeat::new(it.contender, time / 4, 1)] {
                if self.referee.runner_mut().repeat(repeat)?.has_kept_memory {
                    self.load(point)?;
                }
            }
        }
        Ok(())
    }
}
