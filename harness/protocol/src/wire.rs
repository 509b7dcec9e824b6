//! What a parent and its worker say to each other, as framed postcard messages.

use std::ffi::CStr;
use std::io::{self, Write};
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Description;

/// The variable that holds the [`Assignment`] of a process that is a worker.
pub const ASSIGNMENT: &str = "BAKEOFF_WORKER";

/// A process that starts with this variable is strict.
pub const STRICT_VARIABLE: &CStr = c"BAKEOFF_STRICT_WORKER";

/// The name of the thread that runs the problem's code.
pub const THREAD: &str = "contender";

/// What a worker prints before such a call. All that came earlier is somebody else's.
pub const CALL_BEGINS: &str = "\0call\0";

/// What a worker is told when it starts.
#[derive(Clone, Serialize, Deserialize)]
pub struct Assignment {
    /// Which of the executable's problems it builds.
    pub problem: usize,
    pub stack_bytes: usize,
    /// Names the shared words in which it shows its activity.
    pub activity: PathBuf,
    /// What it adds to the names of its contenders.
    pub suffix: String,
    /// How much of the heap it leaves unused, which moves all that it allocates later.
    pub padding_bytes: usize,
    pub is_strict: bool,
    /// Whether it has only its main thread, if it can. With a second, glibc's allocator takes locks and
    /// gives memory back in another way than in a plain program.
    pub is_lone: bool,
    /// Whether its stdout goes where its stderr does, and not nowhere.
    pub keeps_stdout: bool,
    /// The folder in which programs' answers are remembered.
    pub remembered: Option<PathBuf>,
}

impl Assignment {
    pub fn new(index: usize, problem: &Description) -> Self {
        Self {
            problem: index,
            stack_bytes: problem.limits.stack_bytes,
            activity: PathBuf::new(),
            suffix: String::new(),
            padding_bytes: 0,
            is_strict: false,
            is_lone: false,
            keeps_stdout: false,
            remembered: None,
        }
    }
}

const HEADER: usize = size_of::<usize>();

pub fn send(mut channel: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; HEADER]).map_err(garbled)?;
    let (header, body) = frame.split_at_mut(HEADER);
    header.copy_from_slice(&body.len().to_le_bytes());
    channel.write_all(&frame)
}

/// Receives a message. `fill` reads exactly as many bytes as its buffer holds.
pub fn receive<T: DeserializeOwned>(
    mut fill: impl FnMut(&mut [u8]) -> io::Result<()>,
) -> io::Result<T> {
    let mut header = [0; HEADER];
    fill(&mut header)?;
    // A worker whose memory is corrupt may claim any length.
    let length = usize::from_le_bytes(header);
    if length > 1 << 30 {
        return Err(garbled(length));
    }
    let mut body = vec![0; length];
    fill(&mut body)?;
    postcard::from_bytes(&body).map_err(garbled)
}

fn garbled(cause: impl std::fmt::Debug) -> io::Error {
    io::Error::other(format!("a message is garbled: {cause:?}"))
}
