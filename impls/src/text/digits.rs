//! Long lists of plain numbers, read eight bytes at a time.
//!
//! The spaces of a whole block are found first. Looking for each number's end from its start would
//! make every number wait for the one before.

use std::ops::RangeInclusive;

/// As many bytes as a word has bits to mark them.
const BLOCK: usize = 64;

/// A number is read backwards from its end in up to three words, whatever its length.
const WINDOW: usize = 24;

/// The most digits that always fit a `u64`.
const LONGEST: usize = 19;

/// Appends the numbers from `start` on, until `list` has `len`, and returns where it stopped. It
/// takes only numbers in `range`, among ASCII digits and space, and not near either end of `bytes`.
#[inline(never)]
pub(super) fn plain_numbers(
    bytes: &[u8],
    start: usize,
    range: RangeInclusive<u64>,
    list: &mut Vec<u64>,
    len: usize,
) -> usize {
    let (low, high) = range.into_inner();
    let Some(mut base) = start.checked_sub(WINDOW) else {
        return start;
    };
    // Where the next number starts, counted from the block. It wraps if that is in an earlier one.
    let mut next = 0usize;
    'text: while let Some(window) = bytes[base..].first_chunk::<{ WINDOW + BLOCK }>()
        && let Some(mut ends) = window.last_chunk().and_then(spaces)
    {
        while ends != 0 {
            let end = ends.trailing_zeros() as usize;
            let digits = end.wrapping_sub(next);
            if digits > 0 {
                match number(&window[end..end + WINDOW], digits) {
                    Some(value) if low <= value && value <= high && list.len() < len => {
                        list.push(value);
                    }
                    _ => break 'text,
                }
            }
            next = end + 1;
            ends &= ends - 1;
        }
        (base, next) = (base + BLOCK, next.wrapping_sub(BLOCK));
    }
    (base + WINDOW).wrapping_add(next)
}

/// A bit for each space. `None` unless all the other bytes are digits.
#[inline]
fn spaces(block: &[u8; BLOCK]) -> Option<u64> {
    /// Multiplying by this gathers bit 4 of each byte, which only the digits have, in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080 >> 4;

    // No short cuts, so that it vectorises.
    let is_plain =
        |byte: u8| byte.is_ascii_digit() | (byte == b' ') | matches!(byte, b'\t'..=b'\r');
    let all_plain = block.iter().fold(true, |all, &byte| all & is_plain(byte));
    let words = block.as_chunks().0;
    let marks = std::array::from_fn(|index| {
        let not_digits = !u64::from_le_bytes(words[index]) & 0x1010_1010_1010_1010;
        (not_digits.wrapping_mul(GATHER) >> 56) as u8
    });
    all_plain.then_some(u64::from_le_bytes(marks))
}

/// The value of the last `len` bytes of `window`, which are digits. `None` if they are too many.
#[inline]
fn number(window: &[u8], len: usize) -> Option<u64> {
    let words: &[[u8; 8]] = window.as_chunks().0;
    let last = |word: usize, len: usize| last_digits(words[word], len);
    Some(match len {
        ..=8 => last(2, len),
        9..=16 => last(1, len - 8) * 10u64.pow(8) + last(2, 8),
        17..=LONGEST => last(0, len - 16) * 10u64.pow(16) + last(1, 8) * 10u64.pow(8) + last(2, 8),
        _ => return None,
    })
}

/// The value of the last `len` bytes of `word`, which are from 1 to 8 digits.
#[inline]
fn last_digits(word: [u8; 8], len: usize) -> u64 {
    let digits = u64::from_le_bytes(word) & (0x0F0F_0F0F_0F0F_0F0F << (64 - 8 * len));
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is read of `text`, far from both ends, and what is left of it.
    fn read(
        text: &str,
        indent: usize,
        range: RangeInclusive<u64>,
        len: usize,
    ) -> (Vec<u64>, String) {
        let padded = format!("{:WINDOW$}{:indent$}{text}{:BLOCK$}", 9, "", "");
        let mut list = Vec::new();
        let end = plain_numbers(padded.as_bytes(), WINDOW, range, &mut list, len);
        (list, padded[end..].trim_matches(' ').to_owned())
    }

    #[test]
    fn numbers_of_every_length_are_read_at_every_place() {
        for digits in ["1844674407370955161", "9999999999999999999", "0012030"] {
            let numbers: Vec<_> = (1..=digits.len()).map(|len| &digits[..len]).collect();
            let values: Vec<u64> = numbers.iter().map(|text| text.parse().unwrap()).collect();
            for (indent, space) in (0..3 * BLOCK).zip([" ", "\r\n", "\t \n"].iter().cycle()) {
                let read = read(&numbers.join(space), indent, 0..=u64::MAX, 99);
                assert_eq!(read, (values.clone(), String::new()));
            }
        }
    }

    #[test]
    fn it_stops_before_a_number_with_anything_else_in_it() {
        for stranger in ('\0'..='\u{2FF}').filter(|c| !matches!(c, '0'..='9' | ' ' | '\t'..='\r')) {
            for place in 0..=17 {
                let mut number = "12345678901234567".to_owned();
                number.insert(place, stranger);
                let read = read(&format!("7{:BLOCK$}{number}", ""), place, 0..=u64::MAX, 99);
                assert_eq!(read, (vec![7], number));
            }
        }
    }

    #[test]
    fn it_stops_at_a_number_that_is_too_long_out_of_range_or_one_too_many() {
        let too_long = "18446744073709551617";
        assert_eq!(
            read(too_long, 0, 0..=u64::MAX, 9),
            (vec![], too_long.into())
        );
        assert_eq!(read("2 5 6 3", 0, 2..=5, 9), (vec![2, 5], "6 3".into()));
        assert_eq!(read("2 1 3", 0, 2..=5, 9), (vec![2], "1 3".into()));
        assert_eq!(read("2 3 4", 0, 2..=5, 2), (vec![2, 3], "4".into()));
    }
}
