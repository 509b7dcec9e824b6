//! The parent's side: start a worker, ask it, watch it, and say how it died.

use std::io::{self, ErrorKind, Read};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::epitaph::Epitaph;
use super::roster::Roster;
use super::watchdog::Watchdog;
use super::wire;
use crate::problem::AnyProblem;
use crate::results::Verdict;
use crate::worker::{ASSIGNMENT, Allowance, Assignment, Beacon, Death, Stop, is_interrupted};

/// How often a worker that has not answered is looked at.
const TICK: Duration = Duration::from_millis(10);

/// How long a worker may take to build its problem.
const STARTUP: Duration = Duration::from_secs(120);

pub(in crate::worker) struct Process {
    child: Child,
    /// Set once the child has been waited for. From then on its id may be another process's.
    status: Option<ExitStatus>,
    socket: UnixStream,
    beacon: Beacon,
    epitaph: Epitaph,
    stack_bytes: usize,
}

impl Process {
    pub fn start(
        arguments: &[String],
        service: &str,
        index: usize,
        problem: &AnyProblem,
    ) -> io::Result<Self> {
        let stack_bytes = problem.limits.stack_bytes;
        let file = tempfile::Builder::new().prefix("bakeoff-").tempfile()?;
        let beacon = wire::map_beacon(file.as_file())?;
        let assignment = Assignment {
            service: service.to_owned(),
            problem: index,
            stack_bytes,
            beacon: file.path().to_owned(),
            parent: std::process::id(),
        };
        let (socket, theirs) = UnixStream::pair()?;
        socket.set_read_timeout(Some(TICK))?;
        let (stderr, their_stderr) = io::pipe()?;
        let epitaph = Epitaph::listen(stderr)?;
        let child = Command::new(executable()?)
            .args(arguments)
            .env(ASSIGNMENT, serde_json::to_string(&assignment)?)
            .env("RUST_BACKTRACE", "0")
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(their_stderr)
            // Ctrl-C then reaches only us, and we can end the worker with all that it started.
            .process_group(0)
            .spawn()?;

        let mut process = Self {
            child,
            status: None,
            socket,
            beacon,
            epitaph,
            stack_bytes,
        };
        let allowance = Allowance {
            call: STARTUP,
            setup: STARTUP,
            memory_bytes: usize::MAX,
        };
        match process.exchange(&Roster::of(problem), allowance) {
            Ok(true) | Err(Stop::Interrupted) => Ok(process),
            Ok(false) => Err(io::Error::other(
                "the problem's function gave it other shapes, contenders, costs or pictures",
            )),
            Err(Stop::Died(death)) => Err(io::Error::other(format!("it {}", death.detail))),
        }
    }

    /// After an error the process is of no more use.
    pub fn ask<Reply: DeserializeOwned>(
        &mut self,
        request: &impl Serialize,
        allowance: Allowance,
    ) -> Result<Reply, Stop> {
        self.exchange(&(allowance, request), allowance)
    }

    fn exchange<Reply: DeserializeOwned>(
        &mut self,
        message: &impl Serialize,
        allowance: Allowance,
    ) -> Result<Reply, Stop> {
        match wire::send(&mut self.socket, message) {
            Ok(()) => self.receive(allowance),
            Err(_) => Err(self.autopsy(allowance)),
        }
    }

    fn receive<Reply: DeserializeOwned>(&mut self, allowance: Allowance) -> Result<Reply, Stop> {
        let mut watchdog = Watchdog::new(self.child.id(), allowance);
        let mut stop = None;
        let reply = wire::receive(|mut buffer| {
            while !buffer.is_empty() {
                match self.socket.read(buffer) {
                    Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
                    Ok(count) => buffer = &mut buffer[count..],
                    Err(error)
                        if matches!(
                            error.kind(),
                            ErrorKind::WouldBlock | ErrorKind::Interrupted
                        ) =>
                    {
                        stop = match is_interrupted() {
                            true => Some(Stop::Interrupted),
                            false => watchdog.look(&self.beacon).map(Stop::Died),
                        };
                        if stop.is_some() {
                            return Err(error);
                        }
                    }
                    Err(error) => return Err(error),
                }
            }
            Ok(())
        });
        reply.map_err(|_| stop.unwrap_or_else(|| self.autopsy(allowance)))
    }

    fn autopsy(&mut self, allowance: Allowance) -> Stop {
        let (verdict, detail) = match self.end() {
            Ok(status) if was_stopped_with_us(status) => return Stop::Interrupted,
            Ok(status) => self
                .epitaph
                .cause(status, self.stack_bytes, allowance.memory_bytes),
            Err(error) => (Verdict::Abort, format!("was lost: {error}")),
        };
        Stop::Died(Death {
            verdict,
            detail,
            party: self.beacon.stretch().party,
            case: self.beacon.case(),
            was_growing: false,
        })
    }

    /// Kills the worker's group. A worker that was already dying keeps its own exit status.
    fn end(&mut self) -> io::Result<ExitStatus> {
        if let Some(status) = self.status {
            return Ok(status);
        }
        // SAFETY: no memory is involved, and the id is still the child's: nobody has waited for it.
        unsafe { libc::killpg(self.child.id() as libc::pid_t, libc::SIGKILL) };
        self.child.kill()?;
        self.child
            .wait()
            .inspect(|&status| self.status = Some(status))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // There is nothing more to do about a process that cannot be killed.
        let _ = self.end();
    }
}

/// Whoever ends a run, as a service manager does, may signal the worker too, and a moment sooner.
fn was_stopped_with_us(status: ExitStatus) -> bool {
    const PATIENCE: usize = 100;

    let is_asked_to_end = matches!(
        status.signal(),
        Some(libc::SIGTERM | libc::SIGINT | libc::SIGHUP)
    );
    is_asked_to_end
        && (0..PATIENCE).any(|_| {
            thread::sleep(TICK);
            is_interrupted()
        })
}

/// This very executable, even if a build has replaced its file since we started.
fn executable() -> io::Result<std::path::PathBuf> {
    let path = std::env::current_exe()?;
    Ok(if cfg!(target_os = "linux") && !path.exists() {
        "/proc/self/exe".into()
    } else {
        path
    })
}
