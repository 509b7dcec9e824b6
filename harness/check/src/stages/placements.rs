//! Trying a case at many places in memory, under the strict allocator.

use std::slice;
use std::time::Duration;

use protocol::{Case, LINE, Placement, Stop};

use crate::check::Check;
use crate::origin::Origin;
use crate::strict::placed;
use crate::{cases, judge};

/// A case is tried at these many places whatever that takes, and at more for this long.
const LEAST_PLACES: usize = 3;
const TIME: Duration = Duration::from_millis(5);

/// A larger input is not tried at other places, and a replay gets so long for all of them.
const LARGEST: usize = 1 << 20;
const REPLAY_TIME: Duration = Duration::from_secs(2);

/// Tries a case that has passed at other places. Those are no new cases.
pub(crate) fn try_placements(check: &mut Check, case: &Case, origin: &Origin) -> Result<(), Stop> {
    if !check.is_strict || case.size > LARGEST || check.state.abandoned.contains(&case.shape) {
        return Ok(());
    }
    let (most, time) = match origin {
        Origin::Saved(_) | Origin::Replayed | Origin::Fuzzed => (usize::MAX, REPLAY_TIME),
        Origin::Generated | Origin::Large | Origin::Searched => (2 + LINE, TIME),
    };
    let mut participants = check.state.participants(case.shape, time * 20);
    let (start, mut cases) = (
        check.runner.now(),
        Placement::all().take(most).map(|it| placed(case, it)),
    );
    let mut some = Vec::from_iter(cases.by_ref().take(LEAST_PLACES));
    while !some.is_empty() && !participants.is_empty() {
        check.runner.set_limits(check.problem.limits);
        let (_, found) = judge::try_cases(&mut *check.runner, &some, [&participants, &[]], false)?;
        if let Some(first) = found.first() {
            cases::run_cases(
                check,
                slice::from_ref(&first.case),
                &mut participants,
                origin,
            )?;
            // Those that are left have yet to meet the rest.
            let place = some.iter().position(|it| *it == first.case);
            some.drain(..=place.unwrap_or(some.len() - 1));
        } else {
            some.clear();
        }
        if some.is_empty() && check.runner.now() - start < time {
            some.extend(cases.by_ref().take(16));
        }
    }
    Ok(())
}
