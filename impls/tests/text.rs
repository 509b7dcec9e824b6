//! From the bytes of a file to text.

mod seeded;

use bakeoff_impls::hilbert;
use bakeoff_impls::text::decode;
use proptest::prelude::*;

use seeded::seeded;

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn utf_8_and_marked_utf_16_read_back(text in r"\PC{0,20}") {
        let marked = format!("\u{FEFF}{text}");
        let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
        let utf8 = |text: &str| text.as_bytes().to_vec();
        for bytes in [utf8(&text), utf8(&marked), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            prop_assert_eq!(decode(&bytes)?, text.as_str());
        }
    }
}

#[test]
fn other_bytes_are_refused_with_their_cause() {
    let cases: [(&[u8], _); 6] = [
        (b"1\n2\xA03", "line 2, column 2: byte 0xA0 is not UTF-8"),
        (b"\xEF\xBB\xBF1\xC2", "line 1, column 2: byte 0xC2"),
        (b"1\0 \x001\0", "UTF-16 without a byte order mark"),
        (b"\xFF\xFE\0\x001\0\0\0", "UTF-32"),
        (b"\xFF\xFE1\0 \x001\x002", "bytes that are not text"),
        (b"\xFF\xFE\0\xD81\0", "bytes that are not text"),
    ];
    for (bytes, message) in cases {
        let parsed = decode(bytes).and_then(|text| hilbert::text::parse(&text));
        let error = parsed.unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
