//! The package with the bench target: the commit's code, and what today's descriptions need.

use std::path::PathBuf;

use toml::{Value, toml};

use super::{BAKEOFF, Member, Writer};
use crate::twin::descriptions::Descriptions;
use crate::twin::fingerprint::WITNESS;
use crate::twin::manifest::{DEV, Dependency, Manifest, NORMAL, section, text_of};

impl Writer<'_> {
    /// Writes the package with the bench target. It also gives the folder that it has in the commit.
    pub(super) fn bench_package(
        &mut self,
        descriptions: &Descriptions,
    ) -> Result<(Member, PathBuf), String> {
        let today = &self.today.manifest;
        let (mut manifest, folder) = self.earlier_or_today(today)?;
        let earlier = std::mem::take(&mut manifest.dependencies);
        let is_new = !folder.starts_with(&self.tree.copy);
        let mut own = Vec::from_iter(
            earlier
                .iter()
                .filter(|it| it.kind != DEV)
                .map(|it| (it.clone(), is_new)),
        );
        let is_built = |it: &Dependency| {
            self.today
                .fingerprint
                .dependencies
                .contains_key(it.package())
        };
        let is_needed = |it: &&Dependency| {
            it.kind == DEV || (it.kind == NORMAL && descriptions.mention(&it.key) && is_built(it))
        };
        for now in today.dependencies.iter().filter(is_needed) {
            let namesakes = earlier
                .iter()
                .filter(|it| it.key == now.key && [DEV, NORMAL].contains(&it.kind));
            let then = namesakes
                .max_by_key(|it| it.kind == now.kind)
                .filter(|_| now.package() != BAKEOFF);
            if then.is_some_and(|it| now.kind == NORMAL && it.kind == NORMAL && !it.is_optional()) {
                continue;
            }
            // A rival crate is code under test too, so the commit's version of it comes first.
            let mut spec = then.unwrap_or(now).clone();
            let is_as_committed = spec.kind == DEV
                && now
                    .features()
                    .iter()
                    .any(|it| !spec.features().contains(it));
            self.packages
                .lacking_features
                .extend(is_as_committed.then(|| now.key.clone()));
            if !is_as_committed || self.adds_features {
                spec.set_features(spec.features().into_iter().chain(now.features()));
            }
            spec.spec.remove("optional");
            self.packages.of_today.insert(now.package().to_owned());
            let platform = now.platform.clone();
            own.push((
                Dependency {
                    kind: DEV,
                    platform,
                    ..spec
                },
                is_new || then.is_none(),
            ));
        }
        own.extend(self.unlocking().map(|it| (it, true)));

        manifest.dependencies = own.iter().map(|(it, _)| it.clone()).collect();
        let unknown = &self.today.fingerprint.features - &manifest.features();
        for feature in &unknown {
            // A description may ask whether it is on.
            section(&mut manifest.table, "features")
                .insert(feature.clone(), Value::Array(Vec::new()));
        }
        self.packages.features = self.features.flags(unknown);
        let library = |it: &Manifest| {
            it.text("lib", "name")
                .unwrap_or(it.name())
                .replace('-', "_")
        };
        if library(today) != library(&manifest) && self.library_root(&manifest, &folder).is_some() {
            section(&mut manifest.table, "lib").insert("name".into(), library(today).into());
        }
        let (name, path) = (
            self.today.fingerprint.bench.clone(),
            text_of(&descriptions.root),
        );
        let mut bench = toml! { name = name path = path harness = false };
        let edition = |it: &Manifest| it.text("package", "edition").unwrap_or("2015").to_owned();
        if edition(today) != edition(&manifest) {
            bench.insert("edition".into(), edition(today).into());
        }
        let earlier_folder = manifest.folder.clone();
        Ok((
            self.add(manifest, folder, own, Some(bench))?,
            earlier_folder,
        ))
    }

    /// A dependency that the lockfile will lack. Only then does Cargo move a locked package that is
    /// too old for bakeoff, rather than fail. It still keeps all that it can.
    fn unlocking(&self) -> Option<Dependency> {
        let version = format!("={}", self.today.lockfile.published(WITNESS).first()?.0);
        let is_used = (self.today.manifest.dependencies.iter()).any(|it| it.package() == WITNESS);
        (!is_used).then(|| Dependency {
            platform: None,
            kind: DEV,
            key: "bakeoff-unlocking".into(),
            spec: toml! { package = WITNESS version = version default-features = false },
        })
    }
}
