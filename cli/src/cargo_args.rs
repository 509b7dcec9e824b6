//! The flags that the command passes on to Cargo.

#[derive(clap::Args)]
pub struct CargoArgs {
    /// The package to use
    #[arg(long, short, value_name = "NAME")]
    pub package: Option<String>,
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
    pub offline: bool,
}

impl CargoArgs {
    /// As they are typed, with this name for the flag of the profile.
    pub fn words(&self, profile: &str) -> Vec<String> {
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
