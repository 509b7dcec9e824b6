//! Running Cargo with the settings of today's build.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use super::cache::Slot;
use super::descriptions::OUR_VARIABLE;
use super::layouts::Layouts;
use super::manifest::{self, text_of};
use super::{Today, cannot};
use crate::run::Build;

/// Cargo sets these for the program that it runs. A build script that watches one would run again.
const OF_THE_PROGRAM: [&str; 4] = ["CARGO_PKG_", "CARGO_MANIFEST_", "CARGO_BIN_EXE_", "OUT_DIR"];

/// The most of the compiler's errors that are shown.
const MOST_ERRORS: usize = 10;

pub(super) struct Cargo<'a> {
    today: &'a Today,
    is_offline: bool,
}

/// A bench target to build, under today's name.
pub(super) struct Job {
    pub manifest: PathBuf,
    /// Those for its package and its features.
    pub flags: Vec<String>,
    /// The folder for its layouts, and the seed before the first of theirs.
    pub layouts: PathBuf,
    pub seed: usize,
}

pub(super) enum Error {
    /// The compiler's messages on the bench target itself.
    Bench(String),
    /// Those on something else, if it had any.
    Dependency(String),
    Other(String),
}

impl<'a> Cargo<'a> {
    pub fn new(today: &'a Today) -> Self {
        Self {
            today,
            is_offline: false,
        }
    }

    /// It runs in today's package, and so has its configuration and its toolchain.
    fn command(&self, subcommand: &str, manifest: &Path) -> Command {
        let (today, fingerprint) = (&self.today.manifest.folder, &self.today.fingerprint);
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        for (name, _) in env::vars_os() {
            if OF_THE_PROGRAM
                .iter()
                .any(|it| name.to_string_lossy().starts_with(it))
            {
                cargo.env_remove(name);
            }
        }
        cargo.env(OUR_VARIABLE, today);
        cargo.env(
            "CARGO_ENCODED_RUSTFLAGS",
            fingerprint.rustflags.join("\x1f"),
        );
        cargo.env("CARGO_TARGET_DIR", fingerprint.build_folder());
        cargo.env("CARGO_BUILD_BUILD_DIR", fingerprint.build_folder());
        cargo.envs(
            fingerprint
                .has_target
                .then_some(("CARGO_BUILD_TARGET", env!("BAKEOFF_TARGET"))),
        );
        cargo.arg(subcommand).arg("--manifest-path").arg(manifest);
        cargo.args(self.is_offline.then_some("--offline"));
        cargo.current_dir(today).stdin(Stdio::null());
        cargo
    }

    /// Each package that the one in `folder` is built with by itself, and its features.
    pub fn features(
        &self,
        folder: &Path,
        flags: &[String],
    ) -> Result<Vec<(String, Vec<String>)>, String> {
        let mut tree = self.command("tree", &folder.join(manifest::NAME));
        tree.args(["--package", &self.package_id()?]).args(flags);
        let lines = stdout(tree.args(["--locked", "--prefix=none", "--format={f} {p}"]))?;
        let package = |line: &str| {
            let mut words = line.split(' ');
            let features = words.next()?.split(',').map(str::to_owned).collect();
            Some((words.next()?.to_owned(), features))
        };
        Ok(lines.lines().filter_map(package).collect())
    }

    /// What names today's package, even if a dependency has the same name.
    pub fn package_id(&self) -> Result<String, String> {
        let id =
            stdout(&mut self.command("pkgid", &self.today.manifest.folder.join(manifest::NAME)))?;
        Ok(id.trim().to_owned())
    }

    /// Completes the lockfile of the workspace in `folder`.
    pub fn resolve(&mut self, folder: &Path) -> Result<(), String> {
        let update = |cargo: &Self| {
            stdout(
                cargo
                    .command("update", &folder.join(manifest::NAME))
                    .arg("--workspace"),
            )
        };
        // Nothing tells us of the user's `--offline`. But offline, Cargo passes over any version
        // that it has not downloaded, so that is only the second choice.
        let Err(cause) = update(self) else {
            return Ok(());
        };
        self.is_offline = true;
        update(self).map(drop).map_err(|_| {
            format!("Cargo cannot combine that commit's dependencies with those of today's bench target.\n{cause}")
        })
    }

    /// It also gives the folders of the packages that were found by their paths, bakeoff aside. Its
    /// progress goes to stderr.
    pub fn build(&self, job: &Job, profile: &str) -> Result<(Build, Vec<PathBuf>), Error> {
        let layouts = Layouts::new(&job.layouts, job.seed, &self.today.fingerprint.rustflags);
        loop {
            let mut cargo = self.command("rustc", &job.manifest);
            cargo.args([
                "--bench",
                &self.today.fingerprint.bench,
                "--profile",
                profile,
            ]);
            cargo
                .args(["--locked", "--message-format=json"])
                .args(&job.flags);
            cargo.args(["--", "--cap-lints=allow"]);
            layouts
                .iter()
                .for_each(|it| it.ask(&mut cargo, &self.today.executable));
            let (executable, is_fresh, folders) = compile(&mut cargo)?;
            let made = layouts
                .as_ref()
                .map_or(Ok(Some(Vec::new())), |it| it.of(&executable, is_fresh));
            match made.map_err(Error::Other)? {
                Some(layouts) => {
                    return Ok((
                        Build {
                            executable,
                            layouts,
                        },
                        folders,
                    ));
                }
                // That makes Cargo link it again.
                None => fs::remove_file(&executable)
                    .map_err(cannot("remove", &executable))
                    .map_err(Error::Other)?,
            }
        }
    }
}

fn stdout(cargo: &mut Command) -> Result<String, String> {
    let output = cargo
        .output()
        .map_err(|error| format!("Cargo cannot be run: {error}"))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(format!(
            "Cargo says: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        )),
    }
}

/// The bench target's executable, whether it was there already, and those folders.
fn compile(cargo: &mut Command) -> Result<(PathBuf, bool, Vec<PathBuf>), Error> {
    let output = cargo.stderr(Stdio::inherit()).output();
    let output = output.map_err(|error| Error::Other(format!("Cargo cannot be run: {error}")))?;
    let lines = output.stdout.split(|&byte| byte == b'\n');
    let messages =
        Vec::from_iter(lines.filter_map(|line| serde_json::from_slice::<Value>(line).ok()));
    let is_bench = |message: &Value| message["target"]["kind"][0] == "bench";
    let executable = |it: &Value| Some((it["executable"].as_str()?.into(), it["fresh"] == true));
    if let Some((executable, is_fresh)) = messages
        .iter()
        .filter(|it| is_bench(it))
        .find_map(executable)
    {
        let is_local = |it: &&Value| {
            it["package_id"]
                .as_str()
                .is_some_and(|it| it.starts_with("path+"))
        };
        let folder = |it: &Value| {
            Some(
                Path::new(it["manifest_path"].as_str()?)
                    .parent()?
                    .to_owned(),
            )
        };
        let mut folders = Vec::from_iter(messages.iter().filter(is_local).filter_map(folder));
        folders.retain(|it| it != Path::new(env!("CARGO_MANIFEST_DIR")));
        return Ok((executable, is_fresh, folders));
    }
    let errors = Vec::from_iter(
        messages
            .iter()
            .filter(|it| it["message"]["level"] == "error"),
    );
    let text = (errors.iter().take(MOST_ERRORS))
        .filter_map(|it| it["message"]["rendered"].as_str())
        .collect();
    Err(match errors.iter().any(|it| is_bench(it)) {
        true => Error::Bench(text),
        false => Error::Dependency(text),
    })
}

impl From<String> for Error {
    fn from(text: String) -> Self {
        Self::Other(text)
    }
}

impl Error {
    /// Why today's bench target could not be built again.
    pub fn into_text(self) -> String {
        match self {
            Self::Other(text) => text,
            Self::Bench(text) | Self::Dependency(text) => {
                format!("the bench target no longer builds. Was it changed just now?\n\n{text}")
            }
        }
    }

    /// Why the twin could not be built. `origin` is the folder that the descriptions are from.
    pub fn explain(self, revision: &str, slot: &Slot, origin: &Path) -> String {
        let named =
            |folder: PathBuf| text_of(&Path::new(folder.file_name().unwrap_or_default()).join(""));
        let origin = if origin.parent().is_some() { "" } else { "/" };
        let in_users_words = |text: String| {
            let text = text.replace(&named(slot.descriptions()), origin);
            text.replace(&named(slot.tree()), &format!("{revision}:"))
        };
        match self {
            Self::Other(text) => text,
            Self::Bench(text) => format!(
                "today's problem descriptions do not compile against `{revision}`. Have them call only what both commits have, or name a later commit.\n\n{}",
                in_users_words(text)
            ),
            Self::Dependency(text) => format!(
                "the code at `{revision}` does not build with today's compiler, features and flags. It lacks any file that git ignores. Commit such a file, or name another commit.\n\n{}",
                in_users_words(text)
            ),
        }
    }
}
