//! Records how the crate that uses this one is compiled, for the report and for comparing builds.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

/// An FNV-1a hash of the files under `path`. That of the standard library may change with the compiler.
fn hash(path: &Path) -> io::Result<u64> {
    if !path.is_dir() {
        // An editor's lock file is a link to nowhere.
        let bytes = fs::read(path).unwrap_or_default();
        let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        return Ok(bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, mix));
    }
    // In any order.
    fs::read_dir(path)?.try_fold(0, |all: u64, it| Ok(all.wrapping_add(hash(&it?.path())?)))
}

fn main() {
    println!("cargo::rerun-if-changed=src");
    let source = hash(Path::new("src")).expect("the package's own source can be read");
    println!("cargo::rustc-env=BAKEOFF_SOURCE={source:016x}");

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
