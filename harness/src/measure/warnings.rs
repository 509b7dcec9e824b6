//! Reasons why a point's figures may mislead.

use super::Meter;
use crate::analysis::figure;

/// Each is given once for a contender, at the first point that shows it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Warning {
    Leak,
    SlowOrStuck,
    SharedState,
    TimedDrop,
    BelowTheClock,
    /// It is quicker on inputs that it has met, and there were others to time it on.
    Cache,
    /// The same, on the only input of a point.
    CacheOfOne,
    /// The same, with no other input to tell a cache from a table that is built once.
    SlowFirstCall,
    RemembersInItsState,
    /// It leads a rival that meets more inputs, by no more than a branch predictor can give.
    FewStates,
}

impl Meter {
    /// `amount` is the figure that its sentence has, if it has one: bytes, nanoseconds or a factor.
    pub(super) fn warn(
        &mut self,
        warning: Warning,
        contender: usize,
        place: (usize, usize),
        amount: f64,
    ) {
        if !self.warned.insert((warning, contender)) {
            return;
        }
        let (name, place) = (
            &self.problem.contenders[contender].name,
            self.label(place.0, place.1),
        );
        let (bytes, time, factor) = (
            figure::bytes(amount),
            figure::time(amount),
            figure::factor(amount),
        );
        let what = match warning {
            Warning::Leak => format!(
                "seems to leak: each call that was watched left about {bytes} more on the heap. Its time includes no freeing of that."
            ),
            Warning::SlowOrStuck => "did not finish, and the budget left no time to tell whether it is slow or stuck. Run without `--budget`.".to_owned(),
            Warning::SharedState => "shares state between its calls, so that preparing one changes another. Every contender was therefore timed one call at a time, which is less exact. Have `prepare` return a buffer of its own.".to_owned(),
            Warning::TimedDrop => format!(
                "seems to drop much of its prepared value on the clock, which takes about {time} of its call. Gaps that this could explain are undecided. Use `time_mut`, or return all of the value from `time`."
            ),
            Warning::BelowTheClock => format!(
                "is too near the clock's resolution to be ranked: its calls are timed a few at a time, to within {time}. Make `prepare` lighter, or do a batch of work in each call."
            ),
            Warning::Cache => format!(
                "is at least {factor} as fast on inputs that it has met before, as if it remembers them in a cache. Wherever that showed, every contender was timed on inputs that it had not met."
            ),
            Warning::CacheOfOne => format!(
                "is at least {factor} as fast once it has met the input, as if it remembers it in a cache. Gaps that this could explain are undecided. Measure a shape that draws many inputs."
            ),
            Warning::RemembersInItsState => format!(
                "is {factor} as fast after its first call with a state, as if that remembers the answer. It is ranked by the later calls, and the first counts as set-up."
            ),
            Warning::FewStates => format!(
                "leads the quickest rival that has no set-up by {factor}, but was timed on fewer inputs, whose branches the processor may have learnt. Give each input more work, such as more queries."
            ),
            Warning::SlowFirstCall => format!(
                "is at least {factor} as fast after its first call, and is ranked by the later ones. It may build a table once, or remember its one input in a cache. Add a `shape`, so that these can be told apart."
            ),
        };
        self.check.warn(format!("On {place}, `{name}` {what}"));
    }
}
