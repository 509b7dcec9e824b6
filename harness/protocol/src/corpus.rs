//! The user's files or examples, each of which is a shape with one input.

use std::ffi::OsString;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

/// What stands in for a file is sent and saved as it is, up to this many bytes.
pub const LONGEST_CONTENT: usize = 128 << 10;

#[derive(Serialize, Deserialize)]
pub struct Corpus {
    pub name: String,
    /// As it is shown. Examples have none.
    pub folder: Option<String>,
}

/// One file of a corpus, or one example.
#[derive(Clone, Serialize, Deserialize)]
pub struct CorpusFile {
    pub corpus: Rc<Corpus>,
    pub contents: Contents,
    pub bytes: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Contents {
    /// A path, which need not be text.
    At(OsString),
    Given(Vec<u8>),
}

impl Corpus {
    /// What the manual calls one of its inputs.
    pub fn noun(&self) -> &'static str {
        if self.folder.is_some() {
            "file"
        } else {
            "example"
        }
    }
}

impl CorpusFile {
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
