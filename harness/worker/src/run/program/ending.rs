//! How a program went wrong.

use std::panic;
use std::process::ExitStatus;

use protocol::text::{self, amount};
use protocol::{Expected, Stop, Verdict, how_it_ended};

use super::Context;

/// What Java, Python, Node and Rust print for a stack that is full.
const STACK_OVERFLOWS: [&str; 4] = [
    "java.lang.StackOverflowError",
    "RecursionError: maximum recursion depth exceeded",
    "RangeError: Maximum call stack size exceeded",
    "has overflowed its stack",
];

/// What they and C++ print for a lack of memory. Java's name ends like Python's.
const LACKS_OF_MEMORY: [&str; 5] = [
    "MemoryError",
    "JavaScript heap out of memory",
    "RangeError: Array buffer allocation failed",
    "memory allocation of",
    "std::bad_alloc",
];

/// Why a program has no answer.
#[derive(Debug)]
pub struct ProgramError {
    pub(super) stop: Stop,
    /// Its exit code, if that is what went wrong.
    pub code: Option<i32>,
}

impl From<Stop> for ProgramError {
    fn from(stop: Stop) -> Self {
        Self { stop, code: None }
    }
}

impl From<std::io::Error> for ProgramError {
    fn from(error: std::io::Error) -> Self {
        Stop::from(error).into()
    }
}

impl ProgramError {
    pub(super) fn new(context: &Context, verdict: Verdict, detail: &str) -> Self {
        Stop::from(context.activity.failure(context.party(), verdict, detail)).into()
    }

    /// That it printed `got`, where it should have printed what `expected` describes.
    pub(super) fn unreadable(context: &Context, got: &[u8], expected: String) -> Self {
        const SHOWN_BYTES: usize = 4 << 10;
        let start = String::from_utf8_lossy(&got[..got.len().min(SHOWN_BYTES)]);
        let detail = format!(
            "{start:?}{}",
            if got.len() > SHOWN_BYTES { "…" } else { "" }
        );
        let mut error = Self::new(context, Verdict::WrongAnswer, &detail);
        if let Stop::Failed(failure) = &mut error.stop {
            failure.expected = Some(Expected::Readable(text::brief(&expected)));
        }
        error
    }

    /// That of a program that has ended, and not well.
    pub(super) fn of_exit(
        context: &Context,
        status: ExitStatus,
        stderr: &str,
        memory: usize,
    ) -> Self {
        let line_with = |signs: &[&str]| {
            let line = stderr
                .lines()
                .find(|line| signs.iter().any(|it| line.contains(it)));
            line.map(|it| how_it_ended(status, &[it.trim()]))
        };
        let (verdict, detail) = match (line_with(&STACK_OVERFLOWS), line_with(&LACKS_OF_MEMORY)) {
            (Some(end), _) => (
                Verdict::StackOverflow,
                format!("overflowed its stack, and {end}"),
            ),
            (_, Some(end)) => (
                Verdict::OutOfMemory,
                format!(
                    "ran out of memory under a limit of {}, and {end}",
                    amount(memory)
                ),
            ),
            _ => {
                let lines = stderr.lines().map(str::trim).filter(|it| !it.is_empty());
                (Verdict::Abort, how_it_ended(status, &Vec::from_iter(lines)))
            }
        };
        Self {
            code: status.code(),
            ..Self::new(context, verdict, &detail)
        }
    }

    /// Rewrites what is said of the program, which starts with a verb, as in "exited with code 1".
    pub fn told(mut self, tell: impl FnOnce(&str) -> String) -> Self {
        if let Stop::Failed(failure) = &mut self.stop {
            failure.detail = tell(&failure.detail);
        }
        self
    }

    /// Leaves the problem's code, and becomes the failure of whichever party called the program.
    pub fn raise(self) -> ! {
        panic::resume_unwind(Box::new(self.stop))
    }
}
