//! What a check let pass.

use serde::{Deserialize, Serialize};

/// A known difference, as one contender showed it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Allowed {
    /// The name of its `allow`.
    pub name: String,
    /// How many cases it covered.
    pub cases: u64,
    /// A small one of them.
    pub example: Option<AllowedExample>,
}

/// A case that an `allow` covered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AllowedExample {
    /// Its `Debug` text.
    pub input: String,
    /// The expected output, cut down to the first difference.
    pub expected: String,
    /// The contender's, likewise.
    pub got: String,
}

/// The largest errors that were seen. Each may be of another input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MaxError {
    /// The gap itself.
    pub absolute: f64,
    /// The gap as a share of the reference's value, or 1 where that is 0.
    pub relative: f64,
    /// The gap in units in the last place.
    pub ulps: f64,
    /// The largest size at which the reference answered too.
    pub up_to: usize,
    /// The inputs of those three. An error of 0 has none, and nor has one of a single point.
    pub inputs: [Option<String>; 3],
}

/// One case on which a contender's answer is not its twin's, as is meant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AllowedChange {
    /// Whose answer it is.
    pub contender: String,
    /// That of the `allow` or the `allow_change`.
    pub name: String,
    /// The input, as text.
    pub input: String,
    /// The twin's answer.
    pub before: String,
    /// Today's.
    pub after: String,
}
