//! Noticing that an input was changed through a `Cell` or the like.

use std::fmt::{self, Write};

use crate::problem::Value;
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
