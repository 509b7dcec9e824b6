//! Has Cargo build the running bench target from another source.
//!
//! A build is what Cargo would make in a real checkout of that source, with its own manifests,
//! profiles, lockfile and configuration. Only the compiler, the command line and what we add come
//! from today: bakeoff, and the descriptions that the source lacks. Nothing is written outside
//! Cargo's target folder.

mod checkout;
mod dependencies;
mod descriptions;
mod git;
mod invocation;
mod layouts;
mod lockfile;
mod manifest;
mod messages;
mod package;
mod slot;
mod source;
mod today;
mod tree;
mod twin;
mod wrapper;

pub(crate) use wrapper::stand_in_if_asked;

use std::io;
use std::path::{Path, PathBuf};

use crate::results::Code;
use crate::run::Build;
use crate::sys;
use git::Repository;
use invocation::Invocation;
use lockfile::Lockfile;
use slot::Slot;
use source::Wanted;
use today::Today;
use twin::Twin;

/// Two builds that are ready to be compared.
pub(crate) struct Builds {
    /// Today's, and the twin.
    pub both: [Build; 2],
    /// That of the twin, if its source is a revision.
    pub commit: Option<String>,
    /// A name for the twin that will still mean the same when a branch has moved.
    pub pinned: String,
    /// Whether the twin has arguments of its own.
    pub has_arguments: bool,
    /// What cannot be compared, a sentence each.
    pub notes: Vec<String>,
    /// Until it is dropped, no other run replaces any of the executables.
    _slot: Slot,
}

/// Builds the twin with this `name` of the running bench target, whose package is in `folder`.
/// Unless it `will_time`, neither build gets other layouts.
pub(crate) fn build(
    folder: &Path,
    bench: &str,
    name: &str,
    will_time: bool,
    say: fn(&str),
) -> Result<Builds, String> {
    if !sys::HAS_WORKERS {
        return Err("--against needs worker processes, which this system does not have".into());
    }
    let invocation = Invocation::of_this_run().unwrap_or_else(|| Invocation::usual(folder));
    let wanted = Wanted::named(name, folder, &invocation.folder)?;
    let slot = Slot::take(&target_folder(folder), say)?;
    let today = Today::new(invocation, folder, bench)?;
    say(&format!("Building the twin from {name}"));
    let mut twin = Twin::new(&today, &wanted, &slot, name);
    let mut both = twin.build(will_time)?;
    if both.iter().any(|it| it.layouts.is_empty()) {
        both.iter_mut().for_each(|it| it.layouts.clear());
    }
    Ok(Builds {
        both,
        commit: wanted.commit(),
        pinned: wanted.pinned(),
        has_arguments: !wanted.arguments.is_empty(),
        notes: twin.notes,
        _slot: slot,
    })
}

/// Cargo's target folder, for the package in `folder`.
pub(crate) fn target_folder(folder: &Path) -> PathBuf {
    if let Some(target) = Invocation::of_this_run().and_then(|it| it.target_folder()) {
        return target;
    }
    // It was started by hand, perhaps on a machine that has no Cargo.
    let executable = std::env::current_exe().unwrap_or_default();
    let metadata = Invocation::usual(folder).metadata(&folder.join(manifest::NAME));
    let holds_it = |it: &cargo_metadata::Metadata| {
        let build = it.build_directory.as_ref().unwrap_or(&it.target_directory);
        build
            .canonicalize()
            .is_ok_and(|it| executable.starts_with(it))
    };
    // The folder of a `--target` is tagged too.
    let is_tagged = |folder: &&Path| folder.join("CACHEDIR.TAG").is_file();
    let tagged = executable.ancestors().skip_while(|it| !is_tagged(it));
    (metadata
        .ok()
        .filter(holds_it)
        .map(|it| it.target_directory.into()))
    .or(tagged.take_while(is_tagged).last().map(Path::to_owned))
    .or(std::env::var_os("CARGO_TARGET_DIR").map(PathBuf::from))
    .unwrap_or_else(|| "target".into())
}

/// The commit and the dependencies of the package with this name in `folder`, as far as they can be told.
pub(crate) fn code_in(folder: &Path, package: Option<&str>) -> Code {
    let head = Repository::around(folder).ok().and_then(|it| it.head());
    let (commit, dirty) = head.unzip();
    let versions = Lockfile::around(folder).zip(package);
    Code {
        commit,
        dirty,
        dependencies: (versions.map(|(it, package)| it.direct_versions(package)))
            .unwrap_or_default(),
    }
}

/// Whether `cargo -p NAME` would be refused in `folder`, as it is where a crate depends on its own release.
pub(crate) fn is_ambiguous(folder: &Path, name: &str) -> bool {
    Lockfile::around(folder).is_some_and(|it| it.versions_of(name).count() > 1)
}

fn cannot(verb: &str, path: &Path) -> impl Fn(io::Error) -> String + use<> {
    let what = format!("cannot {verb} {}", path.display());
    move |error| format!("{what}: {error}")
}

/// What git or Cargo prints, or why it has failed.
fn stdout(tool: &mut std::process::Command) -> Result<String, String> {
    let name = Path::new(tool.get_program())
        .file_stem()
        .unwrap_or_default()
        .display()
        .to_string();
    let output = (tool.output()).map_err(|error| format!("{name} cannot be run: {error}"))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(format!(
            "{name} says: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        )),
    }
}
