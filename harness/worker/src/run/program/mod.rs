//! Calling a program in any language: text goes to its stdin, and its stdout is the answer.
//!
//! The process that calls the closures starts the programs too, so their outputs meet the others'
//! there, as values. A program is held to its limits from that process, which then outlives it.

mod command;
mod context;
mod describing;
mod ending;
mod entry;
mod peak;
mod remembered;
mod running;
mod sanitizer;
mod stopwatch;

pub use command::Program;
pub use context::Link;
pub(super) use context::{Context, Purpose};
pub use describing::{of_command, starting, with_file, with_generator};
pub use ending::ProgramError;
pub(super) use peak::launch_if_asked;

pub use running::Running;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use remembered::Answer;
use running::Stdin;

impl Program {
    /// The first word names the executable.
    pub fn new(words: impl IntoIterator<Item: Into<OsString>>, link: &Link) -> Self {
        Self {
            link: link.clone(),
            words: words.into_iter().map(Into::into).collect(),
            memory_bytes: None,
        }
    }

    /// Where files for it belong.
    pub fn scratch_folder(&self) -> PathBuf {
        (self.link.context().folder()).map_or_else(std::env::temp_dir, PathBuf::from)
    }

    /// The same with more words.
    pub fn with_arguments(&self, more: impl IntoIterator<Item: Into<OsString>>) -> Self {
        let mut program = self.clone();
        program.words.extend(more.into_iter().map(Into::into));
        program
    }

    /// The same with a memory limit of its own.
    pub fn with_memory_limit(self, bytes: usize) -> Self {
        Self {
            memory_bytes: Some(bytes),
            ..self
        }
    }

    /// Starts it for one case.
    ///
    /// # Errors
    ///
    /// If it cannot be started.
    pub fn start(&self) -> Result<Running, ProgramError> {
        Running::start(self, self.link.context(), Stdin::Pipe)
    }

    /// All that it prints for `input`. The answers of a reference and a generator are remembered.
    ///
    /// # Errors
    ///
    /// Unless it exits with 0, within its limits.
    pub fn run(&self, input: &[u8]) -> Result<Vec<u8>, ProgramError> {
        self.remembering(input, Duration::ZERO, || {
            let mut running = Running::start(self, self.link.context(), Stdin::Whole(input))?;
            let stdout = running.finish()?;
            Ok((stdout, running.stderr()))
        })
    }

    /// The answer from before, if there is one to be had. Otherwise `ask` gives stdout and stderr,
    /// which are kept if that took at least `slow`.
    fn remembering(
        &self,
        input: &[u8],
        slow: Duration,
        ask: impl FnOnce() -> Result<(Vec<u8>, String), ProgramError>,
    ) -> Result<Vec<u8>, ProgramError> {
        let context = self.link.context();
        let Some(mut entry) = context.entry_for(&self.words, input) else {
            return Ok(ask()?.0);
        };
        let earlier = (slow.is_zero() || entry.exists()).then(|| entry.read());
        let is_doubting = context.is_doubting();
        // One that took longer than it has now is asked again, and may then run out of time.
        if let Some(answer) = earlier
            .flatten()
            .filter(|it| !is_doubting && it.took <= context.time_limits()[0])
        {
            context.add_remembered(answer.took, &answer.stderr);
            return Ok(answer.stdout);
        }
        let start = Instant::now();
        let (stdout, stderr) = ask()?;
        let answer = Answer {
            took: start.elapsed().min(context.time_limits()[1]),
            stdout,
            stderr,
        };
        if answer.took >= slow {
            entry.write(&answer);
        }
        Ok(answer.stdout)
    }
}
