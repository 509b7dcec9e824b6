//! A twin is what Cargo would make in a real checkout of its source.

use std::fs;
use std::os::unix::fs::symlink;

use crate::repository::{Repository, package, target};

const CALL: &str = "|_| it::f()";

fn library(answer: &str) -> String {
    format!("pub fn f() -> impl std::fmt::Debug + PartialEq {{ {answer} }}")
}

#[test]
fn it_has_its_own_profile() {
    let slow = "pub fn f(v: &[u8]) -> u32 { (0..300).map(|i| v.iter().map(|&it| u32::from(it) ^ i).sum::<u32>()).sum() }";
    let it = Repository::of(
        slow,
        "[profile.dev.package.it]\nopt-level = 3",
        "|v| it::f(v)",
    );
    it.edit("benches/problems.rs", ".sizes([16])", ".sizes([64])")
        .commit();
    it.edit("Cargo.toml", "opt-level = 3", "opt-level = 0");
    it.bench("", "--against main --quick --no-instructions")
        .exits(1)
        .says("p/f regressed: time ");
}

#[test]
fn it_has_its_own_configuration_unless_a_variable_outranks_that() {
    let it = Repository::of(
        &library(r#"(option_env!("MODE"), cfg!(debug_assertions))"#),
        "",
        CALL,
    );
    it.write(".cargo/config.toml", "profile.dev.debug-assertions = false")
        .commit();
    let check = || {
        let mut cargo =
            it.cargo("bench --profile dev --bench problems -- --against main --check-only");
        it.run(cargo.env("CARGO_PROFILE_DEV_DEBUG_ASSERTIONS", "true"))
    };
    check().agrees();
    it.write(".cargo/config.toml", "env.MODE = 'fast'");
    check().changed("(None, true)", r#"(Some("fast"), true)"#);
}

#[test]
fn it_has_its_own_patch_in_that_configuration() {
    let it = Repository::of("", "[dependencies]\nstrsim = '0.9'", "|_| strsim::f()");
    it.write(
        ".cargo/config.toml",
        "patch.crates-io.strsim.path = 'patched'",
    );
    it.write(
        "patched/Cargo.toml",
        &package("strsim", "").replace("0.1.0", "0.9.9"),
    );
    it.write("patched/src/lib.rs", &library("1")).commit();
    it.write("patched/src/lib.rs", &library("2"))
        .check()
        .changed("1", "2");
}

#[test]
fn it_loads_its_own_shared_library() {
    let it = Repository::of(
        &library("extern \"C\" { fn answer() -> i32; } unsafe { answer() }"),
        "",
        CALL,
    );
    let script = r#"fn main() {
        let out = std::env::var("OUT_DIR").unwrap();
        let arguments = ["-shared", "answer.c", "-o", &format!("{out}/libanswer.so")];
        assert!(std::process::Command::new("cc").args(arguments).status().unwrap().success());
        println!("cargo::rustc-link-search={out}\ncargo::rustc-link-lib=dylib=answer");
    }"#;
    it.write("build.rs", script)
        .write("answer.c", "int answer() { return 1; }")
        .commit();
    it.bench("", "--against main --quick --fail-above 500")
        .agrees();
    it.edit("answer.c", "1", "2").check().changed("1", "2");
}

#[test]
fn it_has_only_what_its_own_build_script_sets() {
    let it = Repository::of(
        &library(r#"(option_env!("FAST"), std::env::var("FAST").ok())"#),
        "",
        CALL,
    );
    it.write("build.rs", "fn main() {}").commit();
    it.write(
        "build.rs",
        r#"fn main() { println!("cargo::rustc-env=FAST=1") }"#,
    );
    it.check()
        .changed("(None, None)", r#"(Some("1"), Some("1"))"#);
}

#[test]
fn it_opens_its_own_files_and_those_that_git_ignores() {
    let read = r#"["plain", "link", "ignored/file"].map(|it| std::fs::read_to_string(it).unwrap()).concat()"#;
    let it = Repository::of(&library(read), "", CALL);
    it.write("plain", "a")
        .write("linked", "b")
        .write("ignored/file", "c");
    symlink(it.path("linked"), it.path("link")).unwrap();
    it.write(".gitignore", "ignored").commit().check().agrees();
    it.write("plain", "A")
        .write("linked", "B")
        .check()
        .changed(r#""abc""#, r#""ABc""#);
    assert_eq!(fs::read(it.path("ignored/file")).unwrap(), b"c");
}

#[test]
fn it_has_its_own_attributes() {
    let it = Repository::of(&library(r#"include_str!("../line.txt")"#), "", CALL);
    it.write("line.txt", "a\n").commit();
    it.write(".gitattributes", "*.txt eol=crlf")
        .write("line.txt", "a\r\n");
    it.check().changed(r#""a\n""#, r#""a\r\n""#);
}

#[test]
fn it_has_its_own_vendored_crates() {
    let git = "git = 'file:///nowhere'\n";
    let it = Repository::of("", &format!("[dependencies.sold]\n{git}"), "|_| sold::f()");
    it.write(".cargo/config.toml", &format!("[source.vendored]\ndirectory = 'vendor'\n[source.nowhere]\n{git}replace-with = 'vendored'"));
    it.write("vendor/sold/Cargo.toml", &package("sold", ""))
        .write("vendor/sold/src/lib.rs", &library("1"));
    it.write("vendor/sold/.cargo-checksum.json", r#"{"files": {}}"#);
    let lock = fs::read_to_string(it.path("Cargo.lock")).unwrap();
    let locked = format!(
        "[[package]]\nname = \"sold\"\nversion = \"0.1.0\"\nsource = \"git+file:///nowhere#{:040}\"",
        0
    );
    it.write("Cargo.lock", &format!("{lock}\n{locked}"))
        .bench("--no-run", "")
        .exits(0);
    it.commit()
        .write("vendor/sold/src/lib.rs", &library("2"))
        .check()
        .changed("1", "2");
    it.edit("vendor/sold/Cargo.toml", "0.1.0", "0.1.1")
        .edit("vendor/sold/src/lib.rs", "2", "3");
    it.edit(
        "Cargo.lock",
        "\"sold\"\nversion = \"0.1.0",
        "\"sold\"\nversion = \"0.1.1",
    )
    .check()
    .changed("1", "3");
}

#[test]
fn its_lints_are_capped_and_it_builds_no_dev_dependency_in_vain() {
    let it = Repository::of(
        &format!("#![deny(warnings)] fn unused() {{}} {}", library("1")),
        "",
        CALL,
    );
    it.write("broken/Cargo.toml", &package("broken", ""))
        .write("broken/src/lib.rs", "fn (");
    it.edit(
        "Cargo.toml",
        "[dev-dependencies]",
        "[dev-dependencies]\nbroken.path = 'broken'",
    )
    .commit();
    it.edit("Cargo.toml", "broken.path = 'broken'", "")
        .edit("src/lib.rs", "fn unused() {}", "");
    it.check().agrees().never_says("Compiling broken");
}

#[test]
fn a_dev_dependency_that_turns_on_a_feature_is_not_in_vain() {
    let it = Repository::of(
        "",
        "[dependencies]\ncommon.path = 'common'",
        "|_| common::f()",
    );
    it.write(
        "common/Cargo.toml",
        &package("common", "[features]\non = []"),
    );
    it.write("common/src/lib.rs", &library("cfg!(feature = \"on\")"))
        .write("switch/src/lib.rs", "");
    it.write(
        "switch/Cargo.toml",
        &package(
            "switch",
            "[dependencies]\ncommon = { path = '../common', features = ['on'] }",
        ),
    );
    it.edit(
        "Cargo.toml",
        "[dev-dependencies]",
        "[dev-dependencies]\nswitch.path = 'switch'",
    );
    it.commit().check().agrees();
}

#[test]
fn cargo_does_its_inheriting_and_an_ignored_lockfile_needs_no_caveat() {
    let manifest = "readme.workspace = true\n[workspace.package]\nreadme = 'READ.md'
        [dependencies]\nunicode-width = { version = '0.1', optional = true }";
    let docs = r#"#![doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]"#;
    let it = Repository::of(&format!("{docs} {}", library("1")), manifest, CALL);
    it.write("READ.md", "Text")
        .write(".gitignore", "Cargo.lock")
        .commit()
        .check()
        .agrees();
}

#[test]
fn it_is_no_member_of_todays_workspace_whose_target_folder_it_lies_in() {
    let it = Repository::of(&library("1"), "", CALL);
    let above = crate::repository::target().join("bakeoff-builds/Cargo.toml");
    it.commit().check().agrees();
    fs::write(&above, "[workspace]").unwrap();
    let ended = it.check();
    fs::remove_file(above).unwrap();
    ended.agrees();
}

#[test]
fn a_lockfile_that_the_configuration_has_moved_is_left_alone_and_files_go_to_the_target_dir() {
    let it = Repository::of(&library("1"), "", CALL);
    let (moved, target) = (
        it.path("../locks/Cargo.lock"),
        crate::repository::target().with_extension("nightly"),
    );
    let flags = "-Zbuild-dir-new-layout --profile dev --bench problems";
    let Some(mut cargo) = it.nightly(&format!(
        "bench {flags} --target-dir {} -- --against main --check-only",
        target.display()
    )) else {
        return eprintln!("skipped: there is no nightly toolchain");
    };
    it.write(
        "../locks/Cargo.lock",
        &fs::read_to_string(it.path("Cargo.lock")).unwrap(),
    );
    it.write(
        ".cargo/config.toml",
        &format!("resolver.lockfile-path = {moved:?}"),
    )
    .commit();
    it.edit(
        "Cargo.toml",
        "[dev-dependencies]",
        "[dev-dependencies]\nunicode-width = '0.2'",
    );
    let _ = fs::remove_dir_all(target.join("bakeoff"));
    it.run(
        cargo
            .env_remove("CARGO_TARGET_DIR")
            .env_remove("BAKEOFF_OUT"),
    )
    .exits(0);
    assert!(fs::read_to_string(moved).unwrap().contains(
        "name = \"it\"\nversion = \"0.1.0\"\ndependencies = [\n \"bakeoff\",\n \"unicode-width\""
    ));
    assert!(target.join("bakeoff/index.html").exists() && !it.path("target").exists());
}

#[test]
fn what_bakeoff_turns_on_in_a_dependency_is_on_in_a_twin_that_has_less_of_bakeoff() {
    // proptest brings the tables of Unicode, and the report's plotters brings num-traits its `std`.
    let it = Repository::of(
        "",
        "[dependencies]
        regex-syntax = { version = '0.8', default-features = false }
        num-traits = { version = '0.2', default-features = false }",
        r#"|_| (regex_syntax::parse(r"\p{Greek}").is_ok(), num_traits::Float::sqrt(4.0_f64))"#,
    );
    it.commit().check().agrees();
    let twins = || {
        let lockfile = target().join("bakeoff-builds/target/package/source/Cargo.lock");
        fs::read_to_string(lockfile).unwrap()
    };
    assert!(!twins().contains("proptest") && !twins().contains("quickcheck"));

    it.edit(
        "benches/problems.rs",
        ".sizes(",
        ".from_quickcheck(\"arbitrary\").sizes(",
    );
    it.check().agrees().never_says("error");
    assert!(!twins().contains("proptest") && twins().contains("quickcheck"));
}
