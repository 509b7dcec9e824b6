//! What a parent and its worker share: framed messages on a socket, and the beacon's file.

use std::fs::File;
use std::io::{self, Write};
use std::ops::Deref;

use memmap2::MmapRaw;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::worker::Beacon;
use crate::worker::beacon::Words;

type Header = [u8; size_of::<usize>()];

pub fn send(socket: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let header = Header::default().to_vec();
    let mut frame = postcard::to_extend(message, header).map_err(io::Error::other)?;
    let (header, body) = frame.split_at_mut(size_of::<Header>());
    header.copy_from_slice(&body.len().to_le_bytes());
    socket.write_all(&frame)
}

/// Receives a message. `fill` reads exactly as many bytes as its buffer holds.
pub fn receive<T: DeserializeOwned>(
    mut fill: impl FnMut(&mut [u8]) -> io::Result<()>,
) -> io::Result<T> {
    let mut header = Header::default();
    fill(&mut header)?;
    // A worker whose memory is corrupt may claim any length.
    let length = usize::from_le_bytes(header);
    if length > 1 << 30 {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut body = vec![0; length];
    fill(&mut body)?;
    postcard::from_bytes(&body).map_err(io::Error::other)
}

/// The beacon that lives in `file`. A new file is all zeros.
pub fn map_beacon(file: &File) -> io::Result<Beacon> {
    file.set_len(size_of::<Words>() as u64)?;
    Ok(Beacon::new(Mapped(MmapRaw::map_raw(file)?)))
}

struct Mapped(MmapRaw);

impl Deref for Mapped {
    type Target = Words;

    fn deref(&self) -> &Words {
        // SAFETY: the mapping is page-aligned, as long as `Words`, and lives as long as `self`.
        // `Words` is all atomics, so any bits are valid and the other process may write to it.
        unsafe { &*self.0.as_ptr().cast() }
    }
}
