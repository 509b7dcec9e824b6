//! What a parent and its worker say to each other, as framed postcard messages.

use std::io::{self, Write};
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::problem::Case;
use crate::run::{Output, Participant, Turn};

/// The variable that holds the [`Assignment`] of a process that is a worker.
pub(super) const ASSIGNMENT: &str = "BAKEOFF_WORKER";

/// What a worker is told when it starts.
#[derive(Serialize, Deserialize)]
pub(super) struct Assignment {
    /// Which of the executable's problems it builds.
    pub problem: usize,
    pub stack_bytes: usize,
    /// The file in which it shows its activity.
    pub activity: PathBuf,
}

/// A method of `Runner` with its arguments. It is answered with what that method returns.
#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    Tape(Case),
    Load(Case, usize),
    InputText,
    InputHash,
    Call(usize),
    Agree(Output, Output),
    OutputText(Output),
    Picture(Output, usize),
    DropOutputs(usize),
    Batch(Vec<Case>, Vec<Participant>, bool),
    Enumerate(usize, usize, usize),
    Digest(Case),
    Survey(Vec<Case>, Vec<usize>),
    LoadPool(Vec<Case>),
    TimeCall(usize),
    Profile(usize),
    Round(Vec<Turn>),
    Criterion(Vec<usize>, PathBuf, String),
    /// Makes the calls that callgrind counts. Valgrind hides some processor features, so a problem
    /// may list other contenders under it, and this one goes by name.
    CountedCalls(Vec<Case>, String),
}

const HEADER: usize = size_of::<usize>();

pub(super) fn send(channel: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; HEADER]).map_err(garbled)?;
    let (header, body) = frame.split_at_mut(HEADER);
    header.copy_from_slice(&body.len().to_le_bytes());
    channel.write_all(&frame)
}

/// Receives a message. `fill` reads exactly as many bytes as its buffer holds.
pub(super) fn receive<T: DeserializeOwned>(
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
