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
use cargo::{Cargo, Job};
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

    let mut cargo = Cargo::new(&today);
    let descriptions = Descriptions::copy(&today, &tree, &slot.descriptions())?;
    let lockfile = Lockfile::of_package(&tree, &today)?;
    let features = Features::of(&today, &cargo, lockfile.as_ref())?;
    let packages = packages::write_workspace(&today, &tree, &slot, &descriptions, &features)?;
    let moved = lockfile::resolve(&today, lockfile.as_ref(), &packages, &slot, &mut cargo)?;
    let mut notes = [descriptions.notes, packages.notes, moved].concat();

    let twin = Job {
        manifest: packages.manifest,
        features: packages.features,
        layouts: slot.layouts(),
        seed: 1_000,
    };
    let again = features
        .of_today()
        .filter(|_| will_time)
        .map(|features| Job {
            manifest: folder.join(manifest::NAME),
            features,
            layouts: slot.layouts_of_today(),
            seed: 0,
        });
    let explain = |error: cargo::Error| error.explain(revision, &slot, &descriptions.origin);
    for profile in today.fingerprint.profiles() {
        let again = again.as_ref().map(|job| cargo.build(job, &profile));
        let again = again.transpose().map_err(cargo::Error::into_text)?;
        let earlier = cargo.build(&twin, &profile).map_err(explain)?;
        if !Fingerprint::of(&earlier.executable)?.has_profile_of(&today.fingerprint) {
            continue;
        }
        descriptions::require_no_code_of_today(&earlier.executable, &tree)?;
        let own = Build {
            layouts: again.map(|it| it.layouts).unwrap_or_default(),
            executable: today.executable,
        };
        let mut both = [own, earlier];
        if both.iter().any(|it| it.layouts.is_empty()) {
            both.iter_mut().for_each(|it| it.layouts.clear());
        }
        notes.dedup();
        return Ok(Builds {
            both,
            commit,
            notes,
            _slot: slot,
        });
    }
    Err("the twin cannot be given the profile of this build. If that was changed with `--config`, set it in Cargo.toml, in .cargo/config.toml or with CARGO_PROFILE_* instead".into())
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
