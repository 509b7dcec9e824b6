//! Building the twin: the bench target as it would be with the code of an earlier commit.
//!
//! It has that commit's packages and dependencies, and today's problem descriptions, bakeoff,
//! features, profile and flags. Nothing is written outside Cargo's target folder.

mod cache;
mod cargo;
mod descriptions;
mod features;
mod fingerprint;
mod git;
mod layouts;
mod lockfile;
mod manifest;
mod packages;

pub(crate) use layouts::link_if_asked;

use std::fs;
use std::path::{Path, PathBuf};

use crate::results::Code;
use crate::run::Build;
use crate::{sys, workspace};
use cache::Slot;
use cargo::{Cargo, Error, Job};
use descriptions::Descriptions;
use features::Features;
use fingerprint::Fingerprint;
use git::Repository;
use lockfile::Lockfile;
use manifest::{Manifest, Tree};

/// Two builds that are ready to be compared.
pub(crate) struct Builds {
    /// Today's, and the twin.
    pub both: [Build; 2],
    pub commit: String,
    /// Where the twin is not wholly that commit's, a sentence each.
    pub notes: Vec<String>,
    /// Until it is dropped, no other run replaces any of the executables.
    _slot: Slot,
}

/// The running bench target, and all that it was built from.
struct Today {
    executable: PathBuf,
    fingerprint: Fingerprint,
    manifest: Manifest,
    workspace: PathBuf,
    lockfile: Lockfile,
}

/// Builds the twin of the running bench target, whose package is in `folder`. Unless it
/// `will_time`, today's build gets no other layouts.
pub(crate) fn build(
    folder: &Path,
    revision: &str,
    will_time: bool,
    say: fn(&str),
) -> Result<Builds, String> {
    if !sys::HAS_WORKERS {
        return Err("--against needs worker processes, which this system does not have".into());
    }
    let folder = fs::canonicalize(folder).map_err(cannot("find", folder))?;
    let repository = Repository::around(&folder)?;
    let commit = repository.commit(revision)?;
    let today = Today::new(&folder)?;
    let slot = Slot::take(&workspace::target_folder(), &commit, say)?;
    say(&format!(
        "Building the twin from {revision} ({})",
        &commit[..12]
    ));
    slot.fill(|tree| repository.export(&commit, tree))?;
    let tree = Tree {
        repository: repository.root().to_owned(),
        copy: slot.tree(),
    };

    let descriptions = Descriptions::copy(&today, &tree, &slot.descriptions())?;
    let (mut both, mut notes) = both_builds(&today, &tree, &slot, &descriptions, will_time)
        .map_err(|error| error.explain(revision, &slot, &descriptions.origin))?;
    notes.splice(..0, descriptions.notes);
    if both.iter().any(|it| it.layouts.is_empty()) {
        both.iter_mut().for_each(|it| it.layouts.clear());
    }
    Ok(Builds {
        both,
        commit,
        notes,
        _slot: slot,
    })
}

/// Today's build and the twin, and the notes on the twin.
fn both_builds(
    today: &Today,
    tree: &Tree,
    slot: &Slot,
    descriptions: &Descriptions,
    will_time: bool,
) -> Result<([Build; 2], Vec<String>), Error> {
    let mut cargo = Cargo::new(today);
    let lockfile = Lockfile::of_package(tree, today)?;
    let features = Features::of(today, &cargo, lockfile.as_ref())?;
    let (mut profiles, mut adds_features) = (today.fingerprint.profiles(), false);
    while let Some(profile) = profiles.first() {
        let mut own = Build {
            executable: today.executable.clone(),
            layouts: Vec::new(),
        };
        if let Some(flags) = features.of_today().filter(|_| will_time) {
            let job = Job {
                manifest: today.manifest.folder.join(manifest::NAME),
                flags: [flags, vec![format!("--package={}", cargo.package_id()?)]].concat(),
                layouts: slot.layouts_of_today(),
                seed: 0,
            };
            own.layouts = cargo
                .build(&job, profile)
                .map_err(Error::into_text)?
                .0
                .layouts;
        }
        let packages =
            packages::write_workspace(today, tree, slot, descriptions, &features, adds_features)?;
        let moved = lockfile::resolve(today, lockfile.as_ref(), &packages, slot, &mut cargo)?;
        let job = Job {
            manifest: packages.manifest,
            flags: packages.features,
            layouts: slot.layouts(),
            seed: 1_000,
        };
        let (twin, folders) = match cargo.build(&job, profile) {
            // A new feature may be the change itself, or only something that the descriptions need.
            Err(Error::Bench(_)) if !adds_features && !packages.lacking_features.is_empty() => {
                adds_features = true;
                continue;
            }
            built => built?,
        };
        if !Fingerprint::of(&twin.executable)?.has_profile_of(&today.fingerprint) {
            profiles.remove(0);
            continue;
        }
        descriptions::require_no_code_of_today(&twin.executable, tree)?;
        folders
            .iter()
            .try_for_each(|it| require_no_change(it, tree))?;
        let lacking = packages.lacking_features.join("`, `");
        let added = adds_features.then(|| {
            format!(
                "The descriptions need today's features of `{lacking}`, so both builds have those."
            )
        });
        let mut notes = [packages.notes, moved, features.notes, Vec::from_iter(added)].concat();
        notes.dedup();
        return Ok(([own, twin], notes));
    }
    Err(Error::Other("the twin cannot be given the profile of this build. If that was changed with `--config`, set it in Cargo.toml, in .cargo/config.toml or with CARGO_PROFILE_* instead".into()))
}

/// Fails if the twin has got a package from the work tree, in `folder`, that is not as in the commit.
fn require_no_change(folder: &Path, tree: &Tree) -> Result<(), String> {
    let is_todays =
        tree.relative(folder).is_some() && !folder.starts_with(tree.copy.with_file_name(""));
    let has_changed = |file: &PathBuf| {
        file.extension().is_some_and(|it| it == "rs")
            && fs::read(file).ok() != fs::read(tree.locate(file)).ok()
    };
    match is_todays && files_in(folder).iter().any(has_changed) {
        true => Err(format!(
            "Cargo gives the twin today's {}, which has changed, as a `[patch]` or `paths` in .cargo/config.toml does. Move that patch into Cargo.toml",
            folder.display()
        )),
        false => Ok(()),
    }
}

/// The commit and the dependencies of the package with this name in `folder`, as far as they can be told.
pub(crate) fn code_in(folder: &Path, package: Option<&str>) -> Code {
    let (commit, dirty) = Repository::around(folder)
        .ok()
        .and_then(|it| it.head())
        .unzip();
    let lockfile = folder
        .ancestors()
        .find_map(|it| Lockfile::read(&it.join(lockfile::NAME)).ok()?);
    Code {
        commit,
        dirty,
        dependencies: lockfile
            .zip(package)
            .map(|(it, package)| it.direct_versions(package))
            .unwrap_or_default(),
    }
}

impl Today {
    fn new(folder: &Path) -> Result<Self, String> {
        let executable = sys::executable().map_err(|error| error.to_string())?;
        let workspace = workspace::ask_cargo_for_root(folder)
            .ok_or_else(|| format!("Cargo finds no workspace from {}", folder.display()))?;
        Ok(Self {
            fingerprint: Fingerprint::of(&executable)?,
            manifest: Manifest::read(folder, None)?,
            lockfile: Lockfile::read(&workspace.join(lockfile::NAME))?.unwrap_or_default(),
            executable,
            workspace,
        })
    }
}

fn cannot(verb: &str, path: &Path) -> impl Fn(std::io::Error) -> String + use<> {
    let what = format!("cannot {verb} {}", path.display());
    move |error| format!("{what}: {error}")
}

/// Writes a file unless it has these contents already, since Cargo goes by its time.
fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), String> {
    match fs::read(path).is_ok_and(|old| old == contents.as_ref()) {
        true => Ok(()),
        false => crate::files::replace(path, contents).map_err(cannot("write", path)),
    }
}

/// Every file under `folder`. It follows no link to a folder.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let files = |entry: fs::DirEntry| match entry.file_type().is_ok_and(|it| it.is_dir()) {
        true => files_in(&entry.path()),
        false => Vec::from_iter(Some(entry.path()).filter(|path| path.is_file())),
    };
    entries.flat_map(files).collect()
}
