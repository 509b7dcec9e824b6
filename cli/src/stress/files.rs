//! The files of `--cases`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::reading::{read_text, require_small};
use crate::tell;

const MOST_CASES: usize = 100_000;
/// An input, and the file of its answer.
pub struct CaseFiles {
    /// Its path in the folder, without the extension.
    pub name: String,
    pub bytes: usize,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

/// The cases in a folder and below it. If `needs_answers`, an input that has none is an error.
pub fn in_folder(folder: &Path, needs_answers: bool) -> Result<Vec<CaseFiles>, String> {
    let mut cases = Vec::new();
    add_cases(folder, "", &mut cases, &|_| true)?;
    if cases.is_empty() {
        return Err(format!("{} has no file called NAME.in", folder.display()));
    }
    require_answers(cases, needs_answers)
}

/// The one case whose input this is.
pub fn of_input(input: &Path, needs_answer: bool) -> Result<Vec<CaseFiles>, String> {
    let (folder, mut cases) = (input.parent().unwrap_or(Path::new("")), Vec::new());
    add_cases(&Path::new(".").join(folder), "", &mut cases, &|it| {
        it.file_stem() == input.file_stem() && it.is_file()
    })?;
    cases.retain(|it| it.input.file_name() == input.file_name());
    if cases.is_empty() {
        return Err(format!("{} is no file called NAME.in", input.display()));
    }
    require_answers(cases, needs_answer)
}

/// An input of any name, with no answer.
pub fn alone(input: &Path) -> Result<CaseFiles, String> {
    let text = read_text(input).map_err(|error| format!("{}: {error}", input.display()))?;
    Ok(CaseFiles {
        name: "replayed".to_owned(),
        bytes: text.len(),
        input: input.to_owned(),
        answer: None,
    })
}

fn require_answers(cases: Vec<CaseFiles>, are_needed: bool) -> Result<Vec<CaseFiles>, String> {
    match cases.iter().find(|it| are_needed && it.answer.is_none()) {
        Some(case) => Err(format!(
            "{} has no .out or .ans file beside it",
            case.input.display()
        )),
        None => Ok(cases),
    }
}

/// It leaves out hidden files, which belong to git, editors and macOS, and follows no link to a folder.
fn add_cases(
    folder: &Path,
    prefix: &str,
    cases: &mut Vec<CaseFiles>,
    is_wanted: &dyn Fn(&Path) -> bool,
) -> Result<(), String> {
    let named = |path: &Path, error: &dyn std::fmt::Display| format!("{}: {error}", path.display());
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = entries.map_err(|error| named(folder, &error))?;
    entries.sort_by_cached_key(fs::DirEntry::file_name);
    // By stem, the inputs and the answers.
    let mut stems = BTreeMap::<OsString, [Vec<PathBuf>; 2]>::new();
    let mut left_out = Vec::new();
    for entry in entries {
        let (path, name) = (
            entry.path(),
            entry.file_name().to_string_lossy().into_owned(),
        );
        if name.starts_with('.') || !is_wanted(&path) {
            continue;
        } else if entry.file_type().is_ok_and(|it| it.is_dir()) {
            add_cases(
                &path,
                &format!("{prefix}{}/", name.escape_debug()),
                cases,
                is_wanted,
            )?;
            continue;
        }
        let kind = match &*path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
        {
            "in" => 0,
            "out" | "ans" => 1,
            "got" => continue,
            _ => {
                left_out.push(path);
                continue;
            }
        };
        stems
            .entry(path.file_stem().unwrap_or_default().to_owned())
            .or_default()[kind]
            .push(path);
    }
    if let [first, others @ ..] = &left_out[..] {
        let others = (!others.is_empty()).then(|| format!(" and {} more", others.len()));
        tell(format_args!(
            "warning: {}{} left out: a case is NAME.in, with NAME.out or NAME.ans",
            first.display(),
            others.unwrap_or_default()
        ));
    }
    let size = |path: &Path| {
        let metadata = fs::metadata(path).map_err(|error| named(path, &error))?;
        require_small(metadata.len()).map_err(|error| named(path, &error))
    };
    for (stem, [inputs, answers]) in stems {
        let input = match &inputs[..] {
            [] => return Err(named(&answers[0], &"there is no .in file for this answer")),
            [input] => input.clone(),
            [first, second, ..] => {
                return Err(format!(
                    "{} and {} are one case",
                    first.display(),
                    second.display()
                ));
            }
        };
        answers.iter().try_for_each(|it| size(it).map(drop))?;
        if let [first, others @ ..] = &answers[..]
            && let Some(other) = others.iter().find(|it| differ(first, it))
        {
            return Err(format!(
                "{} and {} differ, and either may be the answer: remove one",
                first.display(),
                other.display()
            ));
        }
        cases.push(CaseFiles {
            name: format!("{prefix}{}", stem.to_string_lossy().escape_debug()),
            bytes: size(&input)?,
            input,
            answer: answers.into_iter().next(),
        });
        if cases.len() > MOST_CASES {
            return Err(named(
                folder,
                &format!("there are more than {MOST_CASES} cases"),
            ));
        }
    }
    Ok(())
}

fn differ(first: &Path, second: &Path) -> bool {
    let texts = read_text(first).ok().zip(read_text(second).ok());
    texts.is_none_or(|(first, second)| super::judge::difference(&first, &second, None).is_some())
}
