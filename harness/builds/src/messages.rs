//! Running a build, and reading what Cargo says of it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, Message};

use super::errors::cannot;
use super::tree;

/// The most of the compiler's errors that are shown.
const MOST_ERRORS: usize = 10;

pub(super) struct Built {
    pub artifacts: Vec<Artifact>,
    /// Where build scripts have put native libraries, each as `-L` takes it.
    pub linked_paths: Vec<String>,
    /// The compiler's.
    pub errors: String,
    /// Whether one of those is in a bench target.
    pub has_bench_failed: bool,
}

impl Built {
    /// Cargo's progress, and its own errors, go to stderr.
    pub fn by(cargo: &mut Command) -> Result<Self, String> {
        let output = cargo.stderr(Stdio::inherit()).output();
        let output = output.map_err(|error| format!("Cargo cannot be run: {error}"))?;
        let (mut artifacts, mut linked_paths, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        for message in Message::parse_stream(&*output.stdout).flatten() {
            match message {
                Message::CompilerArtifact(it) => artifacts.push(it),
                Message::BuildScriptExecuted(it) => {
                    linked_paths.extend(it.linked_paths.into_iter().map(String::from))
                }
                Message::CompilerMessage(it) if it.message.level == DiagnosticLevel::Error => {
                    errors.push(it)
                }
                _ => {}
            }
        }
        Ok(Self {
            artifacts,
            linked_paths,
            has_bench_failed: errors.iter().any(|it| is_harness(&it.target)),
            errors: (errors.into_iter().take(MOST_ERRORS))
                .filter_map(|it| it.message.rendered)
                .collect(),
        })
    }

    /// The bench target of the package in `folder`.
    pub fn bench(&self, folder: &Path) -> Option<&Artifact> {
        let is_its = |it: &&Artifact| it.executable.is_some() && folder_of(it) == folder;
        self.artifacts
            .iter()
            .filter(is_its)
            .find(|it| is_harness(&it.target))
    }

    pub fn executable(&self, folder: &Path) -> Option<PathBuf> {
        Some(self.bench(folder)?.executable.clone()?.into())
    }
}

fn is_harness(target: &cargo_metadata::Target) -> bool {
    target.is_bench() || target.is_test()
}

/// That of its package.
pub(super) fn folder_of(artifact: &Artifact) -> PathBuf {
    let folder = artifact.manifest_path.as_std_path().with_file_name("");
    fs::canonicalize(&folder).unwrap_or(folder)
}

/// The name of its package, which its id has unless that is also the end of its path.
pub(super) fn package_of(artifact: &Artifact) -> &str {
    let (place, rest) = artifact
        .package_id
        .repr
        .rsplit_once('#')
        .unwrap_or_default();
    let last = place.split('?').next().and_then(|it| it.rsplit('/').next());
    rest.split_once('@')
        .map_or(last.unwrap_or_default(), |it| it.0)
}

/// The files that rustc read for an executable, its root first, when it ran in `folder`.
pub(super) fn sources_of(executable: &Path, folder: &Path) -> Result<Vec<PathBuf>, String> {
    let list = executable.with_extension("d");
    let rules = fs::read_to_string(&list).map_err(cannot("read", &list))?;
    // Each has a Makefile rule of its own, with nothing after the colon.
    let names = (rules.lines().filter(|line| !line.starts_with('#')))
        .filter_map(|line| line.strip_suffix(':'));
    let paths = names.map(|name| tree::normalized(&folder.join(name.replace("\\ ", " "))));
    Ok(paths.filter(|path| path.is_file()).collect())
}
