//! Has Cargo build a target that has problems, from today's source or another. Depend on `bakeoff` instead.
//!
//! A build is what Cargo would make in a real checkout of that source, with its own manifests,
//! profiles, lockfile and configuration. Only the compiler, the command line and what we add come
//! from today: bakeoff, and the descriptions that the source lacks. Nothing is written outside
//! Cargo's target folder.

pub mod benches;
mod checkout;

mod dependencies;
mod descriptions;
mod errors;
mod features;
mod git;
mod graph;
mod harnesses;
pub mod instrumented;
mod invocation;
mod layouts;
pub mod library;
mod lockfile;
mod manifest;
mod messages;
mod other;
mod package;
pub mod patches;
pub mod project;
mod rustdoc;
mod slot;
mod source;
mod stage;
mod target;
mod today;
mod tree;
mod twin;
mod wrapper;

pub use git::History;
pub use harnesses::Harness;
pub use other::Other;
pub use target::{Target, Tests};
pub use tree::{are_alike, entries, normalized};
pub use wrapper::stand_in_if_asked;

use std::path::Path;

use protocol::Build;
use results::Code;

use errors::stdout;
use git::Repository;
use lockfile::Lockfile;
use other::Part;

/// Two builds that are ready to be compared.
pub struct Builds {
    /// Today's or its replacement, and the twin.
    pub both: [Build; 2],
    pub twin: Other,
}

/// Builds the twin with this `name` of a target.
/// Unless it `will_time`, neither build gets other layouts.
pub fn build(
    target: &Target,
    name: &str,
    will_time: bool,
    say: fn(&str),
) -> Result<Builds, String> {
    if !sys::HAS_WORKERS {
        return Err("--against needs worker processes, which this system does not have".into());
    }
    let twin = Other::new(target, name, Part::Earlier, will_time, say)?;
    let later = match &target.replacement {
        Some(other) => other.build.clone(),
        None => twin.todays(will_time)?,
    };
    let mut both = [later, twin.build.clone()];
    if both.iter().any(|it| it.layouts.is_empty()) {
        both.iter_mut().for_each(|it| it.layouts.clear());
    }
    Ok(Builds { both, twin })
}

/// The commit and the dependencies of a target's package, as far as they can be told.
pub fn code_of(target: &Target, package: Option<&str>) -> Code {
    if let Some(Other { commit, .. }) = &target.replacement {
        return Code {
            commit: commit.clone(),
            dirty: commit.as_ref().map(|_| false),
            ..Code::default()
        };
    }
    let folder = &*target.folder;
    let head = Repository::around(folder).ok().and_then(|it| it.head());
    let (commit, dirty) = head.unzip();
    let versions = Lockfile::around(folder).zip(package);
    let mut dependencies = versions
        .map(|(it, package)| it.direct_versions(package))
        .unwrap_or_default();
    if !dependencies.is_empty() {
        // A lockfile also has what only other features or systems need.
        let mut tree = target.invocation().command(
            "tree",
            &[invocation::FEATURES],
            &folder.join(manifest::NAME),
        );
        // What only bakeoff has built is none of the package's.
        let ours = manifest::BAKEOFF;
        let is_user = dependencies.contains_key(ours) && package != Some(ours);
        tree.args(is_user.then(|| format!("--prune={ours}")));
        let built = stdout(tree.args(["--frozen", "--prefix=none"])).unwrap_or_default();
        dependencies.retain(|name, _| {
            name == ours || built.lines().any(|it| it.split(' ').next() == Some(name))
        });
    }
    Code {
        commit,
        dirty,
        dependencies,
    }
}

/// Whether `cargo -p NAME` would be refused in `folder`, as it is where a crate depends on its own release.
pub fn is_ambiguous(folder: &Path, name: &str) -> bool {
    Lockfile::around(folder).is_some_and(|it| it.versions_of(name).count() > 1)
}
