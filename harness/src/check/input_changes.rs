//! Finding who changes an input, through a `Cell` or the like.

use crate::problem::Case;
use crate::results::Verdict;
use crate::run::{Failure, Party, Runner, Stop};

/// The fault, if `callers` have changed the input of `case` that is loaded. It may be known already
/// that it `has_changed`.
pub(super) fn find(
    runner: &mut dyn Runner,
    case: &Case,
    callers: impl Iterator<Item = usize>,
    has_changed: bool,
) -> Result<Option<Failure>, Stop> {
    let fault = |party, what| Failure::new(party, Verdict::WrongAnswer, what);
    let used = runner.input_hash()?;
    if runner.load(case, 0)?.is_some() {
        let fresh = runner.input_hash()?;
        // A `Debug` that differs from call to call shows nothing.
        let differs = fresh != used && fresh == runner.input_hash()?;
        for contender in callers.filter(|_| differs) {
            runner.call(contender)?;
            runner.drop_outputs(0)?;
            if runner.input_hash()? != fresh {
                return Ok(Some(fault(
                    Party::InputChanger(contender),
                    "changed its input",
                )));
            }
        }
    }
    // No new input could be had to find out who does it.
    Ok(has_changed.then(|| {
        fault(
            Party::Generator,
            "gave an input that a contender then changed",
        )
    }))
}
