//! The twin's Cargo.lock: the commit's versions, and today's for what only today needs.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::cache::Slot;
use super::cargo::Cargo;
use super::fingerprint::WITNESS;
use super::manifest::{self, Tree};
use super::packages::{self, BAKEOFF, Packages};
use super::{Today, cannot, write};

pub(super) const NAME: &str = "Cargo.lock";

/// All that a slot's lockfile was resolved from.
const RESOLVED_FROM: &str = "resolved-from";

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
    pub fn read(path: &Path) -> Result<Option<Self>, String> {
        match fs::read_to_string(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            text => toml::from_str(&text.map_err(cannot("read", path))?)
                .map_err(|error| format!("cannot read {}: {error}", path.display())),
        }
    }

    /// The one that the bench target's package has in a commit.
    pub fn of_package(tree: &Tree, today: &Today) -> Result<Option<Self>, String> {
        let earlier = packages::earlier(&today.manifest, tree)?;
        let root = match earlier {
            Some(earlier) => manifest::workspace_of(&earlier.folder, Some(tree))?.0,
            None => today.workspace.clone(),
        };
        // One outside the repository is today's.
        let path = tree.relative(&root).map(|it| tree.copy.join(it).join(NAME));
        Ok(path.map(|it| Self::read(&it)).transpose()?.flatten())
    }

    /// The version and the source of each package with this name that is not named by its path.
    pub fn published(&self, name: &str) -> Vec<(&str, &str)> {
        let named = self.package.iter().filter(|it| it.name == name);
        named
            .filter_map(|it| Some((&*it.version, it.source.as_deref()?)))
            .collect()
    }

    /// The versions of what the package `start` depends on directly, or one that it reaches by a path.
    pub fn direct_versions(&self, start: &str) -> BTreeMap<String, String> {
        let code = self.reached(&[start], |it| {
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

    /// The packages with these names and all that they depend on, through those that `are_followed`.
    fn reached(&self, names: &[&str], is_followed: impl Fn(&Package) -> bool) -> Vec<&Package> {
        let mut open = Vec::from_iter(self.package.iter().filter(|it| names.contains(&&*it.name)));
        let (mut seen, mut reached) = (BTreeSet::new(), Vec::new());
        while let Some(package) = open.pop() {
            if is_followed(package) && seen.insert(package.id()) {
                open.extend(self.dependencies(package));
                reached.push(package);
            }
        }
        reached
    }

    /// This one, with what `today` has for the packages `names` wherever this one has nothing.
    fn completed(&self, today: &Self, names: &[&str]) -> Self {
        let own = self.package.iter().filter(|it| it.name != BAKEOFF);
        // In full, since a short name may no longer be unique.
        let mut all = Vec::from_iter(own.map(|it| Package {
            dependencies: self.dependencies(it).map(Package::id).collect(),
            ..it.clone()
        }));
        for package in today.reached(names, |_| true) {
            if package.source.is_some()
                && package.name != WITNESS
                && !all.iter().any(|it| it.excludes(package))
            {
                all.push(Package {
                    dependencies: Vec::new(),
                    ..package.clone()
                });
            }
        }
        Self {
            version: self.version,
            package: all,
        }
    }

    /// Each dependency of the package `start` that has another version than in `earlier`, with both.
    fn moved_since(&self, earlier: &Self, start: &str) -> BTreeSet<String> {
        let mut moved = BTreeSet::new();
        for user in self.reached(&[start], |it| it.name != BAKEOFF) {
            for now in self
                .dependencies(user)
                .filter(|it| it.source.is_some() && it.name != BAKEOFF)
            {
                let users = earlier.package.iter().filter(|it| it.name == user.name);
                let then = users
                    .flat_map(|it| earlier.dependencies(it))
                    .filter(|it| it.name == now.name);
                let then = Vec::from_iter(then);
                if let Some(first) = then.first().filter(|_| {
                    then.iter()
                        .all(|it| (&it.version, &it.source) != (&now.version, &now.source))
                }) {
                    moved.insert(format!(
                        "`{}` {} for {}",
                        now.name, now.version, first.version
                    ));
                }
            }
        }
        moved
    }
}

/// Gives the twin its lockfile, and says where that cannot follow the commit's, `earlier`.
pub(super) fn resolve(
    today: &Today,
    earlier: Option<&Lockfile>,
    packages: &Packages,
    slot: &Slot,
    cargo: &mut Cargo,
) -> Result<Vec<String>, String> {
    let names = Vec::from_iter(packages.of_today.iter().map(String::as_str));
    let start = earlier
        .unwrap_or(&today.lockfile)
        .completed(&today.lockfile, &names);
    let start = toml::to_string(&start).map_err(|error| error.to_string())?;
    let (path, stamp) = (slot.folder.join(NAME), slot.folder.join(RESOLVED_FROM));
    let inputs = format!("{start}{}", packages.text);
    if !fs::read(&stamp).is_ok_and(|it| it == inputs.as_bytes()) {
        write(&stamp, "")?;
        write(&path, &start)?;
        cargo.resolve(&slot.folder)?;
        write(&stamp, inputs)?;
    }
    let resolved = Lockfile::read(&path)?.unwrap_or_default();
    if resolved.published(BAKEOFF) != today.lockfile.published(BAKEOFF) {
        return Err("the twin cannot be given today's version of bakeoff".into());
    }
    let Some(earlier) = earlier else {
        let code = resolved.reached(&[&packages.name], |it| {
            ![BAKEOFF, WITNESS].contains(&&*it.name)
        });
        let note = "That commit has no Cargo.lock, so its dependencies have today's versions wherever its manifests allow.";
        return Ok(Vec::from_iter(
            code.iter()
                .any(|it| it.source.is_some())
                .then(|| note.to_owned()),
        ));
    };
    let moved = Vec::from_iter(resolved.moved_since(earlier, &packages.name)).join(", ");
    Ok(Vec::from_iter((!moved.is_empty()).then(|| format!(
        "The twin has {moved}, because bakeoff or the bench target needs that. A change between those versions is not compared."
    ))))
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
        let completed = earlier.completed(&today, &[BAKEOFF]);
        let ids = completed
            .package
            .iter()
            .map(|it| format!("{} {}", it.name, it.version));
        assert_eq!(
            Vec::from_iter(ids),
            [
                "app 1.0.0",
                "a 1.2.0",
                "b 0.1.5",
                "bakeoff 0.1.0",
                "b 0.2.0"
            ]
        );
        assert_eq!(
            completed.package[0].dependencies,
            ["a 1.2.0 (registry)", "b 0.1.5 (registry)"]
        );
    }

    #[test]
    fn a_version_that_moved_is_named_unless_only_bakeoff_uses_it() {
        let with = |a, b| {
            lockfile(&[
                ("app 1.0.0", &["x", "bakeoff"]),
                ("x 1.0.0", &["a"]),
                ("bakeoff 0.1.0", &["b"]),
                (a, &[]),
                (b, &[]),
            ])
        };
        let moved = with("a 1.3.0", "b 2.1.0").moved_since(&with("a 1.2.0", "b 2.0.0"), "app");
        assert_eq!(Vec::from_iter(moved), ["`a` 1.3.0 for 1.2.0"]);
    }
}
