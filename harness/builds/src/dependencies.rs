//! Which dev-dependencies the twin is built with, and at which versions.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use cargo_metadata::{Dependency, DependencyKind, Package};
use toml::Value;

use super::descriptions::Words;
use super::errors::{cannot, stdout};
use super::features;
use super::graph::{Graph, Node};
use super::invocation::{FEATURES, GLOBAL, Invocation, SELECTION};
use super::lockfile::{self, Lockfile};
use super::manifest::{self, BAKEOFF, key_of};
use super::package::Packages;

/// The dependencies of the twin's package, on the stage.
pub(super) struct Dependencies<'a, 'b> {
    pub packages: Packages<'a, 'b>,
    pub package: &'b Package,
    pub workspace: &'b Path,
    /// The manifest that Cargo starts from.
    pub start: &'b Path,
    /// The source's own.
    pub lockfile: Option<Lockfile>,
    pub notes: Vec<String>,
}

impl Dependencies<'_, '_> {
    /// Adds those that the descriptions name, and writes the lockfile. Unless it `is_generous`, it takes
    /// out all that make no difference. If it is, it adds all of today's, with today's features.
    pub fn settle(&mut self, words: &Words, is_generous: bool) -> Result<(), String> {
        let (today, package) = (self.packages.checkout.today, self.package);
        let path = package.manifest_path.as_std_path();
        let is_named = |it: &Dependency| {
            let library = today.library(&it.name).map(|it| &*it.target.name);
            let name = it.rename.as_deref().or(library).unwrap_or(&it.name);
            it.name == BAKEOFF || words.contains(&name.replace('-', "_"))
        };
        let is_linked = |it: &&Dependency| it.kind != DependencyKind::Build;
        let is_used = |it: &&Dependency| {
            today.library(&it.name).is_some() && (is_named(it) || is_generous && is_dev(it))
        };
        for now in today
            .package
            .dependencies
            .iter()
            .filter(is_linked)
            .filter(is_used)
        {
            let mut then = (package.dependencies.iter().filter(is_linked))
                .filter(|it| key_of(it) == key_of(now));
            let own = then.clone().max_by_key(|it| is_dev(it));
            let features = BTreeSet::from_iter(then.clone().flat_map(|it| &it.features));
            let is_lacking = is_generous
                && is_dev(now)
                && now.name != BAKEOFF
                && now.features.iter().any(|it| !features.contains(it));
            if then.any(|it| !it.optional || now.optional) && !is_lacking {
                continue;
            }
            if own.is_some() && is_lacking {
                self.notes.push(format!("The descriptions need today's features of `{}`, so a change that those make was not compared.", now.name));
            }
            let mut wanted = own.unwrap_or(now).clone();
            wanted
                .features
                .extend(now.features.iter().filter(|_| own.is_some()).cloned());
            let spec = match own.and_then(|it| it.path.as_ref()) {
                Some(folder) => {
                    let relative =
                        super::tree::path_from(&path.with_file_name(""), folder.as_ref());
                    let place = if folder.starts_with(self.packages.checkout.folder) {
                        &relative
                    } else {
                        folder.as_std_path()
                    };
                    let mut spec = manifest::spec_of(&wanted);
                    spec.insert("path".into(), super::tree::text_of(place).into());
                    spec
                }
                None => self.packages.spec_in(&path.with_file_name(""), &wanted)?,
            };
            (self.packages.checkout).edit(path, |it| {
                _ = manifest::table_for(it, now, "dev-dependencies")
                    .insert(key_of(now).into(), spec.into())
            })?;
        }

        let checkout = &mut *self.packages.checkout;
        let needed = features::needed(checkout.features, (!is_generous).then_some(words));
        checkout.serve_with(needed.clone())?;

        let mut spare = Vec::from_iter(
            package
                .dependencies
                .iter()
                .filter(|it| is_dev(it) && !is_named(it) && !is_generous),
        );
        let text = fs::read(path).map_err(cannot("read", path))?;
        let full = (!spare.is_empty()).then(|| self.resolve().ok()).flatten();
        let mut graph = self.resolve_without(&spare)?;
        if let Some(full) = full {
            // One that turns on a feature of the code under test is needed too.
            let tested = graph.reached(&package.name, true);
            let is_changed = |it: &&Node| tested.iter().any(|own| full.unlike(own) == Some(it));
            let count = spare.len();
            spare.retain(|it| !full.reached(&it.name, false).iter().any(is_changed));
            if spare.len() < count {
                self.packages.checkout.write(path, text)?;
                graph = self.resolve_without(&spare)?;
            }
        }
        let graph = self.make_up_for_bakeoff(graph, needed)?;
        self.note_versions(&graph);
        Ok(())
    }

    /// Gives the code under test the features that it would have beside the whole of today's bakeoff,
    /// of which `graph` has only those that are `needed`.
    fn make_up_for_bakeoff(&mut self, graph: Graph, needed: Vec<String>) -> Result<Graph, String> {
        let tested = graph.reached(&self.package.name, true);
        if tested.iter().all(|it| it.name == *self.package.name) {
            return Ok(graph);
        }
        let todays = self.packages.checkout.features.to_vec();
        self.packages.checkout.serve_with(todays)?;
        // It may need a version that the source rules out, and then has no features to give.
        let whole = self.resolve().ok();
        let checkout = &mut *self.packages.checkout;
        checkout.serve_with(needed)?;
        let lacking = Vec::from_iter(tested.iter().filter_map(|it| whole.as_ref()?.unlike(it)));
        if !lacking.is_empty() {
            let spec =
                features::write_stand_in(&checkout.folder.with_file_name("features"), &lacking)?;
            checkout.edit(self.package.manifest_path.as_ref(), |it| {
                manifest::section(it, "dev-dependencies")
                    .insert(features::STAND_IN.into(), spec.into());
            })?;
        }
        self.resolve()
    }

    fn resolve_without(&self, spare: &[&Dependency]) -> Result<Graph, String> {
        let is_spare = |key: &str| spare.iter().any(|it| key_of(it) == key);
        let is_kept = |key: &str| {
            !is_spare(key)
                || self
                    .package
                    .dependencies
                    .iter()
                    .any(|it| key_of(it) == key && !is_dev(it))
        };
        (self.packages.checkout).edit(self.package.manifest_path.as_ref(), |table| {
            manifest::edit_dependencies(table, &mut |kind, all| {
                all.retain(|key, _| !(kind.starts_with("dev") && is_spare(key)))
            });
            let features = table
                .get_mut("features")
                .and_then(Value::as_table_mut)
                .into_iter()
                .flatten();
            for all in features.filter_map(|it| it.1.as_array_mut()) {
                all.retain(|it| {
                    it.as_str()
                        .and_then(|it| it.split_once('/'))
                        .is_none_or(|it| is_kept(it.0.trim_end_matches('?')))
                });
            }
        })?;
        self.resolve()
    }

    /// Has Cargo complete the source's lockfile.
    fn resolve(&self) -> Result<Graph, String> {
        let (checkout, cargo) = (&*self.packages.checkout, self.packages.cargo);
        let own = self.lockfile.as_ref().unwrap_or(&checkout.today.lockfile);
        let cargo: Invocation = lockfile::kept_in(cargo.clone(), self.workspace)?;
        let attempt = |unlocks, is_offline: bool| {
            let start = own.completed(&checkout.today.lockfile, unlocks)?;
            checkout.write(&self.workspace.join(lockfile::NAME), start)?;
            let mut tree = cargo.command("tree", &[SELECTION, FEATURES, GLOBAL], self.start);
            tree.args([
                "--edges=normal,dev,no-proc-macro",
                "--prefix=depth",
                "--format={p}|{f}",
                "--color=never",
            ]);
            stdout(tree.args((is_offline && !cargo.has("offline")).then_some("--offline")))
        };
        // Offline, Cargo passes over any version that it has not downloaded, so that is the last choice.
        let lines = attempt(false, false).or_else(|_| {
            attempt(true, false).or_else(|cause| attempt(true, true).or(Err(cause)))
        })?;
        Ok(Graph::of(&lines))
    }

    /// Names the versions in the code under test that are not those of the source's own lockfile.
    fn note_versions(&mut self, graph: &Graph) {
        let tested = graph.reached(&self.package.name, true).into_iter();
        let fetched = tested.filter(|it| it.source.is_empty() || it.source.contains("://"));
        let names = |all: BTreeSet<String>| {
            Some(Vec::from_iter(all).join(", ")).filter(|it| !it.is_empty())
        };
        self.notes.extend(match &self.lockfile {
            None => names(fetched.map(|it| format!("`{}`", it.name)).collect()).map(|all| {
                format!("The twin's source has no Cargo.lock, so a change of version was not compared, unless its manifests demand one, for {all}.")
            }),
            Some(own) => {
                let moved = |it: &Node| {
                    let before = own.versions_of(&it.name).next()?;
                    (own.versions_of(&it.name).all(|own| own != it.version)).then(|| format!("`{}` {} for {before}", it.name, it.version))
                };
                names(fetched.filter_map(moved).collect()).map(|all| {
                    format!("The twin has {all}, because bakeoff or the bench target needs that. A change between those versions was not compared.")
                })
            }
        });
    }
}

fn is_dev(dependency: &Dependency) -> bool {
    dependency.kind == DependencyKind::Development
}
