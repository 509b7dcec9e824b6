//! What the macros, the `bakeoff` command and this project's own tests need.
//!
//! Nothing here is covered by the promise of compatibility.

/// What a run found, as plain data.
pub mod results {
    pub use crate::results::*;
}

/// Conclusions drawn from results.
#[cfg(feature = "report")]
pub mod analysis {
    pub use crate::analysis::{
        Bisection, Conclusions, DEFAULT_FAIL_ABOVE, Gate, Pace, Ratio, Standing, Timing, analyse,
        median, merge, next_bisection, parse_percent, rounds_needed, standings,
    };
}

/// Reading results and writing reports.
#[cfg(feature = "report")]
pub mod report {
    pub use crate::report::*;
}
