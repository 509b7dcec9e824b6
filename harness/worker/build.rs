//! Records how the crate that uses this one is compiled, for the report and for comparing builds.

use std::env;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");

    let rustc = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let output = Command::new(rustc).arg("--version").output();
    let version = output.map(|output| output.stdout).unwrap_or_default();
    let version = String::from_utf8_lossy(&version);
    let version = version.lines().next().unwrap_or("an unknown rustc");
    println!("cargo::rustc-env=BAKEOFF_COMPILER={version}");

    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    println!(
        "cargo::rustc-env=BAKEOFF_RUSTFLAGS={}",
        flags.replace(['\x1f', '\n'], " ")
    );
    let level = env::var("OPT_LEVEL").unwrap_or_default();
    println!("cargo::rustc-env=BAKEOFF_OPT_LEVEL={level}");
}
