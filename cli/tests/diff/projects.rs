//! Ordinary projects work untouched.

use crate::repository::{Repository, package};
use crate::{all, changed, diff, library};

#[test]
fn a_workspace_compares_the_libraries_that_the_change_can_affect() {
    let it = Repository::new("");
    it.write("Cargo.toml", "[workspace]\nresolver = '2'\nmembers = ['base', 'user', 'other', 'tool']")
        .write("base/Cargo.toml", "[package]\nname = 'base'\nversion = '0.1.0'")
        .write("base/build.rs", "fn main() { println!(\"cargo:rustc-env=WORD=four\") }")
        .write("base/src/lib.rs", "#![no_std]\npub fn async(x: u8) -> usize {\n env!(\"WORD\").len() + x as usize\n}")
        .write("user/Cargo.toml", &package("user", "[dependencies]\nbase.path = '../base'\n[dev-dependencies]\nbroken.path = '../../broken'"))
        .write("../broken/Cargo.toml", &package("broken", "[workspace]"))
        .write("../broken/src/lib.rs", "not Rust")
        .write("user/src/lib.rs", "pub use base::r#async as renamed;\npub fn twice() -> usize { 2 * base::r#async(0) }")
        .write("other/Cargo.toml", &package("other", ""))
        .write("other/src/lib.rs", "pub fn one() -> u8 { 1 }")
        .write("tool/Cargo.toml", &package("tool", ""))
        .write("tool/src/main.rs", "fn main() {}")
        .commit();
    it.edit("base/build.rs", "four", "three");
    let ended = diff(&it, "").exits(1);
    assert_eq!(changed(&ended), ["r#async", "renamed", "twice"]);
    assert!(all(&ended.summary(), "items").all(|it| it["package"] != "other"));
    diff(&it, "-p other").exits(0).says("1 of 1 public item");
    diff(&it, "-p tool")
        .exits(2)
        .says("`tool` has no library that Rust can call");
    assert_eq!(it.git("status --porcelain --ignored"), " M base/build.rs\n");
    // Only one package has changed lines, but two have a file of that name.
    it.edit(
        "base/src/lib.rs",
        "#![no_std]",
        "#![no_std]\n#[doc(hidden)] pub fn hidden() {}",
    );
    it.edit("base/src/lib.rs", "x as usize", "usize::from(x)");
    let ended = diff(&it, "").exits(1).says("  base/src/lib.rs:2  ");
    let page = ended.file("index.html").replace("&#x2f;", "/");
    assert!(page.contains("runs in <code>base/src/lib.rs</code>"));
}

#[test]
fn a_feature_sets_a_build_apart_and_a_side_that_does_not_build_is_named() {
    let it = library(
        "pub fn half(x: u8) -> u8 { if cfg!(feature = \"up\") { x.div_ceil(2) } else { x / 2 } }",
    );
    it.write("Cargo.toml", &package("it", "[features]\nup = []"))
        .commit();
    let mut command = it.bakeoff_command("diff --check-only --budget 1 .");
    let output = command.arg(". --features up").output().unwrap();
    let said = String::from_utf8(output.stdout).unwrap();
    assert!(
        said.contains("it::half(1)\n        before: 0\n        after:  1")
            && !said.contains("same code"),
        "{said}"
    );
    diff(&it, "")
        .exits(0)
        .says("Both sides have the same code, so no change was put to the test.");
    diff(&it, "--only hlaf")
        .exits(2)
        .says("No public item that both builds have matches the filter.");
    it.write("src/lib.rs", "pub fn half(");
    diff(&it, "").exits(2).says("`it` cannot be built at `.`");
    diff(&it, "nowhere")
        .exits(2)
        .says("unknown revision `nowhere`");
}

#[test]
fn a_changed_line_is_named_although_the_linker_has_no_use_for_its_module() {
    let it = library(
        r#"#[inline(never)] pub fn called(x: u8) -> u8 { x }
        pub mod raw { pub unsafe fn filled(x: u8) -> Vec<u8> { vec![x; 11] } }
        pub trait Own { fn own(&self) -> u8; }
        pub fn generic(x: impl Own) -> u8 { x.own() + 22 }
        pub mod native {
            extern "C" { fn defined_nowhere(x: u8) -> u8; }
            #[inline(never)] pub unsafe fn foreign() -> u8 { defined_nowhere(33) }
        }"#,
    );
    for number in ["11", "22", "33"] {
        it.edit("src/lib.rs", number, "44");
    }
    for linker in ["", " RUSTFLAGS=-Clink-arg=-fuse-ld=bfd"] {
        let mut command = it.bakeoff_command("diff --check-only --budget 1 --fail-unreached");
        it.run(command.args(["HEAD", "."].map(|it| format!("{it}{linker}"))))
            .exits(1)
            .says("0 of 3 changed lines ran")
            .says("src/lib.rs:2 ")
            .says("src/lib.rs:4 ")
            .says("src/lib.rs:7 ");
    }
}
