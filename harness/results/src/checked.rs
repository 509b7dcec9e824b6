//! What checking found.

use protocol::{Role, Verdict};
use serde::{Deserialize, Serialize};

use super::{Allowed, MaxError, Worst};

/// The outcome of checking one problem.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checked {
    /// Every contender, the reference first.
    pub contenders: Vec<ContenderCheck>,
    /// How many cases were generated and run.
    pub cases: u64,
    /// The shapes whose small cases were all tried.
    pub exhaustive: Vec<Exhaustive>,
    /// What is wrong with the problem's description. Any fault fails the check.
    pub faults: Vec<Fault>,
    /// Limits of the check that are no failure, a sentence each.
    pub notes: Vec<String>,
    /// The files, as shapes, that the parser of their corpus declined.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub declined_files: Vec<String>,
    /// Reasons to doubt a green result, of the check or of the ranking.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The stack that a contender had. Release 0.1.0 did not record it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stack_limit_bytes: Option<u64>,
}

impl Checked {
    /// Whether the description is sound and every contender did what its role asks.
    pub fn passed(&self) -> bool {
        self.faults.is_empty() && self.contenders.iter().all(ContenderCheck::passed)
    }
}

/// One contender's verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ContenderCheck {
    /// The contender's name.
    pub name: String,
    /// Why it is in the problem.
    pub role: Role,
    /// What it did.
    pub verdict: Verdict,
    /// Cases in which its output met another's, or the checker.
    pub cases_compared: u64,
    /// Cases that it declined, or that were past one of its limits.
    pub cases_skipped: u64,
    /// How many of those it was too slow for, if that is over a tenth of what it was offered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cases_too_slow: Option<u64>,
    /// The evidence, for any verdict but `agrees` and `skipped`.
    pub failure: Option<FailureReport>,
    /// Sizes at which it ran out without that being a failure.
    pub limits: Vec<Limit>,
    /// Failures of other kinds than the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_failures: Vec<(Verdict, FailureReport)>,
    /// Each of the problem's known differences, unless this is the reference.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allowed: Vec<Allowed>,
    /// Against the reference, if the problem has a tolerance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_error: Option<MaxError>,
    /// The slowest input that was found, if that is much slower than usual.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worst: Option<Worst>,
}

impl ContenderCheck {
    /// Its first failure and the others, each with its verdict.
    pub fn failures(&self) -> impl Iterator<Item = (Verdict, &FailureReport)> {
        let first = self.failure.iter().map(|it| (self.verdict, it));
        first.chain(
            self.other_failures
                .iter()
                .map(|(verdict, it)| (*verdict, it)),
        )
    }

    /// Whether it agreed or, if it is known to be wrong, was caught. Nothing is asked of a twin.
    pub fn passed(&self) -> bool {
        match self.role {
            Role::Unknown => false,
            Role::Earlier => true,
            Role::KnownWrong => self.verdict.is_failure() && self.verdict != Verdict::Unknown,
            Role::Reference | Role::Contender => self.verdict.passes(),
        }
    }
}

/// The evidence against a contender.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailureReport {
    /// The smallest input found.
    pub case: CaseReport,
    /// The output that it should have matched, cut down to the first difference.
    pub expected: Option<String>,
    /// Whose output that is, if the notes do not say and it need not be the reference's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected_by: Option<String>,
    /// Whether that is its twin. The answer has then changed, and neither need be the wrong one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_change: bool,
    /// Its output, cut down likewise, or what happened instead.
    pub got: String,
    /// Anything else that helps to place the blame, a sentence each.
    pub notes: Vec<String>,
    /// The file that it was saved in.
    pub saved: Option<String>,
    /// What the contenders printed on that input alone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub printed: Vec<Printed>,
    /// That of its panic, if one was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub backtrace: Option<String>,
}

/// What one call wrote to stdout and stderr.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Printed {
    /// Whose call it was.
    pub contender: String,
    /// The last lines.
    pub text: String,
}

/// An input, and how to get it back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseReport {
    /// The shape that generated it.
    pub shape: String,
    /// The size that the shape was asked for.
    pub size: usize,
    /// Its `Debug` text, cut short if very long.
    pub input: String,
    /// The inputs that have to come before it, in order. Of many, it has only the first few.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<String>,
    /// What found it, before shrinking: `exhaustive search`, `random search`, `proptest`,
    /// `quickcheck`, `a fixed input`, `a file`, `a measured input`, `the generator`, `an example`,
    /// `mutation`, `the search by coverage`, `libFuzzer`, `a saved failure` or `BAKEOFF_REPLAY`.
    pub found_by: String,
    /// A command that replays it.
    pub replay: String,
}

/// Something wrong with a problem's description: its generator, checker, names or saved failures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    /// What is wrong.
    pub message: String,
    /// The input that shows it, if there is one.
    pub case: Option<CaseReport>,
    /// Whether all that is wrong is that two builds cannot be compared.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_incomparable: bool,
}

/// A size from which a contender was not checked on a shape.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limit {
    /// The shape.
    pub shape: String,
    /// The size at which it ran out.
    pub size: usize,
    /// What it ran out of: `stack-overflow`, `timeout` or `out-of-memory`.
    pub verdict: Verdict,
}

/// A shape of which every case up to a size was tried.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exhaustive {
    /// The shape.
    pub shape: String,
    /// The largest size that was covered whole.
    pub up_to: usize,
    /// How many cases that is, if they are listed and have no sizes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cases: Option<u64>,
}
