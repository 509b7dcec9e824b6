//! Where the twin is built: one folder of sources, and a target folder of its own.
//!
//! A source is laid out on a *stage* first, and only the files that differ move on. So Cargo compiles
//! again only what has changed since the last twin, as it would after `git checkout`.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use sys::files;

use super::errors::cannot;
use super::source::Source;
use super::tree;

pub(super) struct Slot {
    pub folder: PathBuf,
    pub stage: PathBuf,
    pub source: PathBuf,
    pub target: PathBuf,
    _lock: File,
}

impl Slot {
    /// It waits for any other run that has it.
    pub fn take(folder: PathBuf, say: fn(&str)) -> Result<Self, String> {
        let folder = (fs::create_dir_all(&folder).and_then(|()| fs::canonicalize(&folder)))
            .map_err(cannot("create", &folder))?;
        let lock = folder.join(".lock");
        if sys::is_locked(&lock) {
            say("Waiting for another run that compares builds to end");
        }
        // Cargo looks no further up than a `target/package` for a workspace, and so never finds today's.
        let sources = folder.join("target").join("package");
        let slot = Self {
            _lock: sys::lock(&lock).map_err(cannot("lock", &lock))?,
            stage: sources.join("stage"),
            source: sources.join("source"),
            target: folder.join("cargo"),
            folder,
        };
        // The target folder need not have one, and a copy of the work tree has to leave us out.
        let tag = slot.folder.join("CACHEDIR.TAG");
        fs::write(&tag, "Signature: 8a477f597d28d172789f06886806bc55\n")
            .map_err(cannot("write", &tag))?;
        Ok(slot)
    }

    /// Makes the source what the stage holds, and says whether that changed anything. What a build
    /// script has written there stays, since the script may not run again.
    pub fn adopt_stage(&self) -> Result<bool, String> {
        let staged = BTreeSet::from_iter(tree::entries(&self.stage));
        let gone = &self.listed() - &staged;
        let is_new = |it: &&PathBuf| !tree::are_alike(&self.stage.join(it), &self.source.join(it));
        let new = Vec::from_iter(staged.iter().filter(is_new));
        // Cargo takes it that a vendored package never changes.
        let is_vendored = |path: &&PathBuf| {
            path.ancestors()
                .any(|it| staged.contains(&it.join(tree::VENDORED)))
        };
        if new.iter().any(is_vendored) {
            tree::make_room(&self.target)?;
        }
        for path in &gone {
            let path = self.source.join(path);
            tree::make_room(&path)?;
            // An empty folder would still count among a workspace's members.
            let _ = path.ancestors().skip(1).try_for_each(fs::remove_dir);
        }
        self.list(&staged)?;
        for path in &new {
            let (from, to) = (self.stage.join(path), self.source.join(path));
            tree::make_room(&to)?;
            fs::rename(from, &to).map_err(cannot("write", &to))?;
        }
        tree::make_room(&self.stage).map(|()| !(new.is_empty() && gone.is_empty()))
    }

    /// Until the next source, each file that git ignores and a revision lacks leads to that in `origin`.
    pub fn link_ignored(&self, source: &Source, origin: &Path) -> Result<(), String> {
        let Source::Revision(repository, _) = source else {
            return Ok(());
        };
        let inner = repository
            .root()
            .strip_prefix(origin)
            .unwrap_or(Path::new(""));
        let mut paths = Vec::from_iter(repository.ignored()?.iter().map(|it| inner.join(it)));
        let is_free = |it: &Path| {
            it.symlink_metadata().is_err()
                && it
                    .parent()
                    .is_some_and(|it| fs::canonicalize(it).is_ok_and(|real| real == it))
        };
        paths.retain(|it| {
            is_free(&self.source.join(it)) && !self.folder.starts_with(origin.join(it))
        });
        self.list(&self.listed().into_iter().chain(paths.clone()).collect())?;
        // Windows may refuse a link. Such a file is then missing, as it is in a new clone.
        (paths.iter()).for_each(|it| _ = sys::symlink(&origin.join(it), &self.source.join(it)));
        Ok(())
    }

    /// What we have put into the source.
    fn listed(&self) -> BTreeSet<PathBuf> {
        let list = fs::read(self.folder.join("files")).unwrap_or_default();
        let names: Vec<std::ffi::OsString> = postcard::from_bytes(&list).unwrap_or_default();
        names.into_iter().map(PathBuf::from).collect()
    }

    fn list(&self, paths: &BTreeSet<PathBuf>) -> Result<(), String> {
        let (file, names) = (
            self.folder.join("files"),
            Vec::from_iter(paths.iter().map(|it| it.as_os_str())),
        );
        let list = postcard::to_extend(&names, Vec::new()).map_err(|error| error.to_string())?;
        files::replace(&file, list).map_err(cannot("write", &file))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_differs_is_replaced_and_what_a_build_has_written_stays() {
        let target = tempfile::tempdir().unwrap();
        let slot = Slot::take(target.path().into(), |_| {}).unwrap();
        let adopt = |files: &[(&str, &str)]| {
            for (name, text) in files {
                files::replace(&slot.stage.join(name), text).unwrap();
            }
            slot.adopt_stage().unwrap()
        };
        let time = || {
            fs::metadata(slot.source.join("same"))
                .unwrap()
                .modified()
                .unwrap()
        };
        assert!(adopt(&[
            ("same", "1"),
            ("edited", "1"),
            ("gone/file", "1"),
            ("kind", "1")
        ]));
        let before = time();
        fs::write(slot.source.join("generated"), "").unwrap();
        let next = [("same", "1"), ("edited", "2"), ("kind/file", "1")];
        assert!(adopt(&next) && !adopt(&next));
        assert_eq!(
            tree::entries(&slot.source),
            ["edited", "generated", "kind/file", "same"].map(PathBuf::from)
        );
        assert_eq!(fs::read(slot.source.join("edited")).unwrap(), b"2");
        assert!(time() == before && !slot.source.join("gone").exists());
    }
}
