//! How Cargo was asked for a build, so that it can be asked in the same way for another.
//!
//! Cargo tells a running program neither its features nor its profile. But it is still there, and the
//! system tells its command line.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use cargo_metadata::{Metadata, MetadataCommand};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};
use toml::Table;

use super::errors::stdout;

/// The flags of `cargo bench` that choose packages and features, and those that any subcommand takes.
pub(super) const SELECTION: &str = "package workspace all exclude";
pub(super) const FEATURES: &str = "features all-features no-default-features target";
pub(super) const GLOBAL: &str = "config Z offline locked frozen";
/// The others that bear on what is built, or on what is said of it.
pub(super) const BUILDING: &str = "profile target-dir jobs ignore-rust-version quiet verbose color";

const VALUED: &str = "package exclude features profile target target-dir manifest-path config jobs Z C color message-format bench bin test example";
const SHORT: [(char, &str); 6] = [
    ('p', "package"),
    ('F', "features"),
    ('j', "jobs"),
    ('q', "quiet"),
    ('v', "verbose"),
    ('r', "release"),
];

/// Since this version of Cargo, what it compiles may lie outside the target folder.
const BUILD_DIR_SINCE: u32 = 91;

/// Its long name, and its value.
type Flag = (String, Option<String>);

#[derive(Clone)]
pub(super) struct Invocation {
    /// Cargo, with any `+toolchain`.
    program: Vec<OsString>,
    /// `bench` or `test`.
    subcommand: String,
    flags: Vec<Flag>,
    pub environment: BTreeMap<OsString, OsString>,
    pub folder: PathBuf,
}

impl Invocation {
    /// A plain `cargo bench` in `folder`.
    pub fn usual(folder: &Path) -> Self {
        Self {
            program: vec![env::var_os("CARGO").unwrap_or("cargo".into())],
            subcommand: "bench".into(),
            flags: Vec::new(),
            environment: env::vars_os().collect(),
            folder: folder.to_owned(),
        }
    }

    /// That of the Cargo which has started this process, if one has.
    pub fn of_this_run() -> Option<Self> {
        let cargo = fs::canonicalize(env::var_os("CARGO")?).ok()?;
        let (mut system, mut id) = (System::new(), sysinfo::get_current_pid().ok()?);
        let always = UpdateKind::Always;
        let wanted = ProcessRefreshKind::nothing()
            .without_tasks()
            .with_exe(always);
        let wanted = wanted
            .with_cmd(always)
            .with_environ(always)
            .with_cwd(always);
        // A runner may stand between.
        let process = loop {
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
            let process = system.process(id)?;
            if process
                .exe()
                .and_then(|it| fs::canonicalize(it).ok())
                .as_ref()
                == Some(&cargo)
            {
                break process;
            }
            id = process.parent()?;
        };
        let variable = |it: &OsString| {
            it.to_str()?
                .split_once('=')
                .map(|(name, value)| (name.into(), value.into()))
        };
        let mut it = Self::usual(process.cwd()?);
        it.environment = process.environ().iter().filter_map(variable).collect();
        let words = process
            .cmd()
            .iter()
            .skip(1)
            .map(|it| it.to_string_lossy().into());
        let (mut flags, mut words) = parse(words.take_while(|it| it != "--"));
        while !["bench", "test"].contains(&words.first()?.as_str()) {
            let (more, expansion) =
                parse(it.alias(&words[0])?.into_iter().take_while(|it| it != "--"));
            flags.splice(..0, more);
            words = expansion;
        }
        (it.subcommand, it.flags) = (words.swap_remove(0), flags);
        it.anchor_paths();
        Some(it)
    }

    fn alias(&self, name: &str) -> Option<Vec<String>> {
        let list = stdout(self.cargo().arg("--list")).ok()?;
        let mut aliases = list.lines().filter_map(|line| line.split_once(" alias: "));
        let (_, words) = aliases.find(|it| it.0.trim() == name)?;
        Some(words.split_whitespace().map(String::from).collect())
    }

    /// So that Cargo can run in another folder.
    fn anchor_paths(&mut self) {
        for (_, value) in &mut self
            .flags
            .iter_mut()
            .filter(|it| ["config", "target"].contains(&&*it.0))
        {
            let file = value
                .as_ref()
                .map(|it| self.folder.join(it))
                .filter(|it| it.is_file());
            *value = file.map(|it| it.display().to_string()).or(value.take());
        }
    }

    /// The same with a build's own `words`: a `+toolchain`, variables, and flags, which replace their namesakes.
    pub fn with(mut self, words: &[String]) -> Result<Self, String> {
        let (flags, others) = parse(words.iter().cloned());
        let kinds = [SELECTION, FEATURES, GLOBAL, BUILDING];
        if let Some((name, _)) = flags
            .iter()
            .find(|it| !kinds.iter().any(|all| is_among(&it.0, all)))
        {
            return Err(format!(
                "`--{name}` is no flag of Cargo's that sets a build apart"
            ));
        }
        (self.flags).retain(|(name, _)| flags.iter().all(|it| it.0 != *name));
        self.flags.extend(flags);
        for word in others {
            if let Some((name, value)) = word.split_once('=') {
                // That one would outrank `RUSTFLAGS`.
                self.environment
                    .remove(&OsString::from(format!("CARGO_ENCODED_{name}")));
                self.environment.insert(name.into(), value.into());
            } else if word.starts_with('+') {
                self.program = vec!["cargo".into(), word.into()];
                (self.environment).retain(|name, _| name != "RUSTC" && name != "CARGO");
            } else {
                return Err(format!("`{word}` is no flag, `+toolchain` or `NAME=VALUE`"));
            }
        }
        self.anchor_paths();
        Ok(self)
    }

    /// The same with these flags too, whichever they are.
    pub fn with_all(mut self, words: &[String]) -> Self {
        self.flags.extend(parse(words.iter().cloned()).0);
        self
    }

    /// Has all that it builds go into this folder.
    pub fn build_in(&mut self, target: &str) -> Result<(), String> {
        self.remove("target-dir");
        if self.minor_version()? >= BUILD_DIR_SINCE {
            self.push(
                "config",
                format!("build.build-dir={}", toml::Value::from(target)),
            );
        }
        self.push("target-dir", target.to_owned());
        Ok(())
    }

    pub fn profile(&self) -> String {
        let usual = if self.subcommand == "test" {
            "test"
        } else {
            "bench"
        };
        self.values("profile")
            .next_back()
            .unwrap_or(usual)
            .to_owned()
    }

    /// Leaves the crates that `tests!` links unoptimised. A build that only answers requests never runs them.
    pub fn spare_the_driver(&mut self) {
        let profile = self.profile();
        for part in ["check", "remote", "results", "wording"] {
            self.push(
                "config",
                format!("profile.{profile:?}.package.bakeoff-{part}.opt-level=0"),
            );
        }
    }

    pub fn values<'a>(&'a self, name: &'a str) -> impl DoubleEndedIterator<Item = &'a str> {
        let named = self.flags.iter().filter(move |it| it.0 == name);
        named.filter_map(|it| it.1.as_deref())
    }

    pub fn has(&self, names: &str) -> bool {
        self.flags.iter().any(|it| is_among(&it.0, names))
    }

    pub fn retain(&mut self, mut is_kept: impl FnMut(&str, &str) -> bool) {
        (self.flags).retain(|(name, value)| is_kept(name, value.as_deref().unwrap_or_default()));
    }

    pub fn remove(&mut self, names: &str) {
        self.retain(|name, _| !is_among(name, names));
    }

    pub fn push(&mut self, name: &str, value: impl Into<Option<String>>) {
        self.flags.push((name.to_owned(), value.into()));
    }

    /// Has Cargo read configuration files as if it had found them, the nearest last.
    pub fn configure(&mut self, files: impl Iterator<Item = PathBuf>) {
        let flag = |it: PathBuf| ("config".to_owned(), Some(it.display().to_string()));
        self.flags.splice(..0, files.map(flag));
    }

    /// A text in Cargo's configuration, and the folder that it is relative to.
    pub fn setting(&self, table: &str, key: &str) -> Option<(String, PathBuf)> {
        let in_text = |text: &str| {
            Some(
                text.parse::<Table>()
                    .ok()?
                    .get(table)?
                    .get(key)?
                    .as_str()?
                    .to_owned(),
            )
        };
        let in_file = |file: &Path| {
            Some((
                in_text(&fs::read_to_string(file).ok()?)?,
                file.ancestors().nth(2)?.to_owned(),
            ))
        };
        let here = |text| (text, self.folder.clone());
        let given = |it: &str| in_file(Path::new(it)).or(in_text(it).map(here));
        let variable = self.environment.get(&variable(&[table, key]));
        let home = (self.environment.get(&OsString::from("CARGO_HOME")))
            .map(|it| Path::new(it).join("config.toml"));
        let mut files = self
            .folder
            .ancestors()
            .filter_map(configuration_in)
            .chain(home);
        (self.values("config").rev().find_map(given))
            .or(variable.map(|it| here(it.to_string_lossy().into())))
            .or_else(|| files.find_map(|it| in_file(&it)))
    }

    /// The manifest that Cargo starts from.
    pub fn manifest(&self) -> Option<PathBuf> {
        let given = self
            .values("manifest-path")
            .next_back()
            .map(|it| self.folder.join(it));
        let near = self
            .folder
            .ancestors()
            .map(|it| it.join(super::manifest::NAME));
        given
            .into_iter()
            .chain(near)
            .find_map(|it| fs::canonicalize(it).ok())
    }

    /// The 95 of Cargo 1.95.
    pub fn minor_version(&self) -> Result<u32, String> {
        let version = stdout(self.cargo().arg("--version"))?;
        let minor = version.split('.').nth(1).and_then(|it| it.parse().ok());
        minor.ok_or(format!(
            "Cargo's version cannot be read from `{}`",
            version.trim()
        ))
    }

    /// The members of a workspace. It resolves nothing, and so writes no lockfile.
    pub fn metadata(&self, manifest: &Path) -> Result<Metadata, String> {
        let mut cargo = self.command("metadata", &[GLOBAL], manifest);
        let json = stdout(cargo.args(["--no-deps", "--format-version=1"]))?;
        MetadataCommand::parse(json).map_err(|error| error.to_string())
    }

    /// What builds and runs one target of this `kind`, and tells of that in JSON.
    pub fn bench(&self, manifest: &Path, kind: &str, name: &str) -> Command {
        let mut cargo = self.command(
            &self.subcommand,
            &[SELECTION, FEATURES, GLOBAL, BUILDING],
            manifest,
        );
        cargo.args(["--message-format=json", &format!("--{kind}"), name]);
        cargo
    }

    /// A subcommand, with the flags of these `kinds`.
    pub fn command(&self, subcommand: &str, kinds: &[&str], manifest: &Path) -> Command {
        let mut cargo = self.cargo();
        cargo.arg(subcommand).arg("--manifest-path").arg(manifest);
        for (name, value) in self
            .flags
            .iter()
            .filter(|it| kinds.iter().any(|all| is_among(&it.0, all)))
        {
            let dashes = if name.len() == 1 { "-" } else { "--" };
            cargo.arg(format!("{dashes}{name}")).args(value);
        }
        cargo
    }

    /// The compiler that Cargo would run, as a path that means the same in any folder.
    pub fn rustc(&self) -> Result<PathBuf, String> {
        let named = self.environment.get(&OsString::from("RUSTC"));
        let mut rustc = Command::new(named.map_or("rustc".as_ref(), OsString::as_os_str));
        rustc
            .args(&self.program[1..])
            .arg("--print=sysroot")
            .current_dir(&self.folder);
        Ok(Path::new(stdout(&mut rustc)?.trim_end_matches('\n')).join("bin/rustc"))
    }

    fn cargo(&self) -> Command {
        let mut cargo = Command::new(&self.program[0]);
        cargo
            .args(&self.program[1..])
            .env_clear()
            .envs(&self.environment);
        cargo.current_dir(&self.folder).stdin(Stdio::null());
        cargo
    }
}

/// The variable that overrides a key of Cargo's configuration.
pub(super) fn variable(keys: &[&str]) -> OsString {
    format!("CARGO_{}", keys.join("_").to_uppercase().replace('-', "_")).into()
}

/// The configuration file that Cargo finds in a folder.
pub(super) fn configuration_in(folder: &Path) -> Option<PathBuf> {
    let files = ["config", "config.toml"].map(|it| folder.join(".cargo").join(it));
    files.into_iter().find(|it| it.is_file())
}

fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|it| it == name)
}

/// The flags among Cargo's arguments, and the other words.
fn parse(mut words: impl Iterator<Item = String>) -> (Vec<Flag>, Vec<String>) {
    let (mut flags, mut others) = (Vec::new(), Vec::new());
    while let Some(word) = words.next() {
        let mut add = |name: &str, attached: Option<&str>| {
            let is_valued = is_among(name, VALUED);
            flags.push(match name {
                "release" => ("profile".into(), Some(name.into())),
                _ => (
                    name.into(),
                    is_valued
                        .then(|| attached.map(String::from).or_else(|| words.next()))
                        .flatten(),
                ),
            });
            is_valued
        };
        if let Some(long) = word.strip_prefix("--") {
            let (name, value) = long
                .split_once('=')
                .map_or((long, None), |it| (it.0, Some(it.1)));
            add(name, value);
        } else if let Some(letters) = word.strip_prefix('-') {
            for (place, letter) in letters.char_indices() {
                let (short, rest) = letters[place..].split_at(letter.len_utf8());
                let name = SHORT
                    .iter()
                    .find(|it| it.0 == letter)
                    .map_or(short, |it| it.1);
                if add(
                    name,
                    Some(rest.trim_start_matches('=')).filter(|it| !it.is_empty()),
                ) {
                    break;
                }
            }
        } else {
            others.push(word);
        }
    }
    (flags, others)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<String> {
        line.split(' ').map(String::from).collect()
    }

    #[test]
    fn flags_are_read_in_each_form_and_a_builds_own_replace_their_namesakes() {
        let today = Invocation::usual(Path::new("/"));
        let today = today
            .with(&words("-qrpa -F x --features=y -j2 -Zunstable-options"))
            .unwrap();
        let other = today
            .with(&words("--features z +nightly RUSTFLAGS=-Copt-level=1"))
            .unwrap();
        let command = other.bench(Path::new("m"), "bench", "b");
        let arguments = Vec::from_iter(command.get_args().map(|it| it.to_str().unwrap()));
        assert_eq!(
            arguments.join(" "),
            "+nightly bench --manifest-path m --quiet --profile release --package a --jobs 2 -Z unstable-options --features z --message-format=json --bench b"
        );
        assert_eq!(
            other.environment[&OsString::from("RUSTFLAGS")],
            "-Copt-level=1"
        );
        for (word, cause) in [
            ("simd", "`simd` is no flag"),
            ("--feature", "`--feature` is no flag"),
        ] {
            assert!(
                other
                    .clone()
                    .with(&words(word))
                    .is_err_and(|it| it.starts_with(cause))
            );
        }
    }
}
