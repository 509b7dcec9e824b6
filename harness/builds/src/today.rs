//! The running bench target, as Cargo describes it.

use std::path::PathBuf;
use std::{env, fs};

use cargo_metadata::{Artifact, Package};
use protocol::Build;

use super::errors::cannot;
use super::invocation::Invocation;
use super::layouts::Layouts;
use super::lockfile::Lockfile;
use super::manifest;
use super::messages::{self, Built, folder_of, package_of};
use super::source::{self, Place};
use super::target::Target;
use super::wrapper::Wrapper;

pub(super) struct Today {
    pub invocation: Invocation,
    /// The one that Cargo started from.
    pub manifest: PathBuf,
    pub package: Package,
    pub bench: Artifact,
    pub kind: &'static str,
    pub executable: PathBuf,
    /// All that it was built from.
    pub artifacts: Vec<Artifact>,
    /// Its own files, the root first.
    pub sources: Vec<PathBuf>,
    pub workspace: PathBuf,
    /// The outer of its workspace and its repository.
    pub root: PathBuf,
    pub lockfile: Lockfile,
}

impl Today {
    /// It fails unless Cargo, asked in that way, names this very executable.
    pub fn new(invocation: Invocation, target: &Target) -> Result<Self, String> {
        let folder = fs::canonicalize(&target.folder).map_err(cannot("find", &target.folder))?;
        let own = target
            .built
            .as_ref()
            .map_or_else(env::current_exe, |it| Ok(it.1.clone()));
        let executable = own
            .and_then(fs::canonicalize)
            .map_err(|error| error.to_string())?;
        let manifest = invocation.manifest().unwrap_or(folder.join(manifest::NAME));
        let mut quiet = invocation.clone();
        quiet.remove("quiet verbose");
        let (metadata, wrapper) = (
            invocation.metadata(&folder.join(manifest::NAME))?,
            Wrapper::new(&invocation, None)?,
        );
        let mut cargo = quiet.bench(&manifest, target.kind(), &target.name);
        let is_own = |it: &&Package| {
            it.manifest_path
                .canonicalize()
                .is_ok_and(|it| it == folder.join(manifest::NAME))
        };
        // Should a test target be compiled again, it still must not get the test harness.
        for package in metadata
            .packages
            .iter()
            .filter(|it| target.built.is_some() && is_own(it))
        {
            wrapper.ask(&mut cargo, &package.name, None, false);
        }
        let built = Built::by(cargo.args(["--no-run", "--quiet"]))?;
        let Some(bench) = built.bench(&folder).cloned() else {
            return Err(format!(
                "the bench target no longer builds. Was it changed just now?\n\n{}",
                built.errors
            ));
        };
        let named = bench.executable.clone().unwrap_or_default();
        if named.canonicalize().ok().as_ref() != Some(&executable) {
            return Err(format!(
                "--against cannot tell how {} was built: Cargo, asked for the same target, names {named}. Start it with `cargo bench`",
                executable.display()
            ));
        }
        let workspace = metadata
            .workspace_root
            .canonicalize()
            .map_err(cannot("find", &folder))?;
        Ok(Self {
            package: metadata[&bench.package_id].clone(),
            sources: messages::sources_of(&executable, &workspace)?,
            lockfile: Lockfile::of(&invocation, &workspace)?.unwrap_or_default(),
            root: source::root_around(&workspace, &folder),
            artifacts: built.artifacts,
            kind: target.kind(),
            invocation,
            manifest,
            bench,
            executable,
            workspace,
        })
    }

    pub fn place(&self) -> Place<'_> {
        Place {
            invocation: &self.invocation,
            folder: self.folder(),
            workspace: self.workspace.clone(),
            root: self.root.clone(),
        }
    }

    /// That of its package.
    pub fn folder(&self) -> PathBuf {
        folder_of(&self.bench)
    }

    /// The library of a package that it was built from.
    pub fn library(&self, package: &str) -> Option<&Artifact> {
        let is_library = |it: &&Artifact| it.executable.is_none() && !it.target.is_custom_build();
        self.artifacts
            .iter()
            .filter(is_library)
            .find(|it| package_of(it) == package)
    }

    /// Has Cargo make it again if it needs `layouts` that it lacks, or has `stale` parts.
    pub fn build(&self, layouts: Option<Layouts>, stale: &[Artifact]) -> Result<Build, String> {
        let made = || {
            layouts
                .as_ref()
                .map_or(Some(Vec::new()), |it| it.of(&self.executable))
        };
        if made().is_none() || !stale.is_empty() {
            let wrapper = Wrapper::new(&self.invocation, Some(&self.executable))?;
            let mut cargo =
                self.invocation
                    .bench(&self.manifest, self.kind, &self.bench.target.name);
            wrapper.ask(&mut cargo, &self.package.name, layouts.as_ref(), false);
            // That makes Cargo compile them again.
            for file in (stale.iter().chain([&self.bench])).flat_map(|it| &it.filenames) {
                fs::remove_file(file).map_err(cannot("remove", file.as_ref()))?;
            }
            let built = Built::by(cargo.arg("--no-run"))?;
            built.bench(&self.folder()).ok_or(format!(
                "the bench target cannot be linked again.\n\n{}",
                built.errors
            ))?;
            layouts
                .iter()
                .try_for_each(|it| it.stamp(&self.executable))?;
        }
        Ok(Build {
            executable: self.executable.clone(),
            layouts: made().unwrap_or_default(),
            surroundings: None,
        })
    }
}
