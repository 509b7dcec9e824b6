//! Noticing that an input was changed through a `Cell` or the like.

use std::fmt::{self, Write};

use super::judge::{Care, Finding, Judge};
use super::judging::{Judging, Seat};
use crate::problem::{Case, Value};
use crate::results::Verdict;
use crate::worker::{Beacon, Party};

/// Printing stops here, so that it is cheap, and ends even if the input is cyclic.
const LONGEST: usize = 4 << 10;

/// The start of an input's `Debug` text.
#[derive(Default, PartialEq)]
pub(super) struct Imprint(Vec<u8>);

impl Imprint {
    /// An input whose `Debug` panics has an empty one. That is a fault only where it has to be shown.
    pub fn of(input: &Value, beacon: &Beacon) -> Self {
        let print = || {
            let mut imprint = Self::default();
            // The error says that it is long enough.
            let _ = write!(imprint, "{input:?}");
            imprint
        };
        beacon.guard(Party::Describer, print).unwrap_or_default()
    }
}

impl Write for Imprint {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = LONGEST - self.0.len();
        self.0.extend(&text.as_bytes()[..text.len().min(room)]);
        (text.len() < room).then_some(()).ok_or(fmt::Error)
    }
}

impl Judging {
    /// The fault, if the calls changed `input`. Either imprint may not have been taken.
    ///
    /// It drops `input`, so that a case never holds two at once.
    pub(super) fn meddling(
        &self,
        case: &Case,
        seats: &[Seat],
        input: Value,
        before: Option<Imprint>,
        after: Option<Imprint>,
        beacon: &Beacon,
    ) -> Option<Finding> {
        let after = after.filter(|after| before.as_ref() != Some(after))?;
        let has_changed = before.is_some() && after == Imprint::of(&input, beacon);
        drop(input);
        self.find_meddler(case, seats, &after, beacon)
            .or_else(|| has_changed.then(shared_input_changed))
    }

    /// Finds who changes the input of `case`, if a new one differs from how the calls `left` it.
    fn find_meddler(
        &self,
        case: &Case,
        seats: &[Seat],
        left: &Imprint,
        beacon: &Beacon,
    ) -> Option<Finding> {
        let (input, _) = self.input(case, beacon).ok()??;
        let fresh = Imprint::of(&input, beacon);
        // A `Debug` that differs from call to call shows nothing.
        if fresh == *left || fresh != Imprint::of(&input, beacon) {
            return None;
        }
        let judge = Judge {
            problem: &self.problem,
            beacon,
            input: &input,
            care: Care::Glance,
        };
        let mut callers = seats.iter().filter(|seat| self.fits(seat, case.size));
        let meddler = callers.find(|seat| {
            judge.answer(seat.contender);
            Imprint::of(&input, beacon) != fresh
        })?;
        Some(Finding::new(
            Party::Meddler(meddler.contender),
            Verdict::WrongAnswer,
            "changed its input",
        ))
    }
}

/// The fault where the input changed, and no new one can be had to find out who does that.
fn shared_input_changed() -> Finding {
    let what = "gave an input that a contender then changed";
    Finding::new(Party::Generator, Verdict::WrongAnswer, what)
}
