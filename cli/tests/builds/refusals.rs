//! What cannot be compared: each exits with 2, and says what to do.

use std::fs;

use crate::repository::{Repository, bench_of, package, with_bakeoff};

const LIBRARY: &str = "pub fn length(v: &[u8]) -> usize { v.len() }
pub fn tidy(v: Vec<u8>) -> Vec<u8> { v }";

fn committed(name: &str) -> Repository {
    let it = Repository::new("");
    it.write("Cargo.toml", &package(name, &with_bakeoff()))
        .lock()
        .write("src/lib.rs", LIBRARY);
    it.write(
        "benches/problems.rs",
        &bench_of(&format!("|v| {name}::length(v)")),
    )
    .commit();
    it
}

#[test]
fn a_revision_or_a_repository_that_is_not_there() {
    let it = committed("absent");
    for revision in ["mian", "--all", "^main", "main:src"] {
        it.bench("", &format!("--against={revision}"))
            .exits(2)
            .says("unknown revision")
            .says("git fetch");
    }
    it.git("update-ref refs/remotes/origin/trunk main");
    it.bench("", "--against trunk")
        .exits(2)
        .says("There is `origin/trunk`");

    it.write("later", "").commit();
    it.git("clone --depth=1 --no-local . ../shallow");
    fs::remove_dir_all(it.path(".git")).unwrap();
    it.check()
        .exits(2)
        .says("needs a git repository")
        .says("`git init`");
    fs::rename(it.path("../shallow/.git"), it.path(".git")).unwrap();
    it.bench("", "--against HEAD~1")
        .exits(2)
        .says("this clone is shallow")
        .says("fetch-depth");
    fs::remove_dir_all(it.path(".git")).unwrap();
    it.git("init");
    it.check().exits(2).says("has no commit to compare with");
}

#[test]
fn descriptions_that_do_not_compile_against_the_commit() {
    let it = committed("renamed");
    it.edit("src/lib.rs", "length", "size")
        .edit("benches/problems.rs", "length", "size");
    it.check().agrees();
    it.git("rm --cached benches/problems.rs");
    it.git("commit --message=undescribed");
    let ended = it.check().exits(2).says("do not compile against `main`");
    ended
        .says("cannot find function `size` in crate `renamed`")
        .says("--> benches/problems.rs:5");
}

#[test]
fn a_commit_whose_code_does_not_compile_or_is_not_there() {
    let it = Repository::new("");
    it.write("README", "").commit().git("tag empty");
    it.write("Cargo.toml", &package("broken", &with_bakeoff()))
        .lock()
        .write("src/lib.rs", "fn (");
    it.write("benches/problems.rs", &bench_of("|v| broken::length(v)"))
        .commit();
    it.write("src/lib.rs", LIBRARY);
    it.check()
        .exits(2)
        .says("the code at `main` does not build")
        .says("--> src/lib.rs:1");
    it.bench("", "--against empty")
        .exits(2)
        .says("has neither the package `broken`");
}

#[test]
fn a_helper_of_the_shapes_that_has_changed() {
    let it = committed("helped");
    it.edit(
        "benches/problems.rs",
        "d.vec(n, |d| d.any::<u8>())",
        "helped::tidy(d.vec(n, |d| d.any::<u8>()))",
    );
    it.edit(
        "src/lib.rs",
        "{ v }",
        "{ v.into_iter().filter(|&it| it != 9).collect() }",
    );
    let ended = it
        .check()
        .exits(2)
        .says("draw different inputs")
        .says("drew [9]");
    assert_eq!(ended.never_says("wrong-answer").summary()["passed"], false);
}

#[test]
fn a_patch_from_outside_that_leads_to_todays_code() {
    let it = Repository::of(
        "",
        "[dependencies]\nstrsim = '0.9'",
        "|v| strsim::length(v)",
    );
    let patch = format!("patch.crates-io.strsim.path = {:?}", it.path("patched"));
    it.write("../.cargo/config.toml", &patch)
        .write("patched/src/lib.rs", LIBRARY);
    it.write(
        "patched/Cargo.toml",
        &package("strsim", "").replace("0.1.0", "0.9.9"),
    )
    .commit();
    it.check().exits(0);
    it.edit("patched/src/lib.rs", "v.len()", "v.len() + 1");
    it.check().exits(2).says("Cargo gives the twin today's");
}

#[test]
fn an_executable_that_cargo_would_not_make() {
    let it = committed("by_hand");
    // A runner that starts a copy.
    it.write(
        "../runner",
        &format!(
            "cp \"$1\" {0:?} && shift && {0:?} \"$@\"",
            it.path("../copy")
        ),
    );
    it.write(
        ".cargo/config.toml",
        &format!(
            "target.'cfg(all())'.runner = ['sh', {:?}]",
            it.path("../runner")
        ),
    );
    it.check().exits(2).says("cannot tell how");
}
