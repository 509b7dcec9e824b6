//! Building a library for generated calls: instrumented and with its API beside it, or optimised for timing.
//!
//! Nothing of ours is added to the source. So its lockfile, its features and its vendored crates stay as they are.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::instrumented::{self, OwnPackages};
use super::invocation::{BUILDING, FEATURES, GLOBAL};
use super::messages::{Built, folder_of};
use super::project::{Member, Side};
use super::wrapper::Wrapper;
use super::{manifest, tree};

/// A library that has been built.
pub struct Library {
    /// As code names it.
    pub name: String,
    pub rlib: PathBuf,
    /// What rustc has to be told to link it, and to let a caller name its dependencies.
    pub flags: Vec<String>,
    /// The folders of its native libraries.
    pub native: Vec<PathBuf>,
    pub packages: OwnPackages,
    /// rustdoc's JSON of each of those, its own first.
    pub apis: Vec<PathBuf>,
    /// Their compiled code.
    pub rlibs: Vec<PathBuf>,
}

impl Side {
    pub fn build(&self, member: &Member, is_timed: bool) -> Result<Library, String> {
        let (mut cargo, path) = (self.cargo.clone(), member.folder.join(manifest::NAME));
        let cannot_build = |cause: &str| {
            format!(
                "`{}` cannot be built at `{}`. {cause}",
                member.name, self.name
            )
        };
        if !cargo.has("profile") {
            cargo.push("profile", if is_timed { "bench" } else { "dev" }.to_owned());
        }
        let (profile, target) = (cargo.profile(), tree::text_of(&self.slot.target));
        let packages = match is_timed {
            true => OwnPackages::new(),
            false => instrumented::set_apart(&mut cargo, &path, "normal,build", false)
                .map_err(|it| cannot_build(&it))?,
        };
        // None of those changes an answer. The driver is linked without LTO.
        let settings = ["lto=false", "debug=false", "incremental=false"];
        for setting in settings
            .into_iter()
            .chain((!is_timed).then_some("opt-level=1"))
        {
            cargo.push("config", format!("profile.{profile:?}.{setting}"));
        }
        // A panic is an answer. `bench` and `test` inherit this setting, and Cargo warns if they have their own.
        let owner = match &*profile {
            "bench" => "release",
            "test" => "dev",
            other => other,
        };
        cargo.push("config", format!("profile.{owner:?}.panic='unwind'"));
        cargo.build_in(&target)?;
        let mut wrapper = Wrapper::new(&cargo, None)?;
        (wrapper.instrumented, wrapper.documents) = (packages.keys().cloned().collect(), true);
        let mut command = cargo.command("build", &[FEATURES, GLOBAL, BUILDING], &path);
        wrapper.ask(
            command.args(["--lib", "--message-format=json"]),
            "",
            None,
            true,
        );
        let built = Built::by(&mut command)?;
        let rlib = |it: &cargo_metadata::Artifact| {
            // The one in `deps` has its API beside it.
            let hashed = it
                .filenames
                .iter()
                .find(|it| it.extension() == Some("rmeta"))
                .map(|it| it.with_extension("rlib"));
            Some(PathBuf::from(
                hashed.or(it
                    .filenames
                    .iter()
                    .find(|it| it.extension() == Some("rlib"))
                    .cloned())?,
            ))
        };
        let api = |it: &cargo_metadata::Artifact| {
            Some(api_beside(&rlib(it)?.with_file_name(""), &it.target.name))
        };
        let own = built
            .artifacts
            .iter()
            .rfind(|it| folder_of(it) == member.folder && rlib(it).is_some());
        let own = own.ok_or_else(|| {
            cannot_build(&format!(
                "Cargo or the compiler refuses it.\n\n{}",
                built.errors
            ))
        })?;
        let others = built
            .artifacts
            .iter()
            .filter(|it| *it != own && packages.contains_key(&folder_of(it)));
        let compared = [own].into_iter().chain(others);
        let folders = BTreeSet::from_iter(
            built
                .artifacts
                .iter()
                .flat_map(|it| &it.filenames)
                .filter_map(|it| it.parent()),
        );
        let folders = folders
            .into_iter()
            .flat_map(|it| [it.to_owned(), it.join("deps")])
            .filter(|it| it.is_dir());
        // Of a name that several crates have, nobody can tell which is meant.
        let all = Vec::from_iter(
            built
                .artifacts
                .iter()
                .filter_map(|it| Some((it.target.name.replace('-', "_"), rlib(it)?))),
        );
        let is_unique = |it: &&(String, PathBuf)| {
            it.0 != own.target.name.replace('-', "_")
                && it.1.exists()
                && all.iter().filter(|other| other.0 == it.0).count() == 1
        };
        let externs = all
            .iter()
            .filter(is_unique)
            .map(|(name, file)| format!("--extern={name}={}", file.display()));
        let rustflags = cargo
            .environment
            .get(std::ffi::OsStr::new("RUSTFLAGS"))
            .map(|it| it.to_string_lossy().into_owned());
        Ok(Library {
            name: own.target.name.replace('-', "_"),
            rlib: rlib(own).unwrap_or_default(),
            flags: (folders.map(|it| format!("-Ldependency={it}")))
                .chain(externs)
                .chain(built.linked_paths.iter().map(|it| format!("-L{it}")))
                .chain(
                    rustflags
                        .iter()
                        .flat_map(|it| it.split_whitespace())
                        .map(String::from),
                )
                .collect(),
            native: built
                .linked_paths
                .iter()
                .map(|it| it.split_once('=').map_or(&**it, |it| it.1).into())
                .collect(),
            apis: compared.clone().filter_map(api).collect(),
            rlibs: (compared.filter_map(rlib).filter(|it| it.exists())).collect(),
            packages,
        })
    }
}

/// Cargo links a library into the folder above the one that rustc wrote it in.
fn api_beside(folder: &Path, name: &str) -> PathBuf {
    let file = format!("{}.json", name.replace('-', "_"));
    Some(folder.join("deps").join(&file))
        .filter(|it| it.exists())
        .unwrap_or(folder.join(file))
}
