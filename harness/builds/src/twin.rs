//! The steps from a source to the twin's executable.

use std::path::{Path, PathBuf};
use std::{env, fs};

use cargo_metadata::{Artifact, Package};
use protocol::{Build, Introduction, Surroundings};

use super::checkout::Checkout;
use super::dependencies::Dependencies;
use super::errors::cannot;
use super::invocation::{Invocation, SELECTION};
use super::layouts::Layouts;
use super::lockfile::{self, Lockfile};
use super::manifest::{self, list, section};
use super::messages::{self, Built, folder_of};
use super::package::{self, Packages};
use super::slot::Slot;
use super::source::{Source, Wanted};
use super::stage;
use super::today::Today;
use super::wrapper::{self, Wrapper};
use super::{descriptions, tree};

/// How much of today a twin is given. Each is tried only if those before it do not compile.
#[derive(Clone, Copy, PartialEq)]
enum Attempt {
    /// Today's inputs, and the dev-dependencies and features that the descriptions name.
    Lean,
    /// Every dev-dependency too.
    Generous,
    /// Only the descriptions that the source lacks.
    Bare,
}

pub(super) struct Twin<'a> {
    today: &'a Today,
    wanted: &'a Wanted,
    slot: &'a Slot,
    /// As it was typed.
    name: &'a str,
    /// What it calls each of its problems.
    pub labels: Vec<String>,
    /// What cannot be compared, a sentence each.
    pub notes: Vec<String>,
}

/// A stage that is ready to be built. Its paths are those that it will have as the slot's source.
struct Staged<'a> {
    cargo: Invocation,
    start: PathBuf,
    workspace: PathBuf,
    folder: PathBuf,
    package: String,
    /// Where its files would lie.
    origin: PathBuf,
    /// Today's packages that differ from the source's.
    changed: Vec<&'a Artifact>,
}

impl<'a> Twin<'a> {
    pub fn new(today: &'a Today, wanted: &'a Wanted, slot: &'a Slot, name: &'a str) -> Self {
        Self {
            today,
            wanted,
            slot,
            name,
            labels: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// It also gives the parts of today's build that are stale.
    pub fn build(&mut self, layouts: Option<Layouts>) -> Result<(Build, Vec<Artifact>), String> {
        let mut first_error = None;
        for attempt in [Attempt::Lean, Attempt::Generous, Attempt::Bare] {
            let staged = match self.stage(attempt) {
                Err(_) if first_error.is_some() => continue,
                staged => staged?,
            };
            if !self.slot.adopt_stage()? && first_error.is_some() {
                continue;
            }
            match self.compile(&staged, layouts.as_ref())? {
                Err(error) => _ = first_error.get_or_insert(error),
                Ok(twin) => {
                    // Cargo takes it that a vendored package never changes, and so may have kept an old build of one.
                    let stale = staged.changed.into_iter().filter(|it| is_stale(it));
                    return Ok((twin, stale.cloned().collect()));
                }
            }
        }
        Err(first_error.unwrap_or_default())
    }

    fn stage(&mut self, attempt: Attempt) -> Result<Staged<'a>, String> {
        let (today, stage, source) = (self.today, &*self.slot.stage, &self.wanted.source);
        let mut cargo = today.invocation.clone().with(&self.wanted.arguments)?;
        let mut checkout = Checkout::new(today, source, stage, &cargo)?;
        let is_changed = |it: &&Artifact| {
            folder_of(it).starts_with(&today.root) && checkout.differs_in(&folder_of(it))
        };
        let changed = today.artifacts.iter().filter(is_changed).collect();
        let published = match source {
            Source::Published(name, _) => Some(&**name),
            _ => None,
        };
        // Cargo runs outside the source's place, so that it finds the configuration above that and none of today's
        // within. A published package has none of its own.
        if published.is_none() {
            cargo.folder = checkout.origin.root.parent().unwrap_or(stage).to_owned();
        }
        let near = checkout
            .find(&today.package.name, &today.folder())
            .map(Path::to_owned);
        let here = (checkout
            .counterpart(&today.invocation.folder)
            .filter(|_| checkout.origin.root == today.root))
        .or(near)
        .unwrap_or(stage.to_owned());
        let configuration = checkout.configuration(&here);
        let mut staged_cargo = cargo.clone();
        staged_cargo.configure(configuration.iter().cloned());

        let mut packages = Packages {
            checkout: &mut checkout,
            cargo: &staged_cargo,
            published,
            adopted: Vec::new(),
        };
        let (package, workspace) = packages.of_bench(self.name)?;
        let (mut adopted, folder) = (
            packages.adopted,
            tree::normalized(&package.manifest_path.as_std_path().with_file_name("")),
        );
        let described =
            descriptions::add(&checkout, &package, attempt != Attempt::Bare, self.name)?;

        package::add_bench(
            &checkout,
            &package,
            &described.root,
            described.is_root_todays,
        )?;
        let start = self.select(
            &checkout,
            &package,
            &workspace,
            [&mut cargo, &mut staged_cargo],
        )?;
        let mut dependencies = Dependencies {
            packages: Packages {
                checkout: &mut checkout,
                cargo: &staged_cargo,
                published,
                adopted: Vec::new(),
            },
            package: &package,
            workspace: &workspace,
            start: &start,
            lockfile: Lockfile::of(&staged_cargo, &workspace)?,
            notes: described.notes,
        };
        (dependencies.settle(&described.words, attempt == Attempt::Generous))
            .map_err(|cause| format!("the dependencies of `{}` cannot be combined with those of today's bench target. {cause}", self.name))?;
        self.notes = dependencies.notes;
        adopted.extend(dependencies.packages.adopted);
        self.notes.extend(adopted.iter().filter(|it| it.1 && published.is_none()).map(|(name, _)| {
            format!("`{}` has no package `{name}`, so both builds have today's, and its code was not compared.", self.name)
        }));

        let moved = |it: &Path| {
            tree::normalized(&self.slot.source.join(it.strip_prefix(stage).unwrap_or(it)))
        };
        cargo.configure(configuration.iter().map(|it| moved(it)));
        Ok(Staged {
            cargo: lockfile::kept_in(cargo, &moved(&workspace))?,
            start: moved(&start),
            workspace: moved(&workspace),
            folder: moved(&folder),
            package: package.name.to_string(),
            origin: checkout.origin.root.clone(),
            changed,
        })
    }

    /// Has each of `cargos` choose the packages that today's did, as far as the source has them, since those
    /// decide the features of all. It gives the manifest to start from.
    fn select(
        &self,
        checkout: &Checkout,
        package: &Package,
        workspace: &Path,
        cargos: [&mut Invocation; 2],
    ) -> Result<PathBuf, String> {
        let (today, own) = (self.today, package.manifest_path.as_std_path());
        let todays_root = stage::read(&today.workspace.join(manifest::NAME)).unwrap_or_default();
        let is_published = matches!(self.wanted.source, Source::Published(..));
        let is_in_place = package.name == today.package.name
            && tree::path_from(workspace, own)
                == tree::path_from(&today.workspace, &today.folder().join(manifest::NAME));
        let has_package = |root: &toml::Table| root.contains_key("package");
        let is_alike = stage::read(&workspace.join(manifest::NAME))
            .is_some_and(|it| has_package(&it) == has_package(&todays_root));
        let starts_at_root =
            is_in_place && is_alike && today.manifest == today.workspace.join(manifest::NAME);
        checkout.edit(&workspace.join(manifest::NAME), |root| {
            // A release has lost the profiles of its workspace, and the command line may name a new one.
            let is_wanted = |name: &str| {
                is_published
                    || cargos[0].values("profile").any(|it| it == name)
                        && !["dev", "test", "bench", "release"].contains(&name)
            };
            let profiles = todays_root
                .get("profile")
                .and_then(|it| it.as_table())
                .into_iter()
                .flatten();
            for (name, profile) in profiles.filter(|it| is_wanted(it.0)) {
                section(root, "profile")
                    .entry(name)
                    .or_insert(profile.clone());
            }
            if root
                .get("workspace")
                .is_some_and(|it| it.get("default-members").is_some())
            {
                let member = tree::text_of(&tree::path_from(workspace, &own.with_file_name("")));
                list(section(root, "workspace"), "default-members").push(member.into());
            }
        })?;
        let is_present = |spec: &str| checkout.packages.values().any(|it| **it == *spec);
        for cargo in cargos {
            // A version would not be the source's.
            cargo.retain(|flag, spec| {
                !["package", "exclude"].contains(&flag) || is_present(spec) && !spec.contains('@')
            });
            if !is_in_place
                || (cargo.values("package").all(|it| it != *package.name)
                    && today.invocation.has("package"))
            {
                cargo.remove(SELECTION);
            }
        }
        let is_selected = !today.invocation.has("package")
            || today
                .invocation
                .values("package")
                .any(|it| it == *package.name);
        Ok(if starts_at_root && is_selected {
            workspace.join(manifest::NAME)
        } else {
            own.to_owned()
        })
    }

    /// The inner error is that the source does not compile.
    fn compile(
        &mut self,
        staged: &Staged,
        layouts: Option<&Layouts>,
    ) -> Result<Result<Build, String>, String> {
        let (today, name, target) = (self.today, self.name, tree::text_of(&self.slot.target));
        let mut cargo = staged.cargo.clone();
        cargo.spare_the_driver();
        cargo.build_in(&target)?;
        let (wrapper, answers) = (
            Wrapper::new(&cargo, None)?,
            self.slot.folder.join("surroundings"),
        );
        tree::make_room(&answers)?;
        let mut command = cargo.bench(&staged.start, today.kind, &today.bench.target.name);
        wrapper.ask(&mut command, &staged.package, layouts, true);
        // Another package may have a target of this name, which is not ours and should measure nothing.
        Introduction::ask_for(command.args(["--", "--list"]), &answers, false);
        let mut built = Built::by(&mut command)?;
        let Some(executable) = built.executable(&staged.folder) else {
            return Ok(Err(match built.has_bench_failed {
                true => format!(
                    "today's problem descriptions do not compile against `{name}`. Have them call only what both builds have, or name a later commit.\n\n{}",
                    built.errors
                ),
                false => format!(
                    "the code at `{name}` does not build with today's compiler and arguments. A commit lacks any file that git ignores.\n\n{}",
                    built.errors
                ),
            }));
        };
        if let Some(layouts) = layouts.filter(|it| it.of(&executable).is_none()) {
            if built.bench(&staged.folder).is_some_and(|it| it.fresh) {
                // That makes Cargo link it again.
                fs::remove_file(&executable).map_err(cannot("remove", &executable))?;
                built = Built::by(&mut command)?;
            }
            layouts.stamp(&executable)?;
        }
        self.require_no_code_of_today(staged, &built, &executable)?;
        // Only now, so that nothing is compiled from them.
        self.slot
            .link_ignored(&self.wanted.source, &staged.origin)?;
        let told = Introduction::read(&answers, &staged.package).and_then(Result::ok);
        let Introduction {
            mut surroundings,
            labels,
            ..
        } = told.ok_or(format!("the twin at `{name}` does not start"))?;
        self.labels = labels;
        leave_out_todays(&mut surroundings, &staged.cargo);
        surroundings.take_inputs_from(&today.folder());
        Ok(Ok(Build {
            layouts: layouts
                .and_then(|it| it.of(&executable))
                .unwrap_or_default(),
            surroundings: Some(surroundings),
            executable,
        }))
    }

    /// Such code would be compared with itself.
    fn require_no_code_of_today(
        &self,
        staged: &Staged,
        built: &Built,
        executable: &Path,
    ) -> Result<(), String> {
        let is_todays =
            |it: &Path| it.starts_with(&self.today.root) && !it.starts_with(&self.slot.folder);
        let is_code = |it: &PathBuf| it.extension().is_some_and(|it| it == "rs");
        if let Some(path) = (messages::sources_of(executable, &staged.workspace)?.iter())
            .find(|it| is_code(it) && is_todays(it))
        {
            return Err(format!(
                "the bench target includes {} by an absolute path, so the twin would have today's code. Include it by a relative one",
                path.display()
            ));
        }
        let bakeoff = self
            .today
            .library(manifest::BAKEOFF)
            .map(folder_of)
            .unwrap_or_default();
        let is_changed = |folder: &PathBuf| {
            !folder.starts_with(&bakeoff)
                && staged.changed.iter().any(|it| folder_of(it) == *folder)
        };
        match built.artifacts.iter().map(folder_of).find(is_changed) {
            Some(folder) if !matches!(self.wanted.source, Source::Published(..)) => Err(format!(
                "Cargo gives the twin today's {}, which has changed. A patch or a package outside the repository leads there. Move that into the repository",
                folder.display()
            )),
            _ => Ok(()),
        }
    }
}

/// Takes out what only the wrapper needed.
fn leave_out_todays(surroundings: &mut Surroundings, cargo: &Invocation) {
    let folders =
        |it: Option<&std::ffi::OsString>| Vec::from_iter(it.into_iter().flat_map(env::split_paths));
    let key = sys::LIBRARY_PATH.into();
    let (given, todays) = (
        folders(cargo.environment.get(&key)),
        folders(env::var_os(&key).as_ref()),
    );
    let mut own = folders(surroundings.environment.get(&key));
    // Cargo has put the twin's before them.
    own.truncate(own.len().saturating_sub(todays.len()));
    surroundings.environment.insert(
        key,
        env::join_paths([own, given].concat()).unwrap_or_default(),
    );
    wrapper::leave_out_of(surroundings);
}

/// Whether it is a vendored package with a file that is newer than its build.
fn is_stale(artifact: &Artifact) -> bool {
    let (folder, time) = (folder_of(artifact), |it: &Path| {
        fs::metadata(it).and_then(|it| it.modified()).ok()
    });
    let built = artifact.filenames.first().and_then(|it| time(it.as_ref()));
    folder.join(tree::VENDORED).exists()
        && tree::entries(&folder)
            .iter()
            .any(|it| time(&folder.join(it)) > built)
}
