//! The bugs that were written once the tuning had ended.

/// A year, and a day of it.
pub fn no_leap_year(date: &(u32, u32)) -> bool {
    date.0 == 2_100 && (59..=60).contains(&date.1)
}

/// A byte order mark that is not the first character.
pub fn inner_mark(bytes: &[u8]) -> bool {
    bytes.windows(3).skip(1).any(|it| {
        let [a, b, c] = [it[0], it[1], it[2]].map(u32::from);
        a >> 4 == 0xe
            && b >> 6 == 2
            && c >> 6 == 2
            && (a & 15) << 12 | (b & 63) << 6 | c & 63 == 0xfeff
    })
}

/// A flag, a length, a body and its CRC.
pub fn crc_packet(bytes: &[u8]) -> bool {
    let [0x7e, len, body @ .., crc] = bytes else {
        return false;
    };
    let step = |crc: u8, _| crc << 1 ^ if crc >> 7 == 1 { 7 } else { 0 };
    body.len() >= 3
        && usize::from(*len) == body.len()
        && *crc
            == body
                .iter()
                .fold(0xff, |crc, it| (0..8).fold(crc ^ it, step))
}

/// A connection that is opened, tried three more times, and then closed.
pub fn retries(steps: &[u8]) -> bool {
    let mut tries = None;
    for step in steps {
        tries = match (step, tries) {
            (5, None) => Some(0),
            (23, Some(count)) => Some(count + 1),
            (77, Some(3)) => return true,
            (77, _) => None,
            _ => tries,
        };
    }
    false
}

pub fn two_words(word: &str) -> bool {
    word.strip_prefix("synchronized") == Some("block")
}

pub fn parsed_number(text: &str) -> bool {
    text.parse::<u32>() == Ok(20_240_229)
}

pub fn scheme(text: &str) -> bool {
    text.starts_with("wss://") && text.ends_with(".onion")
}

fn folds_to<T: Copy + PartialEq>(list: &[T], fold: fn(T, T) -> T, total: T) -> bool {
    list.iter().copied().reduce(fold) == Some(total)
}

pub fn generic_total(list: &[u32]) -> bool {
    list.len() == 5 && folds_to(list, u32::wrapping_add, 0xabad_1dea)
}

/// A run that is too long for its counter, and is not the whole.
pub fn long_run(bytes: &[u8]) -> bool {
    let mut runs = bytes.chunk_by(|a, b| a == b).skip(1);
    runs.any(|it| it.len() > 130 && it[0] > 127)
}

pub fn deep_brackets(bytes: &[u8]) -> bool {
    let (mut depth, mut deepest) = (0_u32, 0);
    for byte in bytes {
        match byte {
            b'[' => depth += 1,
            b']' if depth > 0 => depth -= 1,
            _ => return false,
        }
        deepest = deepest.max(depth);
    }
    depth == 0 && deepest >= 4
}

fn rises_to<T: Ord>(list: &[T], last: T) -> bool {
    list.windows(2).all(|it| it[0] < it[1]) && list.last() == Some(&last)
}

pub fn generic_rise(list: &[u32]) -> bool {
    list.len() >= 4 && rises_to(list, 1_000_000_007)
}

/// A header with a version, a port and a protocol.
pub fn port(bytes: &[u8]) -> bool {
    bytes.len() >= 20
        && bytes[0] >> 4 == 4
        && u16::from_be_bytes([bytes[2], bytes[3]]) == 8_443
        && bytes[9] == 6
}

/// A range that ends within the last page of the address space.
pub fn last_page(range: &(u32, u32)) -> bool {
    range.0.is_multiple_of(4_096) && range.1 == 4_000 && range.0.checked_add(4_096).is_none()
}

/// An escaped quote at the end of a quoted field.
pub fn quoted_field(bytes: &[u8]) -> bool {
    bytes.len() > 6 && bytes.starts_with(b",\"") && bytes.ends_with(b"\\\"\"")
}
