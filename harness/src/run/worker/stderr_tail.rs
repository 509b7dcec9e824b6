//! Reading the cause of a worker's end from its exit status and the last that it printed.

use std::io::{self, PipeReader, Read};
use std::process::ExitStatus;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use crate::problem::Limits;
use crate::results::Verdict;
use crate::sys;

/// Enough for the runtime's last message, however much a contender printed before it.
const KEPT: usize = 600;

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

    /// The verdict on a worker that has ended, and what to say of it.
    pub fn cause(&self, status: ExitStatus, limits: Limits) -> (Verdict, String) {
        // A process that left the worker's group may hold the pipe open for ever.
        let tail = self.0.recv_timeout(Duration::from_secs(5));
        let tail = String::from_utf8_lossy(tail.as_deref().unwrap_or_default());
        if sys::has_aborted(status) && tail.contains("has overflowed its stack") {
            let detail = format!("overflowed its stack of {}", amount(limits.stack_bytes));
            return (Verdict::StackOverflow, detail);
        }
        if sys::has_aborted(status) && tail.contains("memory allocation of") {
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
        if let Some(line) = tail.lines().rfind(|line| !line.trim().is_empty()) {
            detail += &format!(", after printing {:?}", line.trim());
        }
        (Verdict::Abort, detail)
    }
}

/// A limit in the largest unit that divides it.
pub(super) fn amount(bytes: usize) -> String {
    match bytes.trailing_zeros() {
        30.. => format!("{} GiB", bytes >> 30),
        20.. => format!("{} MiB", bytes >> 20),
        10.. => format!("{} KiB", bytes >> 10),
        _ => format!("{bytes} bytes"),
    }
}
