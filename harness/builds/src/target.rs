//! The target that has today's problems: a bench target that is running, or a test target that is built for the command.

use std::path::{Path, PathBuf};
use std::{env, fs};

use protocol::{Build, Introduction};

use super::errors::cannot;
use super::instrumented::{self, OwnPackages};
use super::invocation::{Invocation, SELECTION};
use super::manifest::{self, BAKEOFF, key_of};
use super::messages::Built;
use super::other::{Other, Part};
use super::wrapper::{self, Wrapper};

/// A test target, built as a worker.
pub struct Tests {
    pub target: Target,
    /// The name of its package.
    pub package: String,
    pub build: Build,
    pub told: Introduction,
    pub instrumented: OwnPackages,
}

impl Tests {
    /// Has the build with this `name` take the place of today's. It is made as a twin is, and so has today's inputs.
    pub fn replace(&mut self, name: &str, will_time: bool, say: fn(&str)) -> Result<(), String> {
        let other = Other::new(&self.target, name, Part::Later, will_time, say)?;
        let told = (other.introduction()).ok_or(format!("`{name}` does not start"))?;
        // The driver still looks for saved failures in the work tree.
        let surroundings = self.told.surroundings.clone();
        self.told = Introduction {
            surroundings,
            ..told
        };
        self.build = other.build.clone();
        self.target.replacement = Some(other);
        Ok(())
    }
}

pub struct Target {
    /// That of its package.
    pub folder: PathBuf,
    pub(super) name: String,
    /// For a test target, how it was built, and its executable.
    pub(super) built: Option<(Invocation, PathBuf)>,
    /// The build that is run in place of today's.
    pub replacement: Option<Other>,
}

impl Target {
    /// The bench target that this process is.
    pub fn running(folder: PathBuf, name: &str) -> Self {
        Self {
            folder,
            name: name.to_owned(),
            built: None,
            replacement: None,
        }
    }

    /// Builds the test target with this name as a worker, of the package that Cargo's `arguments` choose.
    pub fn of_tests(
        test: &str,
        arguments: &[String],
        instruments: bool,
        say: fn(&str),
    ) -> Result<Tests, String> {
        let here = env::current_dir()
            .map_err(|error| format!("the current folder cannot be found: {error}"))?;
        let mut cargo = Invocation::usual(&here).with_all(arguments);
        let (package, key) = choose(&cargo, test)?;
        let (name, path) = (
            package.name.to_string(),
            package.manifest_path.as_std_path(),
        );
        let folder = fs::canonicalize(path.with_file_name("")).map_err(cannot("find", path))?;
        cargo.remove(SELECTION);
        cargo.push("manifest-path", path.display().to_string());
        cargo.spare_the_driver();
        let own =
            instruments.then(|| instrumented::set_apart(&mut cargo, path, "normal,dev", true));
        let instrumented = own.transpose()?.unwrap_or_default();
        if instruments {
            cargo.push("features", format!("{key}/search"));
        }
        let answers = sys::files::temporary()
            .tempdir()
            .map_err(|error| error.to_string())?;
        let mut target = Self::running(folder, test);
        for feature in ["counting", "serve"] {
            let mut cargo = cargo.clone();
            cargo.push("features", format!("{key}/{feature}"));
            let (mut command, mut wrapper) =
                (cargo.bench(path, "test", test), Wrapper::new(&cargo, None)?);
            wrapper.instrumented = instrumented.keys().cloned().collect();
            wrapper.ask(&mut command, &name, None, false);
            Introduction::ask_for(&mut command, answers.path(), true);
            let built = Built::by(&mut command)?;
            let Some(executable) = built.executable(&target.folder) else {
                if feature == "counting" && built.errors.contains("global_allocator") {
                    say(
                        "It has a global allocator of its own, so it is built again without ours, and its heap is not measured.",
                    );
                    continue;
                }
                return Err(match &*built.errors {
                    "" => format!(
                        "tests/{test}.rs cannot be built, for the reason that Cargo gives above.\nOnly if that is a missing feature `{feature}`: {ANOTHER_VERSION}"
                    ),
                    errors if errors.contains("E0601") => format!(
                        "tests/{test}.rs has no `bakeoff::tests!` outside its modules. Name a problem in one there"
                    ),
                    errors => format!("tests/{test}.rs does not compile.\n\n{errors}"),
                });
            };
            let told = Introduction::read(answers.path(), &name).ok_or(format!(
                "tests/{test}.rs does not start, or has a `main` of its own"
            ))?;
            let mut told = told.map_err(|_| ANOTHER_VERSION)?;
            wrapper::leave_out_of(&mut told.surroundings);
            target.built = Some((cargo, executable.clone()));
            let build = Build {
                executable,
                layouts: Vec::new(),
                surroundings: Some(told.surroundings.clone()),
            };
            return Ok(Tests {
                target,
                package: name,
                build,
                told,
                instrumented,
            });
        }
        unreachable!("the second try is the last")
    }

    /// As Cargo's flag for it has it.
    pub(super) fn kind(&self) -> &'static str {
        if self.built.is_some() {
            "test"
        } else {
            "bench"
        }
    }

    fn known_invocation(&self) -> Option<Invocation> {
        (self.built.as_ref().map(|it| it.0.clone())).or_else(Invocation::of_this_run)
    }

    pub(super) fn invocation(&self) -> Invocation {
        self.known_invocation()
            .unwrap_or_else(|| Invocation::usual(&self.folder))
    }

    /// Cargo's.
    pub fn target_folder(&self) -> PathBuf {
        let known = self.known_invocation();
        if let Some(given) = known
            .as_ref()
            .and_then(|it| Some(it.folder.join(it.values("target-dir").next_back()?)))
        {
            return given;
        }
        // Whatever stands between Cargo and this process may have changed the variables.
        let package = sys::workspace::package_root();
        let mut cargo = known.unwrap_or_else(|| Invocation::usual(&package));
        cargo.environment = env::vars_os().collect();
        let metadata = cargo.metadata(&package.join(manifest::NAME));
        // It may also have been started by hand, from anywhere, even on a machine that has no Cargo.
        let executable = (self.built.as_ref().map(|it| it.1.clone()))
            .unwrap_or_else(|| env::current_exe().unwrap_or_default());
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
        .or(env::var_os("CARGO_TARGET_DIR").map(PathBuf::from))
        .unwrap_or_else(|| "target".into())
    }
}

const ANOTHER_VERSION: &str = "this command and the package have different versions of bakeoff. Install the command from the same source, with `cargo install --path cli` in that checkout";

/// The package with the problems, and what it calls bakeoff.
fn choose(cargo: &Invocation, test: &str) -> Result<(cargo_metadata::Package, String), String> {
    let given = cargo
        .values("manifest-path")
        .next_back()
        .map(|it| cargo.folder.join(it));
    let start = given.or(cargo.manifest()).ok_or(format!(
        "there is no Cargo.toml in {} or above it",
        cargo.folder.display()
    ))?;
    let mut all = cargo.metadata(&start)?.packages;
    all.retain(|it| it.targets.iter().any(|it| it.is_test() && it.name == test));
    let is_here = |it: &cargo_metadata::Package| {
        it.manifest_path.canonicalize().ok() == start.canonicalize().ok()
    };
    match cargo.values("package").next_back() {
        Some(name) => all.retain(|it| *it.name == name),
        None if all.iter().any(is_here) => all.retain(is_here),
        None => {}
    }
    let package = match &all[..] {
        [] => {
            let named = cargo.values("package").next_back();
            let place = named.map_or(String::new(), |it| format!(" in a package `{it}`"));
            return Err(format!(
                "there is no tests/{test}.rs{place}. Describe a problem there, and name it in `bakeoff::tests!`"
            ));
        }
        [package] => package.clone(),
        _ => {
            let names = Vec::from_iter(all.iter().map(|it| it.name.as_str())).join(", ");
            return Err(format!(
                "several packages have tests/{test}.rs. Choose one with -p: {names}"
            ));
        }
    };
    let key = package
        .dependencies
        .iter()
        .find(|it| it.name == BAKEOFF)
        .map(|it| key_of(it).to_owned());
    Ok((
        package.clone(),
        key.ok_or(format!(
            "`{}` does not depend on bakeoff. Add that to its [dev-dependencies]",
            package.name
        ))?,
    ))
}
