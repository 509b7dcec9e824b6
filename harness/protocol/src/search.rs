//! The search by coverage: the jobs that a worker is given, and what it says of them.
//!
//! A job's outcome depends only on the job and on the features that were known before its round.
//! So it makes no difference which worker takes it, or how fast.

use serde::{Deserialize, Serialize};

use crate::{Batch, Case, Failure, Participant};

/// The functions that instrumented code calls. The linker has to `--wrap` each, so that it reaches
/// the worker's.
pub const HOOKS: [&str; 12] = [
    "__sanitizer_cov_8bit_counters_init",
    "__sanitizer_cov_trace_cmp1",
    "__sanitizer_cov_trace_cmp2",
    "__sanitizer_cov_trace_cmp4",
    "__sanitizer_cov_trace_cmp8",
    "__sanitizer_cov_trace_const_cmp1",
    "__sanitizer_cov_trace_const_cmp2",
    "__sanitizer_cov_trace_const_cmp4",
    "__sanitizer_cov_trace_const_cmp8",
    "__sanitizer_cov_trace_switch",
    "bcmp",
    "memcmp",
];

/// A job has at most so many cases. A failure's position counts so many for each job before its own.
pub const CASES_OF_A_JOB: usize = 1 << 16;

/// Something that a case did: it took an edge about so many times, or matched a constant or so much of a
/// text. That of a failing case is another than that of a passing one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Feature(pub u32);

impl Feature {
    /// The first so many are those of matches, and the rest of edges.
    const OF_MATCHES: u32 = 1 << 14;

    pub fn of_match(hash: u64) -> Self {
        Self((hash as u32 % Self::OF_MATCHES) << 1)
    }

    /// Counts that are within a factor of two mostly share one.
    pub fn of_edge(edge: usize, count: u8) -> Self {
        let bucket = match count {
            ..=3 => u32::from(count) - 1,
            128.. => 7,
            _ => (count.ilog2() + 1).min(6),
        };
        Self((Self::OF_MATCHES + 8 * edge as u32 + bucket) << 1)
    }

    pub fn edge(self) -> Option<u32> {
        Some((self.0 >> 1).checked_sub(Self::OF_MATCHES)? / 8)
    }

    pub fn of_failure(self) -> Self {
        Self(self.0 | 1)
    }

    pub fn is_of_failure(self) -> bool {
        self.0 & 1 == 1
    }
}

/// The class of a case's work. A case that has a known feature is kept only if it is of a lower class.
pub fn class_of(work: u64) -> u8 {
    work.max(1).ilog2() as u8
}

/// The literals of the code under test.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Vocabulary {
    pub words: Vec<Vec<u8>>,
    pub integers: Vec<i128>,
    pub floats: Vec<f64>,
}

/// A worker's share of one round.
#[derive(Clone, Serialize, Deserialize)]
pub struct Round {
    /// For a worker that has had no round yet.
    pub vocabulary: Option<Vocabulary>,
    /// The features that have been found since its last round, each with its class.
    pub features: Vec<(Feature, u8)>,
    pub jobs: Vec<Job>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub shape: usize,
    pub start: Start,
    /// Those that are exempt are known to fail somewhere.
    pub participants: Vec<Participant>,
    pub seed: u64,
    /// It ends after about so much work. A unit is a comparison in instrumented code, or the like.
    pub work: u64,
    /// It ends just before the case in this place, at which a worker has crashed or hung.
    pub halts_at: Option<usize>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Start {
    /// Random cases, until one is worth editing.
    Fresh,
    /// Edits of the first case, which take pieces from the others.
    Edits(Vec<Case>),
    /// These cases as they are, whatever work that takes.
    Given(Vec<Case>),
}

/// A case that did something new.
#[derive(Clone, Serialize, Deserialize)]
pub struct Find {
    pub case: Case,
    /// Only those that are new, or are had for less work now.
    pub features: Vec<Feature>,
    pub work: u64,
}

/// What came of a job.
#[derive(Default, Serialize, Deserialize)]
pub struct Explored {
    pub work: u64,
    /// The cases that passed.
    pub batch: Batch,
    pub finds: Vec<Find>,
    /// What ended it, if a participant that is not exempt did wrong: on the last of these cases.
    pub failure: Option<(Failure, Vec<Case>)>,
    /// The case before which it halted, after the one before that.
    pub halted: Vec<Case>,
    /// Each case with the marks of its output, if the problem has marks.
    pub marked: Vec<(Case, Vec<u64>)>,
}

/// The code that some calls ran.
#[derive(Default, Serialize, Deserialize)]
pub struct Trace {
    /// In ascending order.
    pub edges: Vec<u32>,
    /// The counters of `-C instrument-coverage` that are not 0, by their place in the executable's.
    pub counts: Vec<(u32, u64)>,
}
