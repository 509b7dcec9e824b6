//! Reading the cause of a worker's end from its exit status and the last that it printed.

use std::io::{self, PipeReader, Read};
use std::process::ExitStatus;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use super::child::THREAD;
use crate::problem::Limits;
use crate::results::Verdict;
use crate::run::panics::SURVIVED;
use crate::run::text::{abridge, amount};
use crate::sys;

/// Enough for the last few messages, however much a contender printed before them.
const KEPT: usize = 8 << 10;

/// The most characters that are quoted, in all and of one line.
const QUOTED: usize = 540;
const QUOTED_OF_A_LINE: usize = 230;

/// The ends of lines that the runtime prints after the real cause of an abort.
const AFTERMATH: [&str; 4] = [
    "panic in a function that cannot unwind",
    "panic in a destructor during cleanup",
    "thread caused non-unwinding panic. aborting.",
    "environment variable to display a backtrace",
];

pub(super) struct StderrTail(Receiver<Vec<u8>>);

impl StderrTail {
    /// Keeps draining `stderr`, so that a contender that prints never blocks.
    pub fn listen(mut stderr: PipeReader) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let (mut tail, mut buffer) = (Vec::new(), [0; 1 << 14]);
            loop {
                match stderr.read(&mut buffer) {
                    Ok(count @ 1..) => tail.extend_from_slice(&buffer[..count]),
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    _ => break sender.send(tail),
                }
                tail.drain(..tail.len().saturating_sub(KEPT));
            }
        })?;
        Ok(Self(receiver))
    }

    /// The verdict on a worker that has ended, and what to say of it. `limits` are the problem's own.
    pub fn cause(&self, status: ExitStatus, limits: Limits) -> (Verdict, String) {
        // A process that left the worker's group may hold the pipe open for ever.
        let tail = self.0.recv_timeout(Duration::from_secs(5));
        let tail = String::from_utf8_lossy(tail.as_deref().unwrap_or_default());
        let lines = tail.rsplit(SURVIVED).next().unwrap_or_default().lines();
        let mut lines = Vec::from_iter(lines.map(str::trim));
        lines.retain(|line| !line.is_empty() && !AFTERMATH.iter().any(|it| line.ends_with(it)));
        let last_lines = || {
            lines
                .iter()
                .rev()
                .take(4)
                .filter(|_| sys::has_aborted(status))
        };
        if let Some(line) = last_lines().find(|it| it.contains("has overflowed its stack")) {
            let detail = match line.contains(&format!("thread '{THREAD}'")) {
                true => format!("overflowed its stack of {}", amount(limits.stack_bytes)),
                false => {
                    "overflowed the stack of another thread, whose size `stack_limit` does not set"
                        .to_owned()
                }
            };
            return (Verdict::StackOverflow, detail);
        }
        if last_lines().any(|line| line.contains("memory allocation of")) {
            let detail = format!(
                "asked for more than {} of memory",
                amount(limits.memory_bytes)
            );
            return (Verdict::OutOfMemory, detail);
        }
        let mut detail = match status.code() {
            Some(code) => format!("exited with code {code}"),
            None => format!("was ended by {status}"),
        };
        if !lines.is_empty() {
            detail += &format!(", after printing {:?}", quote(&lines));
        }
        (Verdict::Abort, detail)
    }
}

/// As many of the last lines as there is room for.
fn quote(lines: &[&str]) -> String {
    let (mut quoted, mut length) = (Vec::new(), 0);
    for line in lines.iter().rev().take(8) {
        let line = abridge(line, QUOTED_OF_A_LINE);
        length += line.chars().count();
        if length > QUOTED {
            break;
        }
        quoted.insert(0, line);
    }
    quoted.join("\n")
}
