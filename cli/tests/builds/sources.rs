//! Builds that are no revision, or no plain one.

use crate::repository::{Repository, bench_of, package, with_bakeoff};

const SETTINGS: &str = "pub fn f() -> (bool, bool, bool) { (cfg!(feature = \"simd\"), cfg!(debug_assertions), option_env!(\"FAST\").is_some()) }";

#[test]
fn the_same_source_with_other_features_settings_or_variables() {
    let it = Repository::of(SETTINGS, "[features]\nsimd = []", "|_| it::f()");
    it.commit().against(".").agrees();
    let today = "(false, true, false)";
    let ended = it
        .against(". --features simd")
        .changed("(true, true, false)", today);
    ended.says("--features simd'");
    it.against("main FAST=1")
        .changed("(false, true, true)", today)
        .never_says("Nothing has changed");
    it.against(". --config profile.dev.package.it.debug-assertions=false")
        .changed("(false, false, false)", today);
    it.against(". simd").exits(2).says("`simd` is no flag");
}

#[test]
fn an_alias_is_followed_to_its_flags() {
    let it = Repository::of(SETTINGS, "[features]\nsimd = []", "|_| it::f()");
    it.write(
        ".cargo/config.toml",
        "alias.fast = 'bench --profile dev -F simd'",
    )
    .commit();
    it.run(&mut it.cargo("fast --bench problems -- --against main --check-only"))
        .agrees();
}

#[test]
fn another_folder_that_is_no_repository() {
    let it = Repository::of("pub const A: u8 = 1;", "", "|_| it::A");
    it.write("../a fork/Cargo.toml", &package("it", ""))
        .write("../a fork/src/lib.rs", "pub const A: u8 = 2;");
    let summary = it.against("../a fork").changed("2", "1").summary();
    assert!(summary["against"]["commit"].is_null() && !it.path("../a fork/Cargo.lock").exists());
    it.against("../nowhere").exits(2).says("there is no folder");
}

#[test]
fn a_published_version_of_the_package_or_of_a_dependency() {
    let it = Repository::of(
        "",
        "[dependencies]\nunicode-width = '=0.1.14'",
        "|_| unicode_width::UnicodeWidthStr::width(\"\\0\")",
    );
    it.against("unicode-width@0.1.11").changed("0", "1");
    it.against("unicode-width@0.1.99")
        .exits(2)
        .says("cannot be had");

    it.write("Cargo.toml", &package("unicode-width", &with_bakeoff()));
    it.write(
        "src/lib.rs",
        "pub const UNICODE_VERSION: (u8, u8, u8) = (1, 2, 3);",
    );
    it.write(
        "benches/problems.rs",
        &bench_of("|_| unicode_width::UNICODE_VERSION"),
    );
    it.against("unicode-width@0.1.11")
        .changed("(15, 1, 0)", "(1, 2, 3)");
    it.against("unicode-width@latest")
        .exits(1)
        .says("after: (1, 2, 3)");
}
