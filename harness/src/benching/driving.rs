//! An executable that drives itself, as `cargo bench` and `cargo test` have it do.

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use driver::Host;
use protocol::Names;
use sys::workspace;
use worker::InProcess;

use super::{Listed, Target};

pub(super) fn main(target: Target, problems: &[Listed]) -> ExitCode {
    let host = Host {
        package: target.package.map(str::to_owned),
        command: target.command(),
        target: builds::Target::running(target.package_folder(), target.name()),
        compiled: worker::compiled(),
        labels: problems.iter().map(|it| it.label.to_owned()).collect(),
        describe: &|index| problems[index].describe(),
        in_process: Some(&|index, description| {
            let mut problem = (problems[index].build)();
            problem.arrange(&Names::of(description));
            Box::new(InProcess::remembering(problem.into()))
        }),
        build: None,
        guide: None,
    };
    match env::args_os().any(|argument| argument == "--bench") {
        true => driver::bench(&host, &driver::Flags::of(&host)),
        false => driver::as_test(&host),
    }
}

impl Target {
    /// The words that run this target alone. Any other would refuse our flags.
    fn command(self) -> Vec<String> {
        let (folder, mut words) = (self.package_folder(), vec!["cargo", "bench"]);
        let manifest = folder.join("Cargo.toml").display().to_string();
        words.extend(self.package.into_iter().flat_map(|name| {
            match builds::is_ambiguous(&folder, name) {
                true => ["--manifest-path", &manifest],
                false => ["-p", name],
            }
        }));
        words
            .into_iter()
            .chain(["--bench", self.name(), "--"])
            .map(String::from)
            .collect()
    }

    fn package_folder(self) -> PathBuf {
        self.folder
            .map_or_else(workspace::package_root, PathBuf::from)
    }

    /// The crate's name has lost any `-`, which its file or folder still has.
    fn name(self) -> &'static str {
        let krate = self.krate.split("::").next().unwrap_or_default();
        let paths = Path::new(self.file).ancestors();
        let mut stems = paths.filter_map(|path| path.file_stem()?.to_str());
        (stems.find(|stem| stem.replace('-', "_") == krate)).unwrap_or(krate)
    }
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
                target.command().join(" "),
                "cargo bench -p sorts --bench my-sort --"
            );
        }
    }
}
