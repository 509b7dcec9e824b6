//! The files in `bakeoff-regressions/`.
//!
//! A file whose problem was renamed still runs in any problem that has its contender, and whose
//! shape of that name gives the same input. All targets of a workspace share the folder, so none
//! of them can tell that a file's problem is gone.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use protocol::text;
use results::Verdict;
use serde::{Deserialize, Serialize};
use sys::files;

use super::token::{self, ReplayToken};

/// The version of the file's layout that this release writes.
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct SavedFile {
    format: u32,
    problem: String,
    contender: String,
    verdict: Verdict,
    #[serde(flatten)]
    case: SavedCase,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    earlier: Vec<SavedCase>,
}

#[derive(Serialize, Deserialize)]
struct SavedCase {
    shape: String,
    size: usize,
    input: Option<String>,
    fingerprint: Option<String>,
    choices: String,
}

impl SavedCase {
    fn new(token: &ReplayToken) -> Self {
        Self {
            shape: token.shape.clone(),
            size: token.size,
            input: token.input.clone(),
            fingerprint: token.fingerprint.map(token::write_fingerprint),
            choices: token::write_recipe(&token.recipe),
        }
    }

    fn into_token(self, problem: &str) -> Result<ReplayToken, String> {
        let fingerprint = self.fingerprint.as_deref().map(token::read_fingerprint);
        Ok(ReplayToken {
            problem: problem.to_owned(),
            shape: self.shape,
            size: self.size,
            recipe: token::read_recipe(&self.choices)?,
            fingerprint: fingerprint.transpose()?,
            input: self.input,
            earlier: Vec::new(),
        })
    }
}

/// Saves a failure and gives its path, or a sentence on why it could not.
pub(super) fn save(
    folder: &Path,
    token: &ReplayToken,
    contender: &str,
    verdict: Verdict,
) -> Result<PathBuf, String> {
    let file = SavedFile {
        format: FORMAT,
        problem: token.problem.clone(),
        contender: contender.to_owned(),
        verdict,
        case: SavedCase::new(token),
        earlier: token.earlier.iter().map(SavedCase::new).collect(),
    };
    let text = serde_json::to_string_pretty(&file).expect("the fields are plain data") + "\n";
    // The names are for people. The hash is what keeps two files apart.
    let safe = |c: char| if c.is_ascii_alphanumeric() { c } else { '-' };
    let slug = |name: &str| String::from_iter(name.chars().take(40).map(safe));
    let (problem, contender, hash) = (slug(&token.problem), slug(contender), text::hash(&text));
    let path = folder.join(format!("{problem}.{contender}.{:012x}.json", hash >> 16));
    let unsaved = |error| format!("It could not be saved in {}: {error}.", folder.display());
    files::replace(&path, text).map(|()| path).map_err(unsaved)
}

/// The files in `folder`, by name. A folder that does not exist has none.
pub(super) fn entries(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let paths =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = match paths {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        paths => paths.map_err(|error| format!("{} cannot be read: {error}", folder.display()))?,
    };
    // Hidden files belong to editors, to macOS, or to a write that is under way.
    paths.retain(|path| {
        path.file_name()
            .is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
    });
    paths.sort();
    Ok(paths)
}

pub(super) fn is_saved_failure(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

/// The names of the problems that the saved failures in `folder` are of. The check itself reports
/// what cannot be read.
pub fn problems_with_saved_failures(folder: &Path) -> BTreeSet<String> {
    let paths = entries(folder).into_iter().flatten();
    let failures = (paths.filter(|path| is_saved_failure(path))).flat_map(|path| load(&path));
    failures.map(|failure| failure.token.problem).collect()
}

pub(super) struct SavedFailure {
    pub token: ReplayToken,
    pub contender: String,
    pub verdict: Verdict,
}

pub(super) fn load(path: &Path) -> Result<SavedFailure, String> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let subject = format!("the saved failure {}", path.display());
    let damaged = |reason: String| format!("{subject} is damaged: {reason}. Restore or delete it.");
    let text = fs::read_to_string(path).map_err(|error| damaged(error.to_string()))?;
    let text = text.trim_start_matches('\u{feff}');
    let Version { format } =
        serde_json::from_str(text).map_err(|error| damaged(error.to_string()))?;
    if format != FORMAT {
        return Err(format!(
            "{subject} has format {format}, and this release of bakeoff reads format {FORMAT}"
        ));
    }
    let file: SavedFile = serde_json::from_str(text).map_err(|error| damaged(error.to_string()))?;
    let read = |case: SavedCase| case.into_token(&file.problem).map_err(damaged);
    let token = ReplayToken {
        earlier: (file.earlier.into_iter().map(read)).collect::<Result<_, _>>()?,
        ..read(file.case)?
    };
    Ok(SavedFailure {
        token,
        contender: file.contender,
        verdict: file.verdict,
    })
}
