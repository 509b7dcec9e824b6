//! What only a build itself can tell: how Cargo starts it, how it was compiled, and its problems.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;
use std::{env, fs, io};

use serde::{Deserialize, Serialize};

use crate::{Description, VERSION};

/// In another build, it holds today's folder, in which corpora and fixed inputs lie for both.
pub const INPUTS_VARIABLE: &str = "BAKEOFF_INPUTS";

/// The first holds the folder in which each package's build leaves its [`Introduction`]. With the
/// second, that has descriptions.
const VARIABLES: [&str; 2] = ["BAKEOFF_INTRODUCE", "BAKEOFF_DESCRIBE"];

#[derive(Serialize, Deserialize)]
pub struct Introduction {
    pub surroundings: Surroundings,
    pub compiled: Compiled,
    /// What its source calls each problem.
    pub labels: Vec<String>,
    /// One that panicked has none.
    pub descriptions: Vec<Option<Rc<Description>>>,
}

impl Introduction {
    /// Has the targets that `cargo` runs do nothing but leave theirs in `folder`.
    pub fn ask_for(cargo: &mut Command, folder: &Path, describes: bool) {
        cargo
            .env(VARIABLES[0], folder)
            .envs(describes.then_some((VARIABLES[1], "1")));
    }

    /// The error is that it was left by another version, which this one cannot understand.
    pub fn read(folder: &Path, package: &str) -> Option<Result<Self, postcard::Error>> {
        let bytes = fs::read(folder.join(package)).ok()?;
        let own = bytes.strip_prefix(VERSION.as_bytes());
        Some(
            own.ok_or(postcard::Error::DeserializeBadEncoding)
                .and_then(postcard::from_bytes),
        )
    }

    /// Leaves that of this process, if it was asked for.
    pub fn give_if_asked(
        labels: &[&str],
        describe: &dyn Fn(usize) -> Option<Rc<Description>>,
        compiled: fn() -> Compiled,
    ) -> Option<io::Result<()>> {
        let file = Path::new(&env::var_os(VARIABLES[0])?).join(env::var_os("CARGO_PKG_NAME")?);
        let described = (0..labels.len()).filter(|_| env::var_os(VARIABLES[1]).is_some());
        let environment = env::vars_os()
            .filter(|it| VARIABLES.iter().all(|name| it.0 != *name))
            .collect();
        Some(env::current_dir().and_then(|folder| {
            let own = Self {
                surroundings: Surroundings {
                    folder: folder.into(),
                    environment,
                },
                compiled: compiled(),
                labels: labels.iter().map(|&it| it.into()).collect(),
                descriptions: described.map(describe).collect(),
            };
            let bytes = postcard::to_extend(&own, VERSION.as_bytes().to_vec());
            sys::files::replace(&file, bytes.map_err(io::Error::other)?)
        }))
    }
}

/// The folder and the variables with which Cargo starts a build.
#[derive(Clone, Serialize, Deserialize)]
pub struct Surroundings {
    folder: OsString,
    pub environment: HashMap<OsString, OsString>,
}

impl Surroundings {
    pub fn new(folder: &Path, environment: impl IntoIterator<Item = (OsString, OsString)>) -> Self {
        Self {
            folder: folder.into(),
            environment: environment.into_iter().collect(),
        }
    }

    /// Has its corpora and fixed inputs come from `folder`.
    pub fn take_inputs_from(&mut self, folder: &Path) {
        self.environment
            .insert(INPUTS_VARIABLE.into(), folder.into());
    }

    pub fn give_to(&self, command: &mut Command) {
        for (name, _) in env::vars_os() {
            command.env_remove(name);
        }
        command.current_dir(&self.folder).envs(&self.environment);
    }
}

/// The executables of one build.
#[derive(Clone)]
pub struct Build {
    pub executable: PathBuf,
    /// The same code linked in other orders. There are none if the linker cannot do that.
    pub layouts: Vec<PathBuf>,
    /// Its own, unless they are those of this process.
    pub surroundings: Option<Surroundings>,
}

/// How the worker's side of an executable was compiled.
#[derive(Clone, Serialize, Deserialize)]
pub struct Compiled {
    /// The first line of `rustc --version`.
    pub compiler: String,
    pub rustflags: String,
    pub is_optimised: bool,
    /// A hash of its protocol, and of how it times calls.
    pub source: String,
    pub has_criterion: bool,
    /// Whether it has our allocator, which counts the heap and can be strict.
    pub has_allocator: bool,
}
