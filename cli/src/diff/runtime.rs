//! The crates of ours that a generated driver links. The command carries their source, and builds it
//! once for each compiler.
//!
//! They are built apart from the user's library, and so cannot change a version or a feature of its dependencies.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use include_dir::Dir;

const WORKSPACE: &str = r#"
[workspace]
resolver = "3"
members = ["calls"]

[workspace.dependencies]
protocol = { package = "bakeoff-protocol", path = "protocol" }
sys = { package = "bakeoff-system", path = "system" }
worker = { package = "bakeoff-worker", path = "worker" }
postcard = { version = "1.1", default-features = false }
rand = { version = "0.10", default-features = false, features = ["std"] }
serde = { version = "1", features = ["derive", "rc"] }
serde_json = "1"
tempfile = "3"

[profile.release]
opt-level = 2

# It is not in the way of any call.
[profile.release.package]
bakeoff-system.opt-level = 0
landlock.opt-level = 0
rustix.opt-level = 0
seccompiler.opt-level = 0
tempfile.opt-level = 0
"#;

/// Each with the dependencies that it inherits, and the rest of its manifest.
static CRATES: [(&str, &Dir, &str, &str); 4] = [
    (
        "system",
        &sys::SOURCE,
        "tempfile",
        r#"libc = "0.2"
        rustix = { version = "1", features = ["event", "fs", "mm", "param", "process", "stdio", "time", "use-libc-auxv"] }"#,
    ),
    (
        "protocol",
        &protocol::SOURCE,
        "postcard rand serde sys tempfile",
        "",
    ),
    (
        "worker",
        &worker::SOURCE,
        "postcard protocol rand serde serde_json sys tempfile",
        r#"arbitrary = "1.4"
        rand_xorshift = "0.5"
        rustc-hash = "2"
        [features]
        default = ["search"]
        search = []"#,
    ),
    (
        "calls",
        &calls::SOURCE,
        "postcard protocol serde serde_json sys worker",
        r#"landlock = "0.4"
        libc = "0.2"
        seccompiler = "0.5""#,
    ),
];

/// The folder that has `libbakeoff_calls.rlib`, and below it all that that needs.
pub struct Runtime(PathBuf);

impl Runtime {
    pub fn build(rustc: &Path, is_offline: bool) -> Result<Self, String> {
        let version = Command::new(rustc)
            .arg("-vV")
            .output()
            .map_err(|error| format!("{} cannot be run: {error}", rustc.display()))?;
        let files = files();
        let all = files
            .iter()
            .map(|it| &*it.1)
            .chain([&*String::from_utf8_lossy(&version.stdout)])
            .fold(0, |hash, it| {
                protocol::derive_seed(hash, protocol::text::hash(it))
            });
        let folder = crate::cache::folder("runtimes")
            .ok_or("there is no home folder to build in: set BAKEOFF_CACHE to a folder")?;
        let folder = folder.join(format!("{all:016x}"));
        let cannot = |error: io::Error| {
            format!(
                "cannot build in {}: {error}. BAKEOFF_CACHE names another folder",
                folder.display()
            )
        };
        let _lock = fs::create_dir_all(&folder)
            .and_then(|()| sys::lock(&folder.join(".lock")))
            .map_err(cannot)?;
        let runtime = Self(folder.join("target/release"));
        if runtime.rlib().exists() {
            return Ok(runtime);
        }
        for (path, text) in files {
            let path = folder.join(path);
            fs::create_dir_all(path.with_file_name(""))
                .and_then(|()| fs::write(path, text))
                .map_err(cannot)?;
        }
        crate::tell("Building what generated calls need. That is done once for each compiler.");
        let mut cargo = Command::new(
            Some(rustc.with_file_name("cargo"))
                .filter(|it| it.exists())
                .unwrap_or("cargo".into()),
        );
        cargo
            .args(["build", "--release", "--quiet", "--target-dir=target"])
            .args(is_offline.then_some("--offline"));
        for (name, _) in env::vars_os().filter(|it| {
            ["CARGO_BUILD_", "CARGO_PROFILE_"]
                .iter()
                .any(|start| it.0.as_encoded_bytes().starts_with(start.as_bytes()))
        }) {
            cargo.env_remove(name);
        }
        // With other metadata, none of these crates can be mistaken for the library's copy of it.
        cargo.env("RUSTC", rustc).env(
            "CARGO_ENCODED_RUSTFLAGS",
            "-Cmetadata=bakeoff\x1f--cap-lints=allow",
        );
        // Their build scripts would set those.
        cargo.envs(
            ["SOURCE", "COMPILER", "RUSTFLAGS", "OPT_LEVEL"]
                .map(|it| (format!("BAKEOFF_{it}"), protocol::VERSION)),
        );
        let status = cargo
            .current_dir(&folder)
            .stdin(Stdio::null())
            .status()
            .map_err(cannot)?;
        match status.success() && runtime.rlib().exists() {
            true => Ok(runtime),
            false => Err(format!(
                "what generated calls need cannot be built with {}",
                rustc.display()
            )),
        }
    }

    fn rlib(&self) -> PathBuf {
        self.0.join("libbakeoff_calls.rlib")
    }

    /// What rustc has to be told to link it.
    pub fn flags(&self) -> [String; 2] {
        [
            format!("--extern=bakeoff_calls={}", self.rlib().display()),
            format!("-Ldependency={}", self.0.join("deps").display()),
        ]
    }
}

fn files() -> Vec<(PathBuf, String)> {
    let mut files = vec![("Cargo.toml".into(), WORKSPACE.to_owned())];
    for (name, source, inherited, rest) in CRATES {
        let inherited = String::from_iter(
            inherited
                .split(' ')
                .map(|it| format!("{it}.workspace = true\n")),
        );
        let package =
            format!("[package]\nname = 'bakeoff-{name}'\nedition = '2024'\n[dependencies]\n");
        files.push((
            Path::new(name).join("Cargo.toml"),
            package + &inherited + rest,
        ));
        let mut open = vec![source];
        while let Some(folder) = open.pop() {
            open.extend(folder.dirs());
            let file = |it: &include_dir::File| {
                Some((
                    Path::new(name).join("src").join(it.path()),
                    it.contents_utf8()?.to_owned(),
                ))
            };
            files.extend(folder.files().filter_map(file));
        }
    }
    files
}
