//! The packages of a build, as Cargo has resolved them.

use std::collections::{BTreeMap, BTreeSet};

use super::manifest::BAKEOFF;

/// What `cargo tree` prints: each package with its features, and what it depends on.
pub(super) struct Graph(BTreeMap<Node, BTreeSet<Node>>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node {
    pub name: String,
    pub version: String,
    /// A folder or an address in brackets, unless it comes from crates.io.
    pub source: String,
    pub features: String,
}

impl Graph {
    pub fn of(lines: &str) -> Self {
        let (mut graph, mut above) = (BTreeMap::<_, BTreeSet<_>>::new(), Vec::<Node>::new());
        let parse = |line: &str| {
            let (depth, rest) = line.split_at(line.find(|c: char| !c.is_ascii_digit())?);
            let (package, features) = rest.trim_end_matches(" (*)").rsplit_once('|')?;
            let (name, rest) = package.split_once(" v")?;
            let (version, source) = rest.split_once(' ').unwrap_or((rest, ""));
            let [name, version, source, features] =
                [name, version, source, features].map(String::from);
            Some((
                depth.parse().ok()?,
                Node {
                    name,
                    version,
                    source,
                    features,
                },
            ))
        };
        for (depth, node) in lines.lines().filter_map(parse) {
            above.truncate(depth);
            graph.entry(node.clone()).or_default();
            if let Some(all) = above.last().and_then(|it| graph.get_mut(it)) {
                all.insert(node.clone());
            }
            above.push(node);
        }
        Self(graph)
    }

    /// Its version of `node`, if that has other features here.
    pub fn unlike(&self, node: &Node) -> Option<&Node> {
        let is_it = |it: &&Node| {
            [&it.name, &it.version, &it.source] == [&node.name, &node.version, &node.source]
        };
        (self.0.keys().find(is_it)).filter(|_| !self.0.contains_key(node))
    }

    /// The packages with this name, and all that they depend on, but for bakeoff. It may have to be one that `is_local`.
    pub fn reached(&self, name: &str, is_local: bool) -> BTreeSet<&Node> {
        let named = self
            .0
            .keys()
            .filter(|it| it.name == name && !(is_local && it.source.is_empty()));
        let (mut open, mut reached) = (Vec::from_iter(named), BTreeSet::new());
        while let Some(node) = open.pop() {
            if node.name != BAKEOFF && reached.insert(node) {
                open.extend(&self.0[node]);
            }
        }
        reached
    }
}
