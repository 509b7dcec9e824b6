//! A failure, with the case that shows it.

use protocol::{Case, Excerpt, Expected, Failure, Party, text};
use results::Verdict;

use super::difference::{Difference, FIRST_DIFFERENCE};
use super::steps::Parting;

pub(crate) const CUT_SHORT: &str = "Shrinking was cut short, so a smaller input may fail too.";

/// Unless its party is a contender, it shows a fault in the problem's description.
#[derive(Clone)]
pub(super) struct Counterexample {
    pub failure: Failure,
    pub case: Case,
    /// Absent after a crash.
    pub input: Option<Excerpt>,
    pub expected: Option<String>,
    /// Whose output that is, if it was the runner that judged.
    pub standard: Option<usize>,
    /// Where the outputs first differ, if they are lists.
    pub parting: Option<Parting>,
    pub notes: Vec<String>,
    /// The contenders that have to run for it to show.
    pub contenders: Vec<usize>,
    /// Those of the reference's output and of the one that it contradicted.
    pub fingerprints: Option<[u64; 2]>,
    /// The cases that had just been run, some of which it may need.
    pub met: Vec<Case>,
    /// Whether it shows only in a process in which no other contender has run.
    pub is_alone: bool,
}

impl Counterexample {
    pub fn new(failure: Failure, case: &Case) -> Self {
        Self {
            contenders: match failure.party {
                Party::Contender(it) | Party::Condition(it) | Party::Checker(it) => vec![it],
                _ => Vec::new(),
            },
            failure,
            case: case.clone(),
            input: None,
            expected: None,
            standard: None,
            parting: None,
            notes: Vec::new(),
            fingerprints: None,
            met: Vec::new(),
            is_alone: false,
        }
    }

    pub fn against(contender: usize, verdict: Verdict, got: &str, case: &Case) -> Self {
        Self::new(
            Failure::new(Party::Contender(contender), verdict, got),
            case,
        )
    }

    /// Shows what an output that the runner judged should have been. If it `is_reversed`, the other
    /// output is the wrong one.
    pub fn with_expected(mut self, is_reversed: bool) -> Self {
        match self.failure.expected.take() {
            None => {}
            Some(Expected::Accepted(reason)) => {
                self.failure.detail = text::brief(&self.failure.detail);
                self.expected = Some(accepted_by_the_checker(&reason));
            }
            Some(Expected::Readable(expected)) => self.expected = Some(expected),
            Some(Expected::Output(standard, mut expected)) => {
                if is_reversed {
                    std::mem::swap(&mut expected, &mut self.failure.detail);
                    self.failure.party = Party::Contender(standard);
                } else {
                    self.standard = Some(standard);
                    self.contenders.push(standard);
                }
                let got = std::mem::take(&mut self.failure.detail);
                return self.with_outputs(&expected, &got, text::LONGEST_TIMED);
            }
        }
        self
    }

    /// Shows a wrong answer beside the expected one. Both texts were printed up to so many bytes.
    pub fn with_outputs(mut self, expected: &str, got: &str, longest: usize) -> Self {
        self.parting = Parting::of(expected, got);
        let difference = Difference::new(expected, got, longest);
        (self.expected, self.failure.detail) = (Some(difference.expected), difference.got);
        self.notes.extend(difference.note);
        self
    }

    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Whether a smaller input may fail too.
    pub fn was_cut_short(&self) -> bool {
        self.notes.iter().any(|note| note == CUT_SHORT)
    }

    /// Shows only the step at which the outputs part, if its input is a sequence of operations.
    pub fn narrowed_to_its_step(mut self) -> Self {
        if let (Some(parting), Some(input)) = (self.parting.take(), &self.input)
            && let Some(note) = parting.note(&input.text)
        {
            (self.expected, self.failure.detail) = (Some(parting.expected), parting.got);
            self.notes
                .retain(|note| !note.starts_with(FIRST_DIFFERENCE));
            self.notes.insert(0, note);
        }
        self
    }

    /// Whether it is a runaway allocation. In a debug build, one may meet the time limit first.
    pub fn is_runaway(&self) -> bool {
        self.failure.verdict == Verdict::OutOfMemory || self.failure.was_growing
    }
}

/// What was expected, where the checker refused an output for this reason.
pub(super) fn accepted_by_the_checker(reason: &str) -> String {
    format!(
        "an output that the checker accepts, but it says: {}",
        text::brief(reason)
    )
}
