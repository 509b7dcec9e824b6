//! The package of a checkout that has the bench target, or is given it.

use std::path::{Path, PathBuf};

use cargo_metadata::{Dependency, DependencyKind, Package};
use toml::{Table, Value, toml};

use super::checkout::Checkout;
use super::invocation::Invocation;
use super::manifest::{self, BAKEOFF, list, section};
use super::stage;
use super::tree::{self, text_of};

/// Finds a checkout's counterparts of today's packages, and gives it those that it lacks.
pub(super) struct Packages<'a, 'b> {
    pub checkout: &'b mut Checkout<'a>,
    pub cargo: &'b Invocation,
    /// The name of the one that the source is a release of.
    pub published: Option<&'b str>,
    /// Those that are today's, each with whether it has a library.
    pub adopted: Vec<(String, bool)>,
}

impl Packages<'_, '_> {
    /// The package for the bench target, and the root of its workspace.
    pub fn of_bench(&mut self, revision: &str) -> Result<(Package, PathBuf), String> {
        let today = self.checkout.today;
        let folder = self.counterpart(&today.package.name, &today.folder())?;
        let mut member = folder.clone();
        if self.adopted.iter().any(|it| it.0 == *today.package.name) {
            let is_own = |it: &&PathBuf| {
                self.adopted
                    .iter()
                    .all(|adopted| adopted.0 != self.checkout.packages[*it])
            };
            let local = self.checkout.local_packages().into_values();
            let all = Vec::from_iter(
                self.published
                    .map(|_| self.checkout.folder.to_owned())
                    .into_iter()
                    .chain(local),
            );
            member = all.iter().find(is_own).cloned().ok_or(format!(
                "`{revision}` has neither the package `{}` nor any that it depends on, so there is nothing to compare with",
                today.package.name
            ))?;
        }
        let root = PathBuf::from(
            self.cargo
                .metadata(&member.join(manifest::NAME))?
                .workspace_root,
        );
        if member != folder {
            self.checkout.edit(&root.join(manifest::NAME), |it| {
                list(section(it, "workspace"), "members")
                    .push(text_of(&tree::path_from(&root, &folder)).into());
            })?;
            self.checkout.edit(&folder.join(manifest::NAME), |it| {
                section(it, "package").insert(
                    "workspace".into(),
                    text_of(&tree::path_from(&folder, &root)).into(),
                );
            })?;
        }
        Ok((described(self.cargo, &folder)?, root))
    }

    /// The folder of its counterpart of a package that is in `todays`, even if that has moved or been renamed since.
    fn counterpart(&mut self, name: &str, todays: &Path) -> Result<PathBuf, String> {
        let (checkout, today) = (&*self.checkout, self.checkout.today);
        let is_gone = |it: &PathBuf| {
            checkout
                .packages
                .get(it)
                .is_some_and(|name| today.library(name).is_none())
        };
        let renamed = checkout
            .counterpart(todays)
            .filter(|it| self.published.is_none() && is_gone(it));
        match checkout.find(name, todays).map(Path::to_owned).or(renamed) {
            Some(folder) => Ok(folder),
            None => self.adopt(&described(&today.invocation, todays)?, todays),
        }
    }

    /// Copies one of today's packages in, with a manifest that inherits nothing.
    fn adopt(&mut self, package: &Package, todays: &Path) -> Result<PathBuf, String> {
        let name = package.name.to_string();
        let is_free = |it: &PathBuf| !it.join(manifest::NAME).exists();
        let folder = (self.checkout.counterpart(todays).filter(is_free))
            .unwrap_or(self.checkout.folder.join(format!("{name}-of-today")));
        tree::copy(todays, &folder)?;
        self.checkout.packages.insert(folder.clone(), name.clone());
        self.adopted
            .push((name.clone(), self.checkout.today.library(&name).is_some()));

        let mut table = stage::read(&todays.join(manifest::NAME)).unwrap_or_default();
        table.retain(|key, _| ["package", "lib", "features"].contains(&key));
        let own = section(&mut table, "package");
        own.retain(|key, value| key != "workspace" && !value.is_table());
        let (version, edition) = (package.version.to_string(), package.edition.as_str());
        own.extend(toml! { version = version edition = edition });
        for dependency in &package.dependencies {
            let kind = match dependency.kind {
                DependencyKind::Normal => "dependencies",
                DependencyKind::Build => "build-dependencies",
                _ => continue,
            };
            let mut spec = self.spec_in(&folder, dependency)?;
            spec.insert("optional".into(), dependency.optional.into());
            manifest::table_for(&mut table, dependency, kind)
                .insert(manifest::key_of(dependency).into(), spec.into());
        }
        self.checkout
            .write(&folder.join(manifest::NAME), table.to_string())
            .map(|()| folder)
    }

    /// How the manifest in `folder` asks for the checkout's version of one of today's dependencies.
    pub fn spec_in(&mut self, folder: &Path, dependency: &Dependency) -> Result<Table, String> {
        if dependency.name == BAKEOFF {
            return Ok(self.checkout.bakeoff.clone());
        }
        let mut spec = manifest::spec_of(dependency);
        let todays = dependency
            .path
            .as_ref()
            .map(|it| it.canonicalize().unwrap_or(it.into()));
        // A rival that is named by its version, beside the package itself, stays that version.
        let is_published = self.published == Some(&dependency.name) && dependency.rename.is_none();
        let own = match todays {
            _ if is_published => self.checkout.folder.to_owned(),
            Some(todays) if todays.starts_with(&self.checkout.today.root) => {
                self.counterpart(&dependency.name, &todays)?
            }
            todays => {
                spec.extend(todays.map(|it| ("path".into(), text_of(&it).into())));
                return Ok(spec);
            }
        };
        spec.retain(|key, _| key.ends_with("features"));
        let (package, path) = (
            self.checkout.packages[&own].clone(),
            text_of(&tree::path_from(folder, &own)),
        );
        spec.extend(toml! { package = package path = path });
        Ok(spec)
    }
}

/// Gives the manifest of `package` the bench target, whose root is this `file`, and the features that it lacks.
pub(super) fn add_bench(
    checkout: &Checkout,
    package: &Package,
    file: &Path,
    is_todays: bool,
) -> Result<(), String> {
    let (today, own) = (checkout.today, package.manifest_path.as_std_path());
    let (name, path) = (
        today.bench.target.name.clone(),
        text_of(&tree::path_from(&own.with_file_name(""), file)),
    );
    let mut bench = toml! { name = name path = path harness = false };
    let edition = today.bench.target.edition;
    bench.extend(
        (is_todays && edition != package.edition)
            .then(|| ("edition".into(), edition.as_str().into())),
    );
    checkout.edit(own, |table| {
        let all = list(table, today.kind);
        all.retain(|it| it.get("name") != bench.get("name"));
        all.push(bench.into());
        // The command line may name them, and a description may ask whether they are on.
        for feature in today
            .bench
            .features
            .iter()
            .filter(|it| !package.features.contains_key(*it))
        {
            section(table, "features").insert(feature.clone(), Value::Array(Vec::new()));
        }
    })
}

/// The package in `folder`, with all that it inherits.
fn described(cargo: &Invocation, folder: &Path) -> Result<Package, String> {
    let path = folder.join(manifest::NAME);
    let mut all = cargo.metadata(&path)?.packages.into_iter();
    (all.find(|it| it.manifest_path.canonicalize().ok() == path.canonicalize().ok()))
        .ok_or(format!("there is no package in {}", folder.display()))
}
