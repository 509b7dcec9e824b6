//! A program's process where pipes cannot be polled, so that each has a thread.

use std::fs::File;
use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread;
use std::time::Duration;

use super::{Group, kill_group, peak_resident, spawn_group};

/// Here a program's own executable says how much stack it gets.
pub fn program_stack_bytes() -> Option<u64> {
    None
}

/// A process with a pipe for each of its streams. Nothing here blocks for longer than it is told to.
pub struct Piped {
    child: Group,
    id: u32,
    stdin: Option<Sender<Vec<u8>>>,
    /// From stdout, which is 0, and from stderr. A stream ends with no bytes.
    printed: Receiver<(usize, Vec<u8>)>,
    open_outputs: usize,
}

impl Piped {
    pub fn spawn(mut command: Command, file: Option<&File>) -> io::Result<Self> {
        let input = file.map(File::try_clone).transpose()?;
        command
            .stdin(input.map_or_else(Stdio::piped, Stdio::from))
            .stdout(Stdio::piped());
        command.stderr(Stdio::piped());
        let mut child = spawn_group(command)?;
        let (stdin, to_write) = mpsc::channel::<Vec<u8>>();
        let (sender, printed) = mpsc::sync_channel(4);
        if let Some(mut pipe) = child.stdin.take() {
            thread::Builder::new()
                .spawn(move || to_write.iter().try_for_each(|it| pipe.write_all(&it)))?;
        }
        forward(0, child.stdout.take().expect("it is piped"), sender.clone())?;
        forward(1, child.stderr.take().expect("it is piped"), sender)?;
        Ok(Self {
            id: child.id(),
            child,
            stdin: Some(stdin),
            printed,
            open_outputs: 2,
        })
    }

    pub fn id(&self) -> u32 {
        self.id
    }

    pub fn write(&mut self, bytes: &[u8]) -> usize {
        // It fails only if the program reads no more.
        self.stdin.as_ref().map(|it| it.send(bytes.to_vec()));
        bytes.len()
    }

    pub fn close_input(&mut self) {
        self.stdin = None;
    }

    pub fn unread_bytes(&self) -> Option<usize> {
        None
    }

    pub fn wait(&mut self, longest: Duration, _: bool, into: [&mut Vec<u8>; 2]) -> bool {
        if self.has_closed_outputs() {
            thread::sleep(longest);
        }
        let Ok((stream, bytes)) = self.printed.recv_timeout(longest) else {
            return false;
        };
        self.open_outputs -= usize::from(bytes.is_empty());
        into[stream].extend(bytes);
        true
    }

    pub fn has_closed_outputs(&self) -> bool {
        self.open_outputs == 0
    }

    pub fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    /// Kills it and all that it started. One that has exited keeps its own status.
    pub fn kill(&mut self) {
        kill_group(&self.child);
        // It fails only if it has ended.
        let _ = self.child.kill();
    }

    /// Waits for it. The bytes are the most that it had resident.
    pub fn reap(&mut self) -> io::Result<(ExitStatus, Option<usize>)> {
        Ok((self.child.wait()?, peak_resident(self.id)))
    }
}

fn forward(
    stream: usize,
    mut pipe: impl Read + Send + 'static,
    sender: SyncSender<(usize, Vec<u8>)>,
) -> io::Result<()> {
    let forward = move || {
        let mut buffer = vec![0; 64 << 10];
        loop {
            let count = pipe.read(&mut buffer).unwrap_or(0);
            if sender.send((stream, buffer[..count].to_vec())).is_err() || count == 0 {
                break;
            }
        }
    };
    thread::Builder::new().spawn(forward).map(drop)
}

/// A worker's programs are inside its job, and end with that.
pub fn kill_program(_: u32) {}

/// Runs a command to its end, and gives the most that it had resident.
pub fn run_for_peak(mut command: Command) -> io::Result<(ExitStatus, Option<usize>)> {
    let mut child = command.spawn()?;
    Ok((child.wait()?, peak_resident(child.id())))
}

pub fn exit_like(status: ExitStatus) -> ! {
    std::process::exit(status.code().unwrap_or(1))
}
