//! The twin's workspace: the commit's packages, with their manifests rewritten.

mod bench;
mod root;

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use toml::{Table, Value, toml};

use super::cache::Slot;
use super::descriptions::Descriptions;
use super::features::Features;
use super::manifest::{self, DEV, Dependency, Manifest, NORMAL, Tree, section, text_of};
use super::{Today, cannot, files_in, write};

pub(super) const BAKEOFF: &str = "bakeoff";

/// The keys of a dependency that say which package it is.
const SOURCE: [&str; 7] = ["version", "registry", "path", "git", "branch", "tag", "rev"];

/// A workspace that has been written.
pub(super) struct Packages {
    /// That of the package with the bench target.
    pub manifest: PathBuf,
    pub name: String,
    /// Cargo's flags for that package's features.
    pub features: Vec<String>,
    /// The names of the dependencies that are today's.
    pub of_today: BTreeSet<String>,
    /// The dev-dependencies that have features today which the commit does not give them.
    pub lacking_features: Vec<String>,
    /// All of the manifests.
    pub text: String,
    pub notes: Vec<String>,
}

/// A package that has a place in the twin.
#[derive(Clone)]
struct Member {
    folder: PathBuf,
    name: String,
    features: BTreeSet<String>,
}

struct Writer<'a> {
    today: &'a Today,
    tree: &'a Tree,
    slot: &'a Slot,
    features: &'a Features,
    /// Where today's bakeoff comes from.
    bakeoff: Table,
    /// By the folder of the manifest that each was made from.
    members: HashMap<PathBuf, Member>,
    adds_features: bool,
    /// The members that are none of today's workspace, and so have the profile of a dependency.
    excluded: Vec<PathBuf>,
    has_earlier_code: bool,
    packages: Packages,
}

/// If it `adds_features`, the commit's dev-dependencies get today's features too.
pub(super) fn write_workspace(
    today: &Today,
    tree: &Tree,
    slot: &Slot,
    descriptions: &Descriptions,
    features: &Features,
    adds_features: bool,
) -> Result<Packages, String> {
    let own = today
        .manifest
        .dependencies
        .iter()
        .find(|it| it.package() == BAKEOFF);
    let here = || toml! { path = (env!("CARGO_MANIFEST_DIR")) };
    let mut bakeoff = own.map_or_else(here, |it| it.spec.clone());
    bakeoff.retain(|key, _| SOURCE.contains(&key));
    let mut writer = Writer {
        today,
        tree,
        slot,
        features,
        bakeoff,
        members: HashMap::new(),
        adds_features,
        excluded: Vec::new(),
        has_earlier_code: false,
        packages: Packages {
            manifest: PathBuf::new(),
            name: String::new(),
            features: Vec::new(),
            of_today: [BAKEOFF.to_owned()].into(),
            lacking_features: Vec::new(),
            text: String::new(),
            notes: Vec::new(),
        },
    };
    let (member, earlier_folder) = writer.bench_package(descriptions)?;
    if !writer.has_earlier_code {
        return Err(format!(
            "that commit has neither the package `{}` nor any that it depends on, so there is nothing to compare with. Name a later commit",
            today.manifest.name()
        ));
    }
    writer.root(&member, &earlier_folder)?;
    Ok(Packages {
        manifest: member.folder.join(manifest::NAME),
        name: member.name,
        ..writer.packages
    })
}

/// The commit's manifest of the package that is `today`'s, even if that has moved or been renamed since.
pub(super) fn earlier(today: &Manifest, tree: &Tree) -> Result<Option<Manifest>, String> {
    let name_in = |folder: &Path| {
        let table = manifest::raw(folder, Some(tree)).ok()??;
        Some(table.get("package")?.get("name")?.as_str()?.to_owned())
    };
    let here = name_in(&today.folder);
    let moved = || {
        let manifests = files_in(&tree.copy)
            .into_iter()
            .filter(|it| it.ends_with(manifest::NAME));
        let folders = manifests.filter_map(|it| {
            Some(
                tree.repository
                    .join(it.parent()?.strip_prefix(&tree.copy).ok()?),
            )
        });
        let namesakes = folders.filter(|it| name_in(it).as_deref() == Some(today.name()));
        namesakes.min_by_key(|it| (it.components().count(), it.clone()))
    };
    let folder = match here.as_deref() == Some(today.name()) {
        true => Some(today.folder.clone()),
        false => moved().or(here.map(|_| today.folder.clone())),
    };
    folder.map(|it| Manifest::read(&it, Some(tree))).transpose()
}

impl Writer<'_> {
    /// The manifest that stands for one of today's, and the folder that it goes into.
    fn earlier_or_today(&mut self, today: &Manifest) -> Result<(Manifest, PathBuf), String> {
        if let Some(manifest) = earlier(today, self.tree)? {
            self.has_earlier_code = true;
            let folder = self.tree.locate(&manifest.folder);
            return Ok((manifest, folder));
        }
        let folder = self.slot.new_packages().join(today.name());
        let is_its_own = |it: &PathBuf| {
            !it.starts_with(self.today.fingerprint.build_folder())
                && !it.starts_with(self.slot.folder.with_file_name(""))
                && !it.starts_with(today.folder.join(".git"))
        };
        for file in files_in(&today.folder)
            .into_iter()
            .filter(is_its_own)
            .filter(|it| *it != today.folder.join(manifest::NAME))
        {
            let copy = folder.join(file.strip_prefix(&today.folder).expect("it lies there"));
            write(&copy, fs::read(&file).map_err(cannot("read", &file))?)?;
        }
        if self.library_root(today, &today.folder).is_some() {
            self.packages.notes.push(format!(
                "That commit has no package `{}`, so both builds have today's, and its code is not compared.",
                today.name()
            ));
        }
        Ok((today.clone(), folder))
    }

    fn library_root(&self, manifest: &Manifest, folder: &Path) -> Option<PathBuf> {
        Some(folder.join(manifest.text("lib", "path").unwrap_or("src/lib.rs")))
            .filter(|it| it.is_file())
    }

    /// Writes a package into `folder`, and all that it depends on. Each dependency says whether its
    /// path is one of today's. Its only targets are its library and `bench`.
    fn add(
        &mut self,
        mut manifest: Manifest,
        folder: PathBuf,
        dependencies: Vec<(Dependency, bool)>,
        bench: Option<Table>,
    ) -> Result<Member, String> {
        let member = Member {
            name: manifest.name().to_owned(),
            features: manifest.features(),
            folder,
        };
        if fs::canonicalize(&member.folder).is_ok_and(|it| !it.starts_with(&self.slot.folder)) {
            let folder = manifest.folder.display();
            return Err(format!(
                "in that commit {folder} is a link that leads out of the repository, so its code cannot be had. Name a later commit"
            ));
        }
        self.members.insert(member.folder.clone(), member.clone());
        let describes = |(it, _): &(Dependency, _)| it.package() == BAKEOFF && it.kind == NORMAL;
        if member.folder.starts_with(&self.tree.copy)
            && self.library_root(&manifest, &member.folder).is_some()
            && dependencies.iter().any(describes)
        {
            self.packages.notes.push(format!(
                "A problem that is described in the library `{}` is part of its code, so the twin has that commit's description.",
                member.name
            ));
        }
        let redirected = dependencies
            .into_iter()
            .map(|(it, is_todays)| self.redirect(it, is_todays));
        manifest.dependencies = redirected.collect::<Result<_, _>>()?;

        let keys = BTreeSet::from_iter(manifest.dependencies.iter().map(|it| &*it.key));
        let is_known = |it: &str| {
            it.split_once('/')
                .is_none_or(|(key, _)| keys.contains(key.trim_end_matches('?')))
        };
        let table = &mut manifest.table;
        for list in section(table, "features")
            .iter_mut()
            .filter_map(|(_, it)| it.as_array_mut())
        {
            list.retain(|it| it.as_str().is_some_and(is_known));
        }
        // Cargo gives a program or a dynamic library a name without a hash, which is today's too.
        table.retain(|key, _| {
            ![
                "bin", "example", "test", "bench", "profile", "patch", "replace",
            ]
            .contains(&key)
        });
        table.extend(bench.map(|it| ("bench".to_owned(), vec![it].into())));
        if let Some(library) = table.get_mut("lib").and_then(Value::as_table_mut) {
            let is_macro = |kinds: &Value| kinds.to_string().contains("proc-macro");
            library.retain(|key, kinds| {
                !["crate-type", "crate_type"].contains(&key) || is_macro(kinds)
            });
        }
        let package = section(table, "package");
        package.retain(|key, _| !["default-run", "resolver"].contains(&key));
        package.extend(
            ["autobins", "autoexamples", "autotests", "autobenches"]
                .map(|it| (it.into(), false.into())),
        );
        package.insert("workspace".into(), text_of(&self.slot.folder).into());
        self.packages.text += &manifest.write(&member.folder)?;
        Ok(member)
    }

    /// Has a dependency lead to today's bakeoff, or to the commit's version of a package in the repository.
    fn redirect(
        &mut self,
        mut dependency: Dependency,
        is_todays: bool,
    ) -> Result<Dependency, String> {
        let others = self
            .features
            .others
            .get(dependency.package())
            .filter(|_| !dependency.kind.starts_with("build"));
        let mut features = dependency.features();
        features.extend(others.into_iter().flatten().cloned());
        if dependency.package() == BAKEOFF {
            dependency.spec.retain(|key, _| !SOURCE.contains(&key));
            dependency.spec.extend(self.bakeoff.clone());
        } else if let Some(path) = dependency
            .path()
            .filter(|it| self.tree.relative(it).is_some())
        {
            let member = self.library(path, is_todays)?;
            features.retain(|it| member.features.contains(it));
            if member.name != dependency.package() {
                dependency.spec.insert("package".into(), member.name.into());
            }
            dependency.spec.remove("version");
            dependency
                .spec
                .insert("path".into(), text_of(&member.folder).into());
        }
        if !features.is_empty() || dependency.spec.contains_key("features") {
            dependency.set_features(features);
        }
        Ok(dependency)
    }

    fn library(&mut self, folder: &Path, is_todays: bool) -> Result<Member, String> {
        let (manifest, folder) =
            match !is_todays && manifest::raw(folder, Some(self.tree))?.is_some() {
                true => (
                    Manifest::read(folder, Some(self.tree))?,
                    self.tree.locate(folder),
                ),
                false => self.earlier_or_today(&Manifest::read(folder, None)?)?,
            };
        if let Some(member) = self.members.get(&folder) {
            return Ok(member.clone());
        }
        if manifest.folder.exists()
            && manifest::workspace_of(&manifest.folder, None)?.0 != self.today.workspace
        {
            self.excluded.push(folder.clone());
        }
        let is_new = !folder.starts_with(&self.tree.copy);
        let mut manifest = manifest;
        manifest.dependencies.retain(|it| it.kind != DEV);
        let dependencies = manifest
            .dependencies
            .iter()
            .map(|it| (it.clone(), is_new))
            .collect();
        self.add(manifest, folder, dependencies, None)
    }
}
