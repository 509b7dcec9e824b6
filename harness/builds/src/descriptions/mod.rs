//! The problems that a twin describes: its source's own contenders, on today's inputs.
//!
//! A function may be written in a description, so that is the source's if it has one. But the two
//! builds have to draw the same inputs, and a new shape may be the very one on which an answer changed.

mod splice;
mod syntax;

pub(super) use syntax::Words;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::Package;

use super::checkout::Checkout;
use super::errors::cannot;
use super::tree::{self, text_of};
use splice::{Pair, Splicer};
use syntax::File;

pub(super) struct Described {
    /// The first file of the bench target.
    pub root: PathBuf,
    pub is_root_todays: bool,
    /// All that its files name.
    pub words: Words,
    pub notes: Vec<String>,
}

/// Gives the `package` of a checkout the descriptions that it lacks and, if it `replaces`, today's inputs for its own.
pub(super) fn add(
    checkout: &Checkout,
    package: &Package,
    replaces: bool,
    revision: &str,
) -> Result<Described, String> {
    let (today, todays) = (checkout.today, checkout.today.folder());
    let folder = package.manifest_path.as_std_path().with_file_name("");
    let own = |path: &Path| {
        Some(tree::normalized(
            &folder.join(tree::path_from(&todays, path)),
        ))
        .filter(|it| it.starts_with(checkout.folder))
    };
    let root = own(&today.sources[0]).ok_or(format!(
        "the bench target lies outside the files of `{revision}`"
    ))?;
    let is_root_todays = !root.exists();
    let known = problems_in(checkout.folder);

    // By the source's path: today's, and whether it is a library's.
    let mut files = BTreeMap::new();
    for (todays, own) in checkout.local_packages() {
        let inner = tree::entries(&todays)
            .into_iter()
            .filter(|it| own.join(it).is_file());
        let described = inner.filter(|it| {
            !it.starts_with("benches")
                && !it.starts_with("tests")
                && description_in(&todays.join(it)).is_some()
        });
        files.extend(described.map(|it| (own.join(&it), (todays.join(it), true))));
    }
    let mut added = Vec::new();
    for (path, own) in today.sources.iter().filter_map(|it| Some((it, own(it)?))) {
        // Rust would find both.
        let other_form = if own.ends_with("mod.rs") {
            own.with_file_name("").with_extension("rs")
        } else {
            own.with_extension("").join("mod.rs")
        };
        let is_library = path.starts_with(todays.join("src"));
        // That would be today's code under test.
        let is_tested = is_library
            && path.extension().is_some_and(|it| it == "rs")
            && description_in(path).is_none();
        if !own.exists() && !other_form.exists() && !is_tested {
            checkout.write(&own, fs::read(path).map_err(cannot("read", path))?)?;
            added.extend(description_in(path).iter().flat_map(names));
        }
        files.insert(own, (path.clone(), is_library));
    }

    let parse = |path: &Path| File::parse(&fs::read_to_string(path).ok()?);
    let pair = |(own, (path, is_library)): (PathBuf, (PathBuf, bool))| {
        let folders = [text_of(&todays), text_of(path.parent()?)];
        let is_rust = own.extension().is_some_and(|it| it == "rs");
        Some((
            Pair {
                today: parse(&path).filter(|_| is_rust)?,
                earlier: parse(&own)?,
                is_library,
                listing: if today.kind == "test" {
                    "tests"
                } else {
                    "main"
                },
                folders,
            },
            own,
        ))
    };
    let (pairs, paths): (Vec<_>, Vec<_>) = files.into_iter().filter_map(pair).unzip();
    let (texts, splicer) = Splicer::run(&pairs, replaces);
    let mut words = Words::new();
    for ((mut text, path), pair) in texts.into_iter().zip(paths).zip(&pairs) {
        if path == root {
            text += &alias(checkout, package).unwrap_or_default();
        }
        words.extend(
            text.split(|c: char| !c.is_alphanumeric() && c != '_')
                .map(String::from),
        );
        if text != pair.earlier.text {
            checkout.write(&path, text)?;
        }
    }
    let moved = Words::from_iter(added.into_iter().chain(splicer.added));
    let note = |name: &String| {
        format!(
            "At `{revision}` the problem `{}` is described in another file or function, so what is written in its description was not compared.",
            name.trim_matches('"')
        )
    };
    Ok(Described {
        root,
        is_root_todays,
        words,
        notes: moved.intersection(&known).map(note).collect(),
    })
}

/// What lets today's descriptions call a library that has been renamed since.
fn alias(checkout: &Checkout, package: &Package) -> Option<String> {
    let now = &checkout.today.library(&checkout.today.package.name)?.target;
    let then = package
        .targets
        .iter()
        .find(|it| it.kind == now.kind && it.name != now.name)?;
    Some(format!("\nextern crate {} as {};\n", then.name, now.name))
}

/// The file at `path`, if it describes problems.
fn description_in(path: &Path) -> Option<File> {
    let text = fs::read_to_string(path.extension().filter(|it| *it == "rs").map(|_| path)?).ok()?;
    (text.contains("Problem") && text.contains("bakeoff")).then(|| File::parse(&text))?
}

/// The names of the problems that are described under `folder`.
fn problems_in(folder: &Path) -> Words {
    let files = tree::entries(folder)
        .into_iter()
        .filter_map(|it| description_in(&folder.join(it)));
    files.flat_map(|it| names(&it)).collect()
}

fn names(file: &File) -> Vec<String> {
    let chains = file.items.iter().flat_map(|it| &it.chains);
    chains.filter_map(|it| it.problem.clone()).collect()
}
