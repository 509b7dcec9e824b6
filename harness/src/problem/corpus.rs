//! The user's files or examples, each of which is a shape with one input.

use std::ffi::OsStr;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Recipe, Shape, Source, Value};

const MOST_FILES: usize = 100_000;

/// What stands in for a file is sent and saved as it is, up to this many bytes.
pub(crate) const LONGEST_CONTENT: usize = 128 << 10;

pub(super) type Parser = Box<dyn Fn(&[u8]) -> Option<Value>>;

pub(crate) struct Corpus {
    pub name: String,
    /// Examples have none.
    pub folder: Option<PathBuf>,
    parse: Parser,
}

/// One file of a corpus, or one example.
pub(crate) struct CorpusFile {
    pub corpus: Rc<Corpus>,
    contents: Contents,
    pub bytes: usize,
}

enum Contents {
    At(PathBuf),
    Given(Vec<u8>),
}

pub(super) fn of_examples(
    name: String,
    examples: Vec<Vec<u8>>,
    parse: Parser,
) -> Result<Vec<Shape>, String> {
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
    let folder = None;
    Ok(Corpus {
        name,
        folder,
        parse,
    }
    .shapes(examples))
}

/// A shape for each file in `folder` and below, in the order of their names, or what is wrong with it.
pub(super) fn of_folder(name: String, folder: &Path, parse: Parser) -> Result<Vec<Shape>, String> {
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
    let files = files
        .into_iter()
        .map(|(name, path, bytes)| (name, bytes, Contents::At(path)));
    let folder = Some(folder);
    Ok(Corpus {
        name,
        folder,
        parse,
    }
    .shapes(files.collect()))
}

impl Corpus {
    /// `files` have their names and lengths.
    fn shapes(self, files: Vec<(String, usize, Contents)>) -> Vec<Shape> {
        let (check_only, corpus) = (self.folder.is_none(), Rc::new(self));
        let shape = |(name, bytes, contents)| {
            let corpus = Rc::clone(&corpus);
            Shape::new(
                name,
                check_only,
                Source::File(CorpusFile {
                    corpus,
                    contents,
                    bytes,
                }),
            )
        };
        files.into_iter().map(shape).collect()
    }

    /// What the manual calls one of its inputs.
    pub fn noun(&self) -> &'static str {
        if self.folder.is_some() {
            "file"
        } else {
            "example"
        }
    }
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
            _ => self.read_whole(),
        };
        (self.corpus.parse)(&bytes.unwrap_or_else(|error| panic!("cannot read {self}: {error}")))
    }

    pub fn read_whole(&self) -> io::Result<Vec<u8>> {
        match &self.contents {
            Contents::At(path) => fs::read(path),
            Contents::Given(bytes) => Ok(bytes.clone()),
        }
    }

    /// Those parts of the file.
    pub fn read(&self, spans: &[Range<usize>]) -> io::Result<Vec<u8>> {
        match &self.contents {
            Contents::At(path) => self.read_from(File::open(path)?, spans),
            Contents::Given(bytes) => self.read_from(Cursor::new(bytes), spans),
        }
    }

    fn read_from(&self, mut file: impl Read + Seek, spans: &[Range<usize>]) -> io::Result<Vec<u8>> {
        let mut bytes =
            Vec::with_capacity(spans.iter().map(Range::len).sum::<usize>().min(self.bytes));
        for span in spans {
            file.seek(SeekFrom::Start(span.start as u64))?;
            (&mut file)
                .take(span.len() as u64)
                .read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    }
}

impl fmt::Display for CorpusFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.contents {
            Contents::At(path) => write!(f, "the file {}", path.display()),
            Contents::Given(_) => write!(f, "an example of `{}`", self.corpus.name),
        }
    }
}
