//! `bisect`.

use crate::library;

#[test]
fn the_first_commit_with_a_change_is_found_past_a_merge_and_one_that_does_not_build() {
    let it = library("pub fn limit(x: u32) -> u32 {\n x.min(100)\n}\n");
    let note = |number: u32| _ = it.write(&format!("notes/{number}"), "").commit();
    it.git("tag good");
    it.git("checkout -b side");
    note(1);
    it.write("build.rs", "not Rust").commit();
    (10..16).for_each(note);
    it.git("rm build.rs");
    note(6);

    it.edit("src/lib.rs", "100", "99").commit();
    let culprit = it.git("rev-parse HEAD");
    note(2);
    it.git("checkout main");
    note(3);
    it.git("merge side --message=merge");
    note(7);
    it.write("untracked", "");
    let (head, log) = (it.git("rev-parse HEAD"), it.git("reflog"));
    let ended = it
        .bakeoff("bisect good --check-only --budget 1")
        .exits(1)
        .says(&format!("The first commit with a change is {culprit:.12}"));
    let bisect = &ended.summary()["bisect"];
    assert_eq!(bisect["commit"], culprit.trim());
    assert!(
        !bisect["skipped"].as_array().unwrap().is_empty(),
        "{}",
        ended.text
    );
    assert_eq!(
        [
            it.git("rev-parse HEAD"),
            it.git("reflog"),
            it.git("status --porcelain")
        ],
        [head, log, "?? untracked\n".into()]
    );
    assert!(
        it.bakeoff("bisect side --check-only --budget 1")
            .exits(0)
            .summary()["bisect"]["commit"]
            .is_null()
    );
    it.bakeoff("bisect main good")
        .exits(2)
        .says("Name the earlier one first");
}
