//! The folder and the variables with which Cargo starts a build. Only the build itself can tell them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use serde::{Deserialize, Serialize};

use crate::problem::INPUTS_VARIABLE;

/// It holds the folder in which each package's build leaves its own.
const VARIABLE: &str = "BAKEOFF_SURROUNDINGS";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Surroundings {
    folder: PathBuf,
    pub environment: BTreeMap<OsString, OsString>,
}

impl Surroundings {
    /// Has the bench targets that `cargo` runs do nothing but leave theirs in `folder`.
    pub fn ask_for(cargo: &mut Command, folder: &Path) {
        cargo.env(VARIABLE, folder);
    }

    pub fn told(folder: &Path, package: &str) -> Option<Self> {
        postcard::from_bytes(&fs::read(folder.join(package)).ok()?).ok()
    }

    /// Writes those of this process, if they were asked for.
    pub fn tell_if_asked(package: &str) -> Option<io::Result<()>> {
        let file = Path::new(&env::var_os(VARIABLE)?).join(package);
        let environment = env::vars_os().filter(|it| it.0 != VARIABLE).collect();
        Some(env::current_dir().and_then(|folder| {
            let bytes = postcard::to_extend(
                &Self {
                    folder,
                    environment,
                },
                Vec::new(),
            );
            crate::files::replace(&file, bytes.map_err(io::Error::other)?)
        }))
    }

    /// Has its corpora and fixed inputs come from `folder`.
    pub fn take_inputs_from(&mut self, folder: &Path) {
        self.environment
            .insert(INPUTS_VARIABLE.into(), folder.into());
    }

    pub(super) fn give_to(&self, command: &mut Command) {
        for (name, _) in env::vars_os() {
            command.env_remove(name);
        }
        command.current_dir(&self.folder).envs(&self.environment);
    }
}
