//! The features that were asked for. What the manifests make of them is part of the code, and may
//! differ between commits.
//!
//! One that only another member of the workspace turns on reaches the twin's direct dependencies,
//! and not theirs.

use std::collections::{BTreeMap, BTreeSet};

use super::Today;
use super::cargo::Cargo;
use super::lockfile::Lockfile;
use super::manifest::Manifest;

pub(super) struct Features {
    /// Those of the bench target's package that no other of them turns on.
    pub own: BTreeSet<String>,
    pub has_default: bool,
    /// By package, those that `own` does not explain. They come from `--features PACKAGE/NAME`, or
    /// from another member of the workspace that was built along with this one.
    pub others: BTreeMap<String, BTreeSet<String>>,
    /// Those as Cargo's `--features` takes them, unless it cannot reach one that matters.
    others_of_today: Option<Vec<String>>,
    pub notes: Vec<String>,
}

impl Features {
    /// `earlier` is the commit's lockfile.
    pub fn of(today: &Today, cargo: &Cargo, earlier: Option<&Lockfile>) -> Result<Self, String> {
        let (manifest, enabled) = (&today.manifest, &today.fingerprint.features);
        let mut features = Self {
            own: asked_for(manifest, enabled),
            has_default: enabled.contains("default") || !manifest.features().contains("default"),
            others: today.fingerprint.dependencies.clone(),
            others_of_today: Some(Vec::new()),
            notes: Vec::new(),
        };
        for (package, explained) in cargo.features(&manifest.folder, &features.flags([]))? {
            let others = features.others.entry(package).or_default();
            others.retain(|it| !explained.contains(it));
        }
        // Another version of a package may not have them.
        let is_alike = |name: &str| {
            earlier.is_none_or(|it| it.published(name) == today.lockfile.published(name))
        };
        let named = today.lockfile.direct_versions(manifest.name());
        (features.others).retain(|name, others| {
            !others.is_empty() && name != manifest.name() && named.contains_key(name)
        });
        for (name, others) in features.others.iter().filter(|(name, _)| !is_alike(name)) {
            let others = Vec::from_iter(others.iter().cloned()).join("`, `");
            features.notes.push(format!("The twin has another version of `{name}`, and so is not given its features `{others}`, which come from outside the manifests."));
        }
        for (package, others) in &features.others {
            let direct = (manifest.dependencies.iter())
                .find(|it| it.package() == package && !it.kind.starts_with("build"));
            match (direct, &mut features.others_of_today) {
                (Some(direct), Some(all)) => {
                    all.extend(others.iter().map(|it| format!("{}/{it}", direct.key)))
                }
                (_, all) => *all = None,
            }
        }
        features.others.retain(|name, _| is_alike(name));
        Ok(features)
    }

    /// Cargo's flags for its own, and `more`.
    pub fn flags(&self, more: impl IntoIterator<Item = String>) -> Vec<String> {
        let all = self.own.iter().cloned().chain(more);
        let mut flags = Vec::from_iter(all.map(|it| format!("--features={it}")));
        flags.extend((!self.has_default).then(|| "--no-default-features".to_owned()));
        flags
    }

    /// The flags that build today's bench target again as it is, if any do.
    pub fn of_today(&self) -> Option<Vec<String>> {
        Some(self.flags(self.others_of_today.clone()?))
    }
}

/// The fewest of the `enabled` features that turn on all of them.
fn asked_for(manifest: &Manifest, enabled: &BTreeSet<String>) -> BTreeSet<String> {
    let mut asked = enabled.clone();
    for feature in enabled {
        asked.remove(feature);
        let (mut open, mut reached) = (Vec::from_iter(asked.iter().cloned()), BTreeSet::new());
        while let Some(next) = open.pop() {
            // `a/b` turns on `a` too, and `a?/b` does not.
            let implied = manifest
                .feature(&next)
                .into_iter()
                .filter_map(|it| Some(it.split('/').next()?.to_owned()));
            open.extend(implied.filter(|it| reached.insert(it.clone())));
        }
        asked.extend((!reached.contains(feature)).then(|| feature.clone()));
    }
    asked
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_feature_that_another_turns_on_was_not_asked_for_but_one_of_a_cycle_was() {
        let features = r#"[features]
            default = ["a"]
            a = ["b/std", "c?/std"]
            x = ["y"]
            y = ["x"]"#;
        let manifest = Manifest {
            folder: "".into(),
            table: features.parse().unwrap(),
            dependencies: Vec::new(),
        };
        let enabled = ["a", "b", "c", "default", "x", "y"]
            .map(String::from)
            .into();
        assert_eq!(
            Vec::from_iter(asked_for(&manifest, &enabled)),
            ["c", "default", "y"]
        );
    }
}
