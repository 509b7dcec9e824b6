//! What a worker finds out about calls, besides their time.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Case, Stop};

/// Room for our own frames, so that a call that fits the worker's stack fits another.
pub const STACK_SLACK: usize = 256 << 10;

/// What one call uses, after an earlier call has set up whatever lasts.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Profile {
    /// A rough time, with the untimed stages.
    pub time: Duration,
    pub has_prepare: bool,
    /// The heap that its output holds.
    pub output_bytes: u64,
    /// The heap that each call adds to what is held after it.
    pub leaked_bytes: u64,
    pub heap: Option<Heap>,
    /// What it asks of C's allocator, if that leaves its heap or its set-up's unseen.
    pub malloc_bytes: Option<u64>,
    pub setup: Option<Setup>,
    /// The same figures for a scratch state, which is made once and not for each input.
    pub scratch: Option<Setup>,
    pub stack_bytes: Option<u64>,
    pub program: Option<ProgramUse>,
    pub costs: BTreeMap<String, f64>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Preview {
    /// The mean, in the unit of the problem's throughput.
    pub work: Option<f64>,
    pub examples: Vec<Example>,
}

/// The start of an input's `Debug` text, and of its output's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    /// The input.
    pub input: String,
    /// The output.
    pub output: String,
}

/// The heap that a call uses, over all threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heap {
    /// The most that it held at once.
    pub peak_bytes: u64,
    /// All that it asked for.
    pub allocated_bytes: u64,
    /// How many times it asked.
    pub allocations: u64,
}

/// The making of a contender's state for one input.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// Its time, with all that the first call takes beyond a later one.
    pub ns: f64,
    /// The heap that the state keeps after that call.
    pub heap_bytes: Option<u64>,
}

/// What the process of a program uses, as far as the system tells.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProgramUse {
    /// The time from its start until it first reads or writes.
    pub startup_ns: Option<f64>,
    /// The most memory that it has resident.
    pub peak_bytes: Option<u64>,
}

/// What one kind of operation on a data structure takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepTimes {
    /// The name of its variant.
    pub kind: String,
    /// The mean of a step.
    pub ns: f64,
    pub p99_ns: f64,
    pub max_ns: f64,
}

/// A function, with its share of a call's instructions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hot {
    /// Its name.
    pub function: String,
    /// From 0 to 1. What it calls is not included.
    pub share: f64,
}

/// Contenders whose instructions are counted on these inputs of one point. The last of several only
/// warms them up.
pub struct CountJob {
    pub cases: Vec<Case>,
    pub contenders: Vec<usize>,
}

/// The mean instructions of a call, and the functions that run most of them, unless the contender
/// declines under valgrind.
pub type Counted = Result<Option<(u64, Vec<Hot>)>, Stop>;
