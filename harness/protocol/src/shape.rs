//! A named source of inputs.

use serde::{Deserialize, Serialize};

use crate::CorpusFile;

#[derive(Clone, Serialize, Deserialize)]
pub struct Shape {
    pub name: String,
    /// Whether it is only checked and fuzzed.
    pub check_only: bool,
    pub source: Source,
    /// How many inputs it has, if all that it draws is an index.
    pub listed: Option<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Source {
    Drawn,
    /// A proptest `Strategy` or a quickcheck `Arbitrary`, which is checked up to the `largest` size.
    Native {
        library: String,
        largest: usize,
    },
    /// It takes a seed and a size, and its choices cannot be seen.
    Seeded,
    Fixed {
        size: usize,
        /// The name of the files that it is one of, which are not all measured.
        corpus: Option<String>,
    },
    File(CorpusFile),
}

impl Shape {
    pub fn new(name: String, check_only: bool, source: Source) -> Self {
        Self {
            name,
            check_only,
            source,
            listed: None,
        }
    }

    pub fn is_drawn(&self) -> bool {
        matches!(self.source, Source::Drawn)
    }

    pub fn is_fixed(&self) -> bool {
        self.fixed_size().is_some()
    }

    /// The size of its input, if it has only one.
    pub fn fixed_size(&self) -> Option<usize> {
        match &self.source {
            Source::Fixed { size, .. } => Some(*size),
            Source::File(file) => Some(file.bytes),
            Source::Drawn | Source::Native { .. } | Source::Seeded => None,
        }
    }

    pub fn file(&self) -> Option<&CorpusFile> {
        match &self.source {
            Source::File(file) => Some(file),
            _ => None,
        }
    }

    /// The name of the files that it is one of.
    pub fn corpus(&self) -> Option<&str> {
        match &self.source {
            Source::File(file) => Some(&file.corpus.name),
            Source::Fixed { corpus, .. } => corpus.as_deref(),
            _ => None,
        }
    }
}
