//! Finding and building a project's own criterion and divan benchmarks.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use protocol::{Build, Surroundings};

use super::errors::{cannot, stdout};
use super::harnesses::Harness;
use super::invocation::{BUILDING, FEATURES, GLOBAL};
use super::layouts::Layouts;
use super::messages::{Built, sources_of};
use super::project::Side;
use super::wrapper::Wrapper;
use super::{manifest, patches, tree};

/// A bench target.
#[derive(Clone, PartialEq)]
pub struct Bench {
    pub package: String,
    pub name: String,
    pub harness: Harness,
}

pub struct BuiltBench {
    pub build: Build,
    /// The text of each of its own source files.
    pub sources: Vec<Vec<u8>>,
}

impl Side {
    /// Those of each member that `is_wanted`, by its name and by those of the members that it depends on.
    pub fn benches(&self, is_wanted: &dyn Fn(&str, &[&str]) -> bool) -> Vec<Bench> {
        let mut all = Vec::new();
        for package in &self.metadata.packages {
            let local = Vec::from_iter(
                package
                    .dependencies
                    .iter()
                    .filter(|it| it.path.is_some())
                    .map(|it| &*it.name),
            );
            let harnesses = Vec::from_iter(
                package
                    .dependencies
                    .iter()
                    .filter_map(|it| Harness::of(&it.name)),
            );
            for target in package
                .targets
                .iter()
                .filter(|it| it.is_bench() && is_wanted(&package.name, &local))
            {
                let source = fs::read_to_string(&target.src_path).unwrap_or_default();
                let is_named =
                    |it: &&Harness| source.contains(["criterion", "divan"][**it as usize]);
                all.extend(harnesses.iter().find(is_named).map(|&harness| Bench {
                    package: package.name.to_string(),
                    name: target.name.clone(),
                    harness,
                }));
            }
        }
        all
    }

    fn folder_of_benches(&self) -> PathBuf {
        self.slot
            .target
            .join(format!("{:08x}", patches::hash() as u32))
    }

    /// Before its first build, takes what `other` has built, so that criterion is compiled only once.
    pub fn take_dependencies_from(&self, other: &Self) -> Result<(), String> {
        let (from, to) = (other.folder_of_benches(), self.folder_of_benches());
        if to.exists() || !from.exists() {
            return Ok(());
        }
        let whole = to.with_extension("copy");
        tree::make_room(&whole)?;
        stdout(Command::new("cp").arg("-a").args([&from, &whole]))?;
        // Cargo builds a package again if its source is the newer.
        tree::date(&self.slot.source, SystemTime::now())?;
        fs::rename(whole, &to).map_err(cannot("write", &to))
    }

    /// The `seed` of its layouts has to differ from the other side's. The error is a clause.
    pub fn build_bench(&self, bench: &Bench, seed: usize) -> Result<BuiltBench, String> {
        let package = self
            .metadata
            .packages
            .iter()
            .find(|it| *it.name == bench.package);
        let folder = package
            .ok_or("its package is gone")?
            .manifest_path
            .as_std_path()
            .with_file_name("");
        let (mut cargo, folder) = (self.cargo.clone(), tree::normalized(&folder));
        cargo.push(
            "config",
            format!("profile.{:?}.strip=false", cargo.profile()),
        );
        cargo.build_in(&tree::text_of(&self.folder_of_benches()))?;
        let layouts = Layouts::new(
            self.folder()
                .join("layouts")
                .join(&bench.package)
                .join(&bench.name),
            seed,
        );
        let mut wrapper = Wrapper::new(&cargo, None)?;
        wrapper.takes_turns = true;
        let mut command = cargo.command(
            "bench",
            &[FEATURES, GLOBAL, BUILDING],
            &folder.join(manifest::NAME),
        );
        command.args(["--no-run", "--message-format=json", "--bench", &bench.name]);
        wrapper.ask(&mut command, &bench.package, layouts.as_ref(), true);
        let built = Built::by(&mut command)?;
        let Some(executable) = built.executable(&folder) else {
            let cause = built.errors.lines().next().map(|it| format!(" ({it})"));
            return Err(format!(
                "it cannot be built at `{}`{}",
                self.name,
                cause.unwrap_or_default()
            ));
        };
        if let Some(layouts) = layouts
            .as_ref()
            .filter(|_| built.bench(&folder).is_some_and(|it| !it.fresh))
        {
            layouts.stamp(&executable)?;
        }
        let native = built
            .linked_paths
            .iter()
            .map(|it| PathBuf::from(it.split_once('=').map_or(&**it, |it| it.1)));
        let mut environment = cargo.environment;
        let inherited = environment
            .remove(std::ffi::OsStr::new(sys::LIBRARY_PATH))
            .unwrap_or_default();
        let libraries = std::env::join_paths(
            native
                .chain(std::env::split_paths(&inherited))
                .filter(|it| it != Path::new("")),
        );
        environment.extend(libraries.map(|it| (sys::LIBRARY_PATH.into(), it)));
        let own = [
            ("CARGO_MANIFEST_DIR", folder.clone()),
            ("CRITERION_HOME", self.folder().join("criterion")),
            ("CARGO_TARGET_DIR", self.folder().join("criterion")),
        ];
        environment.extend(own.map(|(name, it)| (name.into(), it.into())));
        Ok(BuiltBench {
            sources: sources_of(&executable, self.root())?
                .iter()
                .filter_map(|it| fs::read(it).ok())
                .collect(),
            build: Build {
                layouts: layouts
                    .and_then(|it| it.of(&executable))
                    .unwrap_or_default(),
                surroundings: Some(Surroundings::new(&folder, environment)),
                executable,
            },
        })
    }
}
