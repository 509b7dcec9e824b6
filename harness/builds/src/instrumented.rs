//! Compiling the user's own packages so that they report what they run and compare.
//!
//! They get a profile of their own, so Cargo keeps them apart from every other build of them, and shares all the rest.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use protocol::search::HOOKS;

use super::errors::stdout;
use super::invocation::{FEATURES, GLOBAL, Invocation};
use super::manifest::BAKEOFF;

/// For rustc. Without the last three, short texts are compared in ways that reach no hook, and the
/// terms of a condition are merged.
pub const FLAGS: [&str; 9] = [
    "-Cinstrument-coverage",
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=3",
    "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
    "-Cllvm-args=-sanitizer-coverage-trace-compares",
    "-Cllvm-args=-sanitizer-coverage-prune-blocks=0",
    "-Cllvm-args=-max-loads-per-memcmp=0",
    "-Cllvm-args=-max-loads-per-memcmp-opt-size=0",
    "-Cllvm-args=-simplifycfg-branch-fold-threshold=0",
];

/// By folder, the name of each package that is instrumented.
pub type OwnPackages = BTreeMap<PathBuf, String>;

/// What rustc needs to link an executable that has instrumented code. Only a worker has the hooks.
/// In any other, such as a build script, they are a function of the profiler's that does nothing.
pub fn link_flags(is_worker: bool) -> impl Iterator<Item = String> {
    HOOKS.into_iter().filter_map(move |hook| match is_worker {
        true => Some(format!("-Clink-arg=-Wl,--wrap={hook}")),
        false => (hook.starts_with("__"))
            .then(|| format!("-Clink-arg=-Wl,--defsym={hook}=__llvm_profile_begin_counters")),
    })
}

/// Keeps instrumented code from leaving a profile in whatever folder it runs in.
pub fn write_no_profile(command: &mut Command) {
    command.env("LLVM_PROFILE_FILE", "/dev/null");
}

/// Gives their profile to the package of `manifest` and to all that it reaches by a path, over these kinds of `edges`.
/// Where it `has_checks`, they are those of `cargo test`, under which a failure has to replay.
pub(super) fn set_apart(
    cargo: &mut Invocation,
    manifest: &Path,
    edges: &str,
    has_checks: bool,
) -> Result<OwnPackages, String> {
    if env::consts::OS != "linux" {
        return Err("the search by coverage needs Linux".into());
    }
    let mut tree = cargo.command("tree", &[FEATURES, GLOBAL], manifest);
    tree.args([
        "--edges",
        edges,
        "--prefix=none",
        "--format={p}",
        "--color=never",
    ]);
    let lines = stdout(tree.args((edges.contains("dev")).then_some(format!("--prune={BAKEOFF}"))))?;
    let (mut own, profile) = (OwnPackages::new(), cargo.profile());
    // A number that nobody would choose, and that changes with our flags.
    let units = 17 + protocol::text::hash(&FLAGS.concat()) % 200;
    for line in lines.lines() {
        let Some((package, folder)) = line.trim_end_matches(" (*)").split_once(" (/") else {
            continue;
        };
        let folder = Path::new("/").join(folder.strip_suffix(')').unwrap_or(folder));
        let package = package.trim_end_matches(" (proc-macro)");
        let (name, _) = package.split_once(' ').unwrap_or_default();
        if own.insert(folder, name.to_owned()).is_none() {
            let checks = ["debug-assertions=true", "overflow-checks=true"]
                .into_iter()
                .filter(|_| has_checks);
            for setting in checks.chain([
                "opt-level=2",
                "debug=false",
                "strip=false",
                "incremental=false",
                &format!("codegen-units={units}"),
            ]) {
                cargo.push(
                    "config",
                    format!(
                        "profile.{profile:?}.package.{:?}.{setting}",
                        package.replacen(" v", "@", 1)
                    ),
                );
            }
        }
    }
    cargo.push("config", format!("profile.{profile:?}.lto=false"));
    Ok(own)
}
