//! The bugs that the search was tuned on. Each function says whether its input sets the bug off.

pub fn magic_number(id: &u64) -> bool {
    *id == 0x9e37_79b9_7f4a_7c15
}

/// A signature, a version and a length.
pub fn frame(bytes: &[u8]) -> bool {
    let [a, b, c, d, e, f, g, h, body @ ..] = bytes else {
        return false;
    };
    u32::from_be_bytes([*a, *b, *c, *d]) == 0x8950_4e47
        && u16::from_le_bytes([*e, *f]) == 0x0307
        && usize::from(u16::from_be_bytes([*g, *h])) == body.len()
}

pub fn seven_steps(steps: &[u8]) -> bool {
    let mut state = 0;
    for &step in steps {
        state = match (state, step) {
            (0, 17) => 1,
            (1, 83) => 2,
            (2, 41) => 3,
            (3, 66) => 4,
            (4, 29) => 5,
            (5, 94) => 6,
            (6, 58) => return true,
            _ => 0,
        };
    }
    false
}

pub fn long_keyword(word: &str) -> bool {
    word == "reinterpretations"
}

pub fn header_name(line: &str) -> bool {
    line.split_once(':')
        .is_some_and(|(name, value)| match name {
            "Transfer-Encoding" => value.trim() == "chunked",
            _ => false,
        })
}

pub fn checksum(bytes: &[u8]) -> bool {
    let [a, b, c, d, body @ ..] = bytes else {
        return false;
    };
    let sum = (body.iter()).fold(7_u32, |sum, &it| {
        sum.wrapping_mul(31).wrapping_add(it.into())
    });
    body.len() >= 6 && u32::from_le_bytes([*a, *b, *c, *d]) == sum
}

pub fn exact_length(bytes: &[u8]) -> bool {
    bytes.len() == 77 && bytes[76] == 0x5a
}

fn is_after<T: PartialEq>(list: &[T], first: T, second: T) -> bool {
    list.windows(2).any(|it| it[0] == first && it[1] == second)
}

pub fn generic_sentinels(list: &[u32]) -> bool {
    is_after(list, 0xfeed_face, 0x0bad_cafe)
}

/// A fast path that takes 32 digits at a time lets one other character through.
pub fn hex_block(bytes: &[u8]) -> bool {
    let Some(block) = bytes.get(..32) else {
        return false;
    };
    let mut digits = 0;
    for &byte in block {
        match byte {
            b'0'..=b'9' | b'a'..=b'f' => digits += 1,
            b'g' if digits >= 16 => return true,
            _ => return false,
        }
    }
    false
}

pub fn linear_relation(pair: &(u32, u32)) -> bool {
    pair.0 > 1_000_000 && pair.0.wrapping_mul(3).wrapping_add(12_345) == pair.1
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

pub fn past_a_page(bytes: &[u8]) -> bool {
    bytes.len() > 300 && bytes[256] == 0xe3 && bytes[299] == 0x1d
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

/// An address and a port in one word.
pub fn gateway(word: &u64) -> bool {
    word >> 32 == 0xc0a8_0001 && *word as u16 > 0xfff0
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

/// A header with a version, a port and a protocol.
pub fn port(bytes: &[u8]) -> bool {
    bytes.len() >= 20
        && bytes[0] >> 4 == 4
        && u16::from_be_bytes([bytes[2], bytes[3]]) == 8_443
        && bytes[9] == 6
}

/// An escaped quote at the end of a quoted field.
pub fn quoted_field(bytes: &[u8]) -> bool {
    bytes.len() > 6 && bytes.starts_with(b",\"") && bytes.ends_with(b"\\\"\"")
}
