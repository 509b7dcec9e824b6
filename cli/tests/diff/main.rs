//! `cargo bakeoff diff` and `bisect`, on small libraries in repositories of their own.
#![cfg(target_os = "linux")]

mod answers;
mod history;
mod projects;
#[allow(dead_code, reason = "the tests of builds use the rest")]
#[path = "../builds/repository.rs"]
mod repository;
mod sandbox;

use repository::{Ended, Repository, package};
use serde_json::Value;

/// A repository whose one commit has this library.
fn library(source: &str) -> Repository {
    let it = Repository::new("");
    it.write("Cargo.toml", &package("it", ""))
        .write("src/lib.rs", source)
        .commit();
    it
}

fn diff(it: &Repository, flags: &str) -> Ended {
    it.bakeoff(&format!("diff --check-only --budget 1 {flags}"))
}

fn all<'a>(summary: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    summary["diff"][key].as_array().unwrap().iter()
}

/// The items of the changes that are not minor, in order.
fn changed(ended: &Ended) -> Vec<String> {
    let summary = ended.summary();
    let major = all(&summary, "changes").filter(|it| it["minor"] == false);
    let mut items = Vec::from_iter(major.map(|it| it["item"].as_str().unwrap().to_owned()));
    items.sort();
    items
}

/// An item's status, and after it any reason.
fn status(ended: &Ended, path: &str) -> String {
    let summary = ended.summary();
    let item = all(&summary, "items")
        .find(|it| it["path"] == path)
        .unwrap_or_else(|| panic!("no {path} in {summary}"));
    Vec::from_iter(
        [&item["status"], &item["reason"]]
            .into_iter()
            .filter_map(Value::as_str),
    )
    .join(": ")
}
