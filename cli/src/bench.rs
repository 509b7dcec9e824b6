//! `cargo bakeoff bench`: builds a test target's problems as a worker, and drives that from here.

use std::env;

use driver::{Flags, Host};

use crate::Outcome;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    flags: Flags,
    #[command(flatten, next_help_heading = "For Cargo")]
    cargo: CargoArgs,
}

#[derive(clap::Args)]
struct CargoArgs {
    /// The package that has tests/problems.rs
    #[arg(long, short, value_name = "NAME")]
    package: Option<String>,
    /// The features to turn on
    #[arg(long, short = 'F', value_name = "FEATURES")]
    features: Vec<String>,
    /// Turn on all features
    #[arg(long)]
    all_features: bool,
    /// Leave the default features off
    #[arg(long)]
    no_default_features: bool,
    /// The path of Cargo.toml
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<String>,
    /// Cargo's `--profile` [default: bench]
    #[arg(long, value_name = "NAME")]
    cargo_profile: Option<String>,
    /// The folder for all that is built
    #[arg(long, value_name = "DIR")]
    target_dir: Option<String>,
    /// Require Cargo.lock to stay as it is
    #[arg(long)]
    locked: bool,
    /// Use no network
    #[arg(long)]
    offline: bool,
}

impl CargoArgs {
    /// As they are typed, with this name for the flag of the profile.
    fn words(&self, profile: &str) -> Vec<String> {
        let valued = [
            ("package", &self.package),
            ("manifest-path", &self.manifest_path),
            (profile, &self.cargo_profile),
            ("target-dir", &self.target_dir),
        ];
        let switches = [
            ("all-features", self.all_features),
            ("no-default-features", self.no_default_features),
            ("locked", self.locked),
            ("offline", self.offline),
        ];
        let valued = valued
            .into_iter()
            .filter_map(|(name, it)| Some((name, it.as_ref()?)));
        let valued = valued.chain(self.features.iter().map(|it| ("features", it)));
        let switches = switches
            .into_iter()
            .filter(|it| it.1)
            .map(|it| format!("--{}", it.0));
        (valued
            .flat_map(|(name, it)| [format!("--{name}"), it.clone()])
            .chain(switches))
        .collect()
    }
}

pub fn run(args: &Args) -> Outcome {
    let (target, package, build, told) =
        builds::Target::of_tests(&args.cargo.words("profile"), |it| crate::tell(it))?;
    // `cargo bench` would have given these to the driver too, from Cargo's configuration.
    for (name, value) in &told.surroundings.environment {
        if name == "CARGO_MANIFEST_DIR" || name.as_encoded_bytes().starts_with(b"BAKEOFF_") {
            // SAFETY: this process has no other thread yet.
            unsafe { env::set_var(name, value) };
        }
    }
    let command = ["cargo", "bakeoff", "bench"].map(String::from).into_iter();
    let host = Host {
        package: Some(package),
        command: command.chain(args.cargo.words("cargo-profile")).collect(),
        target,
        compiled: told.compiled,
        labels: told.labels,
        describe: &|index| told.descriptions[index].clone(),
        in_process: None,
        build: Some(build),
    };
    Ok(driver::bench(&host, &args.flags))
}
