//! What the name of a build says: a source, and then anything else that sets it apart.

use std::fs;
use std::path::{Path, PathBuf};

use sys::{files, workspace};

use super::errors::{cannot, stdout};
use super::git::Repository;
use super::invocation::{GLOBAL, Invocation};

use super::{manifest, tree};

pub(super) struct Wanted {
    pub source: Source,
    /// A `+toolchain`, variables, and flags for Cargo.
    pub arguments: Vec<String>,
}

pub(super) enum Source {
    /// With the full hash of its commit.
    Revision(Repository, String),
    Folder(PathBuf),
    /// A package's name, and its version or `latest`.
    Published(String, String),
}

/// Where a source's files would lie, if it were checked out.
pub(super) struct Origin {
    pub root: PathBuf,
    /// The part of that in which its packages are looked for.
    pub scope: PathBuf,
}

/// Where the user is.
pub(super) struct Place<'a> {
    pub invocation: &'a Invocation,
    /// That of their package.
    pub folder: PathBuf,
    pub workspace: PathBuf,
    /// The outer of their workspace and their repository.
    pub root: PathBuf,
}

/// The outer of a workspace and of the repository around a `folder` of it.
pub(super) fn root_around(workspace: &Path, folder: &Path) -> PathBuf {
    let repository = Repository::around(folder).ok();
    let outer = repository
        .as_ref()
        .map(Repository::root)
        .filter(|it| workspace.starts_with(it));
    outer.unwrap_or(workspace).to_owned()
}

impl Wanted {
    /// `package` is today's folder, which `.` names, and `here` the user's.
    pub fn named(name: &str, package: &Path, here: &Path) -> Result<Self, String> {
        let revision = |name: &str| {
            let repository = Repository::around(package)?;
            let commit = repository.commit(name)?;
            Ok::<_, String>(Source::Revision(repository, commit))
        };
        // One such as `main@{2 days ago}` has spaces of its own.
        if let Ok(source) = revision(name) {
            return Ok(Self {
                source,
                arguments: Vec::new(),
            });
        }
        let words = match here.join(name).is_dir() {
            true => Some(vec![name.to_owned()]),
            false => shlex::split(name),
        };
        let mut arguments = (words.filter(|it| !it.is_empty())).ok_or_else(|| {
            format!("`{name}` names no build: it is empty, or a quote in it is left open")
        })?;
        let first = arguments.remove(0);
        let is_version = |it: &str| it == "latest" || it.starts_with(|c: char| c.is_ascii_digit());
        let folder = if first == "." { package } else { here }.join(&first);
        let source = match (revision(&first), first.split_once('@')) {
            (Ok(source), _) => source,
            _ if folder.is_dir() => {
                Source::Folder(fs::canonicalize(&folder).map_err(cannot("find", &folder))?)
            }
            _ if first.starts_with('.') || Path::new(&first).is_absolute() => {
                return Err(format!(
                    "there is no folder {}",
                    tree::normalized(&folder).display()
                ));
            }
            (_, Some((name, version))) if is_version(version) => {
                Source::Published(name.into(), version.into())
            }
            (Err(cause), _) => return Err(cause),
        };
        Ok(Self { source, arguments })
    }

    pub fn commit(&self) -> Option<String> {
        match &self.source {
            Source::Revision(_, commit) => Some(commit.clone()),
            _ => None,
        }
    }

    pub fn pinned(&self) -> String {
        let source = match &self.source {
            Source::Revision(_, commit) => format!("{commit:.12}"),
            Source::Folder(folder) => tree::text_of(folder),
            Source::Published(name, version) => format!("{name}@{version}"),
        };
        let words = [&source].into_iter().chain(&self.arguments);
        shlex::try_join(words.map(String::as_str)).unwrap_or(source)
    }
}

impl Source {
    /// Writes its files into an empty `stage`.
    pub fn lay_out(&self, today: &Place, stage: &Path) -> Result<Origin, String> {
        let whole = |root: &Path| Origin {
            root: root.to_owned(),
            scope: root.to_owned(),
        };
        match self {
            Self::Revision(repository, commit) => {
                // A workspace may have the repository as one of its members.
                let Ok(inner) = repository.root().strip_prefix(&today.workspace) else {
                    return repository
                        .export(commit, stage)
                        .map(|()| whole(repository.root()));
                };
                if inner.components().next().is_some() {
                    tree::copy(&today.workspace, stage)?;
                    tree::make_room(&stage.join(inner))?;
                }
                repository
                    .export(commit, &stage.join(inner))
                    .map(|()| whole(&today.workspace))
            }
            Self::Folder(folder) => {
                let workspace =
                    workspace::ask_cargo_for_root(folder).filter(|it| folder.starts_with(it));
                let is_todays = workspace.as_ref() == Some(&today.workspace)
                    && today.folder.starts_with(folder);
                let root = if is_todays {
                    today.root.clone()
                } else {
                    workspace.unwrap_or(folder.clone())
                };
                tree::copy(&root, stage)?;
                Ok(if is_todays {
                    whole(&root)
                } else {
                    Origin {
                        root,
                        scope: folder.clone(),
                    }
                })
            }
            Self::Published(name, version) => {
                let root = download(
                    today.invocation,
                    name,
                    version,
                    &stage.with_file_name("download"),
                )?;
                tree::copy(&root, stage)?;
                tree::make_room(&stage.join(tree::VENDORED)).map(|()| whole(&root))
            }
        }
    }
}

/// Has Cargo fetch a package, for one in `scratch` that depends on it, and gives its folder.
fn download(
    cargo: &Invocation,
    name: &str,
    version: &str,
    scratch: &Path,
) -> Result<PathBuf, String> {
    let wanted = if version == "latest" {
        "*".to_owned()
    } else {
        format!("={version}")
    };
    let table = toml::toml! {
        [package]
        name = "bakeoff-download"
        edition = "2021"
        [lib]
        path = "Cargo.toml"
        [dependencies.wanted]
        package = name
        version = wanted
        default-features = false
    };
    let path = scratch.join(manifest::NAME);
    tree::make_room(scratch)?;
    files::replace(&path, table.to_string()).map_err(cannot("write", &path))?;
    let cargo = super::lockfile::kept_in(cargo.clone(), scratch)?;
    let json = stdout(
        cargo
            .command("metadata", &[GLOBAL], &path)
            .arg("--format-version=1"),
    )
    .map_err(|cause| format!("`{name}@{version}` cannot be had. {cause}"))?;
    let metadata =
        cargo_metadata::MetadataCommand::parse(json).map_err(|error| error.to_string())?;
    let resolve = metadata.resolve.as_ref();
    let root = resolve.and_then(|it| {
        it.nodes
            .iter()
            .find(|node| Some(&node.id) == it.root.as_ref())
    });
    let folder = root.and_then(|it| metadata[it.dependencies.first()?].manifest_path.parent());
    Ok(folder
        .ok_or(format!("`{name}@{version}` has no library"))?
        .into())
}
