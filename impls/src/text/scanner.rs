//! Whole numbers and words out of a text, whatever the space between them.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::error::{ParseError, quote};

/// A cursor over a text. It is `Copy`, so keep a copy to come back to a place or to report it.
///
/// A `what` names the thing expected, such as `"the ring size N"`. It is only formatted on failure,
/// so `format_args!` is cheap there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scanner<'a> {
    text: &'a str,
    /// Where the next token starts: space is skipped as soon as it is met.
    at: usize,
    /// Characters that end a token, as space does, and are tokens themselves.
    punctuation: &'static [char],
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self::with_punctuation(text, &[])
    }

    pub(crate) fn with_punctuation(text: &'a str, punctuation: &'static [char]) -> Self {
        let mut scanner = Self {
            text,
            at: 0,
            punctuation,
        };
        scanner.advance(0);
        scanner
    }

    /// Whether no token is left.
    #[inline]
    pub(crate) fn is_at_end(&self) -> bool {
        self.at == self.text.len()
    }

    /// The text from the next token on.
    #[inline]
    pub(crate) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The next token, which is empty only at the end.
    pub(crate) fn peek(&self) -> &'a str {
        let rest = self.rest();
        match rest.find(|c| is_space(c) || self.punctuation.contains(&c)) {
            Some(0) => &rest[..rest.chars().next().map_or(0, char::len_utf8)],
            Some(end) => &rest[..end],
            None => rest,
        }
    }

    /// Takes the next token if it is `word`, in either case.
    pub(crate) fn eat(&mut self, word: &str) -> bool {
        let found = self.peek().eq_ignore_ascii_case(word);
        if found {
            self.advance(word.len());
        }
        found
    }

    /// Takes the next character if it is the ASCII character `byte`.
    #[inline]
    pub(crate) fn eat_byte(&mut self, byte: u8) -> bool {
        let found = self.text.as_bytes().get(self.at) == Some(&byte);
        if found {
            self.advance(1);
        }
        found
    }

    /// Takes the lower-case ASCII `phrase`, in either case and with space anywhere inside it.
    pub(crate) fn eat_wrapped(&mut self, phrase: &str) -> bool {
        let mut ahead = *self;
        let mut eat_either =
            |byte: u8| ahead.eat_byte(byte) || ahead.eat_byte(byte.to_ascii_uppercase());
        let found = phrase.bytes().all(&mut eat_either);
        if found {
            *self = ahead;
        }
        found
    }

    /// Moves past `len` bytes and the space after them.
    #[inline]
    pub(crate) fn advance(&mut self, len: usize) {
        self.at += len;
        while let Some(&byte) = self.text.as_bytes().get(self.at) {
            match byte {
                b' ' | b'\t'..=b'\r' => self.at += 1,
                0..0x80 => return,
                _ => {
                    self.at = self.text.len() - self.rest().trim_start_matches(is_space).len();
                    return;
                }
            }
        }
    }

    /// Takes a whole number.
    pub(crate) fn number(&mut self, what: impl Display) -> Result<u128, ParseError> {
        let token = self.peek();
        let digits = token.strip_prefix('+').unwrap_or(token);
        if self.is_at_end() {
            return Err(self.expected(what));
        }
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(self.expected(format_args!("a whole number for {what}")));
        }
        let too_large = |_| self.error(format_args!("{what} is too large: {}", quote(token)));
        let value = digits.parse().map_err(too_large)?;
        self.advance(token.len());
        Ok(value)
    }

    /// Takes a whole number that lies in `range`.
    pub(crate) fn number_in(
        &mut self,
        what: impl Display,
        range: RangeInclusive<u64>,
    ) -> Result<u64, ParseError> {
        let start = *self;
        let value = self.number(&what)?;
        let (low, high) = (range.start(), range.end());
        match u64::try_from(value) {
            Ok(value) if range.contains(&value) => Ok(value),
            _ => Err(start.error(format_args!(
                "{what} must be from {low} to {high}, but is {value}"
            ))),
        }
    }

    /// Takes plain numbers that lie in `range`, until `list` has `len`. This is the fast way to read
    /// a long list. It stops before anything unusual, which is for [`number_in`](Self::number_in).
    pub(crate) fn plain_numbers_in(
        &mut self,
        range: RangeInclusive<u64>,
        list: &mut Vec<u64>,
        len: usize,
    ) {
        while list.len() < len
            && let Some((value, digits)) = plain_number(&self.text.as_bytes()[self.at..])
            && range.contains(&value)
        {
            list.push(value);
            self.advance(digits + 1);
        }
    }

    /// Fails if a token is left. `after` names the last thing read.
    pub(crate) fn finish(&self, after: impl Display) -> Result<(), ParseError> {
        if self.is_at_end() {
            Ok(())
        } else {
            Err(self.expected(format_args!("nothing after {after}")))
        }
    }

    /// An error at the next token, or at the end if none is left.
    ///
    /// Raise "too short" at the end and nowhere else, so that the head of a long text can be
    /// checked before the rest is read.
    pub(crate) fn error(&self, message: impl Display) -> ParseError {
        // An editor shows neither character as it is here, so the message has to explain them.
        let cause = match self.peek() {
            token if token.contains('\0') => {
                " (zero bytes suggest UTF-16 without a byte order mark, or UTF-32; save the input as UTF-8)"
            }
            token if token.contains(char::REPLACEMENT_CHARACTER) => {
                " (\u{FFFD} stands for bytes that are not text; save the input as UTF-8)"
            }
            _ => "",
        };
        ParseError::new(self.text, self.at, format_args!("{message}{cause}"))
    }

    /// An error that says what should have come next, and what came.
    pub(crate) fn expected(&self, what: impl Display) -> ParseError {
        let found = if self.text.chars().all(is_space) {
            "but the input is empty".to_owned()
        } else if self.is_at_end() {
            "but the input ends".to_owned()
        } else {
            format!("found {}", quote(self.peek()))
        };
        self.error(format_args!("expected {what}, {found}"))
    }
}

/// The value and length of the number that starts `bytes`, if ASCII space follows it and it has at
/// most 19 digits, which always fit.
fn plain_number(bytes: &[u8]) -> Option<(u64, usize)> {
    let mut value = 0u64;
    for (len, &byte) in bytes.iter().take(20).enumerate() {
        match byte {
            // Only a twentieth digit can wrap, and then the value is not used.
            b'0'..=b'9' => value = value.wrapping_mul(10).wrapping_add(u64::from(byte - b'0')),
            b' ' | b'\t'..=b'\r' if len > 0 => return Some((value, len)),
            _ => break,
        }
    }
    None
}

/// Unicode's white space, and the invisible characters that come along with pasted text.
fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200B}' | '\u{FEFF}')
}

/// Where the last token that follows a space starts.
pub(crate) fn last_token_start(text: &str) -> Option<usize> {
    let before = text
        .trim_end_matches(is_space)
        .trim_end_matches(|character| !is_space(character));
    (!before.is_empty()).then_some(before.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first(text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
        let result = Scanner::new(text).number_in("x", range);
        result.map_err(|error| error.to_string())
    }

    #[test]
    fn numbers_of_every_length_are_read() {
        for digits in ["18446744073709551615", "9999999999999999999", "0012030"] {
            for number in (1..=digits.len()).map(|len| &digits[..len]) {
                assert_eq!(first(number, 0..=u64::MAX), Ok(number.parse().unwrap()));
            }
        }
    }

    #[test]
    fn a_number_with_anything_stuck_to_it_is_refused() {
        for other in ('\0'..='\u{2FF}').filter(|&c| !c.is_ascii_digit() && !is_space(c)) {
            for digits in ["1", "12345678", "1234567890123456"] {
                let text = format!("{digits}{other}5");
                assert!(first(&text, 0..=u64::MAX).is_err(), "{text:?}");
            }
        }
    }

    #[test]
    fn the_fast_way_stops_before_anything_unusual() {
        let most = 9_999_999_999_999_999_999;
        for (text, len, taken, left) in [
            ("2\r\n03\t9999999999999999999 4", 9, &[2, 3, most][..], "4"),
            ("2 3 4 ", 2, &[2, 3], "4 "),
            ("2 1 3 ", 9, &[2], "1 3 "),
            ("2 3x 4 ", 9, &[2], "3x 4 "),
            ("2 18446744073709551619 ", 9, &[2], "18446744073709551619 "),
        ] {
            let (mut scanner, mut list) = (Scanner::new(text), Vec::new());
            scanner.plain_numbers_in(2..=most, &mut list, len);
            assert_eq!((&list[..], scanner.rest()), (taken, left));
        }
    }

    #[test]
    fn any_space_parts_numbers() {
        let text = "\u{FEFF}\r\n1\t2\u{A0}+3 \u{202F} 4\r\n\r\n5\u{200B}";
        let mut scanner = Scanner::new(text);
        for expected in 1..=5 {
            assert_eq!(scanner.number_in("x", 1..=5), Ok(expected));
        }
        assert_eq!(scanner.finish("x"), Ok(()));
    }

    #[test]
    fn errors_say_what_and_where() {
        let long = "9".repeat(500);
        let cut = format!("line 1, column 1: x is too large: \"{}\"...", &long[..44]);
        for (text, message) in [
            (" ", "line 1, column 2: expected x, but the input is empty"),
            (
                "\r\n\n\r\u{A0}-1",
                "line 4, column 2: expected a whole number for x, found \"-1\"",
            ),
            ("10", "line 1, column 1: x must be from 1 to 9, but is 10"),
            (&long, &cut),
        ] {
            assert_eq!(first(text, 1..=9).unwrap_err(), message);
        }
    }
}
