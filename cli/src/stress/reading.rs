//! Reading a text as people save it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

const MOST_BYTES: u64 = 64 << 20;

/// As a judge would have it: UTF-8 if a mark says what it is, with no mark, and with `\n` alone for a line's end.
pub fn read_text(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    require_small(file.metadata()?.len()).map_err(io::Error::other)?;
    let mut reader = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(file);
    reader.read_to_end(&mut bytes)?;
    let mut is_after_return = false;
    bytes.retain_mut(|byte| {
        let is_kept = !(is_after_return && *byte == b'\n');
        is_after_return = *byte == b'\r';
        *byte = if is_after_return { b'\n' } else { *byte };
        is_kept
    });
    Ok(bytes)
}

pub fn require_small(bytes: u64) -> Result<usize, String> {
    let limit = MOST_BYTES >> 20;
    (bytes <= MOST_BYTES)
        .then_some(bytes as usize)
        .ok_or(format!("it is longer than the limit of {limit} MiB"))
}
