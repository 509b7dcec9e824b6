//! Telling a contender that is stuck from one that is slow.
//!
//! Slowness is a ramp and a hang is a cliff. So look for the smallest input that passes a short time
//! limit, and give that input the whole limit: a slow contender then finishes, and a stuck one does not.

use std::time::{Duration, Instant};

use super::{Evidence, Inquest, Ruling, Terms, Trial};
use crate::check::Interrupted;
use crate::check::judge::Care;
use crate::problem::Source;

/// How long one round of shrinking may take. The two calls that use the whole limit come on top.
const SHRINK_TIME: Duration = Duration::from_secs(5);

/// The watchdog cannot see much less.
const SHORTEST_LIMIT: Duration = Duration::from_millis(25);

/// An input below this size is not large, so being slow on it is a failure.
const LARGE: usize = 8;

/// Up to this size the ramp may be exponential. Above it, it is at most cubic, give or take `SLACK`.
const EXPONENTIAL: usize = 64;
const SLACK: f64 = 4.0;

/// A call that is more than this many times under the limit is not on the ramp at all.
const STEEPEST: f64 = 200.0;

impl Inquest<'_> {
    pub(super) fn hang(&mut self, found: &Evidence) -> Result<Ruling, Interrupted> {
        let (limit, size) = (self.problem.limits.time, found.case.size);
        if let Source::Fixed { .. } = self.problem.shapes[found.case.shape].source {
            return Ok(with_advice(found));
        }
        let short = (limit / 100).max(SHORTEST_LIMIT).min(limit);
        let small = self.reduce_size(
            found.case.clone(),
            self.within(short),
            Instant::now() + SHRINK_TIME,
        )?;
        if let Trial::Passed(took) = self.trial(&small, self.within(limit / 6))?
            && self.explains(took, small.size, size)
        {
            return Ok(Ruling::Limit);
        }
        // The second round is for a contender that is slow, and also stuck on some larger input.
        for (case, short, is_last) in [(small, short, false), (found.case.clone(), limit / 4, true)]
        {
            let reduced = self.reduce(case, self.within(short), SHRINK_TIME)?;
            match self.trial(&reduced.case, self.strict())? {
                Trial::Failed(evidence) if evidence.finding.verdict.ran_out() => {
                    let evidence = reduced.noted_in(*evidence);
                    // A second round means that some smaller input was slow, and finished.
                    return Ok(if is_last {
                        with_advice(&evidence)
                    } else {
                        Ruling::Guilty(evidence.into())
                    });
                }
                Trial::Passed(took) if self.explains(took, reduced.case.size, size) => {
                    return Ok(Ruling::Limit);
                }
                Trial::Passed(took)
                    if is_last && took >= short && self.is_large(reduced.case.size) =>
                {
                    return Ok(Ruling::Limit);
                }
                _ => {}
            }
        }
        Ok(with_advice(found))
    }

    /// Whether a call that `took` so long at size `from` would pass the limit at size `to`.
    fn explains(&self, took: Duration, from: usize, to: usize) -> bool {
        let growth = if to <= EXPONENTIAL {
            STEEPEST
        } else {
            STEEPEST.min(SLACK * (to as f64 / from as f64).powi(3))
        };
        self.is_large(from)
            && from < to
            && took.as_secs_f64() * growth >= self.problem.limits.time.as_secs_f64()
    }

    /// A shape that ignores its size shrinks to the smallest, whatever made it slow.
    fn is_large(&self, size: usize) -> bool {
        size >= LARGE && size > self.problem.min_size
    }

    fn within(&self, call: Duration) -> Terms {
        let mut terms = Terms {
            care: Care::Glance,
            is_fresh: false,
            ..self.strict()
        };
        terms.allowance.call = call;
        terms
    }
}

fn with_advice(evidence: &Evidence) -> Ruling {
    let mut evidence = evidence.clone();
    let advice = "If it is only slow on this input, narrow the shape, keep the input from it with `max_size` or `accepts`, or raise `time_limit`.";
    evidence.finding.notes.push(advice.to_owned());
    Ruling::Guilty(evidence.into())
}
