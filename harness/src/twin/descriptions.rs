//! The source files of the twin's bench target.
//!
//! They are today's. But what the target takes from a package's `src/`, as with `#[path]`, is the
//! code under test, and so the commit's.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::manifest::{self, Tree, normalized, text_of};
use super::{Today, cannot, files_in, write};

/// A description finds its data by the first, which would lead into the commit's files. Each copy
/// has the second in its place, which Cargo is given.
const CARGOS_VARIABLE: &str = "CARGO_MANIFEST_DIR";
pub(super) const OUR_VARIABLE: &str = "BAKEOFF_PACKAGE_OF_TODAY";

pub(super) struct Descriptions {
    /// The copy of the target's root file.
    pub root: PathBuf,
    /// The folder whose layout the copies have.
    pub origin: PathBuf,
    /// All of their Rust code.
    code: String,
    pub notes: Vec<String>,
}

impl Descriptions {
    /// Makes `folder` hold them, and nothing else.
    pub fn copy(today: &Today, tree: &Tree, folder: &Path) -> Result<Self, String> {
        let mut sources = sources_of(&today.executable, &today.workspace)?;
        // The twin's build script makes its own.
        sources.retain(|path| !path.starts_with(today.fingerprint.build_folder()));
        let root = sources
            .first()
            .ok_or("Cargo lists no source of this bench target")?;
        let holds_all = |it: &&Path| sources.iter().all(|path| path.starts_with(it));
        let origin = tree
            .repository
            .ancestors()
            .find(holds_all)
            .unwrap_or(Path::new("/"));
        let copy_of = |path: &Path| folder.join(path.strip_prefix(origin).unwrap_or(path));

        let (mut copies, mut code, mut changed) = (BTreeMap::new(), String::new(), Vec::new());
        let mut new = Vec::new();
        for path in &sources {
            let library = library_around(path, tree).filter(|library| !root.starts_with(library));
            if let Some(library) = library.filter(|it| {
                !copies
                    .keys()
                    .any(|path: &PathBuf| path.starts_with(copy_of(it)))
            }) {
                // All of it, since the commit may have had other modules.
                let earlier = tree.locate(library);
                for file in files_in(&earlier) {
                    let contents = fs::read(&file).map_err(cannot("read", &file))?;
                    let relative = file.strip_prefix(&earlier).expect("it lies there");
                    copies.insert(copy_of(&library.join(relative)), contents);
                }
            }
            let mut contents = fs::read(path).map_err(cannot("read", path))?;
            let earlier = tree
                .relative(path)
                .and_then(|it| Some((fs::read(tree.copy.join(&it)).ok()?, it)));
            let is_rust = path.extension().is_some_and(|it| it == "rs");
            let text = String::from_utf8_lossy(if is_rust { &contents } else { &[] }).into_owned();
            code += &text;
            if library.is_some() && (earlier.is_some() || (is_rust && !text.contains("bakeoff"))) {
                continue;
            }
            changed.extend(
                earlier
                    .filter(|(old, _)| *old != contents)
                    .map(|(_, it)| text_of(&it)),
            );
            new.extend(
                library
                    .and(tree.relative(path))
                    .filter(|_| is_rust)
                    .map(|it| text_of(&it)),
            );
            if is_rust {
                let [theirs, ours] =
                    [CARGOS_VARIABLE, OUR_VARIABLE].map(|it| format!("env!(\"{it}\""));
                contents = text.replace(&theirs, &ours).into();
            }
            copies.insert(copy_of(path), contents);
        }
        if code.contains("CARGO_BIN_EXE_") {
            return Err("the bench target names a program by CARGO_BIN_EXE_*, and a twin has no programs. Call the program's library instead".into());
        }
        changed.extend(new);
        for stale in files_in(folder)
            .iter()
            .filter(|it| !copies.contains_key(*it))
        {
            fs::remove_file(stale).map_err(cannot("remove", stale))?;
        }
        copies
            .iter()
            .try_for_each(|(path, contents)| write(path, contents))?;
        let note = |files: String| {
            format!(
                "Edits to `{files}` were not compared, since both builds have today's copy. To compare a function that is written there, move it to the library and commit that first."
            )
        };
        Ok(Self {
            root: copy_of(root),
            origin: origin.to_owned(),
            code,
            notes: Vec::from_iter((!changed.is_empty()).then(|| note(changed.join("`, `")))),
        })
    }

    /// Whether they may use the crate that a dependency with this key brings.
    pub fn mention(&self, key: &str) -> bool {
        let (name, mut words) = (
            key.replace('-', "_"),
            self.code.split(|c: char| !c.is_alphanumeric() && c != '_'),
        );
        words.any(|word| word == name)
    }
}

/// Fails if a description has reached today's library by an absolute path, which would be compared with itself.
pub(super) fn require_no_code_of_today(twin: &Path, tree: &Tree) -> Result<(), String> {
    let slot = tree.copy.parent().expect("it lies in a slot");
    let is_today = |path: &PathBuf| !path.starts_with(slot) && library_around(path, tree).is_some();
    match sources_of(twin, slot)?.into_iter().find(is_today) {
        Some(path) => Err(format!(
            "the bench target includes {} by an absolute path, so the twin would have today's code. Include it by a relative one",
            path.display()
        )),
        None => Ok(()),
    }
}

/// The `src` folder, of a package in the repository, that holds this file.
fn library_around<'a>(path: &'a Path, tree: &Tree) -> Option<&'a Path> {
    let is_library = |it: &&Path| it.ends_with("src") && it.with_file_name(manifest::NAME).exists();
    path.ancestors()
        .find(is_library)
        .filter(|it| tree.relative(it).is_some())
}

/// The files that rustc read for an executable, its root first, when it ran in `folder`.
fn sources_of(executable: &Path, folder: &Path) -> Result<Vec<PathBuf>, String> {
    let list = executable.with_extension("d");
    let rules = fs::read_to_string(&list).map_err(cannot("read", &list))?;
    // Each has a Makefile rule of its own, with nothing after the colon.
    let names = (rules.lines().filter(|line| !line.starts_with('#')))
        .filter_map(|line| line.strip_suffix(':'));
    let paths = names.map(|name| normalized(&folder.join(name.replace("\\ ", " "))));
    Ok(paths.filter(|path| path.is_file()).collect())
}
