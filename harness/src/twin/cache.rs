//! Where the twins of the last few commits are kept.
//!
//! They compile into the user's own target folder, and so share every dependency that is the same.
//! Cargo names a package's files after its path within its workspace. Each slot has a path of its
//! own, so no twin replaces a file of today's or of another twin. A new commit takes over the slot
//! that was used longest ago, and its files replace that one's.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::cannot;
use crate::{files, sys};

const FOLDER: &str = "bakeoff-twins";
const SLOTS: usize = 3;

/// The file that names a slot's commit. It is written last, and again at each use.
const COMMIT: &str = "commit";

/// A workspace that holds one commit's files.
pub(super) struct Slot {
    pub folder: PathBuf,
    number: usize,
    commit: String,
    _lock: File,
}

impl Slot {
    /// The slot for `commit`. It waits for any other run that has one.
    pub fn take(target: &Path, commit: &str, say: fn(&str)) -> Result<Self, String> {
        let cache = target.join(FOLDER);
        let cache = fs::create_dir_all(&cache)
            .and_then(|()| fs::canonicalize(&cache))
            .map_err(cannot("create", &cache))?;
        let lock = cache.join(".lock");
        if sys::is_locked(&lock) {
            say("Waiting for another run with --against to end");
        }
        let lock = sys::lock(&lock).map_err(cannot("lock", &lock))?;
        let stamp = |number: usize| cache.join(number.to_string()).join(COMMIT);
        let has_it =
            |&number: &usize| fs::read(stamp(number)).is_ok_and(|it| it == commit.as_bytes());
        let last_use = |&number: &usize| {
            fs::metadata(stamp(number))
                .and_then(|it| it.modified())
                .ok()
        };
        let number = (0..SLOTS)
            .find(has_it)
            .or((0..SLOTS).min_by_key(last_use))
            .expect("there are slots");
        Ok(Self {
            folder: cache.join(number.to_string()),
            number,
            commit: commit.to_owned(),
            _lock: lock,
        })
    }

    /// Has `export` write the commit's files, unless they are here.
    pub fn fill(&self, export: impl FnOnce(&Path) -> Result<(), String>) -> Result<(), String> {
        let stamp = self.folder.join(COMMIT);
        if !fs::read(&stamp).is_ok_and(|it| it == self.commit.as_bytes()) {
            // The stamp first, so that half a slot is never taken for a whole one.
            for removal in [fs::remove_file(&stamp), fs::remove_dir_all(&self.folder)] {
                match removal {
                    Err(error) if error.kind() != ErrorKind::NotFound => {
                        return Err(cannot("empty", &self.folder)(error));
                    }
                    _ => {}
                }
            }
            export(&self.tree())?;
        }
        files::replace(&stamp, &self.commit).map_err(cannot("write", &stamp))
    }

    /// The commit's files.
    pub fn tree(&self) -> PathBuf {
        self.folder.join(format!("twin-{}", self.number))
    }

    /// The manifests of the packages that the commit does not have.
    pub fn new_packages(&self) -> PathBuf {
        self.folder.join(format!("twin-{}-new", self.number))
    }

    pub fn descriptions(&self) -> PathBuf {
        self.folder.join("twin-descriptions")
    }

    pub fn layouts(&self) -> PathBuf {
        self.folder.join("layouts")
    }

    pub fn layouts_of_today(&self) -> PathBuf {
        self.folder.with_file_name("layouts")
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;

    #[test]
    fn a_new_commit_replaces_the_one_used_longest_ago_and_half_an_export_is_not_kept() {
        let target = tempfile::tempdir().unwrap();
        let mut clock = SystemTime::UNIX_EPOCH;
        let mut was_exported = |commit: &str, outcome: Result<(), String>| {
            let (slot, mut was_exported) =
                (Slot::take(target.path(), commit, |_| {}).unwrap(), false);
            let filled = slot.fill(|tree| {
                assert!(!tree.exists());
                fs::create_dir_all(tree).unwrap();
                was_exported = true;
                outcome
            });
            if filled.is_ok() {
                clock += Duration::from_secs(1);
                let stamp = File::options().write(true).open(slot.folder.join(COMMIT));
                stamp.unwrap().set_modified(clock).unwrap();
            }
            was_exported
        };
        let uses = ["a", "b", "c", "a", "d", "a", "c", "b"].map(|it| was_exported(it, Ok(())));
        assert_eq!(uses, [true, true, true, false, true, false, false, true]);
        assert!(was_exported("e", Err("stopped".into())) && was_exported("e", Ok(())));
        assert_eq!(
            fs::read_dir(target.path().join(FOLDER)).unwrap().count(),
            SLOTS + 1
        );
    }
}
