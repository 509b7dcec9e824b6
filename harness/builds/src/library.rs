//! Building the libraries of a source for generated calls: instrumented, and with their APIs beside them.
//!
//! Nothing of ours is added to the source. So its lockfile, its features and its vendored crates stay as they are.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use cargo_metadata::{Metadata, Package, TargetKind};
use toml::{Table, Value};

use super::instrumented::{self, OwnPackages};
use super::invocation::{BUILDING, FEATURES, GLOBAL, Invocation, SELECTION};
use super::messages::{Built, folder_of};
use super::slot::Slot;
use super::source::{self, Place, Source, Wanted};
use super::stage::Stage;
use super::wrapper::Wrapper;
use super::{cannot, lockfile, manifest, tree};

/// Where the user is, and what they have given Cargo.
pub struct Project {
    cargo: Invocation,
    /// That of the manifest which Cargo would start from, if there is one.
    pub folder: Option<PathBuf>,
    workspace: PathBuf,
    pub target_folder: PathBuf,
}

/// One source, ready to be built.
pub struct Side {
    /// As it was typed.
    pub name: String,
    pub rustc: PathBuf,
    /// That of the source, if it is a revision.
    pub commit: Option<String>,
    /// Whether it has arguments of its own.
    pub has_arguments: bool,
    cargo: Invocation,
    /// The manifest that Cargo starts from.
    start: PathBuf,
    metadata: Metadata,
    slot: Slot,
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

/// A library that has been built.
pub struct Library {
    /// As code names it.
    pub name: String,
    pub rlib: PathBuf,
    /// What rustc has to be told to link it.
    pub flags: Vec<String>,
    /// The folders of its native libraries.
    pub native: Vec<PathBuf>,
    pub packages: OwnPackages,
    /// rustdoc's JSON of each of those, its own first.
    pub apis: Vec<PathBuf>,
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
        Ok(Self {
            target_folder: given
                .or(metadata.map(|it| it.target_directory.into()))
                .unwrap_or_else(usual),
            folder: manifest.and_then(|it| Some(it.parent()?.to_owned())),
            workspace,
            cargo,
        })
    }

    /// Lays out the build with this `name`, in the slot that is called `slot`. `.` is the project.
    pub fn side(&self, name: &str, slot: &str, say: fn(&str)) -> Result<Side, String> {
        let folder = self.folder.clone().unwrap_or(self.cargo.folder.clone());
        let is_here = name.split(' ').next() == Some(".");
        let wanted = Wanted::named(
            name,
            &folder,
            if is_here { &folder } else { &self.cargo.folder },
        )?;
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
        let is_published = matches!(wanted.source, Source::Published(..));
        for path in stage.settle(&cargo)? {
            stage.edit(&path, |table| {
                stage.relocate(&path.with_file_name(""), table);
                keep_only_the_library(table);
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
        let metadata = cargo
            .metadata(&start)
            .map_err(|cause| format!("`{name}` cannot be built. {cause}"))?;
        Ok(Side {
            name: name.to_owned(),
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

    pub fn build(&self, member: &Member) -> Result<Library, String> {
        let (mut cargo, path) = (self.cargo.clone(), member.folder.join(manifest::NAME));
        let cannot_build = |cause: &str| {
            format!(
                "`{}` cannot be built at `{}`. {cause}",
                member.name, self.name
            )
        };
        if !cargo.has("profile") {
            cargo.push("profile", "dev".to_owned());
        }
        let (profile, target) = (cargo.profile(), tree::text_of(&self.slot.target));
        let packages = instrumented::set_apart(&mut cargo, &path, "normal,build", false)
            .map_err(|it| cannot_build(&it))?;
        // None of those changes an answer, and a panic is one.
        for setting in [
            "opt-level=1",
            "debug=false",
            "incremental=false",
            "panic='unwind'",
        ] {
            cargo.push("config", format!("profile.{profile:?}.{setting}"));
        }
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
        let rustflags = cargo
            .environment
            .get(std::ffi::OsStr::new("RUSTFLAGS"))
            .map(|it| it.to_string_lossy().into_owned());
        Ok(Library {
            name: own.target.name.replace('-', "_"),
            rlib: rlib(own).unwrap_or_default(),
            flags: (folders.map(|it| format!("-Ldependency={it}")))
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
            apis: [own].into_iter().chain(others).filter_map(api).collect(),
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

/// What has rustdoc write the API of the library that these `words` have rustc compile, if it is one.
/// `cargo rustdoc` would compile every dependency once more.
pub(super) fn rustdoc_like(words: &[String]) -> Option<Command> {
    const SHARED: [&str; 7] = [
        "--crate-name",
        "--cfg",
        "--extern",
        "-L",
        "--target",
        "--out-dir",
        "-C",
    ];
    words
        .windows(2)
        .find(|it| it[0] == "--crate-type" && ["lib", "rlib"].contains(&&*it[1]))?;
    let mut rustdoc = Command::new(Path::new(&words[0]).with_file_name("rustdoc"));
    let mut rest = words[1..].iter();
    while let Some(word) = rest.next() {
        if SHARED.contains(&&**word) {
            rustdoc.arg(word).arg(rest.next()?);
        } else if word.starts_with("--edition=")
            || word.starts_with("--cfg=")
            || word.ends_with(".rs")
        {
            rustdoc.arg(word);
        }
    }
    rustdoc.args([
        "--cap-lints=allow",
        "-Zunstable-options",
        "--output-format=json",
    ]);
    // Its JSON is not stable yet.
    rustdoc
        .env("RUSTC_BOOTSTRAP", "1")
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    Some(rustdoc)
}
