//! rustdoc's JSON of a library and of the user's other crates, and the public paths of what is in it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::PathBuf;

use rustdoc_types::{Crate, FORMAT_VERSION, Id, Item, ItemEnum, ItemKind, Visibility};
use serde::Deserialize;

/// An item, by its crate's place and its id there.
pub type Key = (usize, Id);

/// A module that has more paths than this is not entered by the others.
const MOST_PATHS: usize = 8;

pub struct Docs {
    pub crates: Vec<Crate>,
    /// Each of their items by where it is defined, which is how other crates refer to it.
    defined: HashMap<(Vec<String>, ItemKind), Key>,
    /// Each item's public paths, without the crate.
    paths: BTreeMap<Key, Vec<String>>,
    pub foreign: Vec<(String, String)>,
}

impl Docs {
    /// The first file is the library's own, without which nothing can be compared.
    pub fn read(files: &[PathBuf]) -> Result<Self, String> {
        let mut crates = vec![parse(&files[0])?];
        crates.extend(files[1..].iter().filter_map(|it| parse(it).ok()));
        let mut defined = HashMap::new();
        for (place, krate) in crates.iter().enumerate() {
            let own = krate.paths.iter().filter(|it| it.1.crate_id == 0);
            defined.extend(own.map(|(&id, it)| ((it.path.clone(), it.kind), (place, id))));
        }
        let mut docs = Self {
            crates,
            defined,
            paths: BTreeMap::new(),
            foreign: Vec::new(),
        };
        docs.enter((0, docs.crates[0].root), "", &mut Vec::new());
        Ok(docs)
    }

    pub fn item(&self, (krate, id): Key) -> Option<&Item> {
        self.crates[krate]
            .index
            .get(&id)
            .filter(|it| it.crate_id == 0)
    }

    /// The item that a crate means by an id, in whichever crate it is defined.
    pub fn resolve(&self, key: Key) -> Option<Key> {
        let elsewhere = || {
            let summary = self.crates[key.0].paths.get(&key.1)?;
            self.defined
                .get(&(summary.path.clone(), summary.kind))
                .copied()
        };
        self.item(key).map(|_| key).or_else(elsewhere)
    }

    fn enter(&mut self, module: Key, prefix: &str, open: &mut Vec<Key>) {
        let Some(ItemEnum::Module(own)) = self
            .item(module)
            .map(|it| &it.inner)
            .filter(|_| !open.contains(&module))
        else {
            return;
        };
        open.push(module);
        for id in own.items.clone() {
            let Some(item) = self
                .item((module.0, id))
                .filter(|it| it.visibility == Visibility::Public)
            else {
                continue;
            };
            let (name, target, is_glob) = match &item.inner {
                ItemEnum::Use(it) => (it.name.clone(), it.id, it.is_glob),
                _ => (item.name.clone().unwrap_or_default(), Some(id), false),
            };
            let path = format!("{prefix}{}", identifier(&name));
            match target.map(|it| (self.resolve((module.0, it)), it)) {
                Some((Some(key), _)) if is_glob => self.enter(key, prefix, open),
                Some((Some(key), _)) if name != "_" => {
                    let paths = self.paths.entry(key).or_default();
                    paths.push(path.clone());
                    if paths.len() <= MOST_PATHS {
                        self.enter(key, &(path + "::"), open);
                    }
                }
                Some((None, id)) if name != "_" => {
                    let summary = self.crates[module.0]
                        .paths
                        .get(&id)
                        .filter(|it| it.crate_id != 0);
                    match summary.map(|it| (it.kind, &it.path[0])) {
                        Some((ItemKind::Function, krate)) => {
                            self.foreign.push((path, krate.clone()))
                        }
                        Some((ItemKind::Struct | ItemKind::Enum | ItemKind::TypeAlias, _)) => {
                            self.paths.entry((module.0, id)).or_default().push(path)
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        open.pop();
    }

    /// One path for each item: the shortest that `other` has too, if it has any.
    pub fn names(&self, other: &Self, krate: &str) -> BTreeMap<Key, String> {
        let theirs = HashSet::<&String>::from_iter(other.paths.values().flatten());
        let rank = |it: &&String| {
            (
                !theirs.contains(it),
                it.contains("prelude::"),
                it.matches("::").count(),
                it.len(),
                (*it).clone(),
            )
        };
        let name = |(&key, paths): (&Key, &Vec<String>)| {
            Some((key, format!("{krate}::{}", paths.iter().min_by_key(rank)?)))
        };
        self.paths.iter().filter_map(name).collect()
    }
}

fn parse(file: &PathBuf) -> Result<Crate, String> {
    let json = fs::read(file).map_err(|error| {
        format!(
            "rustdoc has not written the library's API to {}: {error}",
            file.display()
        )
    })?;
    // Most new formats only add to the last, and can still be read.
    serde_json::from_slice(&json).map_err(|error| {
        #[derive(Deserialize)]
        struct Version {
            format_version: u32,
        }
        match serde_json::from_slice(&json) {
            Ok(Version { format_version }) if format_version != FORMAT_VERSION => format!(
                "this toolchain's rustdoc describes an API in format {format_version}, and bakeoff reads format {FORMAT_VERSION}, which Rust 1.95 writes. Run `cargo +1.95 bakeoff diff`, or use a release of bakeoff that is as recent as the toolchain"
            ),
            _ => format!("{} is not rustdoc's JSON: {error}", file.display()),
        }
    })
}

/// As the driver's edition has to write it.
pub fn identifier(name: &str) -> String {
    let is_keyword = name.starts_with(char::is_lowercase)
        && (name == "gen" || syn::parse_str::<syn::Ident>(name).is_err());
    format!("{}{name}", if is_keyword { "r#" } else { "" })
}

#[cfg(test)]
mod tests {
    #[test]
    fn another_format_is_named() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, r#"{"format_version": 99, "roots": []}"#).unwrap();
        let error = super::parse(&file.path().to_owned()).unwrap_err();
        assert!(
            error.contains("in format 99") && error.contains("reads format 57"),
            "{error}"
        );
    }
}
