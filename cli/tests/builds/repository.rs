//! A scratch repository, and `cargo bench` in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::Value;
use tempfile::TempDir;

/// All share a target folder, so that bakeoff is built once. So they take turns.
static TARGET: Mutex<()> = Mutex::new(());

pub struct Repository {
    scratch: TempDir,
    /// Where Cargo runs, within the repository.
    workspace: &'static str,
    _turn: MutexGuard<'static, ()>,
}

pub struct Ended {
    /// Both streams.
    pub text: String,
    code: Option<i32>,
    summary: PathBuf,
}

pub fn package(name: &str, rest: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n{rest}\n")
}

/// What a manifest needs for the bench target `problems`. More dev-dependencies may follow.
pub fn with_bakeoff() -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("harness");
    format!(
        "[[bench]]\nname = 'problems'\nharness = false\n[dev-dependencies]\nbakeoff = {{ path = {path:?} }}\n"
    )
}

/// A bench target whose one problem has one contender, a closure of `&Vec<u8>`.
pub fn bench_of(closure: &str) -> String {
    format!(
        "fn problem() -> bakeoff::Problem<Vec<u8>, impl std::fmt::Debug + PartialEq> {{
            bakeoff::Problem::new(\"p\")
                .shape(\"bytes\", |d, n| d.vec(n, |d| d.any::<u8>()))
                .sizes([16])
                .reference(\"f\", {closure})
        }}
        bakeoff::main!(problem);"
    )
}

impl Repository {
    pub fn new(workspace: &'static str) -> Self {
        let repository = Self {
            _turn: TARGET.lock().unwrap_or_else(PoisonError::into_inner),
            scratch: TempDir::new().unwrap(),
            workspace,
        };
        fs::create_dir_all(repository.path("")).unwrap();
        repository.git("init --initial-branch=main");
        repository
    }

    /// A package `it` with this library, more of a manifest, and a bench target with this `closure`.
    pub fn of(library: &str, manifest: &str, closure: &str) -> Self {
        let it = Self::new("");
        it.write(
            "Cargo.toml",
            &package("it", &format!("{manifest}\n{}", with_bakeoff())),
        );
        it.write("src/lib.rs", library)
            .write("benches/problems.rs", &bench_of(closure))
            .lock();
        it
    }

    pub fn root(&self) -> PathBuf {
        self.scratch.path().join("my répository")
    }

    /// A path within the workspace.
    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(self.workspace).join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self
    }

    pub fn edit(&self, name: &str, old: &str, new: &str) -> &Self {
        let text = fs::read_to_string(self.path(name)).unwrap();
        assert!(text.contains(old), "no {old:?} in {text}");
        self.write(name, &text.replace(old, new))
    }

    /// Gives it our own versions of all that bakeoff needs.
    pub fn lock(&self) -> &Self {
        let ours = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("Cargo.lock");
        self.write("Cargo.lock", &fs::read_to_string(ours).unwrap())
    }

    pub fn git(&self, arguments: &str) -> String {
        git_in(&self.root(), arguments)
    }

    pub fn commit(&self) -> &Self {
        self.git("add --all");
        self.git("commit --message=next");
        self
    }

    pub fn cargo(&self, arguments: &str) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(arguments.split_whitespace())
            .current_dir(self.path(""));
        cargo
            .env("CARGO_TARGET_DIR", target())
            .env("CARGO_PROFILE_DEV_DEBUG", "false");
        cargo
            .env("RUSTFLAGS", "--cfg loud")
            .env("CARGO_TERM_COLOR", "never");
        cargo
            .env("BAKEOFF_OUT", self.scratch.path().join("out"))
            .env("BAKEOFF_CASES", "2000")
            .env("BAKEOFF_CACHE", target().with_file_name("cache"));
        cargo.env(
            "BAKEOFF_REGRESSIONS",
            self.scratch.path().join("regressions"),
        );
        cargo
    }

    pub fn run(&self, command: &mut Command) -> Ended {
        let output = command.output().unwrap();
        Ended {
            text: String::from_utf8([output.stderr, output.stdout].concat()).unwrap(),
            code: output.status.code(),
            summary: self.scratch.path().join("out/summary.json"),
        }
    }

    /// `cargo bench`, with flags for Cargo and for us. The debug profile builds sooner.
    pub fn bench(&self, cargos: &str, ours: &str) -> Ended {
        self.run(&mut self.cargo(&format!(
            "bench --profile dev --bench problems {cargos} -- {ours}"
        )))
    }

    pub fn command(&self, flags: &str) -> Ended {
        self.bakeoff(&format!("bench --cargo-profile dev {flags}"))
    }

    pub fn bakeoff(&self, arguments: &str) -> Ended {
        self.run(&mut self.bakeoff_command(arguments))
    }

    /// `cargo bakeoff`, as Cargo finds it on the `PATH`.
    pub fn bakeoff_command(&self, arguments: &str) -> Command {
        let own = Path::new(env!("CARGO_BIN_EXE_cargo-bakeoff")).with_file_name("");
        let usual = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths([own].into_iter().chain(std::env::split_paths(&usual)));
        let mut cargo = self.cargo(&format!("bakeoff {arguments}"));
        cargo.env("PATH", path.unwrap());
        cargo
    }

    pub fn against(&self, build: &str) -> Ended {
        let mut cargo =
            self.cargo("bench --profile dev --bench problems -- --check-only --against");
        self.run(cargo.arg(build))
    }

    /// The same as `cargo`, from the nightly toolchain, if there is one.
    pub fn nightly(&self, arguments: &str) -> Option<Command> {
        let found = Command::new("rustup")
            .args(["which", "cargo", "--toolchain=nightly"])
            .output();
        found.ok().filter(|it| it.status.success())?;
        let (usual, mut cargo) = (self.cargo(arguments), Command::new("rustup"));
        cargo
            .args(["run", "nightly", "cargo"])
            .args(usual.get_args())
            .current_dir(self.path(""));
        cargo.envs(
            usual
                .get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        );
        cargo
            .env("CARGO_TARGET_DIR", target().with_extension("nightly"))
            .env_remove("CARGO");
        Some(cargo)
    }

    pub fn check(&self) -> Ended {
        self.bench("", "--against main --check-only")
    }
}

pub fn target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("against")
}

pub fn git_in(folder: &Path, arguments: &str) -> String {
    let mut git = Command::new("git");
    git.args([
        "-c",
        "user.name=test",
        "-c",
        "user.email=",
        "-c",
        "protocol.file.allow=always",
    ]);
    git.args(arguments.split(' '))
        .current_dir(folder)
        .env("GIT_CONFIG_GLOBAL", "/dev/null");
    let output = git.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

impl Ended {
    #[track_caller]
    pub fn changed(self, before: &str, after: &str) -> Self {
        self.exits(1)
            .says(&format!("\nbefore: {before}\nafter: {after}\n"))
    }

    /// That it has passed, and has left nothing out.
    #[track_caller]
    pub fn agrees(self) -> Self {
        assert_eq!(
            self.summary_after(0)["against"]["notes"],
            Value::Array(Vec::new())
        );
        self.says("No answer changed")
    }

    #[track_caller]
    fn summary_after(&self, code: i32) -> Value {
        assert_eq!(self.code, Some(code), "{}", self.text);
        self.summary()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.text.contains(text), "no {text:?} in:\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.text.contains(text), "{text:?} in:\n{}", self.text);
        self
    }

    /// A file of the report.
    #[allow(dead_code, reason = "only the tests of diff use it")]
    pub fn file(&self, path: &str) -> String {
        fs::read_to_string(self.summary.with_file_name(path)).unwrap()
    }

    pub fn summary(&self) -> Value {
        serde_json::from_slice(&fs::read(&self.summary).unwrap()).unwrap()
    }
}
