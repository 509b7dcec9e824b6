//! The user's project, and the two sides of a comparison of its libraries.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use cargo_metadata::{Metadata, Package, TargetKind};
use toml::{Table, Value};

use super::errors::cannot;
use super::git::{History, Repository};
use super::harnesses::Harness;
use super::invocation::{Invocation, SELECTION};
use super::slot::Slot;
use super::source::{self, Place, Source, Wanted};
use super::stage::Stage;
use super::{lockfile, manifest, tree};

/// Where the user is, and what they have given Cargo.
pub struct Project {
    cargo: Invocation,
    /// That of the manifest which Cargo would start from, if there is one.
    folder: Option<PathBuf>,
    /// The folder of each package of its workspace, by name.
    pub packages: BTreeMap<String, PathBuf>,
    workspace: PathBuf,
    pub target_folder: PathBuf,
}

/// One source, ready to be built.
pub struct Side {
    /// As it was typed, but with the version for `latest`.
    pub name: String,
    pub rustc: PathBuf,
    /// That of the source, if it is a revision.
    pub commit: Option<String>,
    /// Whether it has arguments of its own.
    pub has_arguments: bool,
    /// Whether any of its packages has criterion or divan among its dependencies.
    pub has_benchmarks: bool,
    pub(super) cargo: Invocation,
    /// The manifest that Cargo starts from.
    start: PathBuf,
    pub(super) metadata: Metadata,
    pub(super) slot: Slot,
}

/// A package of a side.
pub struct Member {
    pub name: String,
    pub folder: PathBuf,
    /// Whether Cargo would build it if no package were named.
    pub is_default: bool,
    /// Why it has nothing to call, if it has not.
    pub obstacle: Option<&'static str>,
    /// The folders of the packages that it depends on by a path.
    pub dependencies: Vec<PathBuf>,
}

impl Project {
    pub fn new(arguments: &[String]) -> Result<Self, String> {
        let here = env::current_dir()
            .map_err(|error| format!("the current folder cannot be found: {error}"))?;
        let mut cargo = Invocation::usual(&here).with_all(arguments);
        if let Some(given) = cargo
            .values("manifest-path")
            .find(|it| !here.join(it).is_file())
        {
            return Err(format!("there is no manifest {given}"));
        }
        let manifest = cargo.manifest();
        let metadata = manifest.as_ref().map(|it| cargo.metadata(it)).transpose()?;
        let given = cargo
            .values("target-dir")
            .next_back()
            .map(|it| here.join(it));
        let usual = || here.join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()));
        let workspace = metadata
            .as_ref()
            .map_or(&*here, |it| it.workspace_root.as_ref());
        let workspace = fs::canonicalize(workspace).map_err(cannot("find", workspace))?;
        cargo.remove(&format!("{SELECTION} manifest-path target-dir"));
        let packages = metadata.iter().flat_map(|it| &it.packages);
        Ok(Self {
            packages: packages
                .map(|it| {
                    (
                        it.name.to_string(),
                        it.manifest_path.with_file_name("").into(),
                    )
                })
                .collect(),
            target_folder: given
                .or(metadata.map(|it| it.target_directory.into()))
                .unwrap_or_else(usual),
            folder: manifest.and_then(|it| Some(it.parent()?.to_owned())),
            workspace,
            cargo,
        })
    }

    pub fn history(&self) -> Result<History, String> {
        Repository::around(self.folder.as_ref().unwrap_or(&self.cargo.folder)).map(History)
    }

    /// Lays out the build with this `name`, in the slot that is called `slot`. `.` is the project. Unless it
    /// `is_whole`, it has only its libraries.
    pub fn side(
        &self,
        name: &str,
        slot: &str,
        is_whole: bool,
        say: fn(&str),
    ) -> Result<Side, String> {
        let folder = self.folder.clone().unwrap_or(self.cargo.folder.clone());
        let wanted = Wanted::named(name, &folder, &self.cargo.folder)?;
        let mut cargo = self.cargo.clone().with(&wanted.arguments)?;
        let (rustc, slot) = (
            cargo.rustc()?,
            Slot::take(self.target_folder.join("bakeoff-diff").join(slot), say)?,
        );
        let place = Place {
            invocation: &self.cargo,
            root: source::root_around(&self.workspace, &folder),
            workspace: self.workspace.clone(),
            folder,
        };
        let stage = Stage::new(&wanted.source, &place, &slot.stage)?;
        let origin = stage.origin.root.clone();
        let is_published = matches!(wanted.source, Source::Published(..));
        let mut has_benchmarks = false;
        for path in stage.settle(&cargo)? {
            stage.edit(&path, |table| {
                stage.relocate(&path.with_file_name(""), table);
                manifest::edit_dependencies(table, &mut |_, all| {
                    has_benchmarks |= all.keys().any(|it| Harness::of(it).is_some())
                });
                if !is_whole {
                    keep_only_the_library(table);
                }
            })?;
        }
        let staged = |it: &Path| Some(slot.stage.join(it.strip_prefix(&stage.origin.root).ok()?));
        let own = match &wanted.source {
            Source::Folder(folder) => staged(folder),
            _ => staged(&place.folder).filter(|_| !is_published),
        };
        // The package may have lain elsewhere in a revision.
        let mut around = own
            .as_deref()
            .unwrap_or(&slot.stage)
            .ancestors()
            .take_while(|it| it.starts_with(&slot.stage));
        let start = around
            .find(|it| it.join(manifest::NAME).is_file())
            .ok_or(format!("`{name}` has no Cargo.toml"))?;
        if is_published {
            // Whoever depends on a release does not get its lockfile.
            tree::make_room(&slot.stage.join(lockfile::NAME))?;
        } else {
            cargo.folder = stage.origin.root.parent().unwrap_or(&slot.stage).to_owned();
            // A checkout leaves a lockfile that git ignores where it is.
            let todays = self.workspace.join(lockfile::NAME);
            if let Some((own, Ok(text))) = staged(&todays)
                .filter(|it| !it.exists())
                .map(|it| (it, fs::read(&todays)))
            {
                stage.write(&own, text)?;
            }
        }
        let moved = |it: &Path| {
            tree::normalized(&slot.source.join(it.strip_prefix(&slot.stage).unwrap_or(it)))
        };
        cargo.configure(stage.configuration(start).iter().map(|it| moved(it)));
        let start = moved(start).join(manifest::NAME);
        // Cargo has written it for an earlier source.
        (start
            .ancestors()
            .skip(1)
            .take_while(|it| it.starts_with(&slot.source)))
        .try_for_each(|it| tree::make_room(&it.join(lockfile::NAME)))?;
        slot.adopt_stage()?;
        if is_whole {
            // A benchmark may read files that git ignores.
            slot.link_ignored(&wanted.source, &origin)?;
        }
        let metadata = cargo
            .metadata(&start)
            .map_err(|cause| format!("`{name}` cannot be built. {cause}"))?;
        let version = metadata
            .packages
            .first()
            .filter(|_| is_published)
            .map(|it| format!("@{}", it.version));
        Ok(Side {
            name: version.map_or(name.to_owned(), |it| name.replacen("@latest", &it, 1)),
            has_benchmarks,
            rustc,
            commit: wanted.commit(),
            has_arguments: !wanted.arguments.is_empty(),
            cargo: lockfile::kept_in(cargo, metadata.workspace_root.as_ref())?,
            start,
            metadata,
            slot,
        })
    }
}

/// What only tests and examples need may no longer be there to be had.
fn keep_only_the_library(table: &mut Table) {
    table.retain(|key, _| !["bench", "example", "test"].contains(&key));
    let (mut gone, mut kept) = (BTreeSet::new(), BTreeSet::new());
    manifest::edit_dependencies(table, &mut |kind, all| match kind.starts_with("dev") {
        true => gone.extend(std::mem::take(all).into_iter().map(|it| it.0)),
        false => kept.extend(all.keys().cloned()),
    });
    let is_gone = |it: &str| {
        it.split_once('/')
            .is_some_and(|it| gone.contains(it.0) && !kept.contains(it.0))
    };
    let features = table
        .get_mut("features")
        .and_then(Value::as_table_mut)
        .into_iter()
        .flatten();
    (features.filter_map(|it| it.1.as_array_mut()))
        .for_each(|all| all.retain(|it| !it.as_str().is_some_and(is_gone)));
}

impl Side {
    /// A folder for whatever is made from it.
    pub fn folder(&self) -> &Path {
        &self.slot.folder
    }

    /// That of its workspace.
    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_ref()
    }

    pub fn members(&self) -> Vec<Member> {
        let is_root = self.start.parent() == Some(self.root());
        let member = |it: &Package| {
            let has = |kinds: &[TargetKind]| {
                it.targets
                    .iter()
                    .any(|it| it.kind.iter().any(|it| kinds.contains(it)))
            };
            Member {
                name: it.name.to_string(),
                folder: tree::normalized(&it.manifest_path.as_std_path().with_file_name("")),
                is_default: is_root || it.manifest_path == self.start,
                obstacle: match has(&[TargetKind::Lib, TargetKind::RLib]) {
                    true => None,
                    false if has(&[TargetKind::ProcMacro]) => {
                        Some("has only macros, which cannot be called")
                    }
                    false => Some("has no library that Rust can call"),
                },
                dependencies: it
                    .dependencies
                    .iter()
                    .filter_map(|it| Some(it.path.clone()?.into()))
                    .collect(),
            }
        };
        self.metadata.packages.iter().map(member).collect()
    }

    /// Where only one side names a profile, the other is held against it as `cargo bench` would build it.
    pub fn match_profiles(both: &mut [Self; 2]) {
        let is_named = both.iter().any(|it| it.cargo.has("profile"));
        for side in both
            .iter_mut()
            .filter(|it| is_named && !it.cargo.has("profile"))
        {
            side.cargo.push("profile", "bench".to_owned());
        }
    }
}
