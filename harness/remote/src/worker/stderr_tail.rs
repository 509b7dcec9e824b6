//! Reading the cause of a worker's end from its exit status and the last that it printed.

use std::cell::OnceCell;
use std::io::{self, PipeReader, Read};
use std::process::ExitStatus;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use protocol::panics::SURVIVED;
use protocol::text::amount;
use protocol::wire::{CALL_BEGINS, THREAD};
use protocol::{Limits, Verdict, how_it_ended};

/// Enough for the last few messages, however much a contender printed before them.
const KEPT: usize = 8 << 10;

/// The ends of lines that the runtime prints after the real cause of an abort.
const AFTERMATH: [&str; 4] = [
    "panic in a function that cannot unwind",
    "panic in a destructor during cleanup",
    "thread caused non-unwinding panic. aborting.",
    "environment variable to display a backtrace",
];

/// Parts of the lines that it prints of a cause that has a verdict of its own.
const VERDICTS: [&str; 3] = [
    "has overflowed its stack",
    "fatal runtime error: ",
    "memory allocation of",
];

/// Of what a marked call prints, so many lines are shown.
const SHOWN_LINES: usize = 40;

pub(super) struct StderrTail(Receiver<Vec<u8>>, OnceCell<String>);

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
        Ok(Self(receiver, OnceCell::new()))
    }

    /// That of a worker that has ended.
    fn text(&self) -> &str {
        self.1.get_or_init(|| {
            // A process that left the worker's group may hold the pipe open for ever.
            let tail = self.0.recv_timeout(Duration::from_secs(5));
            String::from_utf8_lossy(&tail.unwrap_or_default()).into_owned()
        })
    }

    /// The last lines of a marked call, with control characters spelled out.
    pub fn of_marked_call(&self) -> String {
        let (is_whole, text) = match self.text().rsplit_once(CALL_BEGINS) {
            Some((_, text)) => (true, text),
            None if self.text().len() >= KEPT => (false, self.text()),
            None => return String::new(),
        };
        let is_its_own = |line: &&str| {
            !VERDICTS
                .iter()
                .chain(&AFTERMATH)
                .any(|it| line.contains(it))
        };
        let lines = Vec::from_iter(text.lines().filter(is_its_own));
        let left_out = lines.len().saturating_sub(SHOWN_LINES);
        let mut shown = String::from(if is_whole && left_out == 0 {
            ""
        } else {
            "…\n"
        });
        for character in lines[left_out..].join("\n").trim_matches('\n').chars() {
            match character.is_control() && !matches!(character, '\n' | '\t') {
                true => shown.extend(character.escape_debug()),
                false => shown.push(character),
            }
        }
        shown
    }

    /// The verdict on a worker that has ended, and what to say of it. `limits` are the problem's own.
    pub fn cause(&self, status: ExitStatus, limits: Limits) -> (Verdict, String) {
        let lines = self
            .text()
            .rsplit(SURVIVED)
            .next()
            .unwrap_or_default()
            .lines();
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
        (Verdict::Abort, how_it_ended(status, &lines))
    }
}
