//! How an executable was built, from the fingerprints that Cargo keeps beside it.
//!
//! Cargo tells a running program neither its features nor its profile. It does not promise these
//! files either, so whatever cannot be read is an error, and nothing is guessed.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

/// A dependency of bakeoff's that is unlikely to be a member of any workspace, or to have a profile of its own.
pub(super) const WITNESS: &str = "postcard";

pub(super) struct Fingerprint {
    /// The name of the bench target.
    pub bench: String,
    pub features: BTreeSet<String>,
    pub rustflags: Vec<String>,
    /// Whether Cargo was given a `--target`.
    pub has_target: bool,
    /// The features of each package that it depends on, by name.
    pub dependencies: BTreeMap<String, BTreeSet<String>>,
    /// The folder of its profile, such as `target/release`.
    folder: PathBuf,
    /// A hash of the settings with which [`WITNESS`] was compiled.
    profile: Option<u64>,
}

/// The fingerprint of one of Cargo's units of work.
#[derive(Deserialize)]
struct Unit {
    /// A JSON list.
    features: String,
    profile: u64,
    /// The last of each is the hash of that one's fingerprint.
    deps: Vec<(IgnoredAny, IgnoredAny, IgnoredAny, u64)>,
    rustflags: Vec<String>,
    compile_kind: u64,
}

impl Unit {
    fn read(path: &Path) -> Option<(Self, BTreeSet<String>)> {
        let unit: Self = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
        let features = serde_json::from_str(&unit.features).ok()?;
        Some((unit, features))
    }
}

impl Fingerprint {
    pub fn of(executable: &Path) -> Result<Self, String> {
        Self::read(executable).ok_or_else(|| {
            format!(
                "--against needs to know how {} was built, and finds no record of Cargo's beside it. Run it as a bench target, with `cargo bench`",
                executable.display()
            )
        })
    }

    fn read(executable: &Path) -> Option<Self> {
        let (_, own_hash) = name(executable)?.rsplit_once('-')?;
        let (folder, units) = units(executable)?;
        let (_, _, own) = units
            .iter()
            .find(|(_, hash, _)| own_hash.starts_with(hash))?;
        let bench = |path: &PathBuf| {
            Some(
                name(path)?
                    .strip_prefix("test-bench-")?
                    .strip_suffix(".json")?
                    .to_owned(),
            )
        };
        let (bench, path) = entries(own).find_map(|path| Some((bench(&path)?, path)))?;
        let (unit, features) = Unit::read(&path)?;

        let mut libraries = HashMap::new();
        for (package, _, folder) in &units {
            let is_hash = |it: &PathBuf| {
                name(it).is_some_and(|it| it.starts_with("lib-") && !it.ends_with(".json"))
            };
            for path in entries(folder).filter(is_hash) {
                let hash = fs::read_to_string(&path)
                    .ok()
                    .and_then(|it| u64::from_str_radix(&it, 16).ok());
                libraries.extend(hash.map(|hash| (hash.swap_bytes(), (package, path))));
            }
        }
        let mut fingerprint = Self {
            bench,
            features,
            rustflags: unit.rustflags,
            has_target: unit.compile_kind != 0,
            dependencies: BTreeMap::new(),
            folder: folder.to_owned(),
            profile: None,
        };
        let mut wanted = unit.deps;
        while let Some((.., hash)) = wanted.pop() {
            if let Some((package, path)) = libraries.remove(&hash) {
                let (unit, features) = Unit::read(&path.with_extension("json"))?;
                fingerprint
                    .dependencies
                    .entry(package.clone())
                    .or_default()
                    .extend(features);
                fingerprint.profile = fingerprint
                    .profile
                    .or((package == WITNESS).then_some(unit.profile));
                wanted.extend(unit.deps);
            }
        }
        fingerprint.profile.is_some().then_some(fingerprint)
    }

    /// The profiles that write to its folder, the likelier first.
    pub fn profiles(&self) -> Vec<String> {
        match name(&self.folder).unwrap_or_default() {
            "release" => vec!["bench".into(), "release".into()],
            "debug" => vec!["dev".into(), "test".into()],
            custom => vec![custom.into()],
        }
    }

    pub fn has_profile_of(&self, other: &Self) -> bool {
        self.profile == other.profile
    }

    /// The folder in which Cargo keeps what it compiles.
    pub fn build_folder(&self) -> &Path {
        let mut above = self.folder.ancestors();
        above
            .nth(1 + usize::from(self.has_target))
            .unwrap_or(&self.folder)
    }
}

/// A unit's package, its hash, and the folder of its fingerprint.
type Place = (String, String, PathBuf);

/// The profile's folder, and each unit in it.
fn units(executable: &Path) -> Option<(&Path, Vec<Place>)> {
    let owned = |package: &str, hash: &str, folder| (package.to_owned(), hash.to_owned(), folder);
    if executable.parent()?.ends_with("deps") {
        let folder = executable.ancestors().nth(2)?;
        let unit = |path: PathBuf| {
            let (package, hash) = name(&path)?.rsplit_once('-')?;
            Some(owned(package, hash, path.clone()))
        };
        return Some((
            folder,
            entries(&folder.join(".fingerprint"))
                .filter_map(unit)
                .collect(),
        ));
    }
    // Cargo's newer layout: `PROFILE/build/PACKAGE/HASH/out/EXECUTABLE`.
    let folder = executable.ancestors().nth(5)?;
    let unit = |path: PathBuf| {
        Some(owned(
            name(path.parent()?)?,
            name(&path)?,
            path.join("fingerprint"),
        ))
    };
    let all = entries(&folder.join("build")).flat_map(|package| entries(&package));
    Some((folder, all.filter_map(unit).collect()))
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    (fs::read_dir(folder).into_iter().flatten().flatten()).map(|entry| entry.path())
}

fn name(path: &Path) -> Option<&str> {
    path.file_name()?.to_str()
}
