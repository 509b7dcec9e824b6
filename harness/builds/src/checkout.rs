//! A source on the stage, with today's bakeoff, and its counterparts of today's packages.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use toml::{Table, Value, toml};

use super::invocation::Invocation;
use super::manifest::{self, BAKEOFF, package_name};
use super::messages::{folder_of, package_of};
use super::source::Source;
use super::stage::{Stage, read};
use super::today::Today;
use super::tree::{self, text_of};

pub(super) struct Checkout<'a> {
    pub today: &'a Today,
    stage: Stage<'a>,
    /// By folder, the name of each package that is not vendored.
    pub packages: BTreeMap<PathBuf, String>,
    /// How a manifest asks for today's bakeoff.
    pub bakeoff: Table,
    /// Those that are not vendored.
    manifests: Vec<PathBuf>,
    /// Those of today's bakeoff.
    pub features: &'a [String],
}

impl<'a> Deref for Checkout<'a> {
    type Target = Stage<'a>;

    fn deref(&self) -> &Stage<'a> {
        &self.stage
    }
}

impl<'a> Checkout<'a> {
    pub fn new(
        today: &'a Today,
        source: &Source,
        folder: &'a Path,
        cargo: &Invocation,
    ) -> Result<Self, String> {
        let bakeoff = today
            .library(BAKEOFF)
            .ok_or("Cargo does not list bakeoff as a part of this build")?;
        let path = text_of(&folder_of(bakeoff));
        let mut this = Self {
            stage: Stage::new(source, &today.place(), folder)?,
            bakeoff: toml! { package = BAKEOFF path = path default-features = false },
            packages: BTreeMap::new(),
            manifests: Vec::new(),
            features: &bakeoff.features,
            today,
        };
        let manifests = this.stage.settle(cargo)?;
        // Its own bakeoff would clash with today's.
        for path in manifests
            .iter()
            .filter(|it| read(it).is_some_and(|it| package_name(&it) == Some(BAKEOFF)))
        {
            let own = path.parent().unwrap_or(folder);
            tree::make_room(own)?;
            this.stage.replaced = Some([own.to_owned(), folder_of(bakeoff)]);
        }
        for path in &manifests {
            let (around, mut name) = (path.parent().unwrap_or(folder), None);
            this.edit(path, |table| {
                this.relocate(around, table);
                this.use_todays_bakeoff(around, table);
                name = package_name(table).map(str::to_owned);
            })?;
            this.packages.extend(name.map(|it| (around.to_owned(), it)));
        }
        this.manifests = manifests;
        this.complete_vendored().map(|()| this)
    }

    /// Has every manifest ask for these features of bakeoff, and for one that only answers requests.
    pub fn serve_with(&mut self, mut features: Vec<String>) -> Result<(), String> {
        features.push("serve".into());
        self.bakeoff.insert("features".into(), features.into());
        let adopted = self.packages.keys().map(|it| it.join(manifest::NAME));
        for path in BTreeSet::from_iter(self.manifests.iter().cloned().chain(adopted)) {
            self.edit(&path, |it| {
                self.use_todays_bakeoff(&path.with_file_name(""), it)
            })?;
        }
        Ok(())
    }

    /// Its version of a file or a folder that lies in the same place today.
    pub fn counterpart(&self, todays: &Path) -> Option<PathBuf> {
        let inner = todays.strip_prefix(&self.today.root).ok()?;
        Some(tree::normalized(&self.folder.join(inner)))
    }

    /// The folder of its package with this name, which is in `todays` today.
    pub fn find(&self, name: &str, todays: &Path) -> Option<&Path> {
        let scope = self
            .folder
            .join(self.origin.scope.strip_prefix(&self.origin.root).ok()?);
        let named = (self.packages.iter()).filter(|it| it.1 == name && it.0.starts_with(&scope));
        let usual = self.counterpart(todays);
        let nearest =
            named.min_by_key(|it| (Some(it.0) != usual.as_ref(), it.0.components().count()));
        nearest.map(|it| &**it.0)
    }

    fn use_todays_bakeoff(&self, folder: &Path, table: &mut Table) {
        manifest::edit_dependencies(table, &mut |_, all| {
            for (_, spec) in all.iter_mut().filter(|it| manifest::is_bakeoff(it.0, it.1)) {
                let optional = spec
                    .get("optional")
                    .map(|it| ("optional".to_owned(), it.clone()));
                *spec = Table::from_iter(self.bakeoff.clone().into_iter().chain(optional)).into();
            }
        });
        let patches = table
            .get_mut("patch")
            .and_then(Value::as_table_mut)
            .into_iter()
            .flatten();
        for all in patches.filter_map(|it| it.1.as_table_mut()) {
            all.retain(|key, spec| !manifest::is_bakeoff(key, spec));
        }
        for key in ["members", "default-members"] {
            let all = table
                .get_mut("workspace")
                .and_then(|it| it.get_mut(key)?.as_array_mut());
            let is_there = |it: &str| {
                let fixed = Path::new(it)
                    .iter()
                    .take_while(|it| !it.to_string_lossy().contains(['*', '?', '[']));
                let member = folder.join(PathBuf::from_iter(fixed));
                member.exists()
                    && self
                        .replaced
                        .iter()
                        .all(|it| !member.starts_with(&it[1]) || member.starts_with(self.folder))
            };
            all.into_iter()
                .for_each(|all| all.retain(|it| it.as_str().is_none_or(is_there)));
        }
    }

    /// Adds those of today's vendored packages that it lacks, since bakeoff may need them.
    fn complete_vendored(&self) -> Result<(), String> {
        let vendored = self
            .today
            .artifacts
            .iter()
            .map(folder_of)
            .filter(|it| it.join(tree::VENDORED).exists());
        for todays in
            std::collections::BTreeSet::from_iter(vendored.map(|it| it.with_file_name("")))
        {
            let Some(own) = self
                .counterpart(&todays)
                .filter(|it| it.is_dir() && !it.is_symlink())
            else {
                continue;
            };
            let present = packages_in(&own);
            for (id, folder) in packages_in(&todays)
                .into_iter()
                .filter(|it| !present.contains_key(&it.0))
            {
                tree::copy(&folder, &own.join(format!("{id}-of-today")))?;
            }
        }
        Ok(())
    }

    /// Whether a file of today's package in `folder` is not as it is here.
    pub fn differs_in(&self, folder: &Path) -> bool {
        let differs = |file: &PathBuf| {
            let file = folder.join(file);
            !file.ends_with(manifest::NAME)
                && self
                    .counterpart(&file)
                    .is_some_and(|it| fs::read(it).ok() != fs::read(file).ok())
        };
        tree::entries(folder).iter().any(differs)
    }

    /// For each of today's packages that is named by its path and that it has too, both folders.
    pub fn local_packages(&self) -> BTreeMap<PathBuf, PathBuf> {
        let local =
            (self.today.artifacts.iter()).filter(|it| it.package_id.repr.starts_with("path+"));
        let both = local.filter_map(|it| {
            Some((
                folder_of(it),
                self.find(package_of(it), &folder_of(it))?.to_owned(),
            ))
        });
        both.collect()
    }
}

/// The folder of each package in a folder of vendored ones, by its name and version.
fn packages_in(folder: &Path) -> BTreeMap<String, PathBuf> {
    let entry = |it: fs::DirEntry| {
        let table = read(&it.path().join(manifest::NAME))?;
        let version = table.get("package")?.get("version")?.as_str()?;
        Some((format!("{}-{version}", package_name(&table)?), it.path()))
    };
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(entry)
        .collect()
}
