//! The parent's side: start a worker, ask it, watch it, and say how it ended.

use std::io::{self, ErrorKind, Read};
use std::net::Shutdown;
use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::Duration;

use protocol::activity::{self, Activity};
use protocol::wire::{self, ASSIGNMENT, Assignment, STRICT_VARIABLE};
use protocol::{Lacking, Limits, Names, Request, Stop, Verdict, catch, go_on};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sys::files;
use tempfile::TempPath;

use super::stderr_tail::StderrTail;
use super::watchdog::Watchdog;

/// How often a worker that has not answered is looked at.
const TICK: Duration = Duration::from_millis(10);

/// How long a worker may take to build its problem, and to exit.
const STARTUP: Duration = Duration::from_secs(120);
const SHUTDOWN: Duration = Duration::from_secs(1);

pub(super) struct Process {
    child: sys::Group,
    /// Until it has been waited for. From then on its id may be another process's.
    pub is_alive: bool,
    channel: sys::Channel,
    activity: Activity,
    stderr: StderrTail,
    /// The problem's own, which messages name. A stage may allow more, for its own needs.
    declared: Limits,
}

/// A worker that is building its problem.
pub(super) struct Starting {
    process: Process,
    /// By the time that it is dropped, both sides have mapped it, or never will.
    _activity: TempPath,
}

impl Starting {
    /// Waits until it is ready, and says how the problem that it built differs from ours.
    pub fn finish(mut self) -> Result<(Process, Lacking), Stop> {
        match catch(self.process.receive(Limits::only_time(STARTUP)))? {
            Ok(lacking) => Ok((self.process, lacking)),
            Err(failure) => Err(Stop::Unavailable(format!("it {}", failure.detail))),
        }
    }
}

impl Process {
    pub fn start(
        command: Command,
        assignment: &Assignment,
        names: &Names,
        declared: Limits,
    ) -> io::Result<Starting> {
        let shared = files::temporary().make(sys::create_shared_words)?;
        let (words, activity) = shared.into_parts();
        let assignment = Assignment {
            activity: activity.to_path_buf(),
            ..assignment.clone()
        };
        let mut process = Self::spawn(command, &assignment, Activity::new(words), declared)?;
        process.send_message(names);
        Ok(Starting {
            process,
            _activity: activity,
        })
    }

    fn spawn(
        mut command: Command,
        assignment: &Assignment,
        activity: Activity,
        declared: Limits,
    ) -> io::Result<Self> {
        let _alone = sys::hold_other_spawns();
        let (stderr, their_stderr) = io::pipe()?;
        let stderr = StderrTail::listen(stderr)?;
        let their_stdout = match assignment.keeps_stdout {
            true => their_stderr.try_clone()?.into(),
            false => Stdio::null(),
        };
        let strict = &*STRICT_VARIABLE.to_string_lossy();
        match assignment.is_strict {
            true => command.env(strict, "1"),
            false => command.env_remove(strict),
        };
        command
            .env(ASSIGNMENT, serde_json::to_string(assignment)?)
            .env("RUST_BACKTRACE", "0")
            // Spares it the `cargo metadata` by which criterion finds a folder that we do not use.
            .env("CRITERION_HOME", ".")
            // It would change what a saved seed gives, and no `Config` of ours overrides it.
            .env_remove("PROPTEST_MAX_DEFAULT_SIZE_RANGE")
            .stdout(their_stdout)
            .stderr(their_stderr);
        let (child, channel) = sys::spawn(command, TICK)?;
        Ok(Self {
            child,
            is_alive: true,
            channel,
            activity,
            stderr,
            declared,
        })
    }

    pub fn ask<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        limits: Limits,
        counts_reserved_memory: bool,
    ) -> Result<T, Stop> {
        go_on()?;
        self.send(request, limits, counts_reserved_memory);
        self.hear(limits)
    }

    pub fn send(&mut self, request: &Request, limits: Limits, counts_reserved_memory: bool) {
        self.send_message(&(limits, counts_reserved_memory, request));
    }

    /// Waits for the answer to the request that was sent.
    pub fn hear<T: DeserializeOwned>(&mut self, limits: Limits) -> Result<T, Stop> {
        self.receive(limits)?
    }

    fn send_message(&mut self, message: &impl Serialize) {
        if wire::send(&self.channel, message).is_err() {
            // Then no answer is waited for, and its end is looked into.
            let _ = self.channel.shutdown(Shutdown::Both);
        }
    }

    /// After an error the process has ended.
    fn receive<T: DeserializeOwned>(&mut self, limits: Limits) -> Result<T, Stop> {
        let (mut watchdog, mut stop) = (Watchdog::default(), None);
        let mut fill = |buffer: &mut [u8]| {
            read(&self.channel, buffer, || {
                let mut look =
                    || watchdog.look(self.child.id(), &self.activity, limits, self.declared);
                stop = go_on().err().or_else(|| look().map(Stop::from));
                stop.is_none()
            })
        };
        wire::receive(&mut fill).map_err(|_| {
            let status = self.end();
            stop.unwrap_or_else(|| self.cause_of_end(status))
        })
    }

    fn cause_of_end(&self, status: io::Result<ExitStatus>) -> Stop {
        let (verdict, detail) = match status {
            Ok(status) if was_stopped_with_us(status) => return Stop::Interrupted,
            Ok(status) => self.stderr.cause(status, self.declared),
            Err(error) => (Verdict::Abort, format!("was lost: {error}")),
        };
        let party = activity::party(self.activity.stamp());
        self.activity.failure(party, verdict, &detail).into()
    }

    /// Kills the worker's group. A worker that was already ending keeps its own exit status.
    fn end(&mut self) -> io::Result<ExitStatus> {
        sys::kill_group(&self.child);
        self.is_alive = false;
        let status = self.child.kill().and_then(|()| self.child.wait());
        self.activity.kill_programs();
        status
    }

    /// Ends it in the middle of whatever it does.
    pub fn kill(&mut self) {
        if self.is_alive {
            // There is nothing more to do about a process that cannot be killed.
            let _ = self.end();
        }
    }

    /// It exits when the requests end.
    pub fn hang_up(&self) {
        let _ = self.channel.shutdown(Shutdown::Write);
    }

    fn shut_down(&mut self) {
        if self.is_alive {
            // A killed process would write no coverage profile.
            let mut ticks = 0..SHUTDOWN.div_duration_f64(TICK) as u32;
            self.hang_up();
            let _ = read(&self.channel, &mut [0], || ticks.next().is_some());
        }
        self.kill();
    }

    /// Ends it, and gives what its marked call printed. C's own buffers are written only at the end.
    pub fn into_printed(mut self) -> String {
        self.shut_down();
        self.stderr.of_marked_call()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.shut_down();
    }
}

/// Fills `buffer`. At each tick without news, it asks whether to `keep_waiting`.
fn read(
    mut channel: &sys::Channel,
    mut buffer: &mut [u8],
    mut keep_waiting: impl FnMut() -> bool,
) -> io::Result<()> {
    while !buffer.is_empty() {
        match channel.read(buffer).map_err(|error| error.kind()) {
            Ok(count @ 1..) => buffer = &mut buffer[count..],
            Err(ErrorKind::WouldBlock | ErrorKind::Interrupted) if keep_waiting() => {}
            _ => return Err(ErrorKind::UnexpectedEof.into()),
        }
    }
    Ok(())
}

/// Whoever ends a run, as a service manager does, may signal the worker too, and a moment sooner.
fn was_stopped_with_us(status: ExitStatus) -> bool {
    let is_interrupted_soon = |_| {
        thread::sleep(TICK);
        go_on().is_err()
    };
    sys::was_asked_to_end(status) && (0..100).any(is_interrupted_soon)
}
