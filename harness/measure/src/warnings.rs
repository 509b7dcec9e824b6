//! Reasons why a point's figures may mislead.

use wording::figure;

use super::{Meter, Warning};

impl Meter<'_> {
    /// `amount` is the figure that its sentence has, if it has one: bytes or nanoseconds.
    pub(super) fn warn(
        &mut self,
        warning: Warning,
        contender: usize,
        place: (usize, usize),
        amount: f64,
    ) {
        if !self.own.warned.insert((warning, contender)) {
            return;
        }
        let (name, place) = (
            &self.problem.contenders[contender].name,
            self.label(place.0, place.1),
        );
        let (bytes, time) = (figure::bytes(amount), figure::time(amount));
        let what = match warning {
            Warning::Leak => format!(
                "seems to leak: each call that was watched left about {bytes} more on the heap. Its time includes no freeing of that."
            ),
            Warning::SlowOrStuck => "did not finish, and the budget left no time to tell whether it is slow or stuck. Run without `--budget`.".to_owned(),
            Warning::SharedState => "shares state between its calls, so that preparing one changes another. Every contender was therefore timed one call at a time, which is less exact. Have `prepare` return a buffer of its own.".to_owned(),
            Warning::BelowTheClock => format!(
                "is too near the clock's resolution to be ranked: its calls are timed a few at a time, to within {time}. Do a batch of work in each call, or make the input or `prepare` lighter."
            ),
        };
        self.referee.warn(format!("On {place}, `{name}` {what}"));
    }
}
