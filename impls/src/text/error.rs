//! What is wrong with a text, and where.

use std::fmt::{self, Display};
use std::string::FromUtf8Error;

use super::place::Place;

/// The most characters of the input that a message repeats.
const LONGEST_QUOTE: usize = 44;

/// Why a text was refused. It prints as one line, such as
/// `line 2, column 5: expected an element, found "x"`.
///
/// ```
/// let error = bakeoff_impls::queue::text::parse("10 2\n2 x").unwrap_err();
/// assert!(error.to_string().starts_with("line 2, column 3: "));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    message: String,
    place: Place,
}

impl ParseError {
    /// A fault at byte `offset` of `text`.
    #[cold]
    pub(crate) fn new(text: &str, offset: usize, message: impl Display) -> Self {
        Self {
            message: message.to_string(),
            place: Place::after(&text[..offset]),
        }
    }

    /// A fault at the first byte that is not UTF-8.
    pub(super) fn not_utf8(error: FromUtf8Error) -> Self {
        let (valid, rest) = error.as_bytes().split_at(error.utf8_error().valid_up_to());
        let message = format!(
            "byte 0x{:02X} is not UTF-8; save the input as UTF-8",
            rest[0]
        );
        Self::new(&String::from_utf8_lossy(valid), valid.len(), message)
    }

    /// The same fault, in a text of which the part that was read begins at `start`.
    pub(crate) fn counted_from(mut self, start: Place) -> Self {
        self.place = start + self.place;
        self
    }

    /// The line of the fault, counted from 1.
    ///
    /// ```
    /// let error = bakeoff_impls::queue::text::parse("10 2\n2 x").unwrap_err();
    /// assert_eq!(error.line(), 2);
    /// ```
    pub fn line(&self) -> usize {
        self.place.lines + 1
    }

    /// The column of the fault, in characters counted from 1.
    ///
    /// ```
    /// let error = bakeoff_impls::queue::text::parse("10 2\n2 x").unwrap_err();
    /// assert_eq!(error.column(), 3);
    /// ```
    pub fn column(&self) -> usize {
        self.place.columns + 1
    }

    /// How many bytes of the decoded text come before the fault.
    ///
    /// ```
    /// let error = bakeoff_impls::queue::text::parse("10 2\n2 x").unwrap_err();
    /// assert_eq!(error.offset(), 7);
    /// ```
    pub fn offset(&self) -> usize {
        self.place.bytes
    }
}

impl Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = (self.line(), self.column());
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
