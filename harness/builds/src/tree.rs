//! Folders of files, and paths between them.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use super::errors::cannot;

/// `cargo vendor` leaves it in each package.
pub(super) const VENDORED: &str = ".cargo-checksum.json";

/// Every file and link under `folder`, by its path from there, but for git's own and what any build has made.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let (mut all, mut open) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(inner) = open.pop() {
        for entry in fs::read_dir(folder.join(&inner))
            .into_iter()
            .flatten()
            .flatten()
        {
            let path = inner.join(entry.file_name());
            match entry.file_type() {
                _ if path.ends_with(".git") || entry.path().join("CACHEDIR.TAG").exists() => {}
                Ok(kind) if kind.is_dir() => open.push(path),
                Ok(kind) if kind.is_file() || kind.is_symlink() => all.push(path),
                _ => {}
            }
        }
    }
    all.sort();
    all
}

/// Copies those, and replaces nothing.
pub(super) fn copy(from: &Path, to: &Path) -> Result<(), String> {
    for entry in entries(from) {
        let (from, to) = (from.join(&entry), to.join(entry));
        if to.symlink_metadata().is_err() {
            make_room(&to)?;
            match fs::read_link(&from) {
                Ok(target) => sys::symlink(&target, &to),
                Err(_) => fs::copy(&from, &to).map(drop),
            }
            .map_err(cannot("copy", &from))?;
        }
    }
    Ok(())
}

/// Gives each file among those this time of its last change.
pub(super) fn date(folder: &Path, time: SystemTime) -> Result<(), String> {
    let files = entries(folder).into_iter().map(|it| folder.join(it));
    files.filter(|it| !it.is_symlink()).try_for_each(|file| {
        (fs::File::open(&file).and_then(|it| it.set_modified(time))).map_err(cannot("touch", &file))
    })
}

/// Removes whatever is at `path`, without following a link, and makes its folder.
pub(super) fn make_room(path: &Path) -> Result<(), String> {
    match path.symlink_metadata() {
        Ok(it) if it.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => fs::create_dir_all(path.parent().unwrap_or(path)),
    }
    .map_err(cannot("replace", path))
}

/// Whether two files have the same contents and permissions, or two links the same target.
pub fn are_alike(a: &Path, b: &Path) -> bool {
    let facts = |it: &Path| {
        it.symlink_metadata()
            .ok()
            .map(|it| (it.len(), it.file_type(), it.permissions()))
    };
    let contents = |it: &Path| fs::read_link(it).ok().ok_or_else(|| fs::read(it).ok());
    facts(a).is_some() && facts(a) == facts(b) && contents(a) == contents(b)
}

/// Without `.` and `..`, as Cargo reads a path.
pub fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = normal.pop(),
            component => normal.push(component),
        }
    }
    normal
}

/// The relative path that leads from a folder to `path`.
pub(super) fn path_from(folder: &Path, path: &Path) -> PathBuf {
    let mut above = folder.ancestors().enumerate();
    let found = above.find_map(|(steps, it)| Some((steps, path.strip_prefix(it).ok()?)));
    found.map_or(path.to_owned(), |(steps, rest)| {
        let up = std::iter::repeat_n(Component::ParentDir, steps);
        [Component::CurDir]
            .into_iter()
            .chain(up)
            .chain(rest.components())
            .collect()
    })
}

pub(super) fn text_of(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
