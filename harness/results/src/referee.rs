//! What measuring asks of whoever judges the contenders. A failure that it meets is handed over as a value.

use std::ops::Range;
use std::time::Duration;

use protocol::{Case, Failure, Runner, Stop, Verdict};

use crate::{MaxError, Status, Worst};

pub trait Referee {
    /// The one that it judges through.
    fn runner(&self) -> &dyn Runner;

    fn runner_mut(&mut self) -> &mut dyn Runner;

    fn verdict(&self, contender: usize) -> Verdict;

    /// Whether it has failed anywhere, as a twin may have and still be timed.
    fn has_failed(&self, contender: usize) -> bool;

    /// Whether the check found that on inputs like the measured ones, as a drawn shape's are not.
    fn is_known_too_slow(&self, contender: usize, shape: usize, size: usize) -> bool;

    fn set_worst(&mut self, contender: usize, worst: Worst);

    /// Judges `contenders` on `cases`, which are of one shape and size. For each: its status there,
    /// and what it ran out of.
    fn verify(
        &mut self,
        cases: &[Case],
        contenders: &[usize],
    ) -> Result<Vec<(Status, Option<Verdict>)>, Stop>;

    /// A contender's largest errors on the cases that were verified last.
    fn verified_error(&self, contender: usize) -> Option<MaxError>;

    /// Records what a contender did while it was measured on one of `suspects`, and gives its status
    /// there. `rivals` are those that it can be compared with. If it keeps its status, the wrong
    /// output turned out to be a rival's, or the failure was the limit's, and it can be called again.
    fn record_measured(
        &mut self,
        contender: usize,
        failure: Failure,
        suspects: &[Case],
        rivals: &[usize],
    ) -> Result<(Status, Option<Verdict>), Stop>;

    /// Whether a call that `took` so long at the first of `sizes` accounts for one that passes `limit`
    /// at their end.
    fn explains_timeout(&self, took: Duration, sizes: Range<usize>, limit: Duration) -> bool;

    /// How long a call at `size` may take before the trend of two smaller sizes cannot explain it,
    /// if that is worth waiting for.
    fn longest_by_trend(&self, below: [(usize, Duration); 2], size: usize) -> Option<Duration>;

    /// Records a timeout that is past [`longest_by_trend`](Self::longest_by_trend).
    fn record_stuck(&mut self, failure: Failure, case: &Case) -> Result<(), Stop>;

    /// Records that code other than a contender's failed while `place` was measured.
    fn record_measuring_fault(&mut self, failure: &Failure, place: &str);

    /// Adds a reason to doubt a green result, once.
    fn warn(&mut self, warning: String);
}
