//! Dependencies from crates.io, at the commit's versions.

use crate::repository::{Repository, bench_of, package, with_bakeoff};

/// Since 0.1.13 of this crate, a control character has a width.
const WIDTH: &str = "|v| unicode_width::UnicodeWidthStr::width(&*String::from_utf8_lossy(v))";

#[test]
fn a_bump_in_the_lockfile_alone_is_caught() {
    let it = Repository::new("");
    let dependency = "[dependencies]\nunicode-width = '0.1'";
    it.write("Cargo.toml", &package("columns", dependency));
    it.write(
        "src/lib.rs",
        "pub fn width(v: &[u8]) -> usize { unicode_width::UnicodeWidthStr::width(&*String::from_utf8_lossy(v)) }",
    );
    it.run(&mut it.cargo("update unicode-width --precise 0.1.11"))
        .exits(0);
    it.commit();
    it.write(
        "Cargo.toml",
        &package("columns", &format!("{dependency}\n{}", with_bakeoff())),
    )
    .lock();
    it.write("benches/problems.rs", &bench_of("|v| columns::width(v)"));
    it.check()
        .exits(1)
        .says("input: [0]\nbefore: 0\nafter: 1")
        .never_says("not compared");
}

#[test]
fn a_rival_crate_that_only_the_bench_target_uses_is_the_commits_too() {
    let it = Repository::new("");
    it.write(
        "Cargo.toml",
        &package(
            "rivals",
            &format!("{}unicode-width = '=0.1.11'", with_bakeoff()),
        ),
    );
    it.write("benches/problems.rs", &bench_of(WIDTH)).lock();
    it.bench("--no-run", "").exits(0);
    it.commit().edit("Cargo.toml", "0.1.11", "0.1.14");
    it.check().exits(1).says("input: [0]\nbefore: 0\nafter: 1");
}

#[test]
fn a_version_that_is_too_old_for_bakeoff_is_moved_and_named() {
    let it = Repository::new("");
    let dependencies = "[dependencies]\nlibc = '0.2'\nunicode-width = '0.1'";
    it.write("Cargo.toml", &package("aged", dependencies))
        .write("src/lib.rs", "");
    it.run(&mut it.cargo("update libc --precise 0.2.100"))
        .exits(0);
    it.run(&mut it.cargo("update unicode-width --precise 0.1.11"))
        .exits(0);
    it.commit();
    it.write(
        "Cargo.toml",
        &package("aged", &format!("{dependencies}\n{}", with_bakeoff())),
    )
    .lock();
    it.write("benches/problems.rs", &bench_of(WIDTH));
    it.check()
        .exits(1)
        .says("The twin has `libc` 0.2.")
        .says(" for 0.2.100, because")
        .says("before: 0\nafter: 1");
}

#[test]
fn a_crate_is_compared_beside_its_own_published_release() {
    let it = Repository::new("");
    let release = "release = { package = 'unicode-width', version = '=0.1.11' }";
    it.write(
        "Cargo.toml",
        &package("unicode-width", &format!("{}{release}", with_bakeoff())),
    )
    .lock();
    it.write("src/lib.rs", "pub const ONE: u8 = 1;");
    it.write(
        "benches/problems.rs",
        &bench_of("|v| (v.len(), unicode_width::ONE, release::UNICODE_VERSION)"),
    )
    .commit();
    it.edit("src/lib.rs", "1", "2")
        .check()
        .exits(1)
        .says("after: (0, 2, ")
        .says("cargo bench --manifest-path");
}
