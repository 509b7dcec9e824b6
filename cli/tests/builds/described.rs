//! `diff` and `bisect` on described problems.

use std::fs;

use crate::command::manifest;
use crate::repository::{Ended, Repository};

/// Generated calls cannot see `total`.
const LIBRARY: &str = "pub fn one() -> u8 { 1 }
    #[doc(hidden)]
    pub fn total(v: &[u8]) -> u32 {
        let once = || v.iter().map(|&it| u32::from(it)).filter(|&it| it != 999).sum::<u32>();
        (0..1).map(|_| std::hint::black_box(once())).max().unwrap() + u32::from(cfg!(feature = \"up\"))
    }";

const PROBLEMS: &str = r#"fn sum() -> bakeoff::Problem<Vec<u8>, u32> {
        bakeoff::Problem::new("sum")
            .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
            .sizes([64])
            .check_up_to(64)
            .reference("plain", |v| v.iter().map(|&it| u32::from(it)).sum())
            .contender("total", |v| it::total(v))
    }
    bakeoff::tests!(sum);"#;

const LEFT_OUT: &str = "Not timed: tests/problems.rs";

/// Its one commit is tagged `good`, and has no problems yet.
fn project() -> Repository {
    let it = Repository::new("");
    it.write("Cargo.toml", &(manifest("it") + "[features]\nup = []"));
    it.write("src/lib.rs", LIBRARY).lock().commit();
    it.git("tag good");
    it
}

fn run(it: &Repository, words: &str) -> Ended {
    it.bakeoff(&format!("{words} --cargo-profile dev --budget 1"))
}

/// Makes an edit among other commits, and gives its hash.
fn commit_among_others(it: &Repository, old: &str, new: &str) -> String {
    let note = |name: &str| _ = it.write(name, new).commit();
    note("first");
    it.edit("src/lib.rs", old, new).commit();
    let culprit = it.git("rev-parse HEAD");
    ["second", "third"].into_iter().for_each(note);
    culprit.trim().to_owned()
}

#[test]
fn any_two_builds_are_compared_whatever_the_work_tree_answers() {
    let it = project();
    it.write("tests/problems.rs", PROBLEMS).commit();
    it.edit("src/lib.rs", "999", "7");
    run(&it, "diff good main --check-only")
        .exits(0)
        .says("The described problems were compared too.");
    run(&it, "diff --check-only")
        .exits(1)
        .says("input: [7]")
        .says("saved");
    fs::remove_dir_all(it.root().with_file_name("regressions")).unwrap();

    it.commit().edit("src/lib.rs", "!= 7", "!= 999");
    let ended = run(&it, "diff good main --check-only")
        .exits(1)
        .says("input: [7]");
    let commit = it.git("rev-parse main");
    assert_eq!(
        ended.summary()["problems"][0]["run"]["commit"],
        commit.trim()
    );
    ended
        .says(&format!("--at {commit:.12}"))
        .never_says("No answer changed");

    let mut command = it.bakeoff_command("diff --check-only --cargo-profile dev --budget 1 .");
    it.run(command.arg(". --features up").current_dir(it.path("src")))
        .exits(1)
        .says("input: []");
    assert!(!it.root().with_file_name("regressions").exists());
}

#[test]
fn problems_that_cannot_be_run_on_two_commits_are_listed() {
    let it = project();
    it.write("tests/problems.rs", PROBLEMS).commit();
    it.edit("src/lib.rs", "fn total", "fn renamed");
    it.edit("tests/problems.rs", "it::total", "it::renamed");
    run(&it, "diff good good --check-only")
        .exits(0)
        .says("do not compile against `good`")
        .says(LEFT_OUT);
    run(&it, "diff good --check-only").exits(2);
    fs::remove_file(it.path("tests/problems.rs")).unwrap();
    run(&it, "diff good main --check-only")
        .exits(0)
        .says(LEFT_OUT);
}

#[test]
fn bisect_finds_an_answer_by_a_problem_that_was_described_later() {
    let it = project();
    let culprit = commit_among_others(&it, "999", "7");
    it.write("tests/problems.rs", PROBLEMS);
    // Cargo takes what this package does not need out of our lockfile.
    it.run(&mut it.cargo("tree --offline")).exits(0);
    let status = it.git("status --porcelain");
    let ended = run(&it, "bisect good --check-only").exits(1);
    assert_eq!(ended.summary()["bisect"]["commit"], culprit);
    assert_eq!(it.git("status --porcelain"), status);
    assert!(!it.root().with_file_name("regressions").exists());

    let ended = run(&it, &format!("bisect {culprit} --check-only"))
        .exits(1)
        .says("`sum` fails at");
    assert!(ended.summary()["bisect"]["commit"].is_null());
}

#[test]
fn bisect_finds_the_slowdown_of_a_problem() {
    let it = project();
    it.write("tests/problems.rs", PROBLEMS).commit();
    let culprit = commit_among_others(&it, "0..1", "0..20");
    let ended = run(&it, "bisect good --only sum/ --fail-above 200").exits(1);
    assert_eq!(
        ended.summary()["bisect"]["commit"],
        culprit,
        "{}",
        ended.text
    );
}
