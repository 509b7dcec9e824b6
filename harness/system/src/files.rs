//! Files that other processes may be using too.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// How our temporary files and folders are named.
pub fn temporary() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".bakeoff-");
    builder
}

/// Replaces `path`, so that a reader sees all of the old file or all of the new one. It creates
/// the folder if need be.
pub fn replace(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder)?;
    // With the usual permissions, and not those of a secret.
    let mut file = temporary().make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes.as_ref())?;
    file.as_file().sync_all()?;
    fs::rename(&file, path).map(|()| file.disable_cleanup(true))
}
