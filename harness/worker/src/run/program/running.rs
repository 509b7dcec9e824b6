//! A program that has been started: talking to it, and holding it to its limits.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::process::{Command, ExitStatus};
use std::rc::Rc;
use std::thread;
use std::time::{Duration, Instant};

use protocol::text::{self, amount};
use protocol::{Stop, Verdict, go_on, hide_role};
use sys::Piped;

use super::context::Purpose;
use super::peak::PeakFile;
use super::stopwatch::Stopwatch;
use super::{Context, Program, ProgramError, sanitizer};

/// How often it is looked at, and how often while its start-up is timed.
const TICK: Duration = Duration::from_millis(10);
const FINE_TICK: Duration = Duration::from_micros(30);

/// A process ends within this time of closing its streams, unless it has more to do.
const EXITING: Duration = Duration::from_millis(1);

/// How long its streams may stay silent and open after its end, as they do if a daemon has them.
const DRAINING: Duration = Duration::from_millis(100);

/// Shrinking shortens the time limit. A program then also gets so many times its start-up, up to this.
const STARTUPS: u32 = 3;
const LONGEST_STARTUP: Duration = Duration::from_millis(300);

/// An output may be this share of the memory limit of the process that holds it.
const OUTPUT_SHARE: usize = 16;

/// Of stderr, so much of the start and of the end is kept. Java names its error first, and Python last.
const STDERR_START: usize = 2 << 10;
const STDERR_END: usize = 4 << 10;

/// What a launcher may have resident.
const LAUNCHER_BYTES: usize = 64 << 20;

/// How a program gets its input.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stdin<'a> {
    /// As a file, which it may map, or read in one call of the length that it asks for.
    Whole(&'a [u8]),
    Pipe,
    /// Through a pipe, for case after case. It is asked for its memory while it lives, and needs no launcher.
    Kept,
}

/// A program's process. Dropping it kills the program and all that it started.
pub struct Running {
    piped: Piped,
    context: Rc<Context>,
    /// Once it has been waited for.
    status: Option<ExitStatus>,
    memory_bytes: usize,
    /// Its stdin, if that is no pipe.
    file: Option<File>,
    /// What is to be written, of which so much has been.
    input: (Vec<u8>, usize),
    written: usize,
    /// Whether it has been given more input since the last look.
    was_answered: bool,
    /// What has been read, of which so much has been taken.
    stdout: (Vec<u8>, usize),
    stderr: Vec<u8>,
    /// A sanitizer's report, from the part of stderr that was not kept.
    cut_report: Option<String>,
    started: Instant,
    /// The time until it was first seen to read or to write.
    startup: Option<Duration>,
    stopwatch: Stopwatch,
    next_look: Instant,
    peak_file: Option<PeakFile>,
}

impl Running {
    pub(super) fn start(
        program: &Program,
        context: Rc<Context>,
        stdin: Stdin,
    ) -> Result<Self, ProgramError> {
        let (words, started) = (&program.words, Instant::now());
        let cannot_start = |error| {
            let name = words[0].to_string_lossy();
            Stop::Unavailable(format!(
                "the program `{name}` could not be started: {error}"
            ))
        };
        let (peak_file, mut command) = match context.purpose.get() {
            Purpose::PeakMemory if stdin != Stdin::Kept => {
                let (file, command) = PeakFile::new(words).map_err(cannot_start)?;
                (Some(file), command)
            }
            _ => {
                let mut command = Command::new(&words[0]);
                command.args(&words[1..]);
                (None, command)
            }
        };
        hide_role(&mut command);
        let (file, input) = match stdin {
            // Only a pipe shows the first read of a program that opens `/dev/stdin` for itself.
            Stdin::Whole(input) if context.purpose.get() == Purpose::StartUp => (None, input),
            Stdin::Whole(input) => (Some(file_of(input).map_err(cannot_start)?), &[][..]),
            Stdin::Pipe | Stdin::Kept => (None, &[][..]),
        };
        let piped = Piped::spawn(command, file.as_ref()).map_err(cannot_start)?;
        context.activity.add_program(piped.id());
        Ok(Self {
            piped,
            status: None,
            memory_bytes: (program.memory_bytes).unwrap_or(context.declared.memory_bytes),
            context,
            file,
            input: (input.to_vec(), 0),
            written: 0,
            was_answered: false,
            stdout: Default::default(),
            stderr: Vec::new(),
            cut_report: None,
            started,
            startup: None,
            stopwatch: Stopwatch::start(),
            next_look: started + TICK,
            peak_file,
        })
    }

    /// Gives a program that is kept the time for another call.
    pub(super) fn begin_call(&mut self, context: Rc<Context>) {
        self.stopwatch = Stopwatch::start();
        self.context = context;
        self.stderr.clear();
    }

    /// Adds to its input. Nothing waits for it to read that.
    pub fn write(&mut self, bytes: &[u8]) {
        self.input.0.extend_from_slice(bytes);
        self.was_answered = true;
    }

    /// Its next line, without the line's end. There is none once it has exited with 0.
    ///
    /// # Errors
    ///
    /// If it ends in another way, or passes a limit.
    pub fn read_line(&mut self) -> Result<Option<&[u8]>, ProgramError> {
        let mut searched = 0;
        let length = loop {
            let unread = self.unread_output();
            if let Some(place) = unread[searched..].iter().position(|&it| it == b'\n') {
                break searched + place + 1;
            }
            searched = unread.len();
            if self.status.is_some() {
                self.require_success()?;
                break searched;
            }
            self.stdout.0.drain(..std::mem::take(&mut self.stdout.1));
            self.exchange(false)?;
        };
        self.stdout.1 += length;
        let line = &self.stdout.0[self.stdout.1 - length..self.stdout.1];
        let text = line.strip_suffix(b"\n").unwrap_or(line);
        Ok((length > 0).then(|| text.strip_suffix(b"\r").unwrap_or(text)))
    }

    /// Ends its input, and gives the rest of what it prints.
    ///
    /// # Errors
    ///
    /// Unless it exits with 0, within its limits.
    pub fn finish(&mut self) -> Result<Vec<u8>, ProgramError> {
        while self.status.is_none() {
            self.exchange(true)?;
        }
        self.require_success()?;
        let (mut bytes, taken) = std::mem::take(&mut self.stdout);
        bytes.drain(..taken);
        Ok(bytes)
    }

    /// The start and the end of what it has written to stderr.
    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&self.stderr).into_owned()
    }

    /// What it has printed by now that no `read_line` has taken.
    pub(super) fn further_output(&mut self) -> &[u8] {
        self.read(Duration::ZERO);
        self.unread_output()
    }

    /// The most that it has had resident, while it lives.
    pub(super) fn peak_so_far(&self) -> Option<usize> {
        let all = sys::with_descendants(self.piped.id()).into_iter();
        all.map(sys::peak_resident).sum()
    }

    /// What it has printed that has not been taken.
    pub fn unread_output(&self) -> &[u8] {
        &self.stdout.0[self.stdout.1..]
    }

    /// Writes and reads once, for up to a tick. If the input `is_whole`, its end is sent too.
    fn exchange(&mut self, is_whole: bool) -> Result<(), ProgramError> {
        self.send(is_whole);
        let times_startup = self.context.purpose.get() == Purpose::StartUp;
        let has_news = self.read(if times_startup { FINE_TICK } else { TICK });
        let is_due = Instant::now() >= self.next_look;
        let has_exited = match self.piped.has_closed_outputs() {
            true => self.exits_soon(),
            false => (is_due || !has_news) && self.piped.has_exited(),
        };
        if self.startup.is_none() && (is_due || times_startup || !self.stdout.0.is_empty()) {
            let has_read = match &mut self.file {
                Some(file) => file.stream_position().is_ok_and(|it| it > 0),
                None => (self.piped.unread_bytes()).is_some_and(|it| it < self.written),
            };
            let has_started = has_read || has_exited || !self.stdout.0.is_empty();
            self.startup = has_started.then(|| self.started.elapsed());
        }
        if times_startup && self.startup.is_some() {
            self.context.startup.set(self.startup);
            return Err(Stop::Interrupted.into());
        }
        if has_exited {
            self.end()?;
        } else if is_due {
            self.look(is_whole)?;
        }
        let most = self.context.declared.memory_bytes / OUTPUT_SHARE;
        if self.unread_output().len() > most {
            let expected = format!(
                "an output of at most {}, and it was cut off there",
                amount(most)
            );
            return Err(ProgramError::unreadable(
                &self.context,
                self.unread_output(),
                expected,
            ));
        }
        Ok(())
    }

    fn send(&mut self, is_whole: bool) {
        let (bytes, sent) = &mut self.input;
        if *sent < bytes.len() {
            let count = self.piped.write(&bytes[*sent..]);
            (*sent, self.written) = (*sent + count, self.written + count);
        }
        if *sent == bytes.len() {
            bytes.clear();
            *sent = 0;
            if is_whole {
                self.piped.close_input();
            }
        }
    }

    fn read(&mut self, longest: Duration) -> bool {
        let (has_input, into) = (
            !self.input.0.is_empty(),
            [&mut self.stdout.0, &mut self.stderr],
        );
        let longest = if self.piped.has_closed_outputs() {
            longest.min(EXITING)
        } else {
            longest
        };
        let has_news = self.piped.wait(longest, has_input, into);
        if self.stderr.len() > STDERR_START + STDERR_END {
            self.cut_report = (self.cut_report.take()).or_else(|| sanitizer::report(&self.stderr));
            // Between lines, where there are any.
            let (start, end) = (STDERR_START, self.stderr.len() - STDERR_END);
            let start = self.stderr[..start]
                .iter()
                .rposition(|&it| it == b'\n')
                .unwrap_or(start);
            let further = self.stderr[end..end + STDERR_END / 2]
                .iter()
                .position(|&it| it == b'\n');
            self.stderr.drain(start..end + further.unwrap_or(0));
        }
        has_news
    }

    /// No sleep is short enough to time a small program by.
    fn exits_soon(&mut self) -> bool {
        let start = Instant::now();
        while !self.piped.has_exited() {
            if start.elapsed() > EXITING {
                return false;
            }
            thread::yield_now();
        }
        true
    }

    fn look(&mut self, is_whole: bool) -> Result<(), ProgramError> {
        go_on()?;
        // The parent times only our own code.
        self.context.activity.show_progress();
        let was_answered = std::mem::take(&mut self.was_answered);
        let look = self.stopwatch.look(self.piped.id(), was_answered);
        self.next_look = Instant::now() + TICK;
        self.require_memory(look.resident_bytes)?;
        let [now, declared] = self.context.time_limits();
        let startup = self.startup.unwrap_or(LONGEST_STARTUP).min(LONGEST_STARTUP);
        let limit = now.max(now.saturating_add(STARTUPS * startup).min(declared));
        if look.charged <= limit {
            return Ok(());
        }
        let detail = match look.is_asleep && !is_whole {
            true => format!(
                "was still waiting after {limit:?}, with no line for us to read: it has to flush its stdout after each"
            ),
            false => format!("was still running after {limit:?}"),
        };
        Err(ProgramError::new(&self.context, Verdict::Timeout, &detail))
    }

    fn require_memory(&self, bytes: usize) -> Result<(), ProgramError> {
        let spare = self.peak_file.as_ref().map_or(0, |_| LAUNCHER_BYTES);
        if bytes <= self.memory_bytes.saturating_add(spare) {
            return Ok(());
        }
        let detail = format!("used more than {} of memory", amount(self.memory_bytes));
        Err(ProgramError::new(
            &self.context,
            Verdict::OutOfMemory,
            &detail,
        ))
    }

    /// Kills whatever is left of it, and takes the last of what it printed.
    fn end(&mut self) -> Result<(), ProgramError> {
        self.piped.kill();
        self.context.activity.remove_program(self.piped.id());
        let reaped = self.piped.reap();
        self.status = Some(
            reaped
                .as_ref()
                .map_or_else(|_| ExitStatus::default(), |it| it.0),
        );
        self.input = Default::default();
        // More than a pipe holds is a daemon's.
        for _ in 0..64 {
            if self.piped.has_closed_outputs() || !self.read(DRAINING) {
                break;
            }
        }
        if let Some(file) = &self.peak_file {
            self.context.peak_bytes.set(file.read());
        }
        self.require_memory(reaped.map_err(Stop::from)?.1.unwrap_or(0))
    }

    fn require_success(&self) -> Result<(), ProgramError> {
        // Java exits with 0 if the thread that dies is not its first.
        let has_died =
            || self.stdout.0.is_empty() && self.stderr().contains("Exception in thread \"");
        match self.status.filter(|it| !it.success() || has_died()) {
            Some(status) => Err(ProgramError::of_exit(
                &self.context,
                status,
                &self.stderr(),
                self.memory_bytes,
            )),
            None => self.require_no_report(),
        }
    }

    /// Fails it if a sanitizer has reported anything.
    pub(super) fn require_no_report(&self) -> Result<(), ProgramError> {
        let report = (self.cut_report.clone()).or_else(|| sanitizer::report(&self.stderr));
        report.map_or(Ok(()), |line| {
            let detail = format!("got a sanitizer's report: {}", text::brief(&line));
            Err(ProgramError::new(&self.context, Verdict::Abort, &detail))
        })
    }
}

fn file_of(input: &[u8]) -> io::Result<File> {
    let mut file = sys::nameless_file()?;
    file.write_all(input)?;
    file.rewind()?;
    Ok(file)
}

impl Drop for Running {
    fn drop(&mut self) {
        if self.status.is_none() {
            // Whoever drops it has a cause of their own.
            let _ = self.end();
        }
        self.context.pass_on(&self.stderr);
    }
}
