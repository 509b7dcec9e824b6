//! Records how the crate that uses this one is compiled, for the report and for comparing builds, and prepares the link of a fuzz target.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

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

    let is_for_libfuzzer = ["fuzzing", "inline-8bit-counters", "trace-compares"]
        .iter()
        .all(|it| flags.contains(it));
    if is_for_libfuzzer && env::var("CARGO_CFG_TARGET_OS").is_ok_and(|it| it == "linux") {
        widen_comparisons();
    }
}

/// libFuzzer keeps no comparison of one or two bytes. This has the linker send those to its hooks for four,
/// which take the same registers. A linker reads a library that is text as a script.
fn widen_comparisons() {
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    let script = ["cmp", "const_cmp"].map(|kind| {
        let hook = format!("__sanitizer_cov_trace_{kind}");
        format!("{hook}1 = {hook}4;\n{hook}2 = {hook}4;\n")
    });
    fs::write(folder.join("libbakeoff_comparisons.so"), script.concat())
        .expect("the folder is ours");
    println!("cargo::rustc-link-search=native={}", folder.display());
    println!("cargo::rustc-link-lib=dylib=bakeoff_comparisons");
}
