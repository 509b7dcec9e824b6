//! From bytes to text: UTF-8, or the UTF-16 that PowerShell and Notepad write.

use std::borrow::Cow;

use super::ParseError;
use super::place::Place;
use super::scanner::last_token_start;

/// Enough bytes to tell the encodings apart.
const SIGNATURE_LEN: usize = 4;

/// Reads `bytes` as UTF-8 or UTF-16, with or without a byte order mark. UTF-8 is not copied.
///
/// ```
/// use bakeoff_impls::text::decode;
///
/// assert_eq!(decode(b"\xEF\xBB\xBF4 10")?, "4 10");
/// assert_eq!(decode(b"\xFF\xFE4\0 \01\00\0")?, "4 10");
/// assert!(decode(b"4\xA010").is_err());
/// # Ok::<(), bakeoff_impls::text::ParseError>(())
/// ```
///
/// # Errors
///
/// If the bytes are in neither encoding.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, ParseError> {
    if let (Encoding::Utf8, mark_len) = Encoding::detect(bytes)?
        && let Ok(text) = str::from_utf8(&bytes[mark_len..])
    {
        return Ok(Cow::Borrowed(text));
    }
    let mut decoder = Decoder::default();
    decoder.push(bytes)?;
    decoder.finish(|text| Ok(Cow::Owned(text)))
}

/// [`decode`] a piece at a time, so that a large file is never held as both bytes and text.
/// It is for the `bakeoff` command, and outside the promise of compatibility.
#[derive(Debug, Default)]
pub struct Decoder {
    encoding: Option<Encoding>,
    /// The start of a character, or of the signature, whose other bytes are yet to come.
    pending: Vec<u8>,
    text: String,
    /// Where `text` starts, once some has been drained.
    start: Place,
    /// How much of `text` is known to have no place to cut.
    searched: usize,
}

impl Decoder {
    /// Takes the next bytes, which may stop in the middle of a character.
    ///
    /// # Errors
    ///
    /// If the bytes so far are neither UTF-8 nor UTF-16.
    pub fn push(&mut self, bytes: &[u8]) -> Result<(), ParseError> {
        self.pending.extend_from_slice(bytes);
        if self.encoding.is_none() && self.pending.len() < SIGNATURE_LEN {
            return Ok(());
        }
        self.decode_pending()
    }

    /// The text so far, less what was drained.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Hands the text before its last token to `read`, and forgets it. That token may be unfinished.
    ///
    /// # Errors
    ///
    /// That of `read`, at its place in the whole text.
    pub fn drain(
        &mut self,
        read: impl FnOnce(&str) -> Result<(), ParseError>,
    ) -> Result<(), ParseError> {
        if let Some(cut) = last_token_start(&self.text[self.searched..]) {
            let piece = &self.text[..self.searched + cut];
            read(piece).map_err(|error| error.counted_from(self.start))?;
            self.start = self.start + Place::after(piece);
            self.text.drain(..piece.len());
        }
        // The last character may be the space before a token that is yet to come.
        self.searched = self.text.char_indices().next_back().map_or(0, |(at, _)| at);
        Ok(())
    }

    /// Hands all the text that is left to `read`.
    ///
    /// # Errors
    ///
    /// If the bytes stop in the middle of a character. Else that of `read`, at its place in the
    /// whole text.
    pub fn finish<T>(
        mut self,
        read: impl FnOnce(String) -> Result<T, ParseError>,
    ) -> Result<T, ParseError> {
        self.decode_pending()?;
        if !self.pending.is_empty() {
            return Err(self.error("the input ends in the middle of a character; save it as UTF-8"));
        }
        read(self.text).map_err(|error| error.counted_from(self.start))
    }

    fn decode_pending(&mut self) -> Result<(), ParseError> {
        let encoding = match self.encoding {
            Some(encoding) => encoding,
            None => {
                let (encoding, mark_len) = Encoding::detect(&self.pending)?;
                self.pending.drain(..mark_len);
                *self.encoding.insert(encoding)
            }
        };
        let used = match encoding {
            Encoding::Utf8 => self.decode_utf8()?,
            Encoding::Utf16Le => self.decode_utf16(u16::from_le_bytes)?,
            Encoding::Utf16Be => self.decode_utf16(u16::from_be_bytes)?,
        };
        self.pending.drain(..used);
        Ok(())
    }

    /// Moves whole characters to the text, and returns how many bytes they took.
    fn decode_utf8(&mut self) -> Result<usize, ParseError> {
        let fault = match str::from_utf8(&self.pending) {
            Ok(text) => {
                self.text.push_str(text);
                return Ok(text.len());
            }
            Err(fault) => fault,
        };
        let (valid, rest) = self.pending.split_at(fault.valid_up_to());
        self.text.push_str(&String::from_utf8_lossy(valid));
        match fault.error_len() {
            None => Ok(valid.len()),
            Some(_) => Err(self.error(&format!(
                "byte 0x{:02X} is not UTF-8 text; save the input as UTF-8 or UTF-16",
                rest[0]
            ))),
        }
    }

    /// Moves whole characters to the text, and returns how many bytes they took.
    fn decode_utf16(&mut self, unit: impl Fn([u8; 2]) -> u16) -> Result<usize, ParseError> {
        let (pairs, _) = self.pending.as_chunks::<2>();
        let mut used = 0;
        for decoded in char::decode_utf16(pairs.iter().map(|&pair| unit(pair))) {
            match decoded {
                Ok(character) => {
                    self.text.push(character);
                    used += character.len_utf16();
                }
                // The other half may be in the next piece.
                Err(_) if used + 1 == pairs.len() => break,
                Err(_) => return Err(self.error("half of a UTF-16 character is missing")),
            }
        }
        Ok(2 * used)
    }

    fn error(&self, message: &str) -> ParseError {
        ParseError::new(&self.text, self.text.len(), message).counted_from(self.start)
    }
}

#[derive(Clone, Copy, Debug)]
enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    /// The encoding of a file that starts with `bytes`, and the length of its byte order mark.
    fn detect(bytes: &[u8]) -> Result<(Self, usize), ParseError> {
        Ok(match bytes {
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
                let message = "the input is UTF-32; save it as UTF-8 or UTF-16";
                return Err(ParseError::new("", 0, message));
            }
            [0xEF, 0xBB, 0xBF, ..] => (Self::Utf8, 3),
            [0xFF, 0xFE, ..] => (Self::Utf16Le, 2),
            [0xFE, 0xFF, ..] => (Self::Utf16Be, 2),
            // With no mark, the zero half of the first character gives UTF-16 away.
            [1..=0xFF, 0, ..] => (Self::Utf16Le, 0),
            [0, 1..=0xFF, ..] => (Self::Utf16Be, 0),
            _ => (Self::Utf8, 0),
        })
    }
}
