//! `cargo bakeoff bench`: one file, and one light dependency.

use crate::repository::{Repository, package, with_bakeoff};

const PROBLEMS: &str = r#"use bakeoff::Problem;
    fn sum() -> Problem<Vec<u8>, u32> {
        Problem::new("sum")
            .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
            .sizes([64])
            .reference("plain", |v| v.iter().map(|&it| u32::from(it)).sum())
            .contender("copying", |v| v.clone().into_iter().map(u32::from).sum())
    }
    bakeoff::tests!(sum, again = sum);
    #[test]
    fn another_test() { panic!("it is not run") }"#;

pub fn manifest(name: &str) -> String {
    let all = with_bakeoff();
    let (_, dependency) = all.split_once("harness = false").unwrap();
    package(
        name,
        &dependency.replace(" }", ", default-features = false }"),
    )
}

fn first_use() -> Repository {
    let it = Repository::new("");
    it.write("Cargo.toml", &manifest("it"))
        .write("src/lib.rs", "");
    it.write("tests/problems.rs", PROBLEMS).lock();
    it
}

#[test]
fn it_checks_measures_and_keeps_a_baseline_and_leaves_the_tests_as_they_are() {
    let it = first_use();
    let ended = it
        .command("--quick --save-baseline main")
        .exits(0)
        .says("Both agree");
    let summary = ended.never_says("bakeoff-report").summary();
    let heaps = (summary["problems"][0]["points"][0]["rows"]
        .as_array()
        .unwrap()
        .iter())
    .map(|it| it["heap_bytes"].as_u64());
    assert_eq!(heaps.max(), Some(Some(64)));
    it.command("--quick --baseline main --fail-above 500 --no-instructions")
        .exits(0)
        .never_says("cannot be taken");
    it.command("--list")
        .exits(0)
        .says("sum/bytes/copying")
        .never_says("Compiling");
    it.command("copying --profile 0.1")
        .exits(0)
        .says("copying on sum/bytes");
    it.run(&mut it.cargo("test --test problems"))
        .exits(101)
        .says("2 passed; 1 failed");

    it.edit(
        "tests/problems.rs",
        "v.clone().into_iter()",
        "v.clone().into_iter().take(3)",
    );
    it.command("--check-only")
        .exits(1)
        .says("input: [0, 0, 0, 1]")
        .says("cargo bakeoff bench --cargo-profile dev sum/ --check-only");
}

#[test]
fn it_compares_with_another_build() {
    let it = first_use();
    it.commit()
        .command("--against main --quick --fail-above 500 --no-instructions")
        .agrees();
    let first = "fn first() -> Problem<u8, u8> { Problem::new(\"first\").input(\"i\", 1, || 1).reference(\"r\", |_| 1) } bakeoff::tests!(first); fn sum";
    it.edit("tests/problems.rs", "fn sum", first).edit(
        "tests/problems.rs",
        ".sum())",
        ".sum::<u32>().min(9))",
    );
    it.command("--against main --check-only").changed("10", "9");
}

#[test]
fn a_target_with_an_allocator_of_its_own_is_measured_without_ours() {
    let it = first_use();
    it.write(
        "src/lib.rs",
        "#[global_allocator] static OWN: std::alloc::System = std::alloc::System;",
    );
    it.edit(
        "tests/problems.rs",
        "use bakeoff",
        "use it as _; use bakeoff",
    );
    it.command("--check-only")
        .exits(0)
        .says("its heap is not measured");
}

#[test]
fn what_is_missing_or_has_to_be_chosen_is_named() {
    let it = Repository::new("");
    it.write(
        "Cargo.toml",
        "[workspace]\nmembers = ['a', 'b']\nresolver = '2'",
    )
    .lock();
    for name in ["a", "b"] {
        it.write(&format!("{name}/Cargo.toml"), &manifest(name))
            .write(&format!("{name}/src/lib.rs"), "");
    }
    it.command("")
        .exits(2)
        .says("there is no tests/problems.rs");
    it.write("a/tests/problems.rs", PROBLEMS).write(
        "b/tests/problems.rs",
        &format!("mod inner {{ {PROBLEMS} }}"),
    );
    it.command("").exits(2).says("Choose one with -p: a, b");
    it.command("-p a --check-only").exits(0);
    it.command("--manifest-path b/Cargo.toml")
        .exits(2)
        .says("outside its modules");
    it.write("b/tests/problems.rs", "fn (")
        .command("-p b")
        .exits(2)
        .says("--> b/tests/problems.rs:1");
}

#[test]
fn only_the_dependencies_that_were_built_are_named() {
    let it = first_use();
    let optional = "[dependencies]\nitoa = { version = '1', optional = true }\n";
    it.write("Cargo.toml", &(manifest("it") + optional));
    for (flags, is_named) in [("", false), ("--features itoa", true)] {
        let summary = it
            .command(&format!("--check-only {flags}"))
            .exits(0)
            .summary();
        let named = &summary["problems"][0]["run"]["dependencies"];
        assert_eq!(named["itoa"].is_string(), is_named, "{named}");
    }
}
