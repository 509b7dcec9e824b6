//! Where cases come from, which a failure's report names.

use std::path::PathBuf;

pub(crate) enum Origin {
    /// Their recipes say.
    Generated,
    /// The same, at sizes above those that were searched.
    Large,
    Saved(PathBuf),
    Replayed,
    Fuzzed,
    /// The search by coverage.
    Searched,
}
