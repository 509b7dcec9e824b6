//! Finding who changes an input, through a `Cell`, a clone that shares its contents, or the like.
//!
//! - On a sample of the cases, the first 4 KiB of the input's `Debug` text is compared before and
//!   after the calls.
//! - On every wrong answer or panic, and the last case of each band, the first 16 MiB are. A small
//!   input of the outputs' type is also compared with a second copy.
//! - On a few of the smallest cases, one of each band, each fixed input and each measured size
//!   above the checked ones, the contenders have to agree when each gets an input that is made
//!   anew.
//!
//! Fuzzing looks only after a failure.

use protocol::{Case, Failure, Party, Runner, Stop, Verdict};

/// The fault, if `callers` change the input of `case`. It may be known already that it `has_changed`.
pub(super) fn find(
    runner: &mut dyn Runner,
    case: &Case,
    callers: impl Iterator<Item = usize>,
    has_changed: bool,
) -> Result<Option<Failure>, Stop> {
    let fault = |party, what| Failure::new(party, Verdict::WrongAnswer, what);
    if runner.load(case, 0)?.is_some() {
        runner.watch_whole_input(case)?;
        let fresh = runner.input_hash()?;
        // A `Debug` that differs from call to call shows nothing.
        let is_steady = fresh == runner.input_hash()?;
        for contender in callers.filter(|_| is_steady) {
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
