//! Telling a contender that is stuck from one that is slow.
//!
//! A slow contender's time grows with the size, and a stuck one's jumps. So look for the smallest
//! input that passes a short time limit, and give that input the whole limit: a slow contender then
//! finishes, and a stuck one does not.
//!
//! At a measured point, a contender with times at two smaller sizes, the larger above 64, is stuck
//! once it passes their trend by another power of the size, and at least fourfold.

use std::ops::Range;
use std::time::Duration;

use protocol::{Description, Stop};

use super::{Minimizer, Trial};
use crate::counterexample::Counterexample;

/// How long one round of shrinking may take. The two calls that use the whole limit come on top.
const SHRINK_TIME: Duration = Duration::from_secs(5);

/// The watchdog cannot see much less.
const SHORTEST_LIMIT: Duration = Duration::from_millis(25);

/// An input below this size is not large, so being slow on it is a failure.
const LARGE: usize = 8;

/// Up to this size the growth may be exponential. Above it, it is at most cubic, give or take `SLACK`.
const EXPONENTIAL: usize = 64;
const SLACK: f64 = 4.0;

/// A call that is more than this many times under the limit explains no timeout.
const STEEPEST: f64 = 200.0;

/// A call is waited for up to so many times the limit, to see whether it keeps to a trend.
const LONGEST_WAIT: f64 = 8.0;

const ADVICE: &str = "If it is only slow on this input, narrow the shape, keep the input from it with `max_size` or `accepts`, or raise `time_limit`.";
const ADVICE_WITH_FLAGS: &str = "If it is only slow on this input, raise `--time-limit`.";

impl Minimizer<'_> {
    /// Shrinks a timeout, unless the contender's own smaller sizes explain it.
    pub(super) fn timeout(
        &mut self,
        found: &Counterexample,
    ) -> Result<Option<Counterexample>, Stop> {
        let (problem, limit) = (self.problem, self.problem.limits.time);
        let (shape, short) = (
            &problem.shapes[found.case.shape],
            (limit / 100).max(SHORTEST_LIMIT),
        );
        let advice = problem.advice(ADVICE, ADVICE_WITH_FLAGS);
        if shape.is_fixed() {
            let shrunk = shape
                .file()
                .map(|_| self.shrink_and_confirm(found, self.within(short)));
            return Ok(shrunk
                .transpose()?
                .flatten()
                .or(Some(found.clone().with_note(advice))));
        }
        let explains = |took, size| explains_timeout(problem, took, size..found.case.size, limit);
        let (mut small, deadline) = (found.case.clone(), self.runner.now() + SHRINK_TIME);
        self.reduce_size(&mut small, self.within(short), deadline)?;
        if let Trial::Passed(took) = self.trial(&small, self.within(limit / 6))?
            && explains(took, small.size)
        {
            return Ok(None);
        }
        // The second round is for a contender that is slow, and also stuck on some larger input.
        for (case, short, is_last) in [(small, short, false), (found.case.clone(), limit / 4, true)]
        {
            let (case, note) = self.reduce(case, self.within(short), SHRINK_TIME)?;
            match self.trial(&case, self.strict())? {
                Trial::Failed(mut shrunk) if shrunk.failure.verdict.ran_out() => {
                    // A second round means that some smaller input was slow, and finished.
                    shrunk
                        .notes
                        .extend(note.into_iter().chain(is_last.then(|| advice.to_owned())));
                    return Ok(Some(*shrunk));
                }
                Trial::Passed(took)
                    if explains(took, case.size)
                        || (is_last && took >= short && is_large(problem, case.size)) =>
                {
                    return Ok(None);
                }
                _ => {}
            }
        }
        Ok(Some(found.clone().with_note(advice)))
    }
}

/// Whether a call that `took` so long at the first of `sizes` would pass `limit` at their end.
pub(crate) fn explains_timeout(
    problem: &Description,
    took: Duration,
    sizes: Range<usize>,
    limit: Duration,
) -> bool {
    let (from, to) = (sizes.start, sizes.end);
    let growth = match to <= EXPONENTIAL {
        true => STEEPEST,
        false => STEEPEST.min(SLACK * (to as f64 / from as f64).powi(3)),
    };
    is_large(problem, from) && from < to && took.as_secs_f64() * growth >= limit.as_secs_f64()
}

/// The most that a call at `size` takes if its growth through the two times `below` gains at most one
/// more power of the size. There is none where it may be exponential, or if that is far past `limit`.
pub(crate) fn longest_by_trend(
    below: [(usize, Duration); 2],
    size: usize,
    limit: Duration,
) -> Option<Duration> {
    let [(small, early), (large, late)] =
        below.map(|(size, took)| (size as f64, took.as_secs_f64()));
    let (slope, further) = (
        (late / early).log(large / small).max(1.0),
        size as f64 / large,
    );
    let longest = late * further.powf(slope) * further.max(SLACK);
    let is_near = large > EXPONENTIAL as f64 && longest <= LONGEST_WAIT * limit.as_secs_f64();
    is_near
        .then(|| Duration::try_from_secs_f64(longest).ok())
        .flatten()
}

/// A shape that ignores its size shrinks to the smallest, whatever made it slow.
fn is_large(problem: &Description, size: usize) -> bool {
    size >= LARGE && size > problem.min_size
}
