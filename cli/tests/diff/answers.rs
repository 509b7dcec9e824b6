//! What counts as a changed answer, and how one is shown.

use serde_json::json;

use crate::{all, changed, diff, library, status};

const STACK: &str = r#"
    #[derive(Default, Debug)]
    pub struct Stack { items: Vec<u32> }
    impl Stack {
        pub fn push(&mut self, item: u32) {
            self.items.push(item);
        }
        pub fn top(&self) -> Option<u32> { self.items.last().copied() }
        pub fn iter(&self) -> impl DoubleEndedIterator<Item = u32> + '_ { self.items.iter().copied() }
    }
    fn width(text: &str) -> usize {
        text.chars().count()
    }
    pub fn fits(text: &str) -> bool { width(text) < 2 }
    pub fn padding(text: &str) -> usize { 80_usize.saturating_sub(width(text)) }
    pub fn kind(word: &str) -> u8 {
        match word {
            "reinterpret" => 1,
            "transmute" => 2,
            _ => 0,
        }
    }
    pub fn fill(buffer: &mut [u8]) {
        buffer.fill(1);
    }
"#;

#[test]
fn each_cause_is_one_finding_with_a_test_and_an_allowed_one_hides_no_other() {
    let it = library(STACK);
    it.edit(
        "src/lib.rs",
        "self.items.push(item);",
        "if self.items.last() != Some(&item) || item != 7 { self.items.push(item) }",
    )
    .edit("src/lib.rs", "text.chars().count()", "text.len()")
    .edit("src/lib.rs", "=> 1,", "=> 3,")
    .edit("src/lib.rs", "=> 2,", "=> 4,")
    .edit("src/lib.rs", "buffer.fill(1)", "buffer.fill(2)");
    let ended = it
        .bakeoff("diff --check-only --budget 3")
        .exits(1)
        .says("5 answers changed. 8 of 8 public items were compared");
    let items = changed(&ended);
    assert!(
        ["fits", "padding"]
            .iter()
            .any(|it| items == ["Stack::push", "fill", it, "kind", "kind"]
                || items == ["Stack::push", "fill", "kind", "kind", it]),
        "{}",
        ended.text
    );
    let ended = ended
        .says("it::kind(\"transmute\")\n        before: 2\n        after:  4")
        .says("    stack.push(7);\n    stack.push(7);\n");
    assert_eq!(it.git("status --porcelain"), " M src/lib.rs\n");
    assert!(
        ended
            .file("index.html")
            .contains("<code>bakeoff-allow.txt</code>, or")
    );

    let summary = ended.summary();
    for (number, change) in all(&summary, "changes").enumerate() {
        it.write(
            &format!("tests/t{number}.rs"),
            &ended.file(change["test"].as_str().unwrap()),
        );
    }
    let failed = it
        .run(&mut it.cargo("test --tests --no-fail-fast"))
        .exits(101);
    assert_eq!(failed.text.matches("test result: FAILED").count(), 5);

    it.write("bakeoff-allow.txt", "kind\r\nfits\r\n");
    let ended = diff(&it, "--allow fill --only kind --only fill --only push").exits(1);
    let summary = ended.summary();
    assert_eq!(
        Vec::from_iter(
            all(&summary, "changes")
                .filter(|it| it["allowed"] == false)
                .map(|it| &it["item"])
        ),
        ["Stack::push"]
    );

    it.git("checkout src");
    it.run(&mut it.cargo("test --tests")).exits(0);
}

#[test]
fn what_a_caller_may_not_rely_on_is_no_change() {
    let it = library(
        r#"use std::collections::HashMap;
        #[derive(Debug, Default, Clone)]
        pub struct Tally { counts: HashMap<String, u32> }
        #[derive(Debug)]
        pub struct Error;
        impl std::fmt::Display for Error {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { f.write_str("too short") }
        }
        impl std::error::Error for Error {}
        impl Tally {
            pub fn add(&mut self, word: &str) { *self.counts.entry(word.into()).or_default() += 1 }
            pub fn words(&self) -> Vec<String> { self.counts.keys().cloned().collect() }
            pub fn capacity(&self) -> usize { self.counts.capacity() }
            pub fn address(&self) -> usize { self as *const Self as usize }
        }
        mod hidden { #[derive(Debug)] pub struct Token { pub(crate) counts: u8 } }
        pub fn token() -> hidden::Token { hidden::Token { counts: 1 } }
        pub fn wrapped(x: u8) -> u8 { x }
        pub fn now() -> u128 { std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos() }
        pub fn third(text: &str) -> Result<u8, Error> { text.bytes().nth(2).ok_or(Error) }
        pub fn first(bytes: &[u8]) -> u8 { bytes[0] }
        pub fn zeros(len: usize) -> usize { std::hint::black_box(vec![1_u8; len]).len() }"#,
    );
    it.edit("src/lib.rs", "counts", "seen")
        .edit("src/lib.rs", "too short", "not long enough");
    it.edit("src/lib.rs", "bytes[0]", "*bytes.first().unwrap()")
        .edit(
            "src/lib.rs",
            "*self.seen.entry",
            "self.seen.reserve(99); *self.seen.entry",
        );
    it.edit("src/lib.rs", "-> u8 { x }", "-> Option<u8> { Some(x) }");
    let ended = diff(&it, "")
        .exits(0)
        .says("No answer changed")
        .says("Minor differences");
    assert_eq!(
        status(&ended, "now"),
        "skipped: its answer varies between runs of one build"
    );
    assert_eq!(
        ["Tally::add", "first", "zeros"].map(|it| status(&ended, it)),
        ["same"; 3]
    );
}

#[test]
fn the_changes_of_the_api_and_the_lines_that_never_ran_are_named() {
    let it = library(
        "pub fn gone() {}\npub fn wider(x: u8) -> u8 { x }\npub unsafe fn raw() {}\npub fn same(x: u8) -> u8 {\n    x\n}\n",
    );
    it.edit("src/lib.rs", "gone", "come").edit(
        "src/lib.rs",
        "(x: u8) -> u8 { x }",
        "(x: &str) -> u8 { x.len() as u8 }",
    );
    it.edit(
        "src/lib.rs",
        "    x\n",
        "    if std::env::args().count() == 99 {\n        return 0;\n    }\n    x\n",
    );
    let ended = diff(&it, "--fail-unreached")
        .exits(1)
        .says("No answer changed");
    let expected = [
        "removed",
        "added",
        "skipped: its signature has changed",
        "skipped: it is `unsafe`",
        "same",
    ];
    assert_eq!(
        ["gone", "come", "wider", "raw", "same"].map(|it| status(&ended, it)),
        expected
    );
    assert!(
        ended.summary()["coverage"]["unreached"]
            .as_array()
            .unwrap()
            .contains(&json!({ "file": "src/lib.rs", "line": 6, "package": "it" })),
        "{}",
        ended.summary()
    );
}

#[test]
fn a_call_that_has_become_quadratic_is_a_regression_and_a_changed_answer_does_not_stop_the_timing()
{
    let it = library(
        "pub fn distinct(all: &[u32]) -> usize {\n all.iter().collect::<std::collections::HashSet<_>>().len()\n}\npub fn one() -> u8 {\n 1\n}",
    );
    it.edit("src/lib.rs", "all.iter().collect::<std::collections::HashSet<_>>().len()", "(0..all.len()).filter(|&i| all[..i].iter().filter(|&&it| std::hint::black_box(it) == all[i]).count() == 0).count()");
    it.edit("src/lib.rs", " 1\n", " 2\n");
    let ended = it
        .bakeoff("diff --budget 1")
        .exits(1)
        .says("1 answer changed")
        .says("distinct, on a large input is ")
        .says(" more like these */]");
    let summary = ended.summary();
    let regressed = Vec::from_iter(all(&summary, "times").filter(|it| it["regressed"] == true));
    assert!(regressed.iter().all(|it| it["source"] == "generated"
        && it["speed"] == "slower"
        && it["code"].to_string().contains("it::distinct(")));
    assert!(
        regressed[0]["grew"][0]["function"]
            .as_str()
            .unwrap()
            .contains("distinct"),
        "{}",
        ended.text
    );
    it.bakeoff("diff --budget 1 --allow distinct --allow one")
        .exits(0);
}

#[test]
fn what_is_written_through_a_borrowed_buffer_is_an_answer() {
    let it = library(
        r#"pub struct Quoting<'a, W>(&'a mut W);
        pub fn quoting<W: std::fmt::Write>(to: &mut W) -> Quoting<'_, W> { Quoting(to) }
        impl<W: std::fmt::Write> Quoting<'_, W> {
            pub fn line(&mut self, text: &str) { let _ = writeln!(self.0, "> {text}"); }
        }
        pub struct Stamp<'a>(&'a mut [u8]);
        pub fn stamp(bytes: &mut [u8]) -> Stamp<'_> { Stamp(bytes) }
        impl Drop for Stamp<'_> {
            fn drop(&mut self) { self.0.fill(1) }
        }"#,
    );
    it.edit("src/lib.rs", "> {text}", ">{text}")
        .edit("src/lib.rs", "fill(1)", "fill(2)");
    let ended = diff(&it, "")
        .exits(1)
        .says("after:  \">\\n\"")
        .says("after:  [2]");
    assert_eq!(changed(&ended), ["Quoting::line", "stamp"]);
    assert!(all(&ended.summary(), "changes").all(|it| it["test"].is_string()));
}

#[test]
fn a_type_that_comes_from_an_impl_for_any_type_is_made() {
    let it = library(
        "pub trait Point: Copy { fn x(self) -> i32; }
        impl Point for [i32; 2] { fn x(self) -> i32 { self[0] } }
        pub trait Object { type Corner: Point; }
        impl<P: Point> Object for P { type Corner = P; }
        pub fn left<T: Object>(_: T, corner: T::Corner) -> i32 { corner.x().min(7) }",
    );
    it.edit("src/lib.rs", "min(7)", "min(8)");
    assert_eq!(changed(&diff(&it, "").exits(1)), ["left"]);
}

#[test]
fn a_text_that_only_a_new_test_has_is_tried_among_thousands_of_others() {
    let sum = |text: &str| {
        (text.bytes()).fold(7_u64, |sum, it| {
            sum.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ u64::from(it)
        })
    };
    let it = library(&format!(
        "pub fn rank(text: &str) -> u8 {{
            let sum = text.bytes().fold(7_u64, |sum, it| sum.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ u64::from(it));
            let is_special = sum == {};
            u8::from(is_special)
        }}",
        sum("the one that was reported")
    ));
    let words = Vec::from_iter((0..50_000).map(|it| format!("\"w{it}\"")));
    it.write(
        "tests/old.rs",
        &format!("const ALL: &[&str] = &[{}];", words.join(",")),
    )
    .commit();
    it.write(
        "tests/new.rs",
        "const NEW: &str = \"the one that was reported\";",
    )
    .edit(
        "src/lib.rs",
        "u8::from(is_special)",
        "2 * u8::from(is_special)",
    );
    diff(&it, "")
        .exits(1)
        .says("it::rank(\"the one that was reported\")");
}

#[test]
fn a_type_that_only_an_alias_names_is_used() {
    let it = library(
        "mod kinds {
            pub trait Kind { const STEP: u8; }
            pub struct Fine;
            impl Kind for Fine { const STEP: u8 = 2; }
        }
        pub struct Counter<T, K: kinds::Kind>(T, u8, std::marker::PhantomData<K>);
        pub type Usual = kinds::Fine;
        pub type Count<T> = Counter<T, Usual>;
        impl<T, K: kinds::Kind> Counter<T, K> {
            pub fn new(label: T) -> Self { Self(label, 0, std::marker::PhantomData) }
            pub fn step(&mut self) -> u8 { self.1 = (self.1 + K::STEP).min(4); self.1 }
        }",
    );
    it.edit("src/lib.rs", "min(4)", "min(3)");
    let ended = diff(&it, "")
        .exits(1)
        .says("it::Counter::<i32, it::Usual>::new(");
    assert_eq!(changed(&ended), ["Counter::step"]);
}

#[test]
fn a_method_that_only_one_side_overrides_is_compared() {
    let it = library(
        "const MOST: usize = 5;
        pub struct Count<const END: usize = MOST>(usize);
        pub fn count() -> Count { Count(0) }
        impl<const END: usize> Iterator for Count<END> {
            type Item = usize;
            fn next(&mut self) -> Option<usize> { (self.0 < END).then(|| { self.0 += 1; self.0 }) }
        }",
    );
    it.edit(
        "src/lib.rs",
        "type Item = usize;",
        "type Item = usize;\n fn last(self) -> Option<usize> { Some(END) }",
    );
    assert_eq!(
        changed(&diff(&it, "").exits(1)),
        ["<Count<END> as Iterator>::last"]
    );
}

#[test]
fn a_harmless_change_beside_a_wrong_one_makes_no_second_finding() {
    let it = library(
        "pub fn is_open(is_weekend: bool, day: u8, hour: u8) -> bool {
            let is_day = if is_weekend {
                day > 4
            } else {
                day < 5
            };
            is_day && hour < 17
        }",
    );
    it.edit("src/lib.rs", "day > 4", "day >= 5")
        .edit("src/lib.rs", "day < 5", "day <= 4")
        .edit("src/lib.rs", "hour < 17", "hour <= 17");
    let ended = diff(&it, "").exits(1).says("Tests that show the changes: ");
    assert_eq!(changed(&ended), ["is_open"]);
}
