//! The twin's Cargo.lock: the commit's versions, and today's for what only today needs.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::errors::cannot;
use super::invocation::Invocation;
use super::manifest::BAKEOFF;
use super::tree::text_of;

pub(super) const NAME: &str = "Cargo.lock";

/// A dependency of bakeoff's own, which has no part in any answer.
const UNLOCKING: &str = "pastey";

/// Since Cargo 1.97, its configuration may put the lockfile anywhere.
const MOVABLE_SINCE: u32 = 97;

/// The same `cargo`, but that it keeps the lockfile in `folder`, and leaves the user's alone.
pub(super) fn kept_in(mut cargo: Invocation, folder: &Path) -> Result<Invocation, String> {
    if cargo.has("frozen") {
        cargo.push("offline", None);
    }
    cargo.remove("locked frozen");
    if cargo.minor_version()? >= MOVABLE_SINCE {
        let path = toml::Value::from(text_of(&folder.join(NAME)));
        cargo.push("config", format!("resolver.lockfile-path={path}"));
    }
    Ok(cargo)
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Lockfile {
    version: Option<u32>,
    #[serde(default)]
    package: Vec<Package>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Package {
    name: String,
    version: String,
    /// A package that is named by its path has none.
    source: Option<String>,
    checksum: Option<String>,
    /// Each is a name, with as much of its version and source as tells it from the others.
    #[serde(default)]
    dependencies: Vec<String>,
}

impl Package {
    /// As another package names it in full. That leaves out the commit of a git source.
    fn id(&self) -> String {
        let source = self.source.as_deref().and_then(|it| it.split('#').next());
        let source = source.map(|it| format!(" ({it})")).unwrap_or_default();
        format!("{} {}{source}", self.name, self.version)
    }

    /// Whether one build can have only one of the two.
    fn excludes(&self, other: &Self) -> bool {
        let class = |it: &Self| {
            let numbers = it.version.split(['.', '-', '+']).take(3).map(str::to_owned);
            (
                it.id().replacen(&it.version, "", 1),
                numbers.enumerate().find(|(_, it)| it != "0"),
            )
        };
        class(self) == class(other)
    }
}

impl Lockfile {
    fn read(path: &Path) -> Result<Option<Self>, String> {
        match fs::read_to_string(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            text => toml::from_str(&text.map_err(cannot("read", path))?)
                .map_err(|error| format!("cannot read {}: {error}", path.display())),
        }
    }

    /// The one that `cargo` uses for the workspace in `folder`.
    pub fn of(cargo: &Invocation, folder: &Path) -> Result<Option<Self>, String> {
        match cargo.setting("resolver", "lockfile-path") {
            Some((path, base)) if cargo.minor_version()? >= MOVABLE_SINCE => {
                Self::read(&base.join(path))
            }
            _ => Self::read(&folder.join(NAME)),
        }
    }

    /// The nearest one.
    pub fn around(folder: &Path) -> Option<Self> {
        folder
            .ancestors()
            .find_map(|it| Self::read(&it.join(NAME)).ok()?)
    }

    pub fn versions_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let named = self.package.iter().filter(move |it| it.name == name);
        named.map(|it| &*it.version)
    }

    /// The versions of what the package `start` depends on directly, or one that it reaches by a path.
    pub fn direct_versions(&self, start: &str) -> BTreeMap<String, String> {
        let code = self.reached(start, |it| {
            it.source.is_none() && (it.name != BAKEOFF || start == BAKEOFF)
        });
        let direct = code.into_iter().flat_map(|it| self.dependencies(it));
        let mut versions = BTreeMap::<_, BTreeSet<_>>::new();
        direct.for_each(|it| {
            _ = versions
                .entry(it.name.clone())
                .or_default()
                .insert(&*it.version)
        });
        (versions
            .into_iter()
            .map(|(name, all)| (name, Vec::from_iter(all).join(", "))))
        .collect()
    }

    fn dependencies<'a>(&'a self, of: &'a Package) -> impl Iterator<Item = &'a Package> {
        of.dependencies.iter().filter_map(|wanted| {
            let name = wanted.split(' ').next()?;
            let mut named = self.package.iter().filter(|it| it.name == name);
            let exact = named.clone().find(|it| it.id() == *wanted);
            exact.or_else(|| named.find(|it| it.id().starts_with(&format!("{wanted} "))))
        })
    }

    /// The packages with this name and all that they depend on, through those that `are_followed`.
    fn reached(&self, name: &str, is_followed: impl Fn(&Package) -> bool) -> Vec<&Package> {
        let mut open = Vec::from_iter(self.package.iter().filter(|it| it.name == name));
        let (mut seen, mut reached) = (BTreeSet::new(), Vec::new());
        while let Some(package) = open.pop() {
            if is_followed(package) && seen.insert(package.id()) {
                open.extend(self.dependencies(package));
                reached.push(package);
            }
        }
        reached
    }

    /// The text of this one, with what `today` has wherever this one has nothing.
    ///
    /// If it `unlocks`, it lacks a dependency. Only then does Cargo move a locked package that is too
    /// old for bakeoff, rather than fail. It still keeps all that it can.
    pub fn completed(&self, today: &Self, unlocks: bool) -> Result<String, String> {
        let is_kept = |it: &&Package| it.name != BAKEOFF && !(unlocks && it.name == UNLOCKING);
        // In full, since a short name may no longer be unique.
        let mut all = Vec::from_iter(self.package.iter().filter(is_kept).map(|it| Package {
            dependencies: self.dependencies(it).map(Package::id).collect(),
            ..it.clone()
        }));
        for package in today.package.iter().filter(is_kept) {
            if package.source.is_some() && !all.iter().any(|it| it.excludes(package)) {
                all.push(Package {
                    dependencies: Vec::new(),
                    ..package.clone()
                });
            }
        }
        let version = self.version;
        toml::to_string(&Self {
            version,
            package: all,
        })
        .map_err(|error| error.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each package is `name version` and its dependencies. Only `app` has no source.
    fn lockfile(packages: &[(&str, &[&str])]) -> Lockfile {
        let package = |(id, dependencies): &(&str, &[&str])| {
            let (name, version) = id.split_once(' ').unwrap();
            Package {
                name: name.into(),
                version: version.into(),
                source: (name != "app").then(|| "registry".into()),
                checksum: None,
                dependencies: dependencies.iter().map(|&it| it.into()).collect(),
            }
        };
        Lockfile {
            version: Some(4),
            package: packages.iter().map(package).collect(),
        }
    }

    #[test]
    fn today_adds_only_what_cannot_displace_a_version_of_the_commit() {
        let earlier = lockfile(&[
            ("app 1.0.0", &["a", "b"]),
            ("a 1.2.0", &[]),
            ("b 0.1.5", &[]),
            ("bakeoff 0.0.9", &[]),
        ]);
        let today = lockfile(&[
            ("bakeoff 0.1.0", &["a", "b"]),
            ("a 1.3.0", &[]),
            ("b 0.2.0", &[]),
            ("c 1.0.0", &[]),
        ]);
        let completed: Lockfile =
            toml::from_str(&earlier.completed(&today, false).unwrap()).unwrap();
        let ids = completed
            .package
            .iter()
            .map(|it| format!("{} {}", it.name, it.version));
        assert_eq!(
            Vec::from_iter(ids),
            ["app 1.0.0", "a 1.2.0", "b 0.1.5", "b 0.2.0", "c 1.0.0"]
        );
        assert_eq!(
            completed.package[0].dependencies,
            ["a 1.2.0 (registry)", "b 0.1.5 (registry)"]
        );
    }
}
