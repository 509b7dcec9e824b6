//! A folder of the user's files, each of which is a shape with one input.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Recipe, Shape, Source, Value};

const MOST_FILES: usize = 100_000;

pub(super) type Parser = Box<dyn Fn(&[u8]) -> Option<Value>>;

pub(crate) struct Corpus {
    pub name: String,
    pub folder: PathBuf,
    parse: Parser,
}

/// One file of a corpus.
pub(crate) struct CorpusFile {
    pub corpus: Rc<Corpus>,
    pub path: PathBuf,
    pub bytes: usize,
}

/// A shape for each file in `folder` and below, in the order of their names, or what is wrong with it.
pub(super) fn shapes(name: String, folder: &Path, parse: Parser) -> Result<Vec<Shape>, String> {
    // A contender may change the working folder.
    let folder = std::path::absolute(folder).unwrap_or(folder.to_owned());
    let subject = format!("the folder of corpus `{name}`, {},", folder.display());
    let mut files = Vec::new();
    list(&folder, &name, &mut files)
        .map_err(|error| format!("{subject} cannot be read: {error}"))?;
    match files.len() {
        0 => return Err(format!("{subject} has no files")),
        1..=MOST_FILES => files.sort(),
        _ => return Err(format!("{subject} has more than {MOST_FILES} files")),
    }
    let corpus = Rc::new(Corpus {
        name,
        folder,
        parse,
    });
    let shape = |(name, path, bytes)| Shape {
        name,
        check_only: false,
        source: Source::File(CorpusFile {
            corpus: Rc::clone(&corpus),
            path,
            bytes,
        }),
    };
    Ok(files.into_iter().map(shape).collect())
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

impl CorpusFile {
    /// What the parser makes of the file, or of what a recipe has left of it.
    pub(super) fn input(&self, recipe: &Recipe) -> Option<Value> {
        let bytes = match recipe {
            Recipe::Content(bytes) => return (self.corpus.parse)(bytes),
            Recipe::Spans(spans) => self.read(spans),
            _ => fs::read(&self.path),
        };
        let path = self.path.display();
        (self.corpus.parse)(&bytes.unwrap_or_else(|error| panic!("cannot read {path}: {error}")))
    }

    /// Those parts of the file.
    pub fn read(&self, spans: &[Range<usize>]) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (File::open(&self.path)?, Vec::new());
        bytes.reserve_exact(spans.iter().map(Range::len).sum::<usize>().min(self.bytes));
        for span in spans {
            file.seek(SeekFrom::Start(span.start as u64))?;
            (&file).take(span.len() as u64).read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    }
}
