//! Reading the cause of a worker's death from its exit status and its last words on stderr.

use std::io::{self, PipeReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use crate::results::Verdict;

/// Enough for the runtime's last message, however much a contender printed before it.
const KEPT: usize = 600;

pub struct Epitaph(Receiver<Vec<u8>>);

impl Epitaph {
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
    pub fn cause(
        &self,
        status: ExitStatus,
        stack_bytes: usize,
        memory_bytes: usize,
    ) -> (Verdict, String) {
        // A process that left the worker's group may hold the pipe open for ever.
        let words = self
            .0
            .recv_timeout(Duration::from_secs(5))
            .unwrap_or_default();
        let words = String::from_utf8_lossy(&words);
        let aborted = status.signal() == Some(libc::SIGABRT);
        if aborted && words.contains("has overflowed its stack") {
            return (
                Verdict::StackOverflow,
                format!("overflowed its stack of {}", amount(stack_bytes)),
            );
        }
        if aborted && words.contains("memory allocation of") {
            return (
                Verdict::OutOfMemory,
                format!("asked for more than {} of memory", amount(memory_bytes)),
            );
        }
        let ending = match status.code() {
            Some(code) => format!("exited with code {code}"),
            None => format!("was ended by {status}"),
        };
        match words.lines().rfind(|line| !line.trim().is_empty()) {
            Some(line) => (
                Verdict::Abort,
                format!("{ending}, after printing {:?}", line.trim()),
            ),
            None => (Verdict::Abort, ending),
        }
    }
}

/// A limit in the largest unit that divides it.
pub fn amount(bytes: usize) -> String {
    match bytes.trailing_zeros() {
        30.. => format!("{} GiB", bytes >> 30),
        20.. => format!("{} MiB", bytes >> 20),
        10.. => format!("{} KiB", bytes >> 10),
        _ => format!("{bytes} bytes"),
    }
}
