//! A twin has its source's contenders, wherever those are written, and today's inputs.

use crate::repository::{Repository, bench_of, package};

const PROBLEM: &str = "use bakeoff::Problem;
    pub fn p() -> Problem<u32, u32> {
        Problem::new(\"p\").shape(\"small\", |d, _| d.int(0..1_000)).sizes([1]).reference(\"f\", |&x| f(x))
    }";

const BENCH: &str = "#[path = \"../tests/problems.rs\"] mod problems; bakeoff::main!(problems::p);";

/// As the README has it.
fn described_in_tests(function: &str) -> Repository {
    let it = Repository::of("", "", "");
    it.write(
        "tests/problems.rs",
        &format!("{PROBLEM} {function} bakeoff::tests!(p);"),
    );
    it.write("benches/problems.rs", BENCH);
    it
}

#[test]
fn a_function_that_is_written_in_the_description_or_in_a_file_that_it_includes() {
    let it = described_in_tests("fn f(x: u32) -> u32 { x.min(include!(\"most.in\")) }");
    // Cargo trims the lockfile, which would count as a change.
    it.write("tests/most.in", "900")
        .bench("--no-run", "")
        .exits(0);
    let alike = "Nothing has changed since `main`";
    it.commit().check().agrees().says(alike);
    it.write("tests/most.in", "899")
        .check()
        .changed("900", "899")
        .never_says(alike);
    it.write("tests/most.in", "900")
        .edit("tests/problems.rs", "x.min", "x.max");
    it.check().changed("0", "900");
    it.edit("tests/problems.rs", "x.max", "x.min")
        .edit("tests/problems.rs", "f(x))", "f(x) + 1)");
    it.check().changed("0", "1");
}

#[test]
fn a_description_that_has_moved_is_named_as_not_compared() {
    let it = described_in_tests("fn f(x: u32) -> u32 { x }");
    it.commit().git("mv tests/problems.rs tests/all.rs");
    it.edit("benches/problems.rs", "tests/problems.rs", "tests/all.rs")
        .edit("tests/all.rs", "{ x }", "{ 0 }");
    it.check().changed("1", "0");
    it.edit("benches/problems.rs", "mod problems", "mod all")
        .edit("benches/problems.rs", "problems::p", "all::p");
    it.check()
        .says("the problem `p` is described in another file");
}

#[test]
fn a_problem_in_the_library_that_gains_the_shape_on_which_an_answer_changed() {
    let it = Repository::of(&format!("{PROBLEM} fn f(x: u32) -> u32 {{ x }}"), "", "");
    it.edit("Cargo.toml", "[dev-dependencies]", "[dependencies]");
    it.write("benches/problems.rs", "bakeoff::main!(it::p);")
        .commit();
    it.edit(
        "src/lib.rs",
        "{ x }",
        "{ x.min(5_000) } fn large(d: &mut Draw, _: usize) -> u32 { d.int(1_000..9_000) }",
    );
    it.edit("src/lib.rs", "bakeoff::Problem", "bakeoff::{Draw, Problem}");
    it.edit("src/lib.rs", ".sizes", ".shape(\"large\", large).sizes")
        .check()
        .changed("5001", "5000");
}

#[test]
fn a_meant_change_is_allowed_and_hides_no_other() {
    let it = described_in_tests("fn f(x: u32) -> u32 { x }");
    it.commit().edit(
        "tests/problems.rs",
        "{ x }",
        "{ if x < 10 { x + 1 } else { x } }",
    );
    it.edit(
        "tests/problems.rs",
        ".sizes",
        ".allow(\"meant\", |&x, old, new| x < 10 && *new == old + 1).sizes",
    );
    it.check()
        .agrees()
        .says("As meant allows, p/f gives 1 for 0, where it gave 0.");
    it.edit(
        "tests/problems.rs",
        "else { x }",
        "else if x > 900 { 0 } else { x }",
    )
    .check()
    .changed("901", "0");
}

#[test]
fn an_assertion_that_is_deleted_and_an_input_that_is_now_declined() {
    let it = described_in_tests("fn f(x: u32) -> u32 { assert!(x != 7); x }");
    it.commit()
        .edit("tests/problems.rs", "assert!(x != 7);", "");
    it.check()
        .exits(1)
        .says("changed\ninput: 7\nbefore: panicked at");
    let library = "pub fn takes(v: &[u8]) -> bool { true }";
    let accepting = bench_of("|c| c.call(|v| v.len()).accepts(|v| it::takes(v))")
        .replace("reference", "reference_with");
    it.write("src/lib.rs", library)
        .write("benches/problems.rs", &accepting)
        .commit();
    it.edit("src/lib.rs", "true", "v.len() % 8 != 3")
        .check()
        .changed("3", "(it declines the input)");
}

#[test]
fn a_crate_of_edition_2015() {
    let it = described_in_tests("fn f(x: u32) -> u32 { it::f(x) }");
    it.write("src/lib.rs", "pub fn f(x: u32) -> u32 { x }")
        .edit("Cargo.toml", "edition = '2021'", "");
    it.commit().check().agrees();
    it.run(&mut it.cargo("check --tests")).exits(0);
}

#[test]
fn a_package_that_has_been_renamed() {
    let it = Repository::new("");
    it.write("Cargo.toml", &package("former", ""))
        .write("src/lib.rs", "pub const A: u8 = 1;")
        .commit();
    it.write(
        "Cargo.toml",
        &package("it", &crate::repository::with_bakeoff()),
    )
    .lock();
    it.write("benches/problems.rs", &bench_of("|_| it::A"))
        .edit("src/lib.rs", "1", "2");
    it.bench("-p it", "--against main --check-only")
        .changed("1", "2");
}
