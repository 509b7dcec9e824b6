//! Where and how a run takes place.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, thread};

use super::Target;
use super::flags::Flags;
use crate::results::{Code, Machine, RunInfo};
use crate::{builds, sys, workspace};

pub(super) fn run_info(target: Target, flags: &Flags, seed: u64) -> RunInfo {
    let cases = env::var("BAKEOFF_CASES").map(|cases| format!("BAKEOFF_CASES={} ", quoted(&cases)));
    let unoptimised = "This build is not optimised, so its times say little about a release.";
    let notes = (env!("BAKEOFF_OPT_LEVEL") == "0" && cfg!(debug_assertions) && !flags.check_only)
        .then(|| unoptimised.to_owned());
    let command = cases.unwrap_or_default() + &target.command(&flags.to_repeat(seed));
    RunInfo {
        aligned_loops: aligns_loops(env!("BAKEOFF_RUSTFLAGS")),
        code: builds::code_in(&target.package_folder(), target.package),
        quick: flags.quick,
        notes: notes.into_iter().collect(),
        ..of_this_machine(command, seed)
    }
}

/// That of a run which starts now, and of whose code nothing is known.
pub(super) fn of_this_machine(command: String, seed: u64) -> RunInfo {
    RunInfo {
        machine: Machine {
            cpu: sys::cpu_name().unwrap_or_else(|| "an unknown processor".to_owned()),
            cores: thread::available_parallelism().map_or(1, usize::from),
            os: env::consts::OS.to_owned(),
            arch: env::consts::ARCH.to_owned(),
        },
        compiler: env!("BAKEOFF_COMPILER").to_owned(),
        aligned_loops: false,
        code: Code::default(),
        seed,
        command,
        started: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        quick: false,
        notes: Vec::new(),
        against: None,
        executable: None,
    }
}

impl Target {
    /// The command that runs this target alone. Any other would refuse our flags.
    pub(super) fn command(self, arguments: &[String]) -> String {
        let manifest = self
            .package_folder()
            .join("Cargo.toml")
            .display()
            .to_string();
        let package = self.package.into_iter().flat_map(|name| {
            match builds::is_ambiguous(&self.package_folder(), name) {
                true => ["--manifest-path", &manifest],
                false => ["-p", name],
            }
        });
        let words = (["cargo", "bench"].into_iter().chain(package))
            .chain(["--bench", self.name(), "--"])
            .chain(arguments.iter().map(String::as_str));
        words.map(quoted).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn package_folder(self) -> PathBuf {
        self.folder
            .map_or_else(workspace::package_root, PathBuf::from)
    }

    /// The crate's name has lost any `-`, which its file or folder still has.
    pub(super) fn name(self) -> &'static str {
        let krate = self.krate.split("::").next().unwrap_or_default();
        let paths = Path::new(self.file).ancestors();
        let mut stems = paths.filter_map(|path| path.file_stem()?.to_str());
        (stems.find(|stem| stem.replace('-', "_") == krate)).unwrap_or(krate)
    }
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| format!("{word:?}"), String::from)
}

fn aligns_loops(rustflags: &str) -> bool {
    let mut values = rustflags.split("-align-loops=").skip(1);
    let bytes = |rest: &str| rest.split(' ').next()?.parse::<u32>().ok();
    values.any(|rest| bytes(rest).is_some_and(|bytes| bytes >= 64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_names_the_target_as_cargo_does() {
        for file in ["benches/my-sort.rs", "benches/my-sort/main.rs"] {
            let target = Target {
                package: Some("sorts"),
                folder: None,
                krate: "my_sort",
                file,
            };
            assert_eq!(
                target.command(&["Vec<u8>".to_owned(), "--quick".to_owned()]),
                "cargo bench -p sorts --bench my-sort -- 'Vec<u8>' --quick"
            );
        }
    }

    #[test]
    fn only_a_whole_cache_line_counts_as_aligned() {
        assert!(aligns_loops("-C llvm-args=-align-loops=64 -C lto"));
        assert!(aligns_loops("-Cllvm-args=--align-loops=128"));
        assert!(!aligns_loops("-C llvm-args=-align-loops=16"));
        assert!(!aligns_loops("-C llvm-args=-align-all-functions=6"));
    }
}
