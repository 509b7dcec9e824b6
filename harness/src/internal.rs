//! What the macros, the `bakeoff` command and this project's own tests need.
//!
//! Nothing here is covered by the promise of compatibility.

/// What a run found, as plain data.
pub mod results {
    pub use crate::results::*;
}
