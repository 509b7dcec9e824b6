//! A source that has been laid out in a folder of ours, made to work there as it would in its own place.

use std::fs;
use std::path::{Path, PathBuf};

use toml::Table;

use super::errors::cannot;
use super::invocation::{self, Invocation};
use super::manifest;
use super::source::{Origin, Place, Source};
use super::tree::{self, text_of};

pub(super) struct Stage<'a> {
    pub folder: &'a Path,
    pub origin: Origin,
    /// A folder of it that is gone, and the one that every path into that is to lead to.
    pub replaced: Option<[PathBuf; 2]>,
}

impl<'a> Stage<'a> {
    pub fn new(source: &Source, place: &Place, folder: &'a Path) -> Result<Self, String> {
        tree::make_room(folder)?;
        Ok(Self {
            origin: source.lay_out(place, folder)?,
            folder,
            replaced: None,
        })
    }

    /// Mends its links and its configuration, and gives the manifests that are not vendored.
    pub fn settle(&self, cargo: &Invocation) -> Result<Vec<PathBuf>, String> {
        let folder = self.folder;
        let is_vendored = |path: &Path| path.ancestors().any(|it| it.join(tree::VENDORED).exists());
        let mut manifests = Vec::new();
        for path in tree::entries(folder).into_iter().map(|it| folder.join(it)) {
            let around = path.parent().unwrap_or(folder);
            if let Some(target) = fs::read_link(&path)
                .ok()
                .and_then(|it| self.relocated(around, &it))
            {
                tree::make_room(&path)?;
                sys::symlink(&target, &path).map_err(cannot("link", &path))?;
            }
            let base = around.parent().unwrap_or(folder);
            if path.ends_with(manifest::NAME) && !is_vendored(around) {
                manifests.push(path);
            } else if around.ends_with(".cargo")
                && invocation::configuration_in(base).as_ref() == Some(&path)
            {
                self.edit(&path, |table| {
                    self.relocate(base, table);
                    yield_to_variables(table, &[], cargo);
                })?;
            }
        }
        Ok(manifests)
    }

    /// The configuration files that Cargo would find in it from `folder`, the nearest last.
    pub fn configuration(&self, folder: &Path) -> Vec<PathBuf> {
        let within = folder
            .ancestors()
            .take_while(|it| it.starts_with(self.folder));
        let mut all = Vec::from_iter(within.filter_map(invocation::configuration_in));
        all.reverse();
        all
    }

    /// Nothing is written through a link, which may lead to the user's own files.
    pub fn write(&self, path: &Path, contents: impl AsRef<[u8]>) -> Result<(), String> {
        let real = path
            .ancestors()
            .skip(1)
            .find_map(|it| fs::canonicalize(it).ok());
        if real.is_some_and(|it| it.starts_with(self.folder)) {
            tree::make_room(path)?;
            fs::write(path, contents).map_err(cannot("write", path))?;
        }
        Ok(())
    }

    /// A file that is no TOML is left for Cargo to complain of, if it is needed at all.
    pub fn edit(&self, path: &Path, edit: impl FnOnce(&mut Table)) -> Result<(), String> {
        let Some(before) = read(path) else {
            return Ok(());
        };
        let mut after = before.clone();
        edit(&mut after);
        match after == before {
            true => Ok(()),
            false => self.write(path, after.to_string()),
        }
    }

    /// What a `path` in `folder` has to be, if it would lead astray there: one out of the source leads
    /// where it did, and one into it stays on the stage.
    fn relocated(&self, folder: &Path, path: &Path) -> Option<PathBuf> {
        let root = &self.origin.root;
        let meant = tree::normalized(&root.join(folder.strip_prefix(self.folder).ok()?).join(path));
        if let Some([own, todays]) = &self.replaced
            && let Ok(part) = tree::normalized(&folder.join(path)).strip_prefix(own)
        {
            return Some(todays.join(part));
        }
        let inside = |it: &Path| Some(self.folder.join(it.strip_prefix(root).ok()?));
        match inside(&meant).or_else(|| inside(&fs::canonicalize(&meant).ok()?)) {
            Some(staged) if staged == tree::normalized(&folder.join(path)) => None,
            Some(staged) => Some(tree::path_from(folder, &staged)),
            None => Some(meant),
        }
    }

    pub fn relocate(&self, folder: &Path, table: &mut Table) {
        manifest::edit_paths(table, &mut |path| {
            if let Some(new) = self.relocated(folder, Path::new(path)) {
                *path = text_of(&new);
            }
        });
    }
}

pub(super) fn read(path: &Path) -> Option<Table> {
    fs::read_to_string(path).ok()?.parse().ok()
}

/// Cargo is given the file with `--config`, which would outrank the variables that outrank a file.
fn yield_to_variables(table: &mut Table, above: &[&str], cargo: &Invocation) {
    table.retain(|key, value| {
        let keys = [above, &[key]].concat();
        if let Some(table) = value.as_table_mut() {
            yield_to_variables(table, &keys, cargo);
        }
        value.is_table()
            || value.is_array()
            || !cargo.environment.contains_key(&invocation::variable(&keys))
    });
}
