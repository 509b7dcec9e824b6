//! What a worker says of single calls.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Case, Digest, Orders};

/// An output that a runner holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Output {
    pub contender: usize,
    /// How many outputs were held before it.
    pub index: usize,
}

/// What came of calling a contender. With neither an output nor a panic, it declined the input.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Call {
    pub contender: usize,
    pub took: Duration,
    pub output: Option<Output>,
    /// Its message and place.
    pub panic: Option<String>,
    /// Why the checker refused the output.
    pub objection: Option<String>,
}

/// What a call showed of itself.
#[derive(Default, Serialize, Deserialize)]
pub struct Shown {
    /// The end of what it wrote to stdout and stderr.
    pub printed: String,
    pub backtrace: Option<String>,
}

/// A case, and those who are called on it, in order.
#[derive(Clone, Serialize, Deserialize)]
pub struct Question {
    pub case: Case,
    pub contenders: Vec<usize>,
}

/// A case, and the contender whose output for it is meant.
pub type Answerer = (Case, usize);

/// An output that the comparison would accept for every case.
#[derive(Serialize, Deserialize)]
pub struct Universal {
    pub text: String,
    /// Two of the expected outputs.
    pub unlike: [String; 2],
    /// Whether the comparison tells those two apart, and so contradicts itself.
    pub are_told_apart: bool,
    pub cases: u64,
}

/// What became of one case.
#[derive(Serialize, Deserialize)]
pub struct Answers {
    /// It is absent if the input cannot be printed to its end.
    pub input: Option<Digest>,
    /// For each participant, with the time of its call.
    pub answers: Vec<(Answer, Duration)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    /// Its time was used up.
    SatOut,
    Declined,
    Panicked(String),
    /// The checker gave this reason.
    Refused(String),
    Printed(Digest, Orders),
    /// It cannot be printed to its end.
    Endless,
    /// It prints just like an output from which the problem's comparison tells it apart.
    Ambiguous,
}

impl Answer {
    pub fn is_output(&self) -> bool {
        matches!(self, Self::Printed(..) | Self::Endless | Self::Ambiguous)
    }
}

/// How outputs are printed. It is today's description that decides.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Printing {
    /// If not, a checker alone judges them, and all print alike.
    pub is_wanted: bool,
    pub keeps_floats: bool,
}

/// An output of another build, as serde wrote it and as it printed there.
pub type Carried = (Vec<u8>, Digest);

#[derive(Serialize, Deserialize)]
pub enum Ruling {
    /// The problem's `compare` takes the two for the same.
    Same,
    /// The `allow` or the `allow_change` with this name covers it.
    Allowed(String),
    Different,
    /// No `allow_change` covers it, and this build could not be given the other's output.
    Open,
}
