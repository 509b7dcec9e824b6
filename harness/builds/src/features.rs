//! The features of bakeoff that a twin goes without, and what those would have turned on.
//!
//! Cargo builds a package once, with all the features that anybody asks for. So what bakeoff asks of
//! num-traits or regex-syntax reaches today's code under test, and has to reach the twin's too.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use toml::{Table, toml};

use super::errors::cannot;
use super::graph::Node;
use super::manifest;
use super::tree::text_of;

/// The package that asks for them in bakeoff's place.
pub(super) const STAND_IN: &str = "bakeoff-features";

/// Each of these is there for one method of `Problem`, and takes long to compile.
const OF_METHODS: [(&str, &str); 2] = [
    ("proptest", "from_strategy"),
    ("quickcheck", "from_quickcheck"),
];

/// Those of `todays` that the worker's side needs, if the descriptions use no more than these `words`.
pub(super) fn needed(todays: &[String], words: Option<&BTreeSet<String>>) -> Vec<String> {
    let is_unused = |feature: &str| {
        let lacks = |method: &str| words.is_some_and(|it| !it.contains(method));
        OF_METHODS.iter().any(|it| it.0 == feature && lacks(it.1))
    };
    let mut all = todays.to_vec();
    all.retain(|it| !["default", "measure", "bench"].contains(&&**it) && !is_unused(it));
    all
}

/// Writes a package with no code into `folder`, which asks for each of `nodes` with its features.
/// It gives the way to depend on that.
pub(super) fn write_stand_in(folder: &Path, nodes: &[&Node]) -> Result<Table, String> {
    let mut table =
        toml! { package = { name = STAND_IN, edition = "2021" } lib = { path = "lib.rs" } };
    for (number, node) in nodes.iter().enumerate() {
        let (package, version) = (&*node.name, format!("={}", node.version));
        let features = Vec::from_iter(node.features.split_terminator(','));
        let spec = toml! { package = package version = version default-features = false features = features };
        manifest::section(&mut table, "dependencies").insert(format!("d{number}"), spec.into());
    }
    for (name, text) in [
        (manifest::NAME, &*table.to_string()),
        ("lib.rs", "#![no_std]"),
    ] {
        let path = folder.join(name);
        // Cargo would compile it again.
        if fs::read_to_string(&path).ok().as_deref() != Some(text) {
            sys::files::replace(&path, text).map_err(cannot("write", &path))?;
        }
    }
    let path = text_of(folder);
    Ok(toml! { path = path })
}
