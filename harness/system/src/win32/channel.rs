//! What a parent and its worker talk over: a pipe each way.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::net::Shutdown;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{ptr, thread};

use windows_sys::Win32::Foundation::{DUPLICATE_SAME_ACCESS, DuplicateHandle};
use windows_sys::Win32::System::Threading::GetCurrentProcess;

use super::{Group, owned, spawn_group, succeeded};

pub struct Channel {
    incoming: Mutex<Box<dyn Read + Send>>,
    /// Until it is shut down.
    outgoing: Mutex<Option<PipeWriter>>,
}

impl Channel {
    fn new(incoming: impl Read + Send + 'static, outgoing: PipeWriter) -> Self {
        Self {
            incoming: Mutex::new(Box::new(incoming)),
            outgoing: Mutex::new(Some(outgoing)),
        }
    }

    /// Ends what we send. A worker then exits, which ends what it sends.
    pub fn shutdown(&self, _: Shutdown) -> io::Result<()> {
        *locked(&self.outgoing) = None;
        Ok(())
    }
}

impl Read for &Channel {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        locked(&self.incoming).read(buffer)
    }
}

// As a socket of the standard library's has both.
impl Read for Channel {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        (&*self).read(bytes)
    }
}

impl Write for Channel {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&*self).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        (&*self).flush()
    }
}

impl Write for &Channel {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (locked(&self.outgoing)
            .as_mut()
            .ok_or(ErrorKind::BrokenPipe)?)
        .write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a process with a channel. Reading from our end gives up after `tick`.
///
/// Its stdin only tells it the two handles, and then ends, so a contender that reads stdin finds
/// nothing. They cannot be inherited, so nothing that it starts keeps the channel open.
pub fn spawn(mut command: Command, tick: Duration) -> io::Result<(Group, Channel)> {
    let ((its_incoming, outgoing), (incoming, its_outgoing)) = (io::pipe()?, io::pipe()?);
    let channel = Channel::new(TimedReader::new(incoming, tick)?, outgoing);
    command.stdin(Stdio::piped());
    let mut group = spawn_group(command)?;
    let mut stdin = group.stdin.take().expect("it is piped");
    for handle in [its_incoming.into(), its_outgoing.into()] {
        stdin.write_all(&give(handle, &group)?.to_le_bytes())?;
    }
    Ok((group, channel))
}

/// Moves a handle to another process, and says which number it has there.
fn give(handle: OwnedHandle, to: &Group) -> io::Result<usize> {
    let (ours, to, mut theirs) = (handle.as_raw_handle(), to.as_raw_handle(), ptr::null_mut());
    // SAFETY: both handles are open, and the pointer is to a live value.
    succeeded(unsafe {
        let from = GetCurrentProcess();
        DuplicateHandle(from, ours, to, &mut theirs, 0, 0, DUPLICATE_SAME_ACCESS)
    })?;
    Ok(theirs.addr())
}

/// The other end of the channel from [`spawn`].
pub fn take_channel() -> io::Result<Channel> {
    let take = || {
        let mut number = [0; size_of::<usize>()];
        io::stdin().read_exact(&mut number)?;
        // SAFETY: the parent has made this handle for us, and its number can be read only once.
        unsafe { owned(ptr::without_provenance_mut(usize::from_le_bytes(number))) }
    };
    Ok(Channel::new(PipeReader::from(take()?), take()?.into()))
}

/// A read from a pipe has no time limit, so a thread does the reading.
struct TimedReader {
    chunks: Receiver<Vec<u8>>,
    unread: VecDeque<u8>,
    longest: Duration,
}

impl TimedReader {
    fn new(mut pipe: PipeReader, longest: Duration) -> io::Result<Self> {
        let (sender, chunks) = mpsc::sync_channel(4);
        thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; 64 << 10];
            while let Ok(count @ 1..) = pipe.read(&mut buffer)
                && sender.send(buffer[..count].to_vec()).is_ok()
            {}
        })?;
        Ok(Self {
            chunks,
            unread: VecDeque::new(),
            longest,
        })
    }
}

impl Read for TimedReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() {
            match self.chunks.recv_timeout(self.longest) {
                Ok(chunk) => self.unread = chunk.into(),
                Err(RecvTimeoutError::Timeout) => return Err(ErrorKind::WouldBlock.into()),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            }
        }
        self.unread.read(buffer)
    }
}
