//! From bytes to text: UTF-8, or the UTF-16 that PowerShell and Notepad write.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::ParseError;

/// Reads `bytes` as UTF-8, or as UTF-16 if a byte order mark says so. The mark is dropped.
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
/// At the first byte that is not UTF-8. Damaged UTF-16 becomes U+FFFD, which every parser refuses.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, ParseError> {
    let mut utf8 = Vec::with_capacity(bytes.len());
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes)
        .read_to_end(&mut utf8)
        .expect("a slice can be read");
    Ok(String::from_utf8(utf8)
        .map_err(ParseError::not_utf8)?
        .into())
}
