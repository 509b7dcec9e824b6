//! Files that other processes may be using too.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A hidden name in `folder` that nobody else will pick.
pub(crate) fn unused_path(folder: &Path) -> PathBuf {
    folder.join(format!(".bakeoff-{:016x}", RandomState::new().hash_one(0)))
}

/// Replaces `path`, so that a reader sees all of the old file or all of the new one. It creates
/// the folder if need be.
pub(crate) fn replace(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder)?;
    let unfinished = unused_path(folder);
    let mut file = File::create_new(&unfinished)?;
    (file.write_all(bytes.as_ref()))
        .and_then(|()| file.sync_all())
        .and_then(|()| fs::rename(&unfinished, path))
        .inspect_err(|_| drop(fs::remove_file(&unfinished)))
}
