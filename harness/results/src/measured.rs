//! What measuring found.

use std::collections::BTreeMap;
use std::fmt;

use protocol::{Example, Heap, Hot, ProgramUse, Setup, StepTimes};
use serde::{Deserialize, Serialize};

use super::{MaxError, Verdict};

/// One shape at one size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// The shape.
    pub shape: String,
    /// The size.
    pub size: usize,
    /// Why this size was measured.
    pub purpose: Purpose,
    /// The time of one call above which a contender was too slow to measure here, in nanoseconds.
    pub call_limit_ns: Option<f64>,
    /// The corpus that the shape is a file of, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub corpus: Option<String>,
    /// The mean work of a call, if the problem has a throughput.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub work: Option<f64>,
    /// The first few inputs that were measured.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<Example>,
    /// A row for each contender that took part.
    pub rows: Vec<Row>,
}

/// Why a size was measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    /// The problem asks for it.
    Declared,
    /// It narrows down a crossover, and only the contenders in question were timed.
    Bisection,
    /// One that a later release wrote. Its point ranks nobody.
    #[serde(other)]
    Unknown,
}

/// One contender at one point. What was not measured is `None` or empty, never 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The contender's name.
    pub contender: String,
    /// Whether it was measured, and if not, why.
    pub status: Status,
    /// What it ran out of, if the status is `ran-out`. If it is `failed`, how a timed call failed.
    pub ran_out: Option<Verdict>,
    /// Its times.
    #[serde(flatten)]
    pub rounds: Rounds,
    /// Those of the same contender in a baseline's executable, which took part in the same rounds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<BaselineRounds>,
    /// Instructions in one call.
    pub instructions: Option<u64>,
    /// The heap that one call uses.
    pub heap: Option<Heap>,
    /// The bytes that one call asked of C's allocator, if any. Its heap was then not seen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub malloc_bytes: Option<u64>,
    /// What making its state for one input takes, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setup: Option<Setup>,
    /// The functions that run most of those instructions, the largest share first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hot: Vec<Hot>,
    /// What each kind of operation takes, if it is a data structure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<StepTimes>,
    /// On the inputs that were verified here, if the problem has a tolerance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_error: Option<MaxError>,
    /// The deepest stack of one call.
    pub stack_bytes: Option<u64>,
    /// What its process uses, if it is a program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<ProgramUse>,
    /// The problem's own costs, by name. Those that are not finite are stored under
    /// `non_finite_costs`, as `"inf"`, `"-inf"` or `"NaN"`.
    #[serde(flatten, with = "super::costs")]
    pub costs: BTreeMap<String, f64>,
    /// Criterion's own estimate.
    pub criterion: Option<CriterionEstimate>,
}

impl Row {
    /// One without figures.
    pub fn new(contender: &str, (status, ran_out): (Status, Option<Verdict>)) -> Self {
        Self {
            contender: contender.to_owned(),
            status,
            ran_out,
            rounds: Rounds::default(),
            baseline: None,
            instructions: None,
            heap: None,
            malloc_bytes: None,
            setup: None,
            hot: Vec::new(),
            steps: Vec::new(),
            max_error: None,
            stack_bytes: None,
            program: None,
            costs: BTreeMap::new(),
            criterion: None,
        }
    }
}

/// A contender's times at a point, in nanoseconds. Each list has an item for each round, and equal
/// indices in two rows of a point are the same round. A contender that left early has fewer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rounds {
    /// The mean of a call.
    pub samples: Vec<f64>,
    /// How many inputs each is the mean of. Without these, the time is the median of the samples.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub weights: Vec<u64>,
    /// At how many numbers of rounds they could have been ended by what they showed, if at several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub looks: Option<u8>,
    /// The least and the most that the true time may be, as factors of the samples, if a cause
    /// other than noise leaves that open.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub uncertainty: Option<[f64; 2]>,
    /// The calls that the samples rest on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calls: Option<u64>,
    /// The different inputs of those calls.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs: Option<u64>,
    /// The mean of a call on an input that it has not met, if the samples are of repeated calls.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub first: Vec<f64>,
    /// Whether those take longer than the samples, by more than a cold start explains.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub gains: bool,
    /// The mean of making a state.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub setups: Vec<f64>,
}

/// The times of a contender in the executable that a baseline keeps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BaselineRounds {
    /// The name of that file.
    pub executable: String,
    /// Its times.
    #[serde(flatten)]
    pub rounds: Rounds,
}

/// Whether a contender was measured at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// Measured, and its output was verified.
    Measured,
    /// Measured, with nothing left to compare its output with.
    Unverified,
    /// One call takes too long.
    TooSlow,
    /// It ran out of stack, memory or time, at a size where it may.
    RanOut,
    /// It declines this input.
    Skipped,
    /// It failed the check, here or at any other size.
    Failed,
    /// One that a later release wrote. It counts as a failure.
    #[serde(other)]
    Unknown,
}

impl Status {
    /// Whether a row with this status has times, or is still to get them.
    pub fn is_timed(self) -> bool {
        matches!(self, Self::Measured | Self::Unverified)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Criterion's estimate of one call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CriterionEstimate {
    /// Its typical time, in nanoseconds.
    pub ns: f64,
    /// Its confidence interval.
    pub interval: [f64; 2],
    /// Its page, relative to the report's folder, with `/` between parts.
    pub page: Option<String>,
}

/// A problem's drawing of one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// The shape of the case.
    pub shape: String,
    /// Its size.
    pub size: usize,
    /// The contenders whose outputs give this same drawing.
    pub contenders: Vec<String>,
    /// An SVG document.
    pub svg: String,
}

/// An input on which a contender is much slower than on the measured ones of its size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Worst {
    /// The shape that made it.
    pub shape: String,
    /// The size that the shape was asked for.
    pub size: usize,
    /// Its `Debug` text, cut short if very long.
    pub input: String,
    /// Its time over the contender's usual time there.
    pub slowdown: f64,
    /// Whether the call was stopped, so that the true slowdown is greater.
    pub was_stopped: bool,
}

impl Row {
    /// One that is out of the running loses its figures.
    pub fn set_status(&mut self, status: (Status, Option<Verdict>)) {
        self.status = status.0;
        if !self.status.is_timed() {
            *self = Self::new(&self.contender, status);
        }
    }
}
