//! A program's process on a Unix: its pipes, its process group and its end.

use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::Duration;
use std::{mem, ptr};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions};

/// The unit of `ru_maxrss`.
const RESIDENT_UNIT: usize = if cfg!(target_vendor = "apple") {
    1
} else {
    1 << 10
};

/// The stack that `ulimit -s` gives a program.
pub fn program_stack_bytes() -> Option<u64> {
    Some((process::getrlimit(process::Resource::Stack).current).unwrap_or(u64::MAX))
}

/// A process in a group of its own, with a pipe for each of its streams. Nothing here blocks for
/// longer than it is told to.
pub struct Piped {
    id: u32,
    stdin: Option<PipeWriter>,
    /// Its end of that pipe. While we hold this, a write raises no SIGPIPE.
    unread: PipeReader,
    /// Its stdout and its stderr, until they are closed.
    outputs: [Option<PipeReader>; 2],
    buffer: Box<[u8]>,
}

impl Piped {
    /// With a `file`, that is its stdin.
    pub fn spawn(mut command: Command, file: Option<&File>) -> io::Result<Self> {
        let _alone = super::hold_other_spawns();
        let (unread, stdin) = io::pipe()?;
        let ((stdout, its_stdout), (stderr, its_stderr)) = (io::pipe()?, io::pipe()?);
        rustix::io::ioctl_fionbio(&stdin, true)?;
        match file {
            Some(file) => command.stdin(file.try_clone()?),
            None => command.stdin(unread.try_clone()?),
        };
        command.stdout(its_stdout).stderr(its_stderr);
        Ok(Self {
            id: command.process_group(0).spawn()?.id(),
            stdin: Some(stdin),
            unread,
            outputs: [Some(stdout), Some(stderr)],
            buffer: vec![0; 64 << 10].into(),
        })
    }

    pub fn id(&self) -> u32 {
        self.id
    }

    /// Writes what fits at once, and says how much that was.
    pub fn write(&mut self, bytes: &[u8]) -> usize {
        (self.stdin.as_mut()).map_or(0, |it| it.write(bytes).unwrap_or(0))
    }

    pub fn close_input(&mut self) {
        self.stdin = None;
    }

    /// How much of what was written it has yet to read, if the system can tell.
    pub fn unread_bytes(&self) -> Option<usize> {
        Some(rustix::io::ioctl_fionread(&self.unread).ok()? as usize)
    }

    /// Waits until it has printed something, or can be written to if that `is_wanted`. It adds what
    /// has come from stdout and from stderr, and says whether anything happened.
    pub fn wait(&mut self, longest: Duration, is_wanted: bool, into: [&mut Vec<u8>; 2]) -> bool {
        let mut all = Vec::with_capacity(3);
        all.extend((self.outputs.iter().flatten()).map(|it| PollFd::new(it, PollFlags::IN)));
        let stdin = self.stdin.iter().filter(|_| is_wanted);
        all.extend(stdin.map(|it| PollFd::new(it, PollFlags::OUT)));
        let count = poll(&mut all, longest.try_into().ok().as_ref()).unwrap_or(0);
        let is_ready = |place: usize| all.get(place).is_some_and(|it| !it.revents().is_empty());
        let are_ready = [0, usize::from(self.outputs[0].is_some())].map(is_ready);
        for ((slot, bytes), is_ready) in self.outputs.iter_mut().zip(into).zip(are_ready) {
            let Some(pipe) = slot.as_mut().filter(|_| is_ready) else {
                continue;
            };
            match pipe.read(&mut self.buffer) {
                Ok(count @ 1..) => bytes.extend_from_slice(&self.buffer[..count]),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                _ => *slot = None,
            }
        }
        count > 0
    }

    pub fn has_closed_outputs(&self) -> bool {
        self.outputs.iter().all(Option::is_none)
    }

    /// It is not waited for, so that its id stays its group's.
    pub fn has_exited(&mut self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = pid(self.id).map(|pid| process::waitid(WaitId::Pid(pid), options));
        !matches!(status, Some(Ok(None)))
    }

    /// Kills it and all that it started. One that has exited keeps its own status.
    pub fn kill(&mut self) {
        kill_program(self.id);
        // It may have left its group.
        pid(self.id).map(|pid| process::kill_process(pid, Signal::KILL));
    }

    /// Waits for it, once. The bytes are the most that it had resident, if that is more than this
    /// process ever had: a child starts with its parent's figure.
    pub fn reap(&mut self) -> io::Result<(ExitStatus, Option<usize>)> {
        let (status, peak) = wait_for(self.id)?;
        // SAFETY: an rusage is plain integers, and the pointer is to a live value.
        let own = unsafe {
            let mut usage: libc::rusage = mem::zeroed();
            libc::getrusage(libc::RUSAGE_SELF, &mut usage);
            usage.ru_maxrss as usize * RESIDENT_UNIT
        };
        Ok((status, (peak > own).then_some(peak)))
    }
}

fn pid(id: u32) -> Option<Pid> {
    // To `kill`, the group 1 means every process.
    Pid::from_raw(i32::try_from(id).ok().filter(|&id| id > 1)?)
}

/// Kills the group of a [`Piped`], which may be another process's child.
pub fn kill_program(id: u32) {
    // It fails only if all of them have ended.
    pid(id).map(|pid| process::kill_process_group(pid, Signal::KILL));
}

fn wait_for(id: u32) -> io::Result<(ExitStatus, usize)> {
    loop {
        // SAFETY: an rusage is plain integers, and both pointers are to live values.
        let (outcome, status, usage) = unsafe {
            let (mut status, mut usage) = (0, mem::zeroed::<libc::rusage>());
            let outcome = libc::wait4(id as libc::pid_t, &mut status, 0, &mut usage);
            (outcome, status, usage)
        };
        let error = io::Error::last_os_error();
        if outcome >= 0 {
            let peak = usage.ru_maxrss as usize * RESIDENT_UNIT;
            return Ok((ExitStatus::from_raw(status), peak));
        } else if error.kind() != ErrorKind::Interrupted {
            return Err(error);
        }
    }
}

/// Runs a command to its end, and gives the most that it had resident. This process has to be small.
pub fn run_for_peak(mut command: Command) -> io::Result<(ExitStatus, Option<usize>)> {
    // SAFETY: it does nothing. Having it makes the child a fork, which starts with a smaller figure.
    unsafe { command.pre_exec(|| Ok(())) };
    let (status, peak) = wait_for(command.spawn()?.id())?;
    Ok((status, Some(peak)))
}

/// Ends this process as another has ended.
pub fn exit_like(status: ExitStatus) -> ! {
    if let Some(signal) = status.signal() {
        // SAFETY: a zeroed action is the default one, and the pointers are to it or null.
        unsafe {
            libc::sigaction(signal, &mem::zeroed(), ptr::null_mut());
            libc::raise(signal);
        }
    }
    std::process::exit(status.code().unwrap_or(1))
}
