//! Why a contender takes part, and what it did.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Why a contender is in a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// The one that the others are compared with.
    Reference,
    /// A rival.
    Contender,
    /// A planted mistake that the check has to catch.
    KnownWrong,
    /// A contender's twin: the same one, built from an earlier commit.
    Earlier,
    /// One that a later release wrote. It never passes.
    #[serde(other)]
    Unknown,
}

impl Role {
    /// Whether such a contender is meant to be right.
    pub fn is_real(self) -> bool {
        matches!(self, Self::Reference | Self::Contender)
    }

    /// Whether such a contender goes on after a failure, on the inputs where it has none.
    pub fn outlasts_failure(self) -> bool {
        self == Self::Earlier
    }
}

/// What a contender did when it was checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// It was right on every case compared, and there was at least one.
    Agrees,
    /// Its output differed, or the checker refused it.
    WrongAnswer,
    /// It panicked.
    Panic,
    /// It passed the stack limit.
    StackOverflow,
    /// It ended the process: an abort, a fatal signal or an exit.
    Abort,
    /// It passed the time limit.
    Timeout,
    /// It passed the memory limit.
    OutOfMemory,
    /// It behaved differently on two calls with one input.
    Flaky,
    /// It was compared on no case, or a fault stopped the check.
    Skipped,
    /// It has no rival and no checker, and so was only timed.
    Unverified,
    /// One that a later release wrote. It never passes.
    #[serde(other)]
    Unknown,
}

impl Verdict {
    /// Whether the contender passes the check, and may be timed.
    pub fn passes(self) -> bool {
        matches!(self, Self::Agrees | Self::Unverified)
    }

    /// Whether the contender was caught doing something wrong.
    pub fn is_failure(self) -> bool {
        !self.passes() && self != Self::Skipped
    }

    /// What a contender ran out of, for a verdict that says it did.
    pub fn resource(self) -> &'static str {
        match self {
            Self::StackOverflow => "stack",
            Self::OutOfMemory => "memory",
            Self::Unknown => "something",
            _ => "time",
        }
    }

    /// Whether it ran out of stack, time or memory.
    pub fn ran_out(self) -> bool {
        matches!(
            self,
            Self::StackOverflow | Self::Timeout | Self::OutOfMemory
        )
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
