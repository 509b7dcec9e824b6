//! What can go wrong with a contender whose stages the user wrote: outputs that were never finished,
//! state that its calls share, and a drop on the clock.
//!
//! `finish` can be called once a block, so the rounds judge only a block's last output. State is
//! shared if the first call of a prepared block gives another output than it does alone, or fails
//! only in blocks, or is slower alone. A drop is not seen if what `time` returns takes as long to
//! drop, and work that frees much of the prepared value, as `retain` may, looks like one.

use std::time::Duration;

use super::rounds::{Samples, typical};
use super::timing::Uncertainties;
use super::{Meter, TimedContender, TimedPoint, Warning};
use crate::analysis::median;
use crate::draw::derive_seed;
use crate::run::{Failure, Mode, Party, Stop, Turn, catch};

/// How long a contender is called one call at a time, so that every output is judged.
const SINGLY: Duration = Duration::from_millis(30);

/// Shared state has to show in a block of at most so many calls.
const FEW_CALLS: usize = 64;

/// A call that takes this many nanoseconds is a block by itself.
const LONG_CALL_NS: f64 = 100_000.0;

/// A call alone may take this much longer than in a block, where it overlaps with the next.
const OVERLAP_NS: f64 = 100.0;
const OVERLAP: f64 = 1.5;

/// A drop counts from this many nanoseconds, and from this share of the call.
const LEAST_DROP_NS: f64 = 100.0;
const LEAST_DROP_SHARE: f64 = 0.25;

/// A drop that is timed apart may take this much less than it does in the call.
const DROP_MARGIN: f64 = 1.25;

/// What a time suggests has to show so many times.
const TRIES: u64 = 5;

impl Meter {
    /// Follows the rounds. It gives nothing if they have to be repeated one call at a time.
    pub(super) fn examine_stages(
        &mut self,
        point: &TimedPoint,
        samples: &Samples,
    ) -> Result<Option<Uncertainties>, Stop> {
        let mut uncertainties = Uncertainties::new();
        for &it in &point.timed {
            if !self.problem.contenders[it.contender].is_staged {
                continue;
            }
            let ns = typical(&samples[&it.contender], |it| it.ns);
            if point.mode == Mode::Blocks && ns < LONG_CALL_NS && self.gains_by_blocks(point, it)? {
                self.warn(Warning::SharedState, it.contender, point.place(), 0.0);
                return Ok(None);
            }
            if let Some(share) = self.share_of_drop(point, it, ns)? {
                self.warn(
                    Warning::TimedDrop,
                    it.contender,
                    point.place(),
                    share.min(1.0) * ns,
                );
                uncertainties.insert(it.contender, [1.0 - DROP_MARGIN * share, 1.0]);
            }
        }
        Ok(Some(uncertainties))
    }

    /// Whether a failure shows only where several calls are prepared together. If so, it warns.
    pub(super) fn blocks_explain(
        &mut self,
        point: &TimedPoint,
        contender: usize,
        failure: &Failure,
    ) -> Result<bool, Stop> {
        let it = point.timed.iter().find(|it| it.contender == contender);
        let is_staged = self.problem.contenders[contender].is_staged;
        let Some(&it) = it.filter(|_| is_staged && point.mode == Mode::Blocks) else {
            return Ok(false);
        };
        // So few calls, and more of them alone, that it cannot be their number that makes it fail.
        let start = failure.inputs.start % point.pool.len();
        let end = start + (SINGLY.div_duration_f64(it.call) as usize).clamp(2, FEW_CALLS);
        let [singly, together] = [true, false].map(|is_singly| {
            it.turn(
                Mode::Pass {
                    start,
                    end,
                    is_singly,
                },
                0,
            )
        });
        let first = Turn {
            warm_up: Duration::ZERO,
            sample: Duration::ZERO,
            ..it.turn(Mode::FirstOfBlock, 0)
        };
        self.load_point(point, 0)?;
        if catch(self.round(point, &[singly; 4]))?.is_err() {
            return Ok(false);
        }
        self.load_point(point, 0)?;
        let again = catch(self.round(point, &[singly, together, first, first, first, first]))?;
        let is_explained = again.is_err_and(|again| again.party == Party::Contender(contender));
        if is_explained {
            self.warn(Warning::SharedState, contender, point.place(), 0.0);
        }
        Ok(is_explained)
    }

    /// Whether its calls are far quicker in a block than alone. Shared state that shows in an
    /// output is a failure here.
    fn gains_by_blocks(&mut self, point: &TimedPoint, it: TimedContender) -> Result<bool, Stop> {
        for round in 0..TRIES {
            let offset = derive_seed(self.seed, round);
            let mut turns = vec![it.turn(Mode::Singly, offset), it.turn(Mode::Blocks, offset)];
            if round == 0 {
                turns[0].sample = SINGLY.min(point.effort.time_each(point.timed.len()) / 4);
                turns.push(it.turn(Mode::FirstOfBlock, offset));
            }
            let samples = self.round(point, &turns)?;
            // Without a `prepare`, a block makes its calls just as a loop would.
            if !it.has_prepare || samples[0].ns - OVERLAP_NS <= OVERLAP * samples[1].ns {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The share of its call that goes to dropping the prepared value, if that is much. What the
    /// call returns may hold that value, so the time to drop that is taken off.
    fn share_of_drop(
        &mut self,
        point: &TimedPoint,
        it: TimedContender,
        ns: f64,
    ) -> Result<Option<f64>, Stop> {
        let counts = |drop: f64, call: f64| drop >= LEAST_DROP_NS.max(LEAST_DROP_SHARE * call);
        if !it.has_prepare
            || !counts(
                self.round(point, &[it.turn(Mode::PreparedDrop, 0)])?[0].ns,
                ns / 2.0,
            )
        {
            return Ok(None);
        }
        let mut shares = Vec::new();
        for round in 0..TRIES {
            let modes = [point.mode, Mode::PreparedDrop, Mode::ResultDrop];
            let turns = modes.map(|mode| it.turn(mode, derive_seed(self.seed, round)));
            let samples = self.round(point, &turns)?;
            let (call, drop) = (samples[0].ns, samples[1].ns - samples[2].ns);
            // Two long drops differ by chance, and a call far shorter than the drop has kept the value.
            let is_timed = counts(drop, call.max(samples[1].ns)) && drop < 4.0 * call;
            shares.push(if is_timed { drop / call } else { 0.0 });
            if shares.iter().filter(|&&share| share == 0.0).count() as u64 > TRIES / 2 {
                return Ok(None);
            }
        }
        Ok(Some(median(&shares)))
    }
}
