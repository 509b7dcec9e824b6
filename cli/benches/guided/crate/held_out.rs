//! The bugs that were written once the tuning had ended.

/// A timestamp whose seconds and nanoseconds are both special.
pub fn leap_second(time: &(u32, u32)) -> bool {
    time.0 == 1_483_228_799 && time.1 / 1_000 == 1_000_000
}

pub fn packed_fields(word: &u64) -> bool {
    word >> 48 == 0x7ff4 && (word >> 16) as u16 == 0xbeef
}

/// Records of a tag, a length and a value, of which one kind is mishandled only after another.
pub fn record_order(mut bytes: &[u8]) -> bool {
    let mut has_key = false;
    while let [tag, len, rest @ ..] = bytes
        && let Some((value, rest)) = rest.split_at_checked((*len).into())
    {
        match (tag, value.len()) {
            (0xa1, 4) => has_key = true,
            (0xc7, 2) if has_key => return true,
            _ => {}
        }
        bytes = rest;
    }
    false
}

/// It takes five pushes more than pops, then a swap, then a jump.
pub fn stack_machine(steps: &[u8]) -> bool {
    let (mut depth, mut is_swapped) = (0, false);
    for step in steps {
        match step {
            10 => depth += 1,
            11 if depth > 0 => (depth, is_swapped) = (depth - 1, false),
            37 if depth >= 5 => is_swapped = true,
            72 if is_swapped => return true,
            _ => {}
        }
    }
    false
}

pub fn folded_keyword(text: &str) -> bool {
    let mut words = text.split(' ');
    words.any(|it| it.eq_ignore_ascii_case("rollback")) && words.next() == Some("to")
}

pub fn infix(word: &str) -> bool {
    word.len() > 12 && word.contains("quartzite")
}

/// Fletcher's checksum comes last, and a body with a zero in it is cut short.
pub fn trailer(bytes: &[u8]) -> bool {
    let [body @ .., low, high] = bytes else {
        return false;
    };
    let (a, b) = (body.iter()).fold((0_u32, 0_u32), |(a, b), &it| {
        ((a + u32::from(it)) % 255, (a + b + u32::from(it)) % 255)
    });
    body.len() > 8
        && a != 0
        && u32::from(u16::from_le_bytes([*low, *high])) == b << 8 | a
        && body.contains(&0)
}

pub fn past_a_page(bytes: &[u8]) -> bool {
    bytes.len() > 300 && bytes[256] == 0xe3 && bytes[299] == 0x1d
}

fn spans<T: Copy + Ord>(list: &[T], ends: [T; 2]) -> bool {
    list.iter().min() == Some(&ends[0]) && list.iter().max() == Some(&ends[1])
}

pub fn generic_extremes(list: &[u32]) -> bool {
    list.len() >= 3 && spans(list, [86_400, 31_536_000])
}

/// A number of seven bits to the byte.
pub fn varint(bytes: &[u8]) -> bool {
    let mut value = 0;
    for (place, byte) in bytes.iter().take(4).enumerate() {
        value |= u32::from(byte & 0x7f) << (7 * place);
        if byte & 0x80 == 0 {
            return place == 2 && value == 1_234_567;
        }
    }
    false
}
