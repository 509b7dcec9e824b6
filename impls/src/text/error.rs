//! What is wrong with a text, and where.

use std::fmt::{self, Display};

/// The most characters of the input that a message repeats.
const LONGEST_QUOTE: usize = 44;

/// Why a text was refused. It prints as one line, such as
/// `line 2, column 5: expected an element, found "x"`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    message: String,
    line: usize,
    column: usize,
    offset: usize,
}

impl ParseError {
    /// A fault at byte `offset` of `text`.
    #[cold]
    pub(crate) fn new(text: &str, offset: usize, message: impl Display) -> Self {
        let before = &text[..offset];
        // A line ends in LF, CRLF or a lone CR.
        let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let line_start = before.rfind(['\n', '\r']).map_or(0, |at| at + 1);
        Self {
            message: message.to_string(),
            line: breaks + 1,
            column: before[line_start..].chars().count() + 1,
            offset,
        }
    }

    /// The line of the fault, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column of the fault, in characters counted from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// How many bytes of the decoded text come before the fault.
    pub fn offset(&self) -> usize {
        self.offset
    }
}

impl Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = (self.line, self.column);
        write!(f, "line {line}, column {column}: {}", self.message)
    }
}

impl std::error::Error for ParseError {}

/// A piece of the input fit for a message: quoted, escaped and cut short.
pub(crate) fn quote(piece: &str) -> String {
    match piece.char_indices().nth(LONGEST_QUOTE) {
        Some((cut, _)) => format!("{:?}...", &piece[..cut]),
        None => format!("{piece:?}"),
    }
}
