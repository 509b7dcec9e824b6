//! The user's files or examples, each of which is a shape with one input.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use protocol::{Contents, Corpus, CorpusFile, Shape, Source};

use super::shape::{Generator, Parser};

const MOST_FILES: usize = 100_000;

pub(super) fn of_examples(
    name: String,
    examples: Vec<Vec<u8>>,
    parse: Parser,
) -> Result<Vec<(Shape, Generator)>, String> {
    if examples.is_empty() {
        return Err(format!("`{name}` has no examples"));
    }
    let example = |(bytes, number): (Vec<u8>, usize)| {
        (
            format!("{name}/{number}"),
            bytes.len(),
            Contents::Given(bytes),
        )
    };
    let examples = examples.into_iter().zip(1..).map(example).collect();
    Ok(shapes(Corpus { name, folder: None }, examples, &parse))
}

/// A shape for each file in `folder` and below, in the order of their names, or what is wrong with it.
pub(super) fn of_folder(
    name: String,
    folder: &Path,
    parse: Parser,
) -> Result<Vec<(Shape, Generator)>, String> {
    // A contender may change the working folder.
    let folder = std::path::absolute(folder).unwrap_or(folder.to_owned());
    let subject = format!("the folder of corpus `{name}`, {},", folder.display());
    let mut files = Vec::new();
    list(&folder, &name, &mut files)
        .map_err(|error| format!("{subject} cannot be read: {error}"))?;
    match files.len() {
        0 => return Err(format!("{subject} has no files")),
        1..=MOST_FILES => files.sort_unstable(),
        _ => return Err(format!("{subject} has more than {MOST_FILES} files")),
    }
    let files = files
        .into_iter()
        .map(|(name, path, bytes)| (name, bytes, Contents::At(path.into())));
    Ok(shapes(
        Corpus {
            name,
            folder: Some(folder.display().to_string()),
        },
        files.collect(),
        &parse,
    ))
}

/// `files` have their names and lengths.
fn shapes(
    corpus: Corpus,
    files: Vec<(String, usize, Contents)>,
    parse: &Parser,
) -> Vec<(Shape, Generator)> {
    let corpus = Rc::new(corpus);
    let shape = |(name, bytes, contents)| {
        let file = CorpusFile {
            corpus: Rc::clone(&corpus),
            contents,
            bytes,
        };
        let shape = Shape::new(name, corpus.folder.is_none(), Source::File(file.clone()));
        (shape, Generator::File(file, Rc::clone(parse)))
    };
    files.into_iter().map(shape).collect()
}

/// Adds each file's name as a shape, its path and its length. It follows links to files only, and
/// leaves out hidden ones, which belong to git, editors and macOS.
fn list(folder: &Path, prefix: &str, files: &mut Vec<(String, PathBuf, usize)>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, path) = (printable(&entry.file_name()), entry.path());
        if files.len() > MOST_FILES {
            break;
        } else if name.starts_with('.') {
            continue;
        }
        let name = format!("{prefix}/{name}");
        if entry.file_type()?.is_dir() {
            list(&path, &name, files)?;
            continue;
        }
        let named = |error: io::Error| io::Error::other(format!("{name}: {error}"));
        let metadata = fs::metadata(&path).map_err(named)?;
        files.extend(
            metadata
                .is_file()
                .then_some((name, path, metadata.len() as usize)),
        );
    }
    Ok(())
}

/// With whatever is no text spelled out, so that no two names become one.
fn printable(name: &OsStr) -> String {
    let mut text = String::new();
    for chunk in name.as_encoded_bytes().utf8_chunks() {
        for character in chunk.valid().chars() {
            // The last two ranges reverse the direction of the text after them.
            match character.is_control()
                || matches!(character, '\\' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
            {
                true => text.extend(character.escape_debug()),
                false => text.push(character),
            }
        }
        text += &chunk.invalid().escape_ascii().to_string();
    }
    text
}
