//! The test target that has the user's problems: building it as a worker, and driving that.

use std::env;
use std::process::ExitCode;

use builds::{Target, Tests};
use driver::{Flags, Guide, Host};

use crate::cargo_args::CargoArgs;

const USUAL: &str = "problems";

#[derive(clap::Args)]
pub struct TestArgs {
    /// The test target that has the problems
    #[arg(long = "test-target", value_name = "NAME", default_value = USUAL)]
    pub name: String,
    #[command(flatten)]
    pub cargo: CargoArgs,
}

impl TestArgs {
    pub fn build(&self, instruments: bool) -> Result<Tests, String> {
        Target::of_tests(
            &self.name,
            &self.cargo.words("profile"),
            instruments,
            |it| crate::tell(it),
        )
    }

    /// `words` are the subcommand, with any flags that are its alone.
    pub fn drive(
        &self,
        tests: Tests,
        words: &[&str],
        flags: &Flags,
        guide: Option<&dyn Guide>,
    ) -> ExitCode {
        let Tests {
            target,
            package,
            build,
            told,
            ..
        } = tests;
        // `cargo bench` would have given these to the driver too, from Cargo's configuration.
        for (name, value) in &told.surroundings.environment {
            if name == "CARGO_MANIFEST_DIR" || name.as_encoded_bytes().starts_with(b"BAKEOFF_") {
                // SAFETY: this process has no other thread yet.
                unsafe { env::set_var(name, value) };
            }
        }
        let name = ["--test-target", &self.name]
            .into_iter()
            .filter(|_| self.name != USUAL);
        let command = ["cargo", "bakeoff"]
            .into_iter()
            .chain(words.iter().copied())
            .chain(name);
        let host = Host {
            package: Some(package),
            command: command
                .map(String::from)
                .chain(self.cargo.words("cargo-profile"))
                .collect(),
            target,
            compiled: told.compiled,
            labels: told.labels,
            describe: &|index| told.descriptions[index].clone(),
            in_process: None,
            build: Some(build),
            guide,
        };
        driver::bench(&host, flags)
    }
}
