//! From the bytes of a file to text.

mod seeded;

use bakeoff_impls::text::{Decoder, decode};
use proptest::collection::vec;
use proptest::prelude::*;

use seeded::seeded;

fn in_pieces(bytes: &[u8], len: usize) -> Option<String> {
    let mut decoder = Decoder::default();
    bytes
        .chunks(len)
        .try_for_each(|piece| decoder.push(piece))
        .ok()?;
    decoder.finish(Ok).ok()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_encoding_reads_back_whole_or_in_pieces(text in r"[ -~]\PC{0,20}", len in 1..9usize) {
        for marked in [text.clone(), format!("\u{FEFF}{text}")] {
            let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
            for bytes in [marked.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
                prop_assert_eq!(decode(&bytes)?, text.as_str());
                prop_assert_eq!(in_pieces(&bytes, len), Some(text.clone()));
            }
        }
    }

    #[test]
    fn where_bytes_are_cut_makes_no_difference(
        bytes in vec(prop::sample::select(b"\x001\xA0\xC2\xD8\xDC\xFE\xFF".to_vec()), 0..10),
        len in 1..5usize,
    ) {
        prop_assert_eq!(in_pieces(&bytes, len), decode(&bytes).ok().map(String::from));
    }
}

#[test]
fn other_bytes_are_refused_by_name() {
    let cases: [(&[u8], _); 4] = [
        (b"1\n2\xA03", "line 2, column 2: byte 0xA0 is not UTF-8"),
        (b"\xFF\xFE\0\x001\0\0\0", "the input is UTF-32"),
        (b"\xFF\xFE1\x002", "ends in the middle of a character"),
        (b"\xFF\xFE\0\xD81\0", "half of a UTF-16 character"),
    ];
    for (bytes, message) in cases {
        let error = decode(bytes).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
