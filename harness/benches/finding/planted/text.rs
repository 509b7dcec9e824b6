//! Characters of more than one byte, and other odd ones.

use super::{Bug, bug, list};

fn text(d: &mut bakeoff::Draw, n: usize) -> String {
    list::<char>(d, n).into_iter().collect()
}

pub fn bugs() -> Vec<Bug> {
    vec![
        bug(
            "UTF-16 length ignores pairs",
            text,
            |s| s.encode_utf16().count(),
            |s| s.chars().count(),
        ),
        bug(
            "continuation byte 0xBF is counted",
            text,
            |s| s.chars().count(),
            |s| s.bytes().filter(|&byte| byte as i8 >= -65).count(),
        ),
        bug(
            "lower case is one character",
            text,
            |s| s.chars().flat_map(char::to_lowercase).count(),
            |s| s.chars().count(),
        ),
        bug(
            "ASCII path misses a vertical tab",
            text,
            |s| s.trim().len(),
            |s| {
                if s.is_ascii() {
                    s.trim_ascii().len()
                } else {
                    s.trim().len()
                }
            },
        ),
    ]
}
