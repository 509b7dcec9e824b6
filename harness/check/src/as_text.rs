//! Lists of bytes in a value's text, as the byte strings that they spell.

/// `text` with each list of bytes that is mostly text as a byte string. There is none if it has no such list.
pub(super) fn spelled(text: &str) -> Option<String> {
    let (mut all, mut has_changed) = (String::new(), false);
    for piece in text.split_inclusive(']') {
        let list = piece.strip_suffix(']').and_then(|it| it.rsplit_once('['));
        let bytes = list.and_then(|it| {
            it.1.split(", ")
                .map(|it| it.parse::<u8>().ok())
                .collect::<Option<Vec<u8>>>()
        });
        let letters = bytes
            .iter()
            .flatten()
            .filter(|it| it.is_ascii_graphic() || it.is_ascii_whitespace())
            .count();
        match list
            .zip(bytes)
            .filter(|it| letters > 1 && 4 * letters >= 3 * it.1.len())
        {
            Some(((before, _), bytes)) => {
                all += &format!("{before}b\"{}\"", bytes.escape_ascii());
                has_changed = true;
            }
            None => all += piece,
        }
    }
    has_changed.then_some(all)
}

#[cfg(test)]
mod tests {
    use super::spelled;

    #[test]
    fn only_a_list_that_is_mostly_text_is_spelled() {
        assert_eq!(
            spelled("([54, 54, 70, 255], [[1, 2]], 3)").unwrap(),
            r#"(b"66F\xff", [[1, 2]], 3)"#
        );
        assert_eq!(
            ["[0, 0, 70, 70]", "[70, 70, 256]", "[70]", "[]"].map(spelled),
            [const { None }; 4]
        );
    }
}
